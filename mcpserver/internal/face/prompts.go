package face

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/mcpserver/internal/knowledge"
)

// A job is a prompt for any model. What differs between machines is in the pages that its topic finds.
type job struct {
	name, title string
	// goal is what is done if the user names nothing.
	goal, topic string
	steps       []string
}

var jobs = []job{
	{"hello-world", "Print a greeting", "Print HELLO, WORLD and show that it appeared.", "print text hello", []string{
		"Make one call: `run_basic` if the machine has BASIC, else `run_asm`, with `screenshot`.",
		"Check that `stopped_reason` is prompt or exit, and that `output` has the greeting.",
	}},
	{"basic-program", "Write a BASIC program", "Write a short number-guessing game in BASIC.", "BASIC statements pitfalls", []string{
		"Call `create_machine`, then `run_basic`. If the machine has no BASIC, say so and offer machine code.",
		"On `error`, mend the line that it names; `inspect_basic` shows the variables.",
		"When it stops for input, answer with `type_input` and go on with `run_until_prompt`. Try each way through the program.",
	}},
	{"assembly-program", "Write a machine-code program", "Move an object around the screen under the player's control.", "game main loop machine code assembler", []string{
		"Call `create_machine`, then `run_asm`. Give an endless program a short `timeout_secs`, and `watch` its variables by label.",
		"Play it with `play_input`, and look with `screenshot`.",
		"If it misbehaves, use `last_write`, `set_breakpoint` and `step`. Time routines with `call_routine`.",
	}},
	{"graphics-demo", "Make a graphics demo", "Draw something colourful that moves smoothly.", "graphics modes colours sprites", []string{
		"Choose a display mode that suits the idea, and start from an example in the references.",
		"Run it on a machine from `create_machine` with `run_asm` or `run_basic`, and look at a `screenshot`.",
		"Check the motion with `record_video`, the registers with `chip_state`, and raster timing with `frame_events`.",
	}},
	{"sid-music", "Compose music", "Compose a short tune with a melody and a bass line.", "sound notes envelope music", []string{
		"On a C64, write a SIDWAVE score and play it with `music`. On other machines, program the sound chip with `run_basic` or `run_asm`.",
		"Listen with `sound`: op start before it plays, then op analyse, which names the notes and finds silence or noise.",
		"Mend what differs from your intent, and save a WAV for the user.",
	}},
	{"preset-music-demo", "Play a tune at once", "Play the opening of Für Elise.", "sound play notes", []string{
		"Call `create_machine`, and `sound` with op start.",
		"On a C64, `music` with op play and no score plays the built-in tune. On other machines, adapt the sound example in the references.",
		"Run some seconds, then check the notes with `sound` op analyse.",
	}},
	{"memory-debug", "Find a fault or a variable", "Find out why the program misbehaves.", "memory map workspace", []string{
		"Reproduce it on a machine from `create_machine`, and `save_state` before you change anything.",
		"Locate a variable with `search_memory`: search, let it change, and narrow.",
		"Ask `last_write` who changed it. Go there with `set_breakpoint` and `rewind`, and read `trace` and `disassemble`.",
		"Prove the cause with `write_memory` or a mended source, from the saved state.",
	}},
	{"drive-manager", "Work with disks", "Show what is in the drives, and save a program to a new disk.", "disk files save load", []string{
		"Call `create_machine`, and `media` with op list. Find images in a folder with `library`.",
		"Insert an image or a blank with `media`, and use it through the guest's own commands with `type_input`.",
		"The guest's writes never reach the original file: keep them with op export, to a new path unless told to replace one.",
	}},
	{"printer-job", "Print on paper", "Print a heading and a small picture.", "printer text bit image", []string{
		"Call `create_machine`, and `printer` to plug one in. Only a C64 has printers: on another machine, say so.",
		"Print with `printer`'s text or dots, or from a program that opens device 4 and closes it again.",
		"Look at the page with `printer`, and save it if the user wants a file.",
	}},
	{"cross-platform-demo", "Run one idea on several machines", "Show a greeting that names each machine.", "print text", []string{
		"See what can run here with `list_models`. Use an adapter only if the user has named it.",
		"For several C64s, call `compare`. For other machines, adapt the program and send each `run_basic` or `run_asm` in one `batch`, with `screenshot`.",
		"Report each machine's output, and how they differ.",
	}},
}

// Prompts returns the jobs that an agent can be started on.
func Prompts() (prompts []Prompt) {
	var models []string
	for _, m := range slices.Concat(catalog.Models(), catalog.Adapters()) {
		models = append(models, m.Name)
	}
	for _, j := range jobs {
		prompts = append(prompts, Prompt{j.name, j.title, "Unless given a goal: " + j.goal, []Argument{
			{"model", "The machine; default c64", models},
			{"goal", "What you want, in your own words", nil},
		}, j.write})
	}
	return prompts
}

func (j job) write(given map[string]string) (string, error) {
	model, err := catalog.Lookup(cmp.Or(given["model"], catalog.Default))
	if err != nil {
		return "", err
	}
	hits, err := new(knowledge.Library).Search(j.topic, model.Name, 12)
	var pages []string
	for _, hit := range hits {
		if len(pages) < 3 && !slices.Contains(pages, hit.URI) {
			pages = append(pages, hit.URI)
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\nUse vblank's model %s: %s.\n\n", cmp.Or(given["goal"], j.goal), model.Name, strings.TrimSuffix(model.Description, "."))
	first := "Look up what you need with `search_docs`."
	if pages != nil {
		first += " These pages may help: " + strings.Join(pages, ", ")
	}
	for i, step := range slices.Concat([]string{first}, j.steps, []string{"Report what you saw it do, with any program that you wrote."}) {
		fmt.Fprintf(&text, "%d. %s\n", i+1, step)
	}
	return text.String(), err
}
