package c64bridge

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// How long a program is watched for an error before the call answers.
const (
	watchedMs  = 1000
	verifiedMs = 2000
)

func programOps() []op {
	return []op{
		define("upload_run_basic", runBasic, "Run a listing, and return the screen. A BASIC error in its first second (with verify, two) fails the call."),
		define("upload_run_asm", runAsm, "Assemble and run 6502 source. RTS returns to BASIC."),
		define("run_prg", runPRG, "Run a PRG file."),
		define("load_prg", loadPRG, "Load a PRG file without starting it."),
		define("run_crt", runCRT, "Start a cartridge image."),
		define("batch_run", batchRun, "Run files in turn, checking assertions after durationMs of each."),
		define("bundle_run", bundleRun, "Save the screen and ranges of memory in outputPath/runId."),
		define("cross_platform_greeting", greet, "Print a greeting on each back end (by default, all that are configured), and check it."),
	}
}

// restart is the reset button, which keeps RAM, so that what was written for a program is there
// when it starts. The machine then runs freely.
func (b *bridge) restart() (err error) {
	switch b.backend {
	case native:
		err = b.withoutCheckpoints(b.enterReset)
	case vice:
		if _, err = device[none](b, "soft_reset", nil); err == nil {
			err = b.do("run_until_prompt", kit.Args{"timeout_secs": 5})
		}
	default:
		err = b.do("reset", nil)
	}
	if err != nil {
		return err
	}
	return b.resume()
}

// enterReset goes through the firmware's reset, since vblank's own switches off and on.
func (b *bridge) enterReset() error {
	return errors.Join(
		b.do("run_freely", kit.Args{"op": "pause"}),
		b.do("type_input", kit.Args{"cancel": true}),
		b.do("music", kit.Args{"op": "reset"}),
		b.poke(0x0000, 0x2F, 0x37), // the ROMs are in
		b.poke(0xDD0D, 0x7F),       // and no NMI comes
		b.do("write_registers", kit.Args{"registers": kit.Args{"pc": "peek16($FFFC)", "p": 0x24}}),
		b.do("run_frames", nil),
		b.do("run_until_prompt", kit.Args{"timeout_secs": 5}),
	)
}

// start resets the machine and runs a program with one of vblank's tools, for up to ms. It then
// goes on by itself. A program that cannot be started is found out first, and changes nothing.
func (b *bridge) start(tool string, args kit.Args, ms float64) (record, error) {
	if err := b.saveDisks(); err != nil { // the program may be on one, or put one out of its drive
		return record{}, err
	}
	trial := kit.Args{"model": "c64", "timeout_secs": 0.001}
	maps.Copy(trial, args)
	if err := b.Do(tool, trial); err != nil {
		return record{}, err
	}
	if err := b.restart(); err != nil {
		return record{}, err
	}
	args["timeout_secs"] = ms / 1000
	ran, err := b.load(tool, args)
	if err != nil || ran.atCheckpoint() || ran.Reason == machines.Halted {
		return ran, err
	}
	return ran, b.resume()
}

// load calls a tool that may put a disk in a drive, or run a program that writes to one.
func (b *bridge) load(tool string, args kit.Args) (record, error) {
	if err := b.saveDisks(); err != nil {
		return record{}, err
	}
	done, err := ask[record](b, tool, args)
	done.Warnings = b.machine.unsaved(done.Warnings)
	if err := b.saveDisks(); err != nil {
		done.Warnings = append(done.Warnings, err.Error())
	}
	return done, err
}

type sourceArgs struct {
	Program string `json:"program" jsonschema:"source text"`
	Verify  bool   `json:"verify,omitempty"`
}

func runBasic(b *bridge, a sourceArgs) (reply, error) {
	return b.runSource("basic", a, "BASIC program uploaded and executed successfully.")
}

func runAsm(b *bridge, a sourceArgs) (reply, error) {
	return b.runSource("asm", a, "Assembly program assembled, uploaded, and executed successfully.")
}

func (b *bridge) runSource(language string, a sourceArgs, done string) (reply, error) {
	ms := float64(watchedMs)
	if a.Verify {
		ms = verifiedMs
	}
	ran, err := b.start("run_"+language, kit.Args{"source": a.Program}, ms)
	if err != nil {
		return reply{}, err
	}
	screen, err := b.screen()
	if err != nil {
		return reply{}, err
	}
	if e := ran.Error; e != nil {
		problem := fields{"type": e.Message, "line": e.Line, "address": e.Address}
		data := fields{"kind": language + "_runtime_error", "programSource": a.Program, "errors": []fields{problem}, "screen": screen}
		return reply{}, failure(data, "The program failed: %s\n%s", describeError(e), screen)
	}
	metadata := fields{"entryAddress": cmp.Or(ran.Loaded.Entry, ran.Loaded.Address), "prgSize": ran.Loaded.Length + 2, "screen": screen, "details": ran.details()}
	if a.Verify {
		metadata["verified"] = true
	}
	data := fields{"kind": "upload_run_" + language, "format": "prg"}
	maps.Copy(data, metadata)
	return reply{done + ran.notes(), data, metadata}, nil
}

func (r record) details() fields {
	if r.Reason == machines.Timeout { // only the watching has ended
		r.Reason = "running"
	}
	return fields{"state": r.Reason, "warnings": r.Warnings}
}

// notes is what a reader of a reply's text must also know.
func (r record) notes() string {
	notes := append([]string{""}, r.Warnings...)
	if r.Error != nil {
		notes = append(notes, "It failed: "+describeError(r.Error))
	}
	if r.atCheckpoint() {
		notes = append(notes, "It is stopped at a checkpoint, at "+hexAddress(r.Registers["pc"])+".")
	}
	return strings.Join(notes, "\n")
}

func describeError(e *machines.GuestError) string {
	if e.Line != nil {
		return fmt.Sprintf("%s in line %d", e.Message, *e.Line)
	}
	return e.Message
}

type pathArgs struct {
	Path string `json:"path" jsonschema:"a file here or, on an Ultimate, on its own storage"`
}

type prgArgs struct {
	pathArgs
	SymbolsFile string `json:"symbolsFile,omitempty" jsonschema:"labels, as in a VICE .vs file"`
}

// onDevice reports whether a path is for an Ultimate to find.
func (b *bridge) onDevice(path string) bool {
	if !b.isHardware() {
		return false
	}
	_, err := b.Files().Find(path)
	return err != nil
}

// runFile runs a program for up to ms.
func (b *bridge) runFile(a prgArgs, ms float64) (record, error) {
	if !b.onDevice(a.Path) {
		return b.start("run_program", kit.Args{"path": a.Path, "symbols": a.SymbolsFile}, ms)
	}
	if _, err := device[none](b, "run", kit.Args{"file": a.Path}); err != nil {
		return record{}, err
	}
	if err := cmp.Or(b.loadSymbols(a.SymbolsFile), b.resume()); err != nil {
		return record{}, err
	}
	_, err := b.pass(ms)
	return record{Reason: "running"}, err
}

func (b *bridge) loadSymbols(path string) error {
	if path == "" {
		return nil
	}
	return b.do("load_program", kit.Args{"symbols": path})
}

func fileReply(kind, format, path, text string, ran record) reply {
	var entry *int
	if ran.Loaded.Entry != 0 {
		entry = &ran.Loaded.Entry
	}
	return reply{
		strings.ToUpper(format) + " " + path + " " + text + ran.notes(),
		fields{"kind": kind, "format": format, "path": path, "entryAddress": entry},
		fields{"path": path, "entryAddress": entry, "details": ran.details()},
	}
}

func runPRG(b *bridge, a prgArgs) (reply, error) {
	ran, err := b.runFile(a, watchedMs)
	return fileReply("run_prg", "prg", a.Path, "loaded and executed.", ran), err
}

func runCRT(b *bridge, a pathArgs) (reply, error) {
	ran, err := b.runFile(prgArgs{pathArgs: a}, watchedMs)
	return fileReply("run_crt", "crt", a.Path, "mounted and started.", ran), err
}

func loadPRG(b *bridge, a prgArgs) (_ reply, err error) {
	var loaded record
	if !b.onDevice(a.Path) {
		loaded, err = b.load("load_program", kit.Args{"path": a.Path, "symbols": a.SymbolsFile})
	} else if _, err = device[none](b, "run", kit.Args{"file": a.Path, "load_only": true}); err == nil {
		err = b.loadSymbols(a.SymbolsFile)
	}
	return fileReply("load_prg", "prg", a.Path, "loaded into memory.", loaded), err
}
