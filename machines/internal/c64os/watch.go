package c64os

import (
	"context"

	"github.com/vblank-emu/vblank/internal/cbmbasic"
	"github.com/vblank-emu/vblank/machines"
)

// A Watcher follows a [System] as it runs. An adapter's Run is a loop:
//
//	for {
//		waits, err := w.Poll(ctx)
//		if err != nil || limit.Idle && waits != "" || the time is up {
//			return w.Stop(reason), err
//		}
//		let the machine run for a few frames
//	}
//
// A screenful takes BASIC some 25 frames to print, so none is lost with polls 10 apart.
type Watcher struct{ s *System }

// Poll reads the screen for output, and types the next few keys. If nothing is left to type
// it says what the machine waits for: [machines.Prompt], [machines.Input], or "" for
// nothing. While nothing is printed or typed it costs one read.
func (w *Watcher) Poll(ctx context.Context) (waits machines.Reason, err error) {
	s := w.s
	if err := s.look(ctx); err != nil {
		return "", err
	}
	switch {
	case s.untyped == "":
		if waits = waiting(s.ram); waits != "" {
			return waits, nil
		}
		if key, err := s.waitsForKey(ctx); !key {
			return "", err
		}
		return machines.Input, nil
	case s.ram[KeyCount] != 0 || !editorSane(s.ram) || s.output.booting:
		return "", nil
	}
	return "", s.typeNext(ctx)
}

// Stop ends a run, with the output and the failure that the polls have found since the last.
func (w *Watcher) Stop(reason machines.Reason) machines.Stop {
	stop := w.s.output.take(reason == machines.Prompt || reason == machines.Input)
	stop.Reason = reason
	return stop
}

// Resetting must be called just before the adapter resets the machine or starts a program
// by a reset. It drops the text to type, and spoils what the old prompt has left in RAM.
func (w *Watcher) Resetting(ctx context.Context) error {
	w.s.untyped, w.s.output = "", transcript{booting: true}
	return w.s.bus.Poke(ctx, LineLength, []byte{0})
}

// Forget is for when the machine has jumped to another state: what the next poll finds on
// the screen is not output.
func (w *Watcher) Forget() { w.s.untyped, w.s.output = "", transcript{} }

// Enter brings the machine to an empty prompt, by a reset if need be, and queues text there,
// such as the LOAD and RUN for a disk.
func (w *Watcher) Enter(ctx context.Context, text string) (warnings []string, err error) {
	if text, err = SpellOut(text); err != nil {
		return nil, err
	}
	ready, err := w.s.atEmptyPrompt(ctx)
	if err == nil && !ready {
		warnings, err = w.s.startAfresh(ctx, nil)
	}
	if err == nil {
		w.s.untyped = text
	}
	return warnings, err
}

// typeNext types no more than a line, so that a poll may come between two commands.
func (s *System) typeNext(ctx context.Context) error {
	const room = 10
	d, err := s.display(ctx)
	if err != nil {
		return err
	}
	var keys []byte
	for code := byte(0); s.untyped != "" && code != '\r' && len(keys) < room; keys = append(keys, code) {
		code, s.untyped = firstCode(s.untyped, d.lowerCase())
	}
	return s.press(ctx, keys)
}

const (
	stackEnd    = 0x0200
	usualScreen = 0x0400
	screenBytes = 0x0400
)

// look reads the system's variables and the editor's screen, which are usually side by side.
func (s *System) look(ctx context.Context) error {
	if err := s.fetch(ctx, 0, usualScreen+screenBytes); err != nil {
		return err
	}
	at := int(s.ram[ScreenPage]) << 8
	if !editorSane(s.ram) || at > len(s.ram)-screenBytes || s.deep == nil && at > 0xCC00 {
		return nil
	}
	if at != usualScreen {
		if err := s.fetch(ctx, at, at+screenBytes); err != nil {
			return err
		}
	}
	now, whole := pageOf(s.ram, at)
	if s.output.moved = !whole || now.rows != s.output.last.rows; !whole {
		return nil
	}
	if s.output.moved {
		var pointers [1]byte
		if err := s.peek(ctx, "io", 0xD018, pointers[:]); err != nil {
			return err
		}
		s.output.lowerCase = display{pointers: pointers[0], bank: at & 0xC000}.lowerCase()
	}
	s.output.follow(now, waiting(s.ram))
	return nil
}

// editorSane reports whether page zero is the system's, and not a program's own.
func editorSane(ram *cbmbasic.Memory) bool {
	return (ram[LineLength] == Columns-1 || ram[LineLength] == 2*Columns-1) && ram[CursorRow] <= Rows &&
		ram[ScreenLine+1]-ram[ScreenPage] < screenBytes>>8
}

// atPrompt needs no stack pointer: once a command has been given, the next call overwrites
// the prompt's return address.
func atPrompt(ram *cbmbasic.Memory) bool {
	const messages = 0x9D // READY sets its top bit
	return ram[messages]&0x80 != 0 && Commodore.PromptOn(ram[0x100:stackEnd])
}

// waiting says what the editor waits for, if it does.
func waiting(ram *cbmbasic.Memory) machines.Reason {
	switch {
	case !editorSane(ram) || ram[CursorOff] != 0 || ram[KeyCount] != 0 || !interruptedInWait(ram):
		return ""
	case atPrompt(ram):
		return machines.Prompt
	}
	return machines.Input
}

// interruptedInWait looks for the address that an interrupt of the editor's wait has left on
// the stack. It tells that wait from a program that has only turned the cursor on.
func interruptedInWait(ram *cbmbasic.Memory) bool {
	const loopBytes = 9
	for at := 0x100; at < stackEnd-1; at++ {
		if uint16(ram.Word(at))-Commodore.WaitKey < loopBytes {
			return true
		}
	}
	return false
}
