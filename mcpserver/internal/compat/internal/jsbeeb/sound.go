package jsbeeb

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// These are vblank's words for the SN76489, in the order of its numbers.
var (
	channels   = []string{"tone1", "tone2", "tone3", "noise"}
	noiseRates = []string{"high", "medium", "low", "from tone3"}
)

const noise = 3

var errNoSoundChip = errors.New("an Atom has no sound chip, only a speaker on bit 2 of #B002: watch that with set_breakpoint")

func readSoundState(t turn, _ onArgs) (kit.Text, error) {
	if t.isAtom() {
		return "", errNoSoundChip
	}
	chips, err := ask[map[string]map[string]string](t, "chip_state", kit.Args{"chip": "sn76489"})
	if err != nil {
		return "", err
	}
	facts := chips["sn76489"]
	// after returns the number that follows a word in a fact.
	after := func(fact, word, verb string) (n int) {
		_, rest, _ := strings.Cut(facts[fact], word)
		if _, scanErr := fmt.Sscanf(rest, verb, &n); scanErr != nil {
			err = fmt.Errorf("the sound chip's %s is %q: %w", fact, facts[fact], scanErr)
		}
		return n
	}
	var text kit.Text
	for i, name := range channels[:noise] {
		period, hz := after(name, "period", "%d"), 0.0
		if period != 0 {
			hz = 4e6 / 32 / float64(period)
		}
		text += kit.Textf("CH%d: tone=%d (%.1fHz) vol=%d\n", i, period, hz, after(name, "attenuation", "%d"))
	}
	control := slices.IndexFunc(noiseRates, func(rate string) bool { return strings.Contains(facts["noise"], ", "+rate) })
	if strings.HasPrefix(facts["noise"], "white") {
		control += len(noiseRates)
	}
	text += kit.Textf("CH3: noise=%d vol=%d\nLatched register: 0x%02x\nLFSR: 0x%04x",
		control, after("noise", "attenuation", "%d"), after("latched", "register", "%d")<<4, after("shift", "$", "%x"))
	return text, err
}

func startSoundCapture(t turn, _ onArgs) (kit.Text, error) {
	if t.isAtom() {
		return "", errNoSoundChip
	}
	return "Sound capture started.", t.do("sound", kit.Args{"op": "start"})
}

type stopCaptureArgs struct {
	onArgs
	Most int `json:"max_entries,omitempty" default:"500" min:"1" jsonschema:"at most 4096 are given"`
}

func stopSoundCapture(t turn, a stopCaptureArgs) (kit.Text, error) {
	heard, err := ask[struct {
		Count  int
		Writes string
	}](t, "sound", kit.Args{"op": "stop", "limit": min(a.Most, 4096)})
	if err != nil {
		return "", err
	}
	var lines []string
	for line := range strings.Lines(heard.Writes) {
		var cycle int64
		var value int
		var channel, part string
		if _, err := fmt.Sscanf(line, "%d: %x %s %s", &cycle, &value, &channel, &part); err != nil {
			return "", fmt.Errorf("the log of sound has %q: %w", line, err)
		}
		lines = append(lines, fmt.Sprintf("%d: 0x%02x %s", cycle, value, meaning(value, slices.Index(channels, channel), part == "attenuation")))
	}
	head := kit.Textf("%d writes captured:\n", heard.Count)
	if heard.Count > len(lines) {
		head = kit.Textf("Showing last %d of %d writes:\n", len(lines), heard.Count)
	}
	return head + kit.Text(strings.Join(lines, "\n")), nil
}

// meaning describes a byte that went to a channel's volume, or else to its pitch.
func meaning(value, channel int, volume bool) string {
	switch latches, low := value&0x80 != 0, value&0x0F; {
	case volume && !latches:
		return fmt.Sprintf("CH%d vol DATA=%d", channel, low)
	case volume && low == 15:
		return fmt.Sprintf("CH%d vol atten=15 (silent)", channel)
	case volume:
		return fmt.Sprintf("CH%d vol atten=%d", channel, low)
	case channel == noise:
		return fmt.Sprintf("Noise: %d", low)
	case latches:
		return fmt.Sprintf("CH%d tone lo=%d", channel, low)
	}
	return fmt.Sprintf("CH%d tone hi=%d", channel, value&0x3F)
}
