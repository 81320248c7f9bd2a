package tools

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines/session"
)

type stepArgs struct {
	onArgs
	Count *int   `json:"count,omitempty" jsonschema:"default 1"`
	Mode  string `json:"mode,omitempty" jsonschema:"into (default), over, out or back"`
	timeoutArgs
	lookArgs
}

func step(c *call, s *session.Session, a stepArgs) (session.Stop, error) {
	count, err := positive("count", a.Count, 1)
	if err != nil {
		return session.Stop{}, err
	}
	timeout, err := c.timeout(a.timeoutArgs)
	if err != nil {
		return session.Stop{}, err
	}
	switch mode := session.StepMode(strings.ToLower(a.Mode)); mode {
	case "", session.Into, session.Over, session.Out:
		return c.run(s, session.Until{Steps: count, StepMode: mode, Timeout: timeout}, a.lookArgs)
	case "back":
		return c.goBack(s, session.Back{Steps: count}, a.lookArgs)
	}
	return session.Stop{}, fmt.Errorf("there is no mode %q: choose into, over, out or back", excerpt(a.Mode))
}

type rewindArgs struct {
	onArgs
	Frames       *int64 `json:"frames,omitempty"`
	Cycles       *int64 `json:"cycles,omitempty"`
	ToBreakpoint bool   `json:"to_breakpoint,omitempty"`
	lookArgs
}

func rewind(c *call, s *session.Session, a rewindArgs) (session.Stop, error) {
	frames, framesErr := positive("frames", a.Frames, 0)
	cycles, cyclesErr := positive("cycles", a.Cycles, 0)
	if err := errors.Join(framesErr, cyclesErr); err != nil {
		return session.Stop{}, err
	}
	if frames > 0 && cycles > 0 || (frames > 0 || cycles > 0) == a.ToBreakpoint {
		return session.Stop{}, errors.New("say how far to go back: give one of frames, cycles and to_breakpoint")
	}
	return c.goBack(s, session.Back{Frames: frames, Cycles: cycles, ToBreakpoint: a.ToBreakpoint}, a.lookArgs)
}

func (c *call) goBack(s *session.Session, back session.Back, look lookArgs) (session.Stop, error) {
	return c.runAndLook(s, look, func(watch []string) (session.Stop, error) {
		back.Watch = watch
		return s.Rewind(c.ctx, back)
	})
}

type callRoutineArgs struct {
	onArgs
	Address   expression            `json:"address"`
	Registers map[string]expression `json:"registers,omitempty"`
	timeoutArgs
	lookArgs
}

// called has the timing beside the other counts.
type called struct {
	session.Stop
	*session.Timing
}

func callRoutine(c *call, s *session.Session, a callRoutineArgs) (result called, err error) {
	address, err := c.address(s, a.Address)
	if err != nil {
		return result, err
	}
	registers, err := c.registers(s, a.Registers)
	if err != nil {
		return result, err
	}
	timeout, err := c.timeout(a.timeoutArgs)
	if err != nil {
		return result, err
	}
	result.Stop, err = c.runAndLook(s, a.lookArgs, func(watch []string) (session.Stop, error) {
		return s.Call(c.ctx, address, registers, session.Until{Timeout: timeout, Watch: watch})
	})
	result.Timing, result.Stop.Timing = result.Stop.Timing, nil
	return result, err
}

type lastWriteArgs struct {
	onArgs
	Address expression `json:"address"`
	spaceArgs
}

type lastWritten struct {
	Found   bool   `json:"found"`
	Address uint32 `json:"address"`
	*session.Write
	*session.Place
	Source string `json:"source,omitempty"`
	// HistoryStart is the cycle back to which there is no write.
	HistoryStart *int64 `json:"history_start,omitempty"`
}

func lastWrite(c *call, s *session.Session, a lastWriteArgs) (lastWritten, error) {
	address, err := c.address(s, a.Address)
	if err != nil {
		return lastWritten{}, err
	}
	write, err := s.LastWrite(c.ctx, a.Space, address)
	result := lastWritten{Found: write != nil, Address: address, Write: write}
	if write == nil {
		from, _ := s.History()
		result.HistoryStart = &from.Cycles
	} else if result.Place, write.Place = write.Place, nil; result.Place != nil && result.Line > 0 {
		result.Source = c.sourceOf(s, *result.Place)
	}
	return result, err
}

// sourceOf returns the text of a place's line, in little room. Symbols that came without
// their source, as a state file's do, fall back on the file as it is now.
func (c *call) sourceOf(s *session.Session, at session.Place) string {
	const longest = 200
	line := s.Code().Source(at.File, at.Line)
	if line == "" && filepath.IsAbs(at.File) {
		line = c.lineOfFile(at.File, at.Line)
	}
	line = strings.Join(strings.Fields(line), " ")
	return strings.ToValidUTF8(line[:min(len(line), longest)], "")
}

func (c *call) lineOfFile(path string, number int) string {
	f, err := c.open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, c.config.MaxSource)) // what could be read will do
	text := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(sniff.Text(data))
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}
