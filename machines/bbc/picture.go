package bbc

import (
	"context"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/past"
	"github.com/vblank-emu/vblank/video"
)

// checkpointInterval is more than three of the longest frames: the one under way, the
// last whole one, and one before it for the drawing to get into step.
const checkpointInterval = 4 * frameCycles

type tail = past.Tail[timeline, checkpoint, input]

// Frame implements [machines.Machine]. When the program has ended, halted or is
// waiting for a key, its last words may not have been under the beam yet; then Frame
// returns the next whole picture instead. Neither moves the machine.
func (m *Machine) Frame(context.Context) (*video.Frame, error) {
	b, t := m.board, m.past.Tail()
	number := b.display.Frames()
	if m.atRest() || t.From.frames() > number-2 {
		frame := m.fork().board.draw(number+2, never, tail{})
		frame.Number = number
		return frame, nil
	}
	if frame := b.display.Frame(); frame.Number == number {
		return frame, nil
	}
	spare := newBoard(b.fitting, b.firmware, b.reference)
	spare.Restore(t.From)
	return spare.draw(number, b.Now(), t), nil
}

// draw runs to the end of a frame, making the changes at their times, and returns it.
// It gives up after the latest cycle, as a damaged state's past may never get there.
func (b *board) draw(number, latest int64, t tail) *video.Frame {
	const stride = 16 * lineCycles // less than any frame
	for b.display.Frames() < number && b.Now() <= latest {
		b.setDrawing(b.display.Frames() >= number-2)
		t.RunTo(timeline{b}, b.Now()+stride)
	}
	return b.display.Frame()
}

// atRest reports whether the program is over or waiting.
func (m *Machine) atRest() bool {
	return m.exited || m.board.halted() != nil || m.waitingSoon() != ""
}

// lookAhead is enough to come back from the system's interrupts.
var lookAhead = machines.Limit{Idle: true, Cycles: 8000}

// waitingSoon says what the system waits for, if anything, even if it has been interrupted.
func (m *Machine) waitingSoon() machines.Reason {
	if m.typist.Next != 0 {
		return ""
	}
	if reason, ok := m.board.waiting(); ok {
		return reason
	}
	if stop, _ := m.fork().Run(context.Background(), lookAhead); stop.Reason == machines.Prompt || stop.Reason == machines.Input {
		return stop.Reason
	}
	return ""
}

// Beam implements [machines.Raster]. It is the time from the start of VSync to the next
// instruction's first cycle, in lines of 128 cycles. The 6845's own counters are among
// the [Machine.Chips].
func (m *Machine) Beam() machines.Beam {
	cycles := int(max(m.board.moment()-m.board.display.FrameStart(), 0))
	return machines.Beam{Line: cycles / lineCycles, Cycle: cycles % lineCycles}
}

// Layout implements [machines.Raster].
func (m *Machine) Layout() machines.Layout {
	l := machines.Layout{LineCycles: lineCycles, CyclePixels: 8, LineRows: 2}
	l.Lines, l.Picture.Line, l.Picture.Cycle = m.board.display.Layout()
	return l
}
