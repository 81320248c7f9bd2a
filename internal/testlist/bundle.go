package testlist

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// bundleFile matches all that a bundle may hold.
var bundleFile = regexp.MustCompile(`^((failure|output|screen|trace)\.txt|(screen|expected|difference)\.png|memory(-[0-9A-F]+)?\.bin|state\.vbstate)$`)

var notInFolderName = regexp.MustCompile(`[^a-z0-9]+`)

// bundle returns a test's folder. Its name is one that any system takes, and only this test has.
func (t *Test) bundle(bundles string) string {
	name := notInFolderName.ReplaceAllString(strings.ToLower(t.Name), "-")
	sum := sha256.Sum256([]byte(filepath.ToSlash(t.List) + "\n" + t.Name))
	return filepath.Join(bundles, strings.TrimLeft(fmt.Sprintf("%s-%x", strings.TrimRight(name[:min(len(name), 60)], "-"), sum[:4]), "-"))
}

// RemoveBundles removes from the computer's own files what earlier failures of some tests left.
// Anything else stays, and so does the folder that holds it.
func RemoveBundles(bundles string, tests []*Test) {
	for _, t := range tests {
		folder := t.bundle(bundles)
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
			continue
		}
		entries, _ := os.ReadDir(folder)
		for _, e := range entries {
			if bundleFile.MatchString(e.Name()) {
				_ = os.Remove(filepath.Join(folder, e.Name()))
			}
		}
		_ = os.Remove(folder)
	}
}

// writeBundle saves the machine as the failure left it. Passing tests keep no history, so the
// trace comes from running the test again, after closing this attempt.
func (a *attempt) writeBundle(ctx context.Context, result *Result, replay bool) error {
	s, folder := a.session, a.test.bundle(a.Bundles)
	if err := a.files().Write(filepath.Join(folder, "failure.txt"), a.account(ctx, *result)); err != nil {
		return err
	}
	result.Bundle = folder
	var problems []error
	keep := func(name string, data []byte, err error) {
		if err == nil && len(data) > 0 {
			err = a.files().Write(filepath.Join(folder, name), data)
		}
		if !errors.Is(err, errors.ErrUnsupported) {
			problems = append(problems, err)
		}
	}
	keep("output.txt", []byte(a.printed.String()), nil)
	text, err := s.ScreenText(ctx)
	keep("screen.txt", []byte(text), err)
	if frame, err := s.Screenshot(ctx); err == nil {
		keep("screen.png", encodePNG(frame.Image), nil)
	}
	if a.expected != nil {
		keep("expected.png", encodePNG(a.expected), nil)
	}
	if a.difference != nil {
		keep("difference.png", encodePNG(a.difference), nil)
	}
	space, stretches := ram(s)
	for _, part := range stretches {
		name := "memory.bin"
		if part.Address != 0 {
			name = fmt.Sprintf("memory-%X.bin", part.Address)
		}
		data, _, err := s.ReadSpace(ctx, space, part.Address, int(min(part.Size, mostMemory)))
		keep(name, data, err)
	}
	data, err := stateFile(ctx, s)
	keep("state.vbstate", data, err)
	if replay && a.whole.stop.Reason != "" {
		data, err = a.replay(ctx)
		keep("trace.txt", data, err)
	}
	return errors.Join(problems...)
}

// account tells of a failure, with all that it takes to fit a machine for its state.
func (a *attempt) account(ctx context.Context, result Result) []byte {
	text := fmt.Appendf(nil, "%v\n\nmodel: %s\noptions: {", result, result.Model)
	var options []string
	for name, value := range a.test.options {
		if name == "firmware" && value == "auto" {
			value = result.Firmware
		}
		options = append(options, name+": "+value)
	}
	slices.Sort(options)
	text = fmt.Appendf(text, "%s}\nstopped_reason: %s\ncycles: %d\nframes: %d\n", strings.Join(options, ", "), result.Reason, result.Cycles, result.Frames)
	if registers, err := a.session.Registers(ctx); err == nil {
		var values []string
		for name, value := range registers {
			values = append(values, fmt.Sprintf("%s: $%02X", name, value))
		}
		slices.Sort(values)
		text = fmt.Appendf(text, "registers: {%s}\nat: %v\n", strings.Join(values, ", "), a.session.Place(registers["pc"]))
	}
	return text
}

const mostMemory = 16 << 20 // in one file

// ram returns the space that has a machine's RAM, and the parts of it that hold any.
func ram(s *session.Session) (string, []machines.Extent) {
	spaces, _ := s.Spaces()
	if len(spaces) == 0 {
		return "", nil
	}
	space := spaces[max(slices.IndexFunc(spaces, func(s machines.Space) bool { return s.Name == "ram" }), 0)]
	if space.Filled == nil {
		return space.Name, []machines.Extent{{Size: space.Size}}
	}
	return space.Name, space.Filled
}

func stateFile(ctx context.Context, s *session.Session) ([]byte, error) {
	state, err := s.Save(ctx)
	if err != nil {
		return nil, err
	}
	return state.MarshalBinary()
}

const (
	replayHistory = 16 << 20
	traceLength   = 1000
)

// replay runs the test again with history, and returns the last instructions.
func (a *attempt) replay(ctx context.Context) ([]byte, error) {
	want, _ := a.session.StateHash()
	a.close()
	again := &attempt{batch: a.batch, test: a.test, history: true}
	defer again.close()
	if again.run(ctx); again.session == nil {
		return nil, errors.New("there is no trace, as the machine could not be made again")
	}
	if got, _ := again.session.StateHash(); got != want {
		return nil, errors.New("there is no trace, as the test went another way when it was run again: did a file change?")
	}
	return trace(ctx, again.session)
}

// trace looks past the firmware, in which a program that has ended or crashed leaves the CPU,
// for the last instructions of the source.
func trace(ctx context.Context, s *session.Session) ([]byte, error) {
	const reach, around = 100_000, 50
	inSource := func(e session.Executed) bool { return e.Line != 0 }
	all, err := s.Trace(ctx, traceLength)
	if err == nil && s.Code() != nil && !slices.ContainsFunc(all, inSource) {
		all, err = s.Trace(ctx, reach)
	}
	end := len(all)
	for i, e := range slices.Backward(all) {
		if inSource(e) {
			end = min(i+1+around, len(all))
			break
		}
	}
	var text bytes.Buffer
	write := func(part []session.Executed) {
		for _, e := range part {
			fmt.Fprintln(&text, e)
		}
	}
	write(all[max(end-traceLength, 0):end])
	if gap := len(all) - around - end; gap > 0 {
		fmt.Fprintf(&text, "... %d more outside the source ...\n", gap)
		end += gap
	}
	write(all[end:])
	return text.Bytes(), err
}
