package tools

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type typeInputArgs struct {
	onArgs
	Text     *string `json:"text,omitempty"`
	NoReturn bool    `json:"no_return,omitempty"`
	Cancel   bool    `json:"cancel,omitempty" jsonschema:"instead of text: drop what is untyped"`
}

type typed struct {
	Untyped   string `json:"untyped,omitempty"`
	Cancelled string `json:"cancelled,omitempty"`
	clock
}

// typeInput answers with a stop record if the guest stopped, and otherwise with typed.
func typeInput(c *call, s *session.Session, a typeInputArgs) (any, error) {
	if a.Cancel == (a.Text != nil) {
		return typed{}, errors.New("give either text or cancel")
	}
	if a.Cancel {
		dropped := excerpt(s.Untyped())
		s.CancelTyping()
		return typed{Cancelled: dropped, clock: clockOf(s)}, nil
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(*a.Text)
	if int64(len(text)) > c.config.MaxSource {
		return typed{}, fmt.Errorf("text has %d bytes, and the limit is %d: type it in parts", len(text), c.config.MaxSource)
	}
	if !a.NoReturn && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	err := s.Type(c.ctx, text)
	if err == nil && s.Stopped() {
		return c.run(s, session.Until{}, lookArgs{})
	}
	return typed{Untyped: excerpt(s.Untyped()), clock: clockOf(s)}, err
}

type keyArgs struct {
	onArgs
	Key      string `json:"key,omitempty" jsonschema:"such as A, SPACE, F1, ArrowUp"`
	Internal *int   `json:"internal,omitempty" jsonschema:"or Acorn's number"`
	Inkey    *int   `json:"inkey,omitempty" jsonschema:"or as in INKEY(-66)"`
	Column   *int   `json:"col,omitempty" jsonschema:"or with row, in the matrix"`
	Row      *int   `json:"row,omitempty"`
}

// name returns the key as a machine takes it.
func (a keyArgs) name() (string, error) {
	var names []string
	if a.Key != "" {
		names = append(names, a.Key)
	}
	if a.Internal != nil {
		names = append(names, fmt.Sprint("internal:", *a.Internal))
	}
	if a.Inkey != nil {
		names = append(names, fmt.Sprint("inkey:", *a.Inkey))
	}
	if a.Column != nil && a.Row != nil {
		names = append(names, fmt.Sprintf("matrix:%d,%d", *a.Column, *a.Row))
	}
	if len(names) != 1 || (a.Column == nil) != (a.Row == nil) {
		return "", errors.New("name the key in one way: give key, internal, inkey, or col with row")
	}
	return names[0], nil
}

// A keyState has the key's numbers if the machine knows them.
type keyState struct {
	Name string `json:"key"`
	*machines.Key
	Down bool `json:"down"`
}

func setKey(down bool) func(*call, *session.Session, keyArgs) (keyState, error) {
	return func(c *call, s *session.Session, a keyArgs) (keyState, error) {
		name, err := a.name()
		if err != nil {
			return keyState{}, err
		}
		state := keyState{Name: name, Down: down}
		if key, err := s.FindKey(name); err == nil {
			state.Name, state.Key = key.Name, &key
		}
		return state, s.SetKey(c.ctx, name, down)
	}
}

type readScreenArgs struct {
	onArgs
	Printed bool   `json:"printed,omitempty" jsonschema:"add the last text printed, with place, colours and mode"`
	Since   *int64 `json:"since,omitempty" jsonschema:"or that from this cycle on"`
	Serial  bool   `json:"serial,omitempty" jsonschema:"the serial log instead"`
}

type screenText struct {
	Text string `json:"text"`
	// Printed has a line of headings, and then one for each stretch of text.
	Printed string `json:"printed,omitempty"`
	// Earlier counts the stretches left out before those, and NextSince is the cycle of
	// the first that is left out after them.
	Earlier   int   `json:"earlier,omitempty"`
	NextSince int64 `json:"next_since,omitempty"`
}

func readScreen(c *call, s *session.Session, a readScreenArgs) (result screenText, err error) {
	const most = 100
	if a.Serial {
		result.Text, err = s.Serial()
		return result, err
	}
	if result.Text, err = s.ScreenText(c.ctx); err != nil || !a.Printed && a.Since == nil {
		return result, err
	}
	log, err := s.Printed(*cmp.Or(a.Since, new(int64)))
	switch {
	case len(log) <= most:
	case a.Since == nil:
		log, result.Earlier = log[len(log)-most:], len(log)-most
	default:
		log, result.NextSince = log[:most], log[most].Cycle
	}
	text := []byte("cycle x,y foreground/background mode text")
	for _, p := range log {
		text = fmt.Appendf(text, "\n%d %d,%d %d/%d %d %s", p.Cycle, p.X, p.Y, p.Foreground, p.Background, p.Mode, p.Text)
	}
	result.Printed = string(text)
	return result, err
}

type picture struct {
	Width      int   `json:"width"`
	Height     int   `json:"height"`
	FrameCount int64 `json:"frame_count"`
	// ID is for pointing, on a machine that can.
	ID string `json:"screenshot_id,omitempty"`
}

func screenshot(c *call, s *session.Session, _ onArgs) (picture, error) {
	frame, id, err := s.ScreenshotWithID(c.ctx)
	if err != nil {
		return picture{}, err
	}
	var png bytes.Buffer
	if err := frame.WritePNG(&png); err != nil {
		return picture{}, err
	}
	c.pngs = append(c.pngs, png.Bytes())
	size := frame.Bounds().Size()
	return picture{size.X, size.Y, frame.Number, id}, nil
}
