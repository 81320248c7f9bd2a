package c64bridge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/face"
)

// A job is a prompt: what to read, by paths under c64://, and what to do.
type job struct {
	name, title, read, steps string
	// argument, if there is one, chooses among more things to know.
	argument string
	advice   map[string]string
}

var jobs = []job{
	{name: "hello-world", title: "Greet from the C64", read: "guide/fast-paths",
		steps: "Call c64_program with op upload_run_basic and a program that prints a greeting. Its result has the screen: quote that."},
	{name: "cross-platform-demo", title: "Greet from each back end", read: "platform/status",
		steps: "Call c64_program with op cross_platform_greeting. It visits each configured back end and checks its screen. Report each result, with its picture."},
	{name: "preset-music-demo", title: "Play a known tune", read: "guide/fast-paths",
		steps: "Call c64_sound with op play_preset and verify true, and say which notes were heard. Op silence_all ends the tune."},
	{name: "basic-program", title: "Write a BASIC program", read: "basic/spec basic/pitfalls",
		steps: "Write numbered lines, and run them with c64_program's upload_run_basic. An error names its line: mend it and run again. " +
			"Answer INPUT with c64_input's write_text, and check the outcome with c64_memory's wait_for_text."},
	{name: "assembly-program", title: "Write 6510 code", read: "assembly/6510-spec memory/map kernal/rom-routines",
		steps: "Run source with c64_program's upload_run_asm, and check its effect with c64_memory. " +
			"If it goes wrong, make a checkpoint with c64_debug, run it again, and step. Its labels are addresses for both tools.",
		argument: "hardware", advice: map[string]string{
			"sid":   "Read c64://sound/sid/spec, and listen with c64_sound's record_analyze.",
			"vic":   "Read c64://graphics/vic/spec, and look with c64_graphics' capture_frame.",
			"cia":   "Read c64://io/cia/spec. A handler must read the interrupt register, or it is entered again at once.",
			"multi": "Read c64://io/spec, and get one chip working at a time.",
		}},
	{name: "sid-music", title: "Compose for the SID", read: "sound/sidwave/spec sound/sid/best-practices sound/sid/spec",
		steps: "Write a SIDWAVE score, and check it with c64_sound's compile_play and dryRun. " +
			"Then use op pipeline, with the score also as expectedSidwave, and mend the faults that it lists."},
	{name: "graphics-demo", title: "Make a graphics demo", read: "graphics/vic/spec",
		steps:    "Run the demo with c64_program. Look at it with c64_graphics' capture_frame and includePixels false, and if it is wrong, see what op get_display_state says of the mode and addresses.",
		argument: "mode", advice: map[string]string{
			"text":        "Read c64://graphics/character-set and c64://graphics/petscii/style-guide.",
			"multicolour": "Pixels are twice as wide, and each pair of bits chooses a colour.",
			"bitmap":      "Op render_bitmap converts an image, and leaves it at $2000.",
			"sprite":      "Read c64://graphics/sprite-charset/best-practices. Op render_sprite tries a shape out.",
		}},
	{name: "printer-job", title: "Print something", read: "printer/spec printer/prompt-guide",
		steps:    "Use c64_printer's print_text, print_bitmap and define_chars. Each replaces the program in memory. On native, the result shows the page: check it.",
		argument: "printerType", advice: map[string]string{
			"commodore": "Read c64://printer/commodore/text and c64://printer/commodore/bitmap.",
			"epson":     "Read c64://printer/epson/text and c64://printer/epson/bitmap, and give epson as target or printer.",
		}},
	{name: "memory-debug", title: "Inspect or patch memory", read: "memory/map memory/zero-page-and-workspace",
		steps: "Pause with c64_system, and read or disassemble with c64_memory. Note the old bytes, and give them as expected when you write, so that the patch can be undone. " +
			"To find what changes an address, give c64_debug's create_checkpoint the operation store. Resume at the end."},
	{name: "drive-manager", title: "Manage disks and drives", read: "platform/status",
		steps: "Start with c64_disk's list_drives, and ask before replacing a disk that is in use. Use create_image and mount, with attachmentMode readwrite if saves are to reach the file, and unmount when done. " +
			"c64_drive switches a drive and sets its type."},
}

func prompts() (list []face.Prompt) {
	for _, j := range jobs {
		p := face.Prompt{Name: j.name, Title: j.title, Description: j.title + ", and check the result.", Write: j.write}
		if j.argument != "" {
			p.Arguments = []face.Argument{{Name: j.argument, Description: "One of " + strings.Join(j.choices(), ", "), Choices: j.choices()}}
		}
		list = append(list, p)
	}
	return list
}

func (j job) choices() []string { return slices.Sorted(maps.Keys(j.advice)) }

func (j job) write(given map[string]string) (string, error) {
	text := fmt.Sprintf("%s. First read %s%s.\n\n%s", j.title, scheme, strings.ReplaceAll(j.read, " ", " and "+scheme), j.steps)
	choice := strings.ToLower(strings.TrimSpace(given[j.argument]))
	if choice == "" {
		return text, nil
	} else if j.advice[choice] == "" {
		return "", fmt.Errorf("%s cannot be %.40q: choose from %s", j.argument, choice, strings.Join(j.choices(), ", "))
	}
	return text + "\n\n" + j.advice[choice], nil
}
