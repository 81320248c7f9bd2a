package libretro

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/console"
	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

var operations = ops.Table[*Machine]{
	ops.Looks("cores", (*Machine).listCores, "List the installed cores, with their systems."),
	ops.Looks("info", (*Machine).describe, "Describe the game, its core, picture, pads and memory."),
	ops.Looks("options", (*Machine).listOptions, "List the core's options and their values."),
	ops.Changes("set_option", (*Machine).setOption, "Set one of the core's options. Some count only after a reset."),
	ops.Looks("log", (*Machine).readLog, "Read the end of what the core has logged and printed."),
	ops.Changes("soft_reset", (*Machine).softReset, "Press the console's reset button."),
	ops.Looks("export_save", (*Machine).exportSave, "Write the battery save or memory card to a file (.srm)."),
	ops.Changes("import_save", (*Machine).importSave, "Switch the console off and on, with the battery save or memory card in a file."),
	ops.Changes("set_disc", (*Machine).setDisc, "Change to another disc of the game's playlist (.m3u)."),
}

// Operations implements [machines.Operator].
func (m *Machine) Operations() []machines.Operation { return operations.Operations() }

// Operate implements [machines.Operator].
func (m *Machine) Operate(ctx context.Context, name string, arguments json.RawMessage, files machines.Files) (machines.Outcome, error) {
	return operations.Operate(ctx, m, name, arguments, files)
}

type (
	coreList struct {
		Cores []listedCore `json:"cores"`
	}
	listedCore struct {
		Name       string           `json:"name"`
		Systems    []console.System `json:"systems,omitempty"`
		Extensions string           `json:"extensions,omitempty"`
		NeedsGPU   bool             `json:"may_need_gpu,omitempty"`
	}
)

func (m *Machine) listCores(*ops.Call, ops.None) (coreList, error) {
	list := coreList{Cores: []listedCore{}}
	for _, c := range m.installed() {
		list.Cores = append(list.Cores, listedCore{c.Name, c.Systems, strings.Join(c.Extensions, " "), c.Hardware})
	}
	return list, nil
}

type (
	description struct {
		Game       string         `json:"game"`
		Hash       string         `json:"sha256"`
		System     console.System `json:"system,omitempty"`
		Core       string         `json:"core"`
		Version    string         `json:"core_version"`
		Width      int            `json:"width"`
		Height     int            `json:"height"`
		FrameRate  float64        `json:"frame_rate"`
		SampleRate float64        `json:"sample_rate"`
		Pads       int            `json:"pads"`
		Buttons    string         `json:"buttons"`
		Spaces     []listedSpace  `json:"spaces"`
		Discs      int            `json:"discs,omitempty"`
		Disc       int            `json:"disc,omitempty"`
	}
	listedSpace struct {
		Name        string `json:"name"`
		Size        uint32 `json:"size"`
		Description string `json:"description"`
		// Mapped has the first and last address of each part of a bus that the core shows.
		Mapped [][2]uint32 `json:"mapped,omitempty"`
	}
)

func (m *Machine) describe(*ops.Call, ops.None) (description, error) {
	g, a := m.game, m.about
	if g == nil {
		return description{}, errEmpty
	}
	d := description{
		Game: g.name, Hash: g.hash, System: g.system, Core: g.core.Name, Version: a.Version,
		Width: a.Width, Height: a.Height, FrameRate: a.FrameRate, SampleRate: a.SampleRate,
		Pads: len(a.buttons), Buttons: strings.Join(m.Buttons(1), " "), Spaces: []listedSpace{},
	}
	if a.Discs > 0 {
		d.Discs, d.Disc = a.Discs, a.Disc+1
	}
	for _, s := range a.spaces {
		listed := listedSpace{Name: s.Name, Size: s.Size, Description: s.Description}
		for _, part := range s.Filled {
			listed.Mapped = append(listed.Mapped, [2]uint32{part.Address, part.End() - 1})
		}
		d.Spaces = append(d.Spaces, listed)
	}
	return d, nil
}

type (
	optionQuery struct {
		Match string `json:"match,omitempty" help:"only options with this in their key or description, and with the values that they take"`
	}
	optionList struct {
		Options []retrowire.Option `json:"options"`
	}
	optionSetting struct {
		Key   string `json:"key"`
		Value string `json:"value"`
	}
)

func (m *Machine) listOptions(_ *ops.Call, q optionQuery) (optionList, error) {
	list := optionList{Options: []retrowire.Option{}}
	if m.game == nil {
		return list, errEmpty
	}
	for _, o := range m.about.Options {
		if q.Match == "" { // all of it would fill pages
			list.Options = append(list.Options, retrowire.Option{Key: o.Key, Value: o.Value})
		} else if strings.Contains(strings.ToLower(o.Key+"\n"+o.Description), strings.ToLower(q.Match)) {
			list.Options = append(list.Options, o)
		}
	}
	return list, nil
}

func (m *Machine) setOption(c *ops.Call, s optionSetting) (optionSetting, error) {
	if err := m.ready(c); err != nil {
		return s, err
	}
	i := slices.IndexFunc(m.about.Options, func(o retrowire.Option) bool { return o.Key == s.Key })
	if i < 0 {
		return s, fmt.Errorf("core %s has no option %.60q: op options lists them", m.game.core.Name, s.Key)
	}
	values := m.about.Options[i].Values
	if i = slices.IndexFunc(values, func(v string) bool { return strings.EqualFold(v, s.Value) }); i < 0 {
		return s, fmt.Errorf("option %s cannot be %.60q: choose from %.1000s", s.Key, s.Value, strings.Join(values, ", "))
	}
	s.Value = values[i]
	chosen := with(m.chosen, map[string]string{s.Key: s.Value})
	request, _ := json.Marshal(chosen) // it is all strings
	_, err := m.call(context.WithoutCancel(c), retrowire.SetOptions, request)
	if err == nil {
		m.chosen = chosen
	}
	return s, err
}

type (
	logQuery struct {
		Lines int `json:"lines,omitempty" help:"40 unless given"`
	}
	logLines struct {
		Log     []string `json:"log"`
		Printed []string `json:"printed,omitempty"`
	}
)

func (m *Machine) readLog(c *ops.Call, q logQuery) (logLines, error) {
	if q.Lines <= 0 {
		q.Lines = 40
	}
	text, err := m.call(c, retrowire.GetLog)
	if err != nil {
		return logLines{}, err
	}
	return logLines{lastLines(string(text), q.Lines), lastLines(m.process.child.Output(), q.Lines)}, nil
}

func (m *Machine) softReset(c *ops.Call, _ ops.None) (ops.Done, error) {
	_, err := m.change(c, retrowire.Reset)
	return ops.Done{}, err
}

type (
	saveTarget struct {
		Path      string `json:"path"`
		Overwrite bool   `json:"overwrite,omitempty"`
	}
	saveSource struct {
		Path string `json:"path"`
	}
	saveFile struct {
		Path  string `json:"path"`
		Bytes int    `json:"bytes"`
	}
)

func (m *Machine) saveSize() (uint32, error) {
	if m.game == nil {
		return 0, errEmpty
	}
	size := m.about.Regions[retrowire.SaveRAM].Size
	if size == 0 {
		return 0, fmt.Errorf("%s has no battery save that core %s shows: save a state instead", m.game.name, m.game.core.Name)
	}
	return size, nil
}

func (m *Machine) exportSave(c *ops.Call, to saveTarget) (saveFile, error) {
	if _, err := m.saveSize(); err != nil {
		return saveFile{}, err
	}
	data, err := m.saveRAM(c)
	if err != nil {
		return saveFile{}, err
	}
	path, err := c.Files.Write(to.Path, to.Overwrite, data)
	return saveFile{path, len(data)}, err
}

func (m *Machine) importSave(c *ops.Call, from saveSource) (saveFile, error) {
	// Many emulators put a Game Boy cartridge's clock after its RAM, in 44 or 48 bytes.
	const clock = 48
	size, err := m.saveSize()
	if err != nil {
		return saveFile{}, err
	}
	data, err := c.Read(from.Path, 64<<20)
	if err != nil {
		return saveFile{}, err
	}
	if len(data) == 0 || len(data) > int(size)+clock {
		return saveFile{}, fmt.Errorf("%s has %d bytes, and the save of %s has %d: give one of this game's", from.Path, len(data), m.game.name, size)
	}
	return saveFile{from.Path, min(len(data), int(size))}, m.switchOn(c, m.game, data)
}

type discChoice struct {
	Disc int `json:"disc" help:"from 1"`
}

func (m *Machine) setDisc(c *ops.Call, d discChoice) (discChoice, error) {
	switch {
	case m.game == nil:
		return d, errEmpty
	case m.about.Discs < 2:
		return d, errors.New("the game has no other disc: load a playlist (.m3u) that names them all")
	case d.Disc < 1 || d.Disc > m.about.Discs:
		return d, fmt.Errorf("there is no disc %d: choose from 1 to %d", d.Disc, m.about.Discs)
	}
	_, err := m.change(c, retrowire.SetDisc, retrowire.Encode(uint32(d.Disc-1)))
	return d, err
}
