package c64

import (
	"context"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/past"
	"github.com/vblank-emu/vblank/video"
)

// checkpointFrames is how far apart checkpoints are. The older of the two must be
// from before the last whole frame began, which takes at least two.
const checkpointFrames = 4

type tail = past.Tail[*board, checkpoint, input]

// change does something to the board from outside, between instructions.
func (m *Machine) change(apply func(*board)) { m.past.Change(m.board, apply) }

// Frame implements [machines.Machine]. When the program has ended, halted or is
// waiting for a line, its last words may not have been under the beam yet; then
// Frame returns the next whole picture instead. Neither moves the machine.
func (m *Machine) Frame(context.Context) (*video.Frame, error) {
	number, t := m.Now().Frames, m.past.Tail()
	if m.atRest() || number > 1 && t.From.cpu.Cycle > (number-1)*m.board.vic.FrameCycles() {
		b := m.double()
		b.draw(number+2, tail{})
		frame := b.vic.Frame()
		frame.Number = number
		return frame, nil
	}
	if frame := m.board.vic.Frame(); frame.Number == number {
		return frame, nil
	}
	b := m.board.spare(t.From)
	b.draw(number, t)
	return b.vic.Frame(), nil
}

// atRest reports whether the program is over or waiting.
func (m *Machine) atRest() bool {
	if m.exited || m.board.cpu.Halted() || m.keyWatch.provedAt != 0 && m.keyWatch.provedAt == m.board.Now() {
		return true
	}
	_, waiting := m.waitingSoon()
	return waiting
}

// waitingSoon says what the editor waits for, even if it has been interrupted.
func (m *Machine) waitingSoon() (machines.Reason, bool) {
	const lookAhead = 3000 // cycles; enough to come back from the system's interrupt
	if m.typist.Next != 0 {
		return "", false
	}
	b := m.double()
	b.cpu.SetBreakpoint(m.firmware.WaitKey, true)
	b.cpu.Run(b.cpu.Cycle + lookAhead)
	return m.firmware.waiting(b)
}

// double returns a second board in the same state, to try things on.
func (m *Machine) double() *board {
	var present checkpoint
	m.board.Save(&present)
	return m.board.spare(&present)
}

// draw runs to the end of a frame, making the changes at their times, and draws it.
func (b *board) draw(number int64, t tail) {
	b.vic.SetDrawing(b.slot.hasREU()) // a transfer can carry one instruction past the frame's start
	t.RunTo(b, (number-1)*b.vic.FrameCycles())
	b.vic.SetDrawing(true)
	t.RunTo(b, number*b.vic.FrameCycles())
}
