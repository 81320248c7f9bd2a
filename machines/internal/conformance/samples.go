package conformance

import (
	"encoding/binary"

	"github.com/vblank-emu/vblank/machines"
)

// A sample is one block of code, with an entry for each kind of program that the checks need.
type sample struct {
	code []byte
	// returns adds one to counter and, at counted, returns. loops adds to it for ever and
	// passes through again each time. halts stops the CPU at haltsAt, unless that is zero.
	returns, counted, loops, again, halts, haltsAt, counter uint32
	// longest is more cycles than an instruction takes, with all its stalls.
	longest int64
	// alignment divides the address of every instruction.
	alignment uint32
	// narrow is a register of at most 16 bits.
	narrow string
}

func (m subject) sample() sample {
	s, _ := sampleFor(m.Info())
	return s
}

func sampleFor(info machines.Info) (s sample, known bool) {
	switch info.CPU {
	case "6502":
		return sample6502(info.Origin, 0x02), true
	case "65c02":
		return sample6502(info.Origin, 0xDB), true
	case "65c12":
		const nop = 0xEA
		s = sample6502(info.Origin, nop)
		s.haltsAt = 0 // no opcode stops it
		return s, true
	case "68000":
		return sample68000(info.Origin), true
	}
	return s, false
}

func sample6502(at uint32, halt byte) sample {
	counter, loop := at+12, at+4
	return sample{
		code: []byte{
			0xEE, byte(counter), byte(counter >> 8), 0x60, // inc counter, rts
			0xEE, byte(counter), byte(counter >> 8), 0xEA, 0x4C, byte(loop), byte(loop >> 8), // inc counter, nop, jmp
			halt,
			0, // counter
		},
		returns: at, counted: at + 3, loops: loop, again: loop + 3, halts: at + 11, haltsAt: at + 11, counter: counter,
		longest: 64, alignment: 1, narrow: "a",
	}
}

// sample68000 halts by a double fault, for which it must first become the supervisor.
func sample68000(at uint32) sample {
	counter, handler := at+36, at+28
	code, _ := binary.Append(nil, binary.BigEndian, []uint16{ // it cannot fail
		0x5239, uint16(counter >> 16), uint16(counter), 0x4E75, // addq.b #1,counter; rts
		0x5239, uint16(counter >> 16), uint16(counter), 0x4E71, 0x60F6, // addq.b #1,counter; nop; bra
		0x21FC, uint16(handler >> 16), uint16(handler), 0x0080, 0x4E40, // move.l #handler,$80.w; trap #0
		0x46FC, 0x2700, 0x528F, 0x4AFC, // move.w #$2700,sr; addq.l #1,sp; illegal
		0, // counter
	})
	return sample{
		code:    code,
		returns: at, counted: at + 6, loops: at + 8, again: at + 14, halts: at + 18, haltsAt: at + 34, counter: counter,
		longest: 512, alignment: 2, narrow: "sr",
	}
}
