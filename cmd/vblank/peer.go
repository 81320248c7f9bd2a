package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/vblank-emu/vblank/machines"
)

// A peer is another emulator, as a command that runs a file for a time and exits.
type peer struct {
	name  string
	words []string
}

func parsePeer(flag string) (peer, error) {
	name, command, _ := strings.Cut(flag, "=")
	words, closed := splitWords(command)
	switch {
	case !closed:
		return peer{}, fmt.Errorf("--peer %s: a quote is not closed", name)
	case name == "" || len(words) == 0:
		return peer{}, fmt.Errorf("--peer %s: write NAME=COMMAND", flag)
	case !strings.Contains(command, "{seconds}") && !strings.Contains(command, "{cycles}") && !strings.Contains(command, "{frames}"):
		return peer{}, fmt.Errorf("--peer %s: the command must say how long to run, with {seconds}, {cycles} or {frames}", name)
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return peer{}, fmt.Errorf("--peer %s: %w", name, err)
	}
	return peer{name, words}, nil
}

// splitWords splits at spaces outside quotes. No shell sees the command, and the
// placeholders are filled in afterwards, so a file's name stays one argument.
func splitWords(command string) (words []string, closed bool) {
	var word strings.Builder
	var quote rune
	inWord := false
	for _, r := range command + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			inWord = true
		case inWord:
			words, inWord = append(words, word.String()), false
			word.Reset()
		}
	}
	return words, quote == 0
}

// speed runs the peer twice, for the warm-up alone and with the window after it,
// so that its start-up drops out of the difference.
func (p peer) speed(ctx context.Context, file string, info machines.Info, warmUp, window int) (float64, error) {
	short, _, err := p.run(ctx, file, info, warmUp)
	if err != nil {
		return 0, err
	}
	long, said, err := p.run(ctx, file, info, warmUp+window)
	if err != nil {
		return 0, err
	}
	// The exit status proves nothing: VICE fails when it reaches its cycle limit.
	if long-short < max(short/10, 5*time.Millisecond) {
		return 0, fmt.Errorf("peer %s took %v for %d emulated seconds and %v for %d, so it is probably not running the program: check its command, or raise --seconds%s",
			p.name, short, warmUp, long, warmUp+window, said)
	}
	return float64(window) / (long - short).Seconds(), nil
}

// run returns the CPU time of one run, and the end of what the peer printed.
func (p peer) run(ctx context.Context, file string, info machines.Info, seconds int) (cost time.Duration, said string, err error) {
	fill := strings.NewReplacer(
		"{file}", file,
		"{seconds}", strconv.Itoa(seconds),
		"{cycles}", strconv.FormatInt(int64(seconds)*info.ClockRate, 10),
		"{frames}", strconv.Itoa(int(float64(seconds)*info.FrameRate+0.5)),
	)
	var args []string
	for _, word := range p.words[1:] {
		args = append(args, fill.Replace(word))
	}
	cmd := exec.CommandContext(ctx, p.words[0], args...)
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return 0, "", ctx.Err()
	}
	if output = bytes.TrimSpace(output); len(output) > 0 {
		said = "\n" + string(output[max(0, len(output)-400):])
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && !(ok && exit.Exited()) {
		return 0, "", fmt.Errorf("peer %s: %w%s", p.name, err, said)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), said, nil
}
