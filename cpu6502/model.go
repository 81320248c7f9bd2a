package cpu6502

// A Model is a member of the 6502 family.
type Model uint8

const (
	// NMOS is the original 6502 and the 6510, with their undocumented opcodes.
	NMOS Model = iota
	// WDC65C02 has the bit instructions, WAI and STP.
	WDC65C02
	// CMOS65C12 is the BBC Master's CPU: a 65C02 without those.
	CMOS65C12
)

// String returns "6502", "65c02" or "65c12".
func (m Model) String() string {
	switch m {
	case WDC65C02:
		return "65c02"
	case CMOS65C12:
		return "65c12"
	}
	return "6502"
}
