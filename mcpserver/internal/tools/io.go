package tools

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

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
	Key string `json:"key" jsonschema:"such as A, SPACE, F1, ArrowUp, or 7,4 in the matrix"`
}

type keyState struct {
	Key  string `json:"key"`
	Down bool   `json:"down"`
}

func setKey(down bool) func(*call, *session.Session, keyArgs) (keyState, error) {
	return func(c *call, s *session.Session, a keyArgs) (keyState, error) {
		return keyState{a.Key, down}, s.SetKey(c.ctx, a.Key, down)
	}
}

type screenText struct {
	Text string `json:"text"`
}

func readScreen(c *call, s *session.Session, _ onArgs) (screenText, error) {
	text, err := s.ScreenText(c.ctx)
	return screenText{text}, err
}

type picture struct {
	Width      int   `json:"width"`
	Height     int   `json:"height"`
	FrameCount int64 `json:"frame_count"`
}

func screenshot(c *call, s *session.Session, _ onArgs) (picture, error) {
	frame, err := s.Screenshot(c.ctx)
	if err != nil {
		return picture{}, err
	}
	var png bytes.Buffer
	if err := frame.WritePNG(&png); err != nil {
		return picture{}, err
	}
	c.pngs = append(c.pngs, png.Bytes())
	size := frame.Bounds().Size()
	return picture{size.X, size.Y, frame.Number}, nil
}
