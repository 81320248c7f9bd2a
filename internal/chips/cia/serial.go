package cia

import "github.com/vblank-emu/vblank/internal/state"

// cntPin is the open-drain CNT line, high unless pulled (cntdef).
type cntPin struct {
	pulled bool // by the outside
	low    bool // as last sampled
}

// step samples the line and reports a rising edge.
func (p *cntPin) step(pulledByChip bool) bool {
	was := p.low
	p.low = p.pulled || pulledByChip
	return was && !p.low
}

// shifter is the serial port. As an output it moves CNT at each underflow of
// timer A, sixteen times a byte, and puts a bit on SP whenever CNT falls. As
// an input it takes a bit whenever CNT rises. The delays are those that
// cia-sdr-icr measures.
type shifter struct {
	data, shift byte
	full        bool // data is waiting to be sent
	edges       byte // of CNT, still to be made
	clocked     bool // by an underflow in this cycle
	received    byte // bits
	inLow       bool // SP
	outLow      bool

	// Bit n of each says what was so n cycles ago.
	cntLow, bitSent, byteSent byte

	cutShort bool // output was turned off in the middle of a bit
}

const (
	history   = 1<<5 - 1
	flagDelay = 4 // from the last bit to the interrupt flag
)

func (s *shifter) pullsCNT() bool { return s.edges&1 != 0 }

// step runs one cycle and reports whether the interrupt flag is set in it.
func (s *shifter) step(underflow, clockIn bool) bool {
	s.bitSent = s.bitSent << 1 & history
	s.byteSent = s.byteSent << 1 & history
	// With a latch of 0 the underflows run together and make only one edge
	// (cia-sdr-icr-0).
	wasClocked := s.clocked
	s.clocked = underflow && s.edges > 0
	if s.clocked && !wasClocked {
		s.edges--
		if s.pullsCNT() {
			s.send()
		}
	}
	s.cntLow = s.cntLow<<1&history | s.edges&1
	// The next byte moves in as soon as the last bit is out, while CNT is still
	// low (cia-sdr-load).
	if s.full && s.edges <= 1 {
		s.shift, s.full = s.data, false
		s.edges += 16
	}
	return clockIn && s.receive() || s.byteSent&(1<<flagDelay) != 0
}

func (s *shifter) send() {
	s.outLow = s.shift&0x80 == 0
	s.shift <<= 1
	if s.edges == 1 {
		s.byteSent |= 1
	} else {
		s.bitSent |= 1
	}
}

// receive takes a bit and reports whether it completes a byte.
func (s *shifter) receive() bool {
	s.shift <<= 1
	if !s.inLow {
		s.shift |= 1
	}
	if s.received = (s.received + 1) % 8; s.received == 0 {
		s.data = s.shift
	}
	return s.received == 0
}

func (s *shifter) write(v byte, output bool) { s.data, s.full = v, output }

// turn changes the direction, which abandons the byte under way. If that
// catches the chip within a bit, it flags the byte as sent on becoming an
// output again. Most chips are blind to that for one cycle of each bit; the
// batch dated 4485 is not (cia-sdr-icr).
func (s *shifter) turn(output bool, model Model) {
	withinBit := s.cntLow&(1<<3|1<<4) != 0 || s.bitSent&(1<<1) != 0 || model == Old4485 && s.cntLow&(1<<2) != 0
	next := shifter{data: s.data, inLow: s.inLow, cutShort: withinBit}
	if output && s.cutShort {
		next.byteSent = 1
	}
	*s = next
}

// settled reports whether nothing changes until the next clock.
func (s *shifter) settled() bool {
	return !s.clocked && s.bitSent|s.byteSent == 0 && s.cntLow == s.edges&1*history && (!s.full || s.edges > 1)
}

func (s *shifter) fields(c *state.Codec) {
	state.Int(c, &s.data, &s.shift, &s.edges, &s.received, &s.cntLow, &s.bitSent, &s.byteSent)
	c.Bool(&s.full, &s.clocked, &s.inLow, &s.outLow, &s.cutShort)
}
