package tools

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

// maxRead is the most bytes in one answer.
const maxRead = 1 << 16

func (c *call) address(s *session.Session, e expression) (uint32, error) {
	address, err := s.Address(c.ctx, string(e))
	if err != nil {
		return 0, fmt.Errorf("address: %w", err)
	}
	return address, nil
}

type spaceArgs struct {
	Space string `json:"space,omitempty" jsonschema:"a bank, such as ram; default: as the CPU sees it"`
}

type readMemoryArgs struct {
	onArgs
	Address expression `json:"address"`
	Length  *int       `json:"length,omitempty" jsonschema:"default 16"`
	spaceArgs
}

type memory struct {
	Address uint32 `json:"address"`
	Hex     string `json:"hex"`
	Space   string `json:"space"`
}

func readMemory(c *call, s *session.Session, a readMemoryArgs) (memory, error) {
	address, err := c.address(s, a.Address)
	if err != nil {
		return memory{}, err
	}
	length, err := positive("length", a.Length, 16)
	if err != nil {
		return memory{}, err
	}
	if length > maxRead {
		return memory{}, fmt.Errorf("length may be at most %d, not %d: read in parts", maxRead, length)
	}
	data, bank, err := s.ReadSpace(c.ctx, a.Space, address, length)
	return memory{address, hex.EncodeToString(data), bank}, err
}

type writeMemoryArgs struct {
	onArgs
	Address expression `json:"address"`
	Hex     string     `json:"hex,omitempty"`
	Bytes   []int      `json:"bytes,omitempty"`
	spaceArgs
}

type written struct {
	Address uint32 `json:"address"`
	Length  int    `json:"length"`
}

func writeMemory(c *call, s *session.Session, a writeMemoryArgs) (written, error) {
	address, err := c.address(s, a.Address)
	if err != nil {
		return written{}, err
	}
	data, err := parseHex(a.Hex)
	if err != nil {
		return written{}, err
	}
	if (len(data) == 0) == (len(a.Bytes) == 0) {
		return written{}, errors.New("give either hex or bytes, with at least one byte")
	}
	for i, b := range a.Bytes {
		if b < 0 || b > math.MaxUint8 {
			return written{}, fmt.Errorf("bytes[%d] is %d: a byte is from 0 to 255", i, b)
		}
		data = append(data, byte(b))
	}
	return written{address, len(data)}, s.WriteSpace(c.ctx, a.Space, address, data)
}

// parseHex takes bytes as people paste them: "a900", "A9 00" or "$a9, 0x00".
func parseHex(text string) (data []byte, err error) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		digits := strings.TrimPrefix(strings.TrimLeft(strings.ToLower(word), "$&"), "0x")
		if data, err = hex.AppendDecode(data, []byte(digits)); err != nil || digits == "" {
			return nil, fmt.Errorf(`hex holds %q: write two hexadecimal digits for each byte, as in "a900"`, excerpt(word))
		}
	}
	return data, nil
}

type cpuState struct {
	Registers session.Registers `json:"registers"`
	clock
	StateHash string `json:"state_hash,omitempty"`
	Untyped   string `json:"untyped,omitempty"`
}

func readRegisters(c *call, s *session.Session, _ onArgs) (cpuState, error) {
	registers, err := s.Registers(c.ctx)
	state := cpuState{Registers: registers, clock: clockOf(s), Untyped: excerpt(s.Untyped())}
	if err == nil && s.Info().Can(machines.CanHash) {
		state.StateHash, err = s.StateHash()
	}
	return state, err
}

type writeRegistersArgs struct {
	onArgs
	Registers map[string]expression `json:"registers" jsonschema:"by name: pc a x y s p"`
}

func writeRegisters(c *call, s *session.Session, a writeRegistersArgs) (cpuState, error) {
	registers, err := c.registers(s, a.Registers)
	if err != nil {
		return cpuState{}, err
	}
	if err := s.SetRegisters(c.ctx, registers); err != nil {
		return cpuState{}, err
	}
	return readRegisters(c, s, a.onArgs)
}

func (c *call) registers(s *session.Session, values map[string]expression) (session.Registers, error) {
	registers := session.Registers{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value, err := s.Eval(c.ctx, string(values[name]))
		if err != nil {
			return nil, fmt.Errorf("register %s: %w", name, err)
		}
		if value < 0 || value > math.MaxUint32 {
			return nil, fmt.Errorf("register %s cannot hold %d: give an unsigned value that fits it", name, value)
		}
		registers[name] = uint32(value)
	}
	return registers, nil
}
