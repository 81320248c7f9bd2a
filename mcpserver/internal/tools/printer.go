package tools

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"io"

	"github.com/vblank-emu/vblank/internal/printer"
	"github.com/vblank-emu/vblank/internal/sniff"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

type printerArgs struct {
	onArgs
	Model     string   `json:"model,omitempty" jsonschema:"mps, epson or none; loads fresh paper"`
	Text      string   `json:"text,omitempty"`
	Dots      []string `json:"dots,omitempty" jsonschema:"rows of # and ."`
	Character string   `json:"character,omitempty" jsonschema:"give it the shape in dots"`
	Page      int      `json:"page,omitempty" jsonschema:"show it; from 1"`
	Path      string   `json:"path,omitempty" jsonschema:"a .png gets the page, a .txt the text"`
	Overwrite bool     `json:"overwrite,omitempty"`
}

type paper struct {
	Model    string   `json:"model"`
	Text     *string  `json:"text,omitempty"` // nil, like Pages, if the paper cannot be seen
	Pages    *int     `json:"pages,omitempty"`
	Path     string   `json:"path,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func operatePrinter(c *call, s *session.Session, a printerArgs) (paper, error) {
	out, err := s.Printout()
	if errors.Is(err, errors.ErrUnsupported) && s.Info().Encoding == "petscii" {
		return c.printBlind(s, a)
	} else if err != nil {
		return paper{}, err
	}
	model := cmp.Or(a.Model, out.Model)
	if a.Model == "" && model == "none" {
		model = string(printer.CommodoreMPS)
	}
	if ext := sniff.Ext(a.Path); a.Path != "" && ext != "png" && ext != "txt" {
		return paper{}, fmt.Errorf("%s does not say what to write: end the name in .png or .txt", excerpt(a.Path))
	}
	jobs, err := a.jobs(printer.Model(model))
	if err == nil && (a.Model != "" || model != out.Model) {
		err = s.PlugPrinter(c.ctx, model)
	}
	for _, job := range jobs {
		err = cmp.Or(err, c.send(s, job))
	}
	if err == nil {
		out, err = s.Printout()
	}
	if err != nil {
		return paper{}, err
	}
	const most = 16 << 10
	result := paper{Model: out.Model, Text: new(out.Text), Pages: new(len(out.Pages)), Warnings: out.Warnings}
	if text := []rune(out.Text); len(text) > most {
		*result.Text = fmt.Sprintf("[... %d characters left out ...]\n%s", len(text)-most, string(text[len(text)-most:]))
	}
	if jobs != nil {
		result.Warnings = append(result.Warnings, printerReplaced)
	}
	file := []byte(out.Text)
	if a.Page != 0 || sniff.Ext(a.Path) == "png" {
		page, err := pagePNG(out, cmp.Or(a.Page, 1))
		if err != nil {
			return paper{}, err
		}
		if a.Page != 0 {
			c.pngs = append(c.pngs, page)
		}
		if sniff.Ext(a.Path) == "png" {
			file = page
		}
	}
	if a.Path != "" {
		result.Path, err = c.writeFile(a.Path, a.Overwrite, func(w io.Writer) error {
			_, err := w.Write(file)
			return err
		})
	}
	return result, err
}

const printerReplaced = "the program that printed has replaced the one in memory"

// printBlind prints on whatever a C64 behind an adapter has as device 4.
func (c *call) printBlind(s *session.Session, a printerArgs) (paper, error) {
	const status, absent = 0x90, 0x80 // the KERNAL's ST
	model := cmp.Or(a.Model, string(printer.CommodoreMPS))
	if model != string(printer.CommodoreMPS) && model != "epson" {
		return paper{}, fmt.Errorf("model %s has a printer of its own, so model only says what that is: choose mps or epson", s.Info().Model)
	}
	jobs, err := a.jobs(printer.Model(model))
	if err != nil {
		return paper{}, err
	} else if jobs == nil || a.Page != 0 || a.Path != "" {
		return paper{}, fmt.Errorf("the paper of model %s cannot be read (%w): give text or dots to print, without page and path, or use model c64", s.Info().Model, errors.ErrUnsupported)
	}
	for _, job := range jobs {
		if err := c.send(s, job); err != nil {
			return paper{}, err
		}
		if st, err := s.Read(c.ctx, status, 1); err != nil {
			return paper{}, err
		} else if st[0]&absent != 0 {
			return paper{}, fmt.Errorf("model %s has no printer as device 4: turn one on in its settings, or use model c64; %s", s.Info().Model, printerReplaced)
		}
	}
	return paper{Model: model, Warnings: []string{"device 4 took the job, and its paper cannot be read from here", printerReplaced}}, nil
}

// jobs returns the programs that print what was given.
func (a printerArgs) jobs(model printer.Model) (sources []string, err error) {
	add := func(job printer.Job, failure error) {
		source, tooLong := job.Program()
		sources, err = append(sources, source), cmp.Or(err, failure, tooLong)
	}
	if a.Dots != nil || a.Character != "" {
		dots, err := printer.Dots(a.Dots)
		if err != nil {
			return nil, fmt.Errorf("dots: %w", err)
		}
		if a.Character == "" {
			add(model.Picture(dots))
		} else if code, _ := model.Text(a.Character); len(code.Data) == 2 { // with its RETURN
			add(model.Define(code.Data[0], dots))
		} else {
			return nil, fmt.Errorf("%q is not one of the printer's characters", excerpt(a.Character))
		}
	}
	if a.Text != "" {
		add(model.Text(a.Text))
	}
	if model == "none" && sources != nil {
		err = errors.New("printing needs a printer: choose model mps or epson")
	}
	if err != nil {
		return nil, err
	}
	return sources, nil
}

func (c *call) send(s *session.Session, source string) error {
	if _, err := s.Start(c.ctx, session.Program{Path: "print.asm", Data: []byte(source)}); err != nil {
		return err
	}
	stop, err := s.Run(c.ctx, session.Until{Prompt: true, Timeout: 120})
	if err == nil && stop.Reason != machines.Prompt {
		err = fmt.Errorf("printing stopped early (%s)", stop.Reason)
	}
	return err
}

func pagePNG(out machines.Printout, n int) ([]byte, error) {
	if n < 1 || n > len(out.Pages) {
		return nil, fmt.Errorf("there is no page %d: the printer has printed %d", n, len(out.Pages))
	}
	var file bytes.Buffer
	err := png.Encode(&file, out.Pages[n-1])
	return file.Bytes(), err
}
