package panels

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

// The heights of the bars, in units of the design. BarsHeight is what they take from the picture.
const (
	toolsHeight, timeLineHeight, statusHeight = 30, 20, 22

	BarsHeight = toolsHeight + timeLineHeight + statusHeight
)

// A tool is a button of the tool bar, or with no name a gap.
type tool struct {
	name, label, tip string // the label is the name unless it is given
	icon             ui.Icon
	lit, absent      bool
	spare            int // in a narrow window the highest go first
	press            func()
}

func (s *Screen) tools() (left, right []tool) {
	st := &s.scene
	send := func(c desk.Command) func() { return func() { st.send(c) } }
	flip := func(b *bool) func() { return func() { *b = !*b } }
	lacks := func(a machines.Ability) bool { return !st.Info.Can(a) }
	right = []tool{
		{name: "Overlay", tip: "Mark the beam and the frame's events on the picture", lit: s.overlay, absent: !s.Panels || lacks(machines.CanBeam), spare: 1, press: flip(&s.overlay)},
		{name: "Panels", tip: "Show or hide the debugger", lit: s.Panels, press: flip(&s.Panels)},
		{name: "Help", tip: "List the keys", lit: s.Help, press: flip(&s.Help)},
	}
	if st.ID == "" {
		return nil, right
	}
	run := tool{name: "Run", icon: ui.Play, tip: "Run", press: send(desk.Run{On: true})}
	if st.Reason == machines.Running {
		run = tool{name: "Pause", icon: ui.Pause, tip: "Pause", press: send(desk.Run{})}
	}
	// Steps matter most beside the code, and keys beside a game.
	steps, keys := 5, 2
	if s.Panels {
		steps, keys = 1, 5
	}
	step := func(name, mode, tip string, absent bool) tool {
		return tool{name: name, tip: tip, absent: absent, spare: steps, press: send(desk.Step{Mode: mode})}
	}
	forgetful := lacks(machines.CanSnapshot) && st.Oldest == st.Latest
	keyboard, port := cmp.Or(s.Keyboard, keyboards[0]), max(s.Port, 1)
	mute := tool{name: "Mute", icon: ui.Sound, tip: "Turn the sound off", absent: lacks(machines.CanAudio), spare: 1, press: flip(&s.Muted)}
	if s.Muted {
		mute.icon, mute.tip, mute.lit = ui.Silence, "Turn the sound on", true
	}
	left = []tool{
		{name: "Rewind", icon: ui.Rewind, tip: "Hold to run backwards", lit: s.dragging("Rewind"), absent: forgetful, press: s.rewind},
		run,
		{name: "Warp", icon: ui.Forward, tip: "Warp: run as fast as it goes", lit: st.Warp, absent: !lacks(machines.CanLive), press: send(desk.Warp{On: !st.Warp})},
		{},
		step("Back", "back", "Step back", forgetful),
		step("Into", "into", "Step one instruction, into a call", lacks(machines.CanDebug)),
		step("Over", "over", "Step one instruction, or a whole call", lacks(machines.CanDebug)),
		step("Out", "out", "Run until this routine returns", lacks(machines.CanDebug)),
		step("Frame", "frame", "Run for one frame", false),
		{},
		{name: "Reset", tip: "Switch the machine off and on", spare: 3, press: send(desk.Reset{})},
		{name: "Save", tip: "Save the machine's state in slot 1", spare: 4, press: send(desk.Save{Slot: 1})},
		{name: "Load", tip: "Load the state in slot 1", spare: 4, press: send(desk.Load{Slot: 1})},
	}
	return left, append([]tool{
		{name: "Keyboard", label: "Keys: " + keyboard, tip: keyboardTips[keyboard], absent: lacks(machines.CanKeyboard), spare: keys, press: func() {
			s.Keyboard = keyboards[(slices.Index(keyboards, keyboard)+1)%len(keyboards)]
		}},
		{name: "Port", label: fmt.Sprint("Port ", port), tip: "Move the joystick to the other port", absent: lacks(machines.CanJoystick), spare: keys, press: func() { s.Port = port%2 + 1 }},
		mute,
		{},
	}, right...)
}

var toolActions = map[string]Action{
	"Rewind": ActRewind, "Run": ActPause, "Pause": ActPause, "Warp": ActWarp,
	"Back": ActStepBack, "Into": ActStepInto, "Over": ActStepOver, "Out": ActStepOut, "Frame": ActStepFrame,
	"Reset": ActReset, "Save": ActSave, "Load": ActLoad, "Keyboard": ActKeyboard, "Port": ActPort, "Mute": ActMute,
	"Panels": ActPanels, "Help": ActHelp, "Take the controls": ActTake, "Hand back": ActTake,
}

var (
	keyboards    = []string{"symbol", "position", "joystick"}
	keyboardTips = map[string]string{
		"symbol":   "A key types what is printed on it. Click for keys by position",
		"position": "A key is the machine's key in the same place. Click for a joystick",
		"joystick": "The arrows are a joystick. Click for keys by symbol",
	}
)

func (s *Screen) rewind() {
	s.scene.send(desk.Rewind{On: true})
	s.begin(drag{name: "Rewind", tip: "Let go to go on from here", end: func(bool) { s.scene.send(desk.Rewind{}) }})
}

func (s *Screen) toolsWidth(tools ...tool) (width int) {
	for _, t := range tools {
		switch {
		case t.name == "":
			width += s.Px(8)
		case t.icon != 0:
			width += s.Px(36)
		default:
			width += s.Width(ui.Plain, cmp.Or(t.label, t.name)) + s.Px(20)
		}
	}
	return width
}

func (s *Screen) drawTools(a ui.Area) {
	a.Fill(ui.Surface)
	a.CutBottom(s.Px(1)).Fill(ui.Backdrop)
	a = a.Inset(4, 0)
	left, right := s.tools()
	for spare := 6; spare > 0; spare-- {
		gone := func(t tool) bool { return t.absent || t.spare >= spare }
		left, right = slices.DeleteFunc(left, gone), slices.DeleteFunc(right, gone)
		if s.toolsWidth(left...)+s.toolsWidth(right...) <= a.Rect.Dx() {
			break
		}
	}
	end := a.CutRight(s.toolsWidth(right...))
	s.drawToolRow(a, left)
	s.drawToolRow(end, right)
}

func (s *Screen) drawToolRow(a ui.Area, tools []tool) {
	for _, t := range tools {
		button := a.CutLeft(s.toolsWidth(t)).Inset(2, 3)
		if t.name == "" {
			continue
		}
		if button.Face(t.lit); t.icon != 0 {
			button.Icon(t.icon, ui.Ink)
		} else {
			button.Centre(ui.Plain, ui.Ink, cmp.Or(t.label, t.name))
		}
		if action, ok := toolActions[t.name]; ok {
			t.tip += "  (" + action.Keys() + ")"
		}
		if button.Clicked(t.name, t.tip) {
			t.press()
		}
	}
}

// drawMachines has a tab for each of a server's machines, and says who has this one.
func (s *Screen) drawMachines(a ui.Area) {
	st := &s.scene
	a.Fill(ui.Backdrop)
	a = a.Inset(4, 0)
	who, ink := "The agent has the controls", ui.Violet
	take := tool{name: "Take the controls", tip: "Play it yourself. The agent is told", press: func() { st.send(desk.Take{On: true}) }}
	if st.Taken {
		who, ink = "You have the controls", ui.Green
		take = tool{name: "Hand back", tip: "Give the machine back to the agent", lit: true, press: func() { st.send(desk.Take{}) }}
	}
	s.drawToolRow(a.CutRight(s.toolsWidth(take)), []tool{take})
	owner := a.CutRight(s.Width(ui.Strong, who) + s.Px(22))
	s.dot(&owner, ink)
	owner.Write(ui.Strong, ink, who)

	if len(s.tabs) > 1 && a.Toggle("Follow", "Show whichever machine the agent last used", s.Machine == "") {
		if s.Machine == "" {
			s.Machine = st.ID
		} else {
			s.Machine = ""
		}
	}
	var names []string
	for _, t := range s.tabs {
		if names = append(names, t.ID); t.ID != t.Model {
			names[len(names)-1] += " · " + t.Model
		}
	}
	// A crowd of tabs slides along, so that the chosen one and its neighbour can be seen.
	first, chosen := 0, slices.Index(s.tabs, st.Tab)
	for i, room := min(chosen+1, len(names)-1), a.Rect.Dx(); i >= 0 && first == 0; i-- {
		if room -= s.Width(ui.Strong, names[i]) + s.Px(18); room < 0 {
			first = max(min(i+1, chosen), 0)
		}
	}
	if i := first + a.Tabs(chosen-first, names[first:]...); i != chosen {
		s.Machine = s.tabs[i].ID
	}
	if n := len(st.calls); n > 0 {
		last := a.Inset(12, 0)
		if last.Clicked("last call", "The agent's latest call. Click for them all") {
			hardware := &s.bench().hardware
			s.Panels, hardware.front = true, hardware.panels[0]
		}
		last.Label(ui.Dim, st.calls[n-1].Tool+" "+st.calls[n-1].Arguments)
	}
}
