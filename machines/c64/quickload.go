package c64

import (
	"bytes"
	"encoding/binary"

	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

const (
	verifyFlag = 0x93
	stopVector = 0x0328
	acptrEntry = 0xFFA5
	// Below here are the pointers, the stack and the vectors, by which a file can take over
	// while it loads.
	systemEnd = 0x0400
)

// hurry does the work of the KERNAL's LOAD loop, which would take two minutes over a large
// program. It is called when the computer asks for a byte. If that loop is asking, and has
// been seen to move its pointer, then all but the last byte go straight to memory. The
// rest of LOAD is the firmware's own, and nothing here depends on how the board is run.
func (d *virtualDrives) hurry(b *board, cycle int64) {
	s, drive := &d.bus, d.drive(b, d.bus.talker)
	if drive == nil || s.secondary&0x0F != 0 {
		return
	}
	a, before := binary.LittleEndian.Uint16(b.ram[c64os.LoadEnd:]), s.loadedTo
	if s.loadedTo = a; a != before+1 || !b.inLoadLoop() {
		return
	}
	for ; !s.last && a >= systemEnd && b.banks[a>>12] != ioBank; a++ {
		if b.ram[verifyFlag] == 0 {
			if b.probe.WatchesWrites(uint8(a >> 8)) {
				b.noteWrite(a, s.shift)
			}
			b.store(a, s.shift, cycle)
		} else if page := b.readable[a>>8]; page == nil || page[byte(a)] != s.shift {
			break // the firmware must see the difference
		}
		drive.Advance(s.secondary)
		s.last = !d.takeUp(b) || s.last
	}
	binary.LittleEndian.PutUint16(b.ram[c64os.LoadEnd:], a)
	s.loadedTo = a
}

// inLoadLoop reports whether the KERNAL has called its own ACPTR, which it does only in LOAD,
// and no program has hooked the test of the STOP key that comes between bytes.
func (b *board) inLoadLoop() bool {
	const jsr, depth = 0x20, 8
	inKernal := func(high byte) bool { return b.banks[high>>4] == kernalBank }
	if !inKernal(byte(b.cpu.PC>>8)) || !inKernal(b.ram[stopVector+1]) {
		return false
	}
	rom := b.roms.kernal[:]
	call := [...]byte{jsr, rom[acptrEntry%romSize+1], rom[acptrEntry%romSize+2]}
	stack := b.ram[0x101+int(b.cpu.S) : 0x200]
	for i := range min(len(stack)-1, depth) {
		from := binary.LittleEndian.Uint16(stack[i:]) - 2 // as JSR pushes it
		if inKernal(byte(from>>8)) && (from == b.roms.loadCall || bytes.HasPrefix(rom[from%romSize:], call[:])) {
			return true
		}
	}
	return false
}
