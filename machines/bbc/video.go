package bbc

import (
	"math/bits"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines/bbc/internal/display"
)

// A videoPort is the display's place on the board. The display keeps its own state.
type videoPort struct{}

func (videoPort) reset(b *board, cold bool) {
	if !cold {
		return
	}
	b.display.Reset(b.Now())
	// The 6845's registers wake up holding anything. Zeros would make a frame of every
	// character, which is the slowest case to follow, so these give an ordinary one.
	for _, r := range [...][2]byte{{0, 63}, {2, 51}, {3, 0x24}, {4, 38}, {7, 34}, {9, 7}} {
		b.display.WriteCRTC(0, r[0])
		b.display.WriteCRTC(1, r[1])
	}
}

func (videoPort) sync(b *board, cycle int64) {
	if b.syncVideo(cycle); cycle >= b.watchAgain {
		b.watchScreen()
	}
}

func (videoPort) nextEvent(b *board) int64     { return min(b.display.NextEvent(), b.watchAgain) }
func (videoPort) lines(*board) (irq, nmi bool) { return false, false }
func (videoPort) fields(*state.Codec)          {}

func isULA(a uint16) bool { return a&0x20 != 0 }

func (videoPort) read(b *board, a uint16) byte {
	if !isULA(a) {
		return b.display.ReadCRTC(byte(a & 1))
	}
	if b.model != Master {
		b.econet.sync(b, b.cpu.Cycle)
		b.econet.enableNMI(b)
		b.changed(econetDevice)
	}
	return b.floating(a)
}

func (videoPort) peek(b *board, a uint16) byte {
	if isULA(a) {
		return b.floating(a)
	}
	return b.display.PeekCRTC(byte(a & 1))
}

func (videoPort) write(b *board, a uint16, v byte) {
	if isULA(a) {
		b.display.WriteULA(byte(a&3), v)
	} else {
		b.display.WriteCRTC(byte(a&1), v)
	}
	b.watchScreen()
	b.passVSync()
}

func (b *board) syncVideo(cycle int64) {
	d := b.display
	if d.Cycle() >= cycle {
		return
	}
	frames := d.Frames()
	if b.reference && d.Cycle() == cycle-1 {
		d.Step()
	} else {
		d.Sync(cycle)
	}
	if b.passVSync(); d.Frames() != frames {
		b.cpu.Stop() // a run may be counting them
	}
}

func (b *board) passVSync() {
	if s, level := &b.system, b.display.VSync(); level != s.vsync {
		s.sync(b, b.display.Cycle())
		s.vsync = level
		s.via.SetCA1(level, s.inputs(b).A)
		b.ask(systemDevice)
	}
}

// While a picture is being drawn, a write to the row under the beam goes through the bus,
// so that the picture can catch up first.
type drawing struct {
	drawn      bool
	fetching   display.Pages
	watchAgain int64 // when that must be worked out anew
}

func (b *board) setDrawing(on bool) {
	if b.display.SetDrawing(on); on != b.drawn {
		b.drawn = on
		b.watchScreen()
		b.changed(videoDevice)
	}
}

func (b *board) watchScreen() {
	was := b.fetching
	if b.fetching, b.watchAgain = (display.Pages{}), never; b.drawn {
		b.fetching, b.watchAgain = b.display.Fetching()
	}
	for i := range was {
		for changed := was[i] ^ b.fetching[i]; changed != 0; changed &= changed - 1 {
			page := 64*i + bits.TrailingZeros64(changed)
			if b.mapPages(page, page+1); page < screenPage {
				b.mapPages(page+andyOffset, page+andyOffset+1)
				b.mapPages(page+hazelOffset, page+hazelOffset+1)
			}
		}
	}
}
