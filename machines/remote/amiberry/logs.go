package amiberry

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/internal/home"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

var logOps = ops.Table[*Machine]{
	ops.Looks("list_logs", (*Machine).listLogs, "List the logs of launches, the newest first."),
	ops.Looks("read_log", (*Machine).readLog, "Read the end of a log, or what has come since an offset."),
	ops.Looks("wait_log", (*Machine).waitLog, "Wait for a line of a log that matches."),
}

const (
	logPrefix = "amiberry-"
	logsKept  = 50
	// logChunk is the most that is read at once, and longestLogLine the most shown of a line.
	logChunk       = 1 << 20
	longestLogLine = 500
)

func (m *Machine) logFolder() (string, error) {
	if m.options.LogDir != "" {
		return filepath.Abs(m.options.LogDir)
	}
	dir, err := home.Dir()
	return filepath.Join(dir, "logs"), err
}

type logFile struct {
	Name     string    `json:"name"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

type logList struct {
	Folder string    `json:"folder"`
	Logs   []logFile `json:"logs"`
}

func (m *Machine) listLogs(*ops.Call, ops.None) (list logList, err error) {
	if list.Folder, err = m.logFolder(); err != nil {
		return list, err
	}
	entries, err := os.ReadDir(list.Folder)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return list, err
	}
	list.Logs = []logFile{}
	for _, entry := range slices.Backward(entries) {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && strings.HasPrefix(entry.Name(), logPrefix) && filepath.Ext(entry.Name()) == ".log" {
			list.Logs = append(list.Logs, logFile{entry.Name(), info.Size(), info.ModTime().Truncate(time.Second)})
		}
	}
	return list, nil
}

// newLog also removes the oldest.
func (m *Machine) newLog() (*os.File, error) {
	list, err := m.listLogs(nil, ops.None{})
	if err == nil {
		err = os.MkdirAll(list.Folder, 0o777)
	}
	if err != nil {
		return nil, fmt.Errorf("there is no folder for Amiberry's log (%w): set VBLANK_HOME to one that you can write to", err)
	}
	for _, old := range list.Logs[min(len(list.Logs), logsKept-1):] {
		_ = os.Remove(filepath.Join(list.Folder, old.Name)) // one that is in use may stay
	}
	return os.CreateTemp(list.Folder, logPrefix+time.Now().UTC().Format("20060102-150405.000")+"-*.log")
}

// logPath takes only the name of a log, so that no other file can be read.
func (m *Machine) logPath(name string) (string, error) {
	if p := m.latest(); p != nil && name == "" {
		return p.log, nil
	}
	list, err := m.listLogs(nil, ops.None{})
	if err != nil {
		return "", err
	}
	for _, log := range list.Logs {
		if path := filepath.Join(list.Folder, log.Name); slices.Contains([]string{"", log.Name, path}, name) {
			return path, nil
		}
	}
	if name == "" {
		return "", errors.New("there are no logs, as only an Amiberry that is launched from here has one: use the op launch")
	}
	return "", fmt.Errorf("there is no log %.80q in %s: see the op list_logs", name, list.Folder)
}

// chunkAt reads from an offset, or with a negative one the end, and returns where it began.
func chunkAt(path string, offset int64) (text []byte, from int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, 0, err
	}
	if from = min(offset, size); offset < 0 {
		from = max(0, size-logChunk)
	}
	text, err = io.ReadAll(io.NewSectionReader(file, from, logChunk))
	return text, from, err
}

func shown(line []byte) string {
	line = bytes.TrimRight(line, "\r\n")
	return strings.ToValidUTF8(string(line[:min(len(line), longestLogLine)]), "?")
}

func last[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

func lastLines(path string, n int) ([]string, error) {
	text, _, err := chunkAt(path, -1)
	return endOf(text, n), err
}

func endOf(text []byte, n int) (lines []string) {
	for _, line := range last(slices.Collect(bytes.Lines(text)), n) {
		lines = append(lines, shown(line))
	}
	return lines
}

type readLogArguments struct {
	Name  string  `json:"name,omitempty" help:"by default this machine's log, or the newest"`
	Lines int     `json:"lines,omitempty" help:"up to 1000; 50 by default"`
	From  *uint32 `json:"from,omitempty" help:"0 for the start, or the next of an earlier reply"`
}

type logLines struct {
	Name  string   `json:"name"`
	Lines []string `json:"lines"`
	Next  int64    `json:"next"`
	More  bool     `json:"more,omitempty"`
}

func (m *Machine) readLog(_ *ops.Call, a readLogArguments) (r logLines, err error) {
	a.Lines = cmp.Or(a.Lines, 50)
	path, err := m.logPath(a.Name)
	if err = cmp.Or(within("lines", a.Lines, 1, 1000), err); err != nil {
		return r, err
	}
	offset := int64(-1)
	if a.From != nil {
		offset = int64(*a.From)
	}
	text, from, err := chunkAt(path, offset)
	r = logLines{Name: filepath.Base(path), Lines: []string{}, Next: from}
	if a.From == nil {
		r.Lines, r.Next = append(r.Lines, endOf(text, a.Lines)...), from+int64(len(text))
		return r, err
	}
	for line := range bytes.Lines(text) {
		if r.More = len(r.Lines) == a.Lines; r.More {
			break
		}
		r.Lines, r.Next = append(r.Lines, shown(line)), r.Next+int64(len(line))
	}
	return r, err
}

type waitLogArguments struct {
	Pattern string `json:"pattern" help:"a regular expression"`
	Name    string `json:"name,omitempty" help:"by default this machine's log, or the newest"`
	From    uint32 `json:"from,omitempty" help:"the next of an earlier reply; by default the start"`
	waiting
}

type logMatch struct {
	Found bool   `json:"found"`
	Line  string `json:"line,omitempty"`
	Next  int64  `json:"next"`
	// Ended says that nothing more will come.
	Ended bool `json:"ended,omitempty"`
}

func (m *Machine) waitLog(c *ops.Call, a waitLogArguments) (r logMatch, err error) {
	pattern, err := regexp.Compile(a.Pattern)
	if err != nil {
		return r, fmt.Errorf(`the pattern is a regular expression, so put \ before any of ( ) [ * + ? that stands for itself: %w`, err)
	}
	path, err := m.logPath(a.Name)
	if err != nil {
		return r, err
	}
	r.Next = int64(a.From)
	_, err = a.until(c, 2*m.tick, func() (bool, error) {
		r.Ended = slices.ContainsFunc(m.launched, func(p *process) bool { return p.log == path && p.Ended() != nil })
		for {
			text, from, err := chunkAt(path, r.Next)
			for line := range bytes.Lines(text) {
				r.Found = pattern.Match(bytes.TrimRight(line, "\r\n"))
				// A line that is still being written is read again.
				if r.Found || line[len(line)-1] == '\n' || len(line) == logChunk {
					from += int64(len(line))
				}
				if r.Next = from; r.Found {
					r.Line = shown(line)
					return true, nil
				}
			}
			if err = cmp.Or(err, c.Err()); len(text) < logChunk || err != nil {
				return r.Ended, err
			}
		}
	})
	return r, err
}
