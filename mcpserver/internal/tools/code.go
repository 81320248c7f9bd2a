package tools

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type assembleArgs struct {
	Source *string `json:"source,omitempty"`
	Path   string  `json:"path,omitempty"`
	dialectArgs
	Address   expression `json:"address,omitempty" jsonschema:"for source with no origin"`
	SessionID string     `json:"session_id,omitempty"`
	Model     string     `json:"model,omitempty"`
}

type assembled struct {
	Address uint32 `json:"address"`
	Hex     string `json:"hex"`
	// Segments are the parts of Hex that the source filled, if there are several.
	Segments []segment        `json:"segments,omitempty"`
	Entry    uint32           `json:"entry"`
	Symbols  map[string]int64 `json:"symbols"`
	Dialect  string           `json:"dialect"`
	Warnings []string         `json:"warnings,omitempty"`
}

type segment struct {
	Address uint32 `json:"address"`
	Length  int    `json:"length"`
}

func assemble(c *call, a assembleArgs) (result assembled, err error) {
	p, err := c.source(a)
	p.Address, p.Dialect = string(a.Address), a.Dialect
	switch {
	case err != nil:
		return assembled{}, err
	case a.SessionID == "":
		code, err := session.Assemble(a.Model, p)
		if err != nil {
			return assembled{}, err
		}
		return describeCode(code, c.warn(code.Warnings)), nil
	case a.Model != "":
		return assembled{}, errTwoMachines
	}
	err = c.use(a.SessionID, func(s *session.Session) error {
		loaded, err := s.Load(c.ctx, p)
		if err == nil {
			result = describeCode(s.Code(), c.warn(loaded.Warnings))
		}
		return err
	})
	return result, err
}

// source returns a program that is taken as source, whatever its file is called.
func (c *call) source(a assembleArgs) (session.Program, error) {
	if (a.Source == nil) == (a.Path == "") {
		return session.Program{}, errors.New("give either source or path")
	}
	if a.Source != nil {
		return c.text(*a.Source)
	}
	file, err := c.file(a.Path)
	if err != nil {
		return file, err
	}
	if sniff.Of(file.Path, file.Data) == sniff.Binary {
		return file, fmt.Errorf("%s is not text, so it cannot be assembled: give the source file, or call load_program", file.Path)
	}
	p, err := c.text(string(file.Data))
	p.Path, p.Open = file.Path, file.Open
	return p, err
}

func describeCode(code *session.Code, warnings []string) assembled {
	address, image := code.Image()
	a := assembled{
		Address: address, Hex: hex.EncodeToString(image), Entry: code.Entry,
		Symbols: code.Symbols, Dialect: code.Dialect, Warnings: warnings,
	}
	if a.Symbols == nil {
		a.Symbols = map[string]int64{}
	}
	if len(code.Segments) > 1 {
		for _, s := range code.Segments {
			a.Segments = append(a.Segments, segment{s.Address, len(s.Data)})
		}
	}
	return a
}

// maxInstructions is the most in one disassembly.
const maxInstructions = 4096

type disassembleArgs struct {
	onArgs
	Address expression `json:"address,omitempty" jsonschema:"default pc, or in an Amiga's space copper its list"`
	Count   *int       `json:"count,omitempty" jsonschema:"instructions; default 20"`
	spaceArgs
}

type listing struct {
	Address uint32 `json:"address"`
	Text    string `json:"text"`
	// Next is where a further call would go on.
	Next   uint32            `json:"next"`
	Space  string            `json:"space"`
	Paging session.Registers `json:"paging,omitempty"`
}

func disassemble(c *call, s *session.Session, a disassembleArgs) (listing, error) {
	if a.Address == "" && !s.Info().Can(machines.CanRegisters) {
		return listing{}, fmt.Errorf("model %s cannot tell where its CPU is: give an address", s.Info().Model)
	}
	address, err := c.address(s, cmp.Or(a.Address, "reg.pc"))
	if err != nil {
		return listing{}, err
	}
	if start, decode := s.CoprocessorCode(a.Space); decode != nil && a.Address == "" {
		address = start
	}
	count, err := positive("count", a.Count, 20)
	if err != nil {
		return listing{}, err
	}
	if count > maxInstructions {
		return listing{}, fmt.Errorf("count may be at most %d, not %d: go on from the result's next", maxInstructions, count)
	}
	instructions, err := s.Disassemble(c.ctx, a.Space, address, count)
	if err != nil {
		return listing{}, err
	}
	var text strings.Builder
	size := 0
	for _, i := range instructions {
		fmt.Fprintln(&text, i)
		size += len(i.Bytes)
	}
	_, bank, err := s.ReadSpace(c.ctx, a.Space, address, size)
	return listing{address, text.String(), address + uint32(size), bank, s.Paging()}, err
}
