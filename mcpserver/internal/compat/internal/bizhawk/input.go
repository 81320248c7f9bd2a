package bizhawk

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// pads has the buttons that each player holds, in vblank's names.
type pads map[int][]string

// over returns the pads with others for the players that they leave out.
func (p pads) over(others pads) pads {
	both := pads{}
	maps.Copy(both, others)
	maps.Copy(both, p)
	return both
}

type padArgs struct {
	Buttons map[string]bool `json:"buttons" jsonschema:"such as {\"Right\": true, \"A\": true}"`
	Player  int             `json:"player,omitempty" default:"1" min:"1"`
}

func (a padArgs) player() int { return cmp.Or(a.Player, 1) }

func (a padArgs) down() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.Buttons)), func(name string) bool { return !a.Buttons[name] })
}

var (
	playerPrefix = regexp.MustCompile(`^P([1-9]) (.+)`)
	separators   = strings.NewReplacer(" ", "_", "-", "_")
)

// buttonNames lists a pad's buttons as BizHawk spells them.
func (g game) buttonNames(player int) string {
	var names []string
	for _, own := range g.buttons[player-1] {
		words := strings.Split(own, "_")
		for i, word := range words {
			if word != "" {
				words[i] = strings.ToTitle(string([]rune(word)[:1])) + string([]rune(word)[1:])
			}
		}
		names = append(names, strings.Join(words, " "))
	}
	return strings.Join(names, ", ")
}

// hold turns BizHawk's names into vblank's. Like BizHawk it passes over those that the
// console lacks, so that a script can suit several, but it adds a note of each.
func (g game) hold(notes *[]string, all ...padArgs) (pads, error) {
	held := pads{}
	for _, a := range all {
		if a.player() > len(g.buttons) {
			return nil, fmt.Errorf("there is no player %d: this console has %d", a.player(), len(g.buttons))
		}
		held[a.player()] = slices.Clone(held[a.player()]) // so that a pad with nothing down counts
		for _, name := range a.down() {
			player, plain := a.player(), name
			if match := playerPrefix.FindStringSubmatch(name); match != nil {
				player, _ = strconv.Atoi(match[1]) // it is a digit
				plain = match[2]
			}
			if player <= len(g.buttons) {
				known, want := g.buttons[player-1], separators.Replace(strings.ToLower(plain))
				if i := slices.IndexFunc(known, func(own string) bool { return separators.Replace(own) == want }); i >= 0 {
					held[player] = append(held[player], known[i])
					continue
				}
			}
			const mostNotes = 8
			if note := fmt.Sprintf("%.40q was ignored, as the buttons are %s", name, g.buttonNames(a.player())); len(*notes) < mostNotes && !slices.Contains(*notes, note) {
				*notes = append(*notes, note)
			}
		}
	}
	return held, nil
}

// press holds buttons for the next frame, which a running game has at once.
func (g game) press(text kit.Text, all ...padArgs) (kit.Text, error) {
	var notes []string
	held, err := g.hold(&notes, all...)
	if err != nil {
		return "", err
	}
	running, err := g.running()
	if running {
		_, err = g.play(script{steps: []step{{held, 1}}})
	} else if err == nil {
		g.next = held.over(g.next)
	}
	return withNotes(text, notes), err
}

func pressButtons(g game, a padArgs) (kit.Text, error) {
	return g.press(kit.Textf("Set joypad %d: %s", a.player(), cmp.Or(strings.Join(a.down(), "+"), "(all released)")), a)
}

type multiArgs struct {
	Players []padArgs `json:"players"`
}

func pressMulti(g game, a multiArgs) (kit.Text, error) {
	if len(a.Players) == 0 {
		return "", errors.New("players is empty: give at least one")
	}
	var each []string
	for _, p := range a.Players {
		each = append(each, fmt.Sprintf("P%d: %s", p.player(), cmp.Or(strings.Join(p.down(), "+"), "(none)")))
	}
	return g.press(kit.Textf("Set %d controller(s) for next frame — %s", len(each), strings.Join(each, "; ")), a.Players...)
}

type advanceArgs struct {
	Count int64 `json:"count,omitempty" default:"1" min:"1" max:"216000"`
}

func advance(g game, a advanceArgs) (kit.Text, error) {
	played, err := g.play(script{steps: []step{{frames: a.Count}}})
	return kit.Textf("Advanced %d frame(s). Framecount: %d", played.Frames, played.Framecount), err
}

type valueArgs struct {
	placeArgs
	Width width `json:"width" enum:"u8,u16,u32"`
}

type namedValueArgs struct {
	Name string `json:"name"`
	valueArgs
}

type sequenceArgs struct {
	Frames  []padArgs        `json:"frames"`
	Every   int64            `json:"screenshot_every,omitempty" min:"1" jsonschema:"frames; at most 64 pictures"`
	Folder  string           `json:"screenshot_dir,omitempty" jsonschema:"also write the pictures here"`
	Prefix  string           `json:"screenshot_prefix,omitempty" default:"obs"`
	Observe []namedValueArgs `json:"observe_memory,omitempty"`
	Stop    *valueArgs       `json:"stop_on_memory_change,omitempty" jsonschema:"end after the frame that changes this"`
}

func playSequence(g game, a sequenceArgs) (kit.Text, error) {
	var notes []string
	s := script{every: a.Every, samples: a.Observe, stop: a.Stop}
	for i, frame := range a.Frames {
		held, err := g.hold(&notes, frame)
		if err != nil {
			return "", fmt.Errorf("frames[%d]: %w", i, err)
		}
		if n := len(s.steps); n > 0 && maps.EqualFunc(held, s.steps[n-1].pads, slices.Equal) {
			s.steps[n-1].frames++
		} else {
			s.steps = append(s.steps, step{held, 1})
		}
	}
	played, err := g.play(s)
	if err != nil {
		return "", err
	}
	for i := 0; a.Folder != "" && i < len(g.PNGs); i++ {
		if _, err := g.Replace(fmt.Sprintf("%s/%s-%04d.png", a.Folder, a.Prefix, played.Observations[i].Frame), g.PNGs[i]); err != nil {
			notes = append(notes, fmt.Sprintf("the pictures are not in files: %v", err)) // too late to refuse
			break
		}
	}
	return withNotes(played.text(s), notes), nil
}

func (p played) text(s script) kit.Text {
	text := kit.Textf("Played %d frames. Final framecount: %d.", p.Frames, p.Framecount)
	if p.Reason == memoryChanged {
		text += "\nStopped early — reason: " + memoryChanged + "."
	}
	if text += kit.Textf("\nCaptured %d observation", len(p.Observations)); len(p.Observations) != 1 {
		text += "s"
	}
	text += "."
	for i, seen := range p.Observations {
		text += kit.Textf("\n  obs[%d] frame_offset=%d", i, seen.Frame)
		var values []string
		for j, sample := range s.samples {
			values = append(values, fmt.Sprintf("%s=%d", sample.Name, seen.Values[j]))
		}
		if values != nil {
			text += kit.Textf(" memory={%s}", strings.Join(values, ", "))
		}
		if s.every > 0 {
			text += kit.Textf(" (image %d)", i+1)
		}
	}
	return text
}
