package session

import "fmt"

// A Place is an instruction's address, with what is known of it.
type Place struct {
	PC uint32 `json:"pc"`
	// Symbol is the nearest label at or before it, as "name" or "name+3".
	Symbol string `json:"symbol,omitempty"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	// BasicLine is the line of BASIC that was running.
	BasicLine *int `json:"basic_line,omitempty"`
}

// String returns the address, symbol and source line.
func (p Place) String() string {
	text := fmt.Sprintf("$%04X", p.PC)
	if p.Symbol != "" {
		text += " " + p.Symbol
	}
	if p.Line != 0 {
		text += fmt.Sprintf(" (%s:%d)", p.File, p.Line)
	}
	return text
}

// Place looks an address up in the program's symbols and source.
func (s *Session) Place(address uint32) Place {
	const reach = 256 // further from a label than this, code is not its
	p := Place{PC: address}
	line, known := s.code.LineAt(address)
	if known {
		p.File, p.Line = line.File, line.Line
	}
	if s.labels == nil {
		s.labels = s.code.labels()
	}
	for offset := uint32(0); offset <= min(reach, address) && len(s.labels) > 0; offset++ {
		if label := s.labels[address-offset]; label != "" {
			if p.Symbol = label; offset > 0 {
				p.Symbol += fmt.Sprint("+", offset)
			}
			break
		}
		if !known && len(s.code.Lines) > 0 {
			break // it is outside the source, so only its own name would fit
		}
	}
	return p
}

// placeNow is Place for an instruction that is running.
func (s *Session) placeNow(pc uint32) Place {
	p := s.Place(pc)
	if line, ok := s.basicLine(); ok && p.Line == 0 {
		p.BasicLine = &line
	}
	return p
}
