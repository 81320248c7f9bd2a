package c64_test

import (
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/testroms"
)

func (r *rig) startFile(path string) {
	file, err := os.ReadFile(path)
	r.check(err)
	_, err = r.m.Start(r.t.Context(), machines.Program{Name: path, File: file})
	r.check(err)
}

// An impression is what a program does that depends on neither the font nor
// the cycle at which it started.
type impression struct {
	colours uint16 // a bit for each that was seen
	handler string // the IRQ vector in RAM
	sprites bool   // whether any were on at the end
}

var idlePrompt = impression{1<<6 | 1<<14, "\x31\xea", false}

func watchProgram(r *rig, path string) (seen impression) {
	r.startFile(path)
	for range 5 {
		if stop := r.runFrames(61); stop.Reason != machines.Frames || strings.Contains(stop.Output, "ERROR") {
			r.t.Fatalf("stopped for %s after printing %q", stop.Reason, stop.Output)
		}
		frame, err := r.m.Frame(r.t.Context())
		r.check(err)
		for _, colour := range frame.Image.(*image.Paletted).Pix {
			seen.colours |= 1 << colour
		}
	}
	seen.handler = string(r.peek(0x314, 2))
	seen.sprites = r.peek(0xd015, 1)[0] != 0
	return seen
}

func TestKernalRunsRealPrograms(t *testing.T) {
	for _, suite := range []struct{ repo, path, files string }{
		{"floooh/chips-test", "webpage/c64/lft-field-sort.prg", ""},
		{"floooh/chips-test", "webpage/c64/copperbooze.prg", ""},
		{"floooh/chips-test", "webpage/c64/funnyrasters.prg", ""},
		{"highbyte/dotnet-6502", "samples/Assembler/C64/Raster", "Build/*.prg"},
		{"highbyte/dotnet-6502", "samples/Assembler/C64/Sprites", "Build/*.prg"},
		{"calint/c64", "snapshots/program--2026-01-21.prg", ""},
	} {
		t.Run(filepath.Base(suite.path), func(t *testing.T) {
			t.Parallel()
			paths, _ := filepath.Glob(filepath.Join(testroms.Suite(t, suite.repo, suite.path), suite.files))
			if len(paths) == 0 {
				t.Fatal("no programs")
			}
			for _, path := range paths {
				t.Run(filepath.Base(path), func(t *testing.T) {
					got := watchProgram(bootOurs(t), path)
					if got == idlePrompt {
						t.Error("the program left no mark")
					}
					t.Run("as original", func(t *testing.T) {
						if want := watchProgram(bootOriginal(t), path); got != want {
							t.Errorf("got %#v, want %#v", got, want)
						}
					})
				})
			}
		})
	}
}

const cc65Source = `
#include <conio.h>
#include <stdio.h>

int main(void) {
	char name[20];
	int i;
	clrscr();
	for (i = 0; i < 30; i++) printf("%d squared is %d\n", i, i * i);
	gotoxy(20, 12);
	cprintf("at %d,%d", wherex(), wherey());
	gotoxy(0, 24);
	printf("%s\n", fopen("x", "r") ? "disk" : "no disk");
	printf("Name? ");
	fgets(name, sizeof name, stdin);
	printf("Hello, %s", name);
	cursor(1);
	printf("Key %c\n", cgetc());
	return 0;
}
`

func TestKernalRunsCC65(t *testing.T) {
	if _, err := exec.LookPath("cl65"); err != nil {
		t.Skip("cc65 is not installed")
	}
	source := filepath.Join(t.TempDir(), "main.c")
	if err := os.WriteFile(source, []byte(cc65Source), 0o644); err != nil {
		t.Fatal(err)
	}
	program := source + ".prg"
	if out, err := exec.Command("cl65", "-t", "c64", "-o", program, source).CombinedOutput(); err != nil {
		t.Fatalf("cl65: %v\n%s", err, out)
	}
	run := func(r *rig) string {
		r.startFile(program)
		r.run(machines.Limit{Idle: true, Frames: patience})
		if screen := r.screen(); !strings.HasSuffix(screen, "29 squared is 841\nno disk\nName?") {
			r.t.Errorf("before the input, the screen is\n%s", screen)
		}
		r.typeText("ada\nk")
		r.runToPrompt()
		return r.screen()
	}
	got := run(bootOurs(t))
	if !strings.Contains(strings.ToLower(got), "name? ada\nhello, ada\nkey k\n") {
		t.Errorf("the screen is\n%s", got)
	}
	t.Run("as original", func(t *testing.T) {
		if want := run(bootOriginal(t)); got != want {
			t.Errorf("the screen is\n%s\nwant\n%s", got, want)
		}
	})
}
