package amiga

import (
	"context"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/past"
	"github.com/vblank-emu/vblank/video"
)

const (
	lineCycles  = 2 * 227
	frameCycles = 313 * lineCycles
	// checkpointInterval is more than the frame under way, the last two fields, and one
	// before them for the drawing to get into step.
	checkpointInterval = 5 * frameCycles
	drawnFrames        = 3
)

type tail = past.Tail[*board, checkpoint, input]

// Frame implements [machines.Machine]. When the program has ended or halted, its last
// change may not have been under the beam yet; then Frame returns the next whole picture
// instead. Neither moves the machine.
func (m *Machine) Frame(context.Context) (*video.Frame, error) {
	b, t := m.board, m.past.Tail()
	number := b.agnus.Frames()
	if m.atRest() || t.From.agnus.Frames() > number-drawnFrames {
		frame := m.fork().board.draw(number+drawnFrames, never, tail{})
		frame.Number = number
		return frame, nil
	}
	if b.denise.HasDrawn(number) {
		return b.denise.Frame(), nil
	}
	spare := newBoard(b.fitting, b.firmware, b.reference)
	spare.Restore(t.From)
	return spare.draw(number, b.Now(), t), nil
}

// draw runs to the end of a frame, making the changes at their times, and returns it.
// It gives up after the latest cycle, as a damaged state's past may never get there.
func (b *board) draw(number, latest int64, t tail) *video.Frame {
	for b.wantedFrame = number; b.agnus.Frames() < number && b.Now() <= latest; {
		t.RunTo(b, 2*b.agnus.NextFrame())
	}
	return b.denise.Frame()
}

// atRest reports whether the program is over or waiting.
func (m *Machine) atRest() bool {
	_, waiting := m.board.firmware.system.waiting(m)
	return m.exited || m.board.cpu.Halted() || waiting && m.typist.Next == 0
}

// Beam implements [machines.Raster]. A cycle of the line is the CPU's, so half of it is the
// slot. NTSC's lines, which have 227 and 228 slots by turns, count as 455 cycles each.
func (m *Machine) Beam() machines.Beam {
	cycles, line := int(m.board.Now()-2*m.board.agnus.FrameStart()), m.Layout().LineCycles
	return machines.Beam{Line: cycles / line, Cycle: cycles % line}
}

// Layout implements [machines.Raster].
func (m *Machine) Layout() machines.Layout {
	b := m.board
	line, slot, slotPixels, lineRows := b.denise.Geometry(b.agnus.NTSC())
	l := machines.Layout{
		Lines: b.agnus.Lines(), LineCycles: lineCycles, CyclePixels: slotPixels / 2, LineRows: lineRows,
		Picture: machines.Beam{Line: line, Cycle: 2 * slot},
	}
	if b.agnus.NTSC() {
		l.LineCycles++
	}
	return l
}
