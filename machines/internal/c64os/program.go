package c64os

import (
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/cbmbasic"
	"github.com/vblank-emu/vblank/internal/media/crt"
	"github.com/vblank-emu/vblank/internal/media/prg"
	"github.com/vblank-emu/vblank/machines"
)

// A Program is one that has been checked and is sure to load.
type Program struct {
	machines.Loaded
	Segments []machines.Segment
	Basic    bool   // it starts with RUN
	BasicEnd uint16 // where its variables begin
}

// IsCartridge reports whether source is a CRT file, or is named as one.
func IsCartridge(source machines.Program) bool {
	return len(source.Segments) == 0 && (crt.Is(source.File) || strings.EqualFold(path.Ext(source.Name), ".crt"))
}

// Parse takes segments, or a PRG or P00 file.
func Parse(source machines.Program) (Program, error) {
	p := Program{Loaded: machines.Loaded{Format: "code", Entry: source.Entry}}
	switch {
	case len(source.Segments) > 0:
		for _, s := range source.Segments {
			if uint64(s.Address)+uint64(len(s.Data)) > 1<<16 {
				return p, fmt.Errorf("%d bytes at $%04X run past the end of memory at $FFFF", len(s.Data), s.Address)
			}
			if len(s.Data) > 0 {
				p.Segments = append(p.Segments, machines.Segment{Address: s.Address, Data: slices.Clone(s.Data)})
			}
		}
	default:
		address, data, err := prg.Parse(source.File)
		if err != nil {
			return p, err
		}
		p.Format, p.Entry = "prg", uint32(address)
		p.Segments = []machines.Segment{{Address: uint32(address), Data: slices.Clone(data)}}
	}
	if len(p.Segments) == 0 {
		return p, errors.New("the program is empty")
	}
	if p.Entry > 0xFFFF {
		return p, fmt.Errorf("the entry $%X is past the end of memory at $FFFF", p.Entry)
	}
	p.Address = p.Segments[0].Address
	for _, s := range p.Segments {
		p.Address, p.End = min(p.Address, s.Address), max(p.End, s.Address+uint32(len(s.Data)))
	}
	err := p.FindStart()
	return p, err
}

// Pointers returns what LOAD would leave in page zero.
func (p *Program) Pointers() []machines.Segment {
	if !p.Basic {
		return nil
	}
	end := int(p.BasicEnd)
	return []machines.Segment{words(cbmbasic.VariablesStart, end, end, end), words(LoadEnd, end)}
}

// The system's vectors in RAM.
const firstVector, LastVector = 0x0300, 0x0333

// Command returns what starts the program at the prompt. It is empty for one that has
// taken over a vector, to be called once LOAD is done.
func (p *Program) Command() string {
	switch {
	case p.Basic:
		return "RUN"
	case p.Format == "prg" && p.Address <= LastVector && p.End > firstVector:
		return ""
	}
	return fmt.Sprint("SYS", p.Entry)
}

func words(address uint32, values ...int) machines.Segment {
	s := machines.Segment{Address: address}
	for _, v := range values {
		s.Data = binary.LittleEndian.AppendUint16(s.Data, uint16(v))
	}
	return s
}
