package tools

import (
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func (c *call) listing(source string) (session.Program, error) {
	if limit := c.config.MaxSource; int64(len(source)) > limit {
		return session.Program{}, fmt.Errorf("the source has %d bytes, over the limit of %d bytes: no BASIC program is that large", len(source), limit)
	}
	return c.confined(session.Listing(source)), nil
}

type runBasicArgs struct {
	Source string `json:"source"`
	whereArgs
	timeoutArgs
	lookArgs
}

func runBasic(c *call, a runBasicArgs) (ran, error) {
	p, err := c.listing(a.Source)
	if err != nil {
		return ran{}, err
	}
	return c.start(p, startArgs{whereArgs: a.whereArgs, timeoutArgs: a.timeoutArgs, lookArgs: a.lookArgs})
}

type loadBasicArgs struct {
	onArgs
	Source string `json:"source"`
}

func loadBasic(c *call, s *session.Session, a loadBasicArgs) (loadedProgram, error) {
	p, err := c.listing(a.Source)
	if err != nil {
		return loadedProgram{}, err
	}
	loaded, err := s.Load(c.ctx, p)
	return loadedProgram{placed: new(placeOf(loaded)), Warnings: loaded.Warnings}, err
}

type inspectBasicArgs struct {
	onArgs
	From     int    `json:"from,omitempty" jsonschema:"first line to list"`
	To       *int   `json:"to,omitempty"`
	Elements *int64 `json:"elements,omitempty" jsonschema:"most to show of each array; default 32"`
}

// maxListing keeps a long program from filling an agent's context.
const maxListing = 16000

func inspectBasic(c *call, s *session.Session, a inspectBasicArgs) (machines.BasicState, error) {
	elements, err := positive("elements", a.Elements, 32)
	if err != nil {
		return machines.BasicState{}, err
	}
	state, err := s.InspectBasic(c.ctx, machines.BasicQuery{From: a.From, To: a.To, Elements: int(min(elements, 1<<16))})
	if len(state.Listing) > maxListing {
		end := strings.LastIndexByte(state.Listing[:maxListing], '\n') + 1
		next, _, _ := strings.Cut(state.Listing[end:], " ")
		state.Listing = state.Listing[:end]
		state.Warnings = append(state.Warnings, "the listing goes on: ask again with from "+next)
	}
	return state, err
}
