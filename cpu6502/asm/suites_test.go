package asm_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/testroms"
)

// sameAsBuild assembles a file and compares it with its author's build, which
// may or may not start with a load address.
func sameAsBuild(t *testing.T, source, build string, dialect asm.Dialect, opts asm.Options) {
	t.Helper()
	opts.ReadFile = os.ReadFile
	p, err := asm.Assemble(source, read(t, source), opts)
	if err != nil {
		t.Error(err)
		return
	}
	if want := read(t, build); p.Dialect != dialect || !bytes.Equal(p.PRG(), want) && !bytes.Equal(p.Bytes, want) {
		t.Errorf("%s, read as %v, gives %d bytes that differ from the %d of %s", source, p.Dialect, len(p.Bytes), len(want), build)
	}
}

func TestWorkloads(t *testing.T) {
	for source, build := range map[string]string{"c64-raster.a": "c64-raster.prg", "bbc-raster.a": "bbc-raster.bin"} {
		sameAsBuild(t, testroms.Shared(t, "workloads/"+source), testroms.Shared(t, "workloads/"+build), asm.ACME, asm.Options{})
	}
}

func TestACMEExamples(t *testing.T) {
	dir := testroms.Suite(t, "meonwax/acme", "examples")
	library := testroms.Suite(t, "meonwax/acme", "ACME_Lib")
	for _, c := range []struct {
		source, build string
		system        int
	}{{"ddrv", "ddrv64", 64}, {"ddrv", "ddrv128", 128}, {"macedit", "macedit", 0}} {
		opts := asm.Options{IncludeDirs: []string{library}, Symbols: map[string]int{"SYSTEM": c.system}}
		sameAsBuild(t, filepath.Join(dir, c.source+".a"), filepath.Join(dir, c.build+".exp"), asm.ACME, opts)
	}
	// This one's expected output depends on the C library of the machine that made it.
	sameAsPeer(t, asm.ACME, string(read(t, filepath.Join(dir, "trigono.a"))))
}

// sourcesUnder lists the .asm files in dir and below it.
func sourcesUnder(t *testing.T, dir string) (names []string) {
	err := filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".asm") {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("no sources in %s: %v", dir, err)
	}
	return names
}

func TestRasterAndSpriteSamples(t *testing.T) {
	for _, folder := range []string{"Raster", "Sprites"} {
		for _, name := range sourcesUnder(t, testroms.Suite(t, "highbyte/dotnet-6502", "samples/Assembler/C64/"+folder)) {
			t.Run(filepath.Base(name), func(t *testing.T) { sameAsPeer(t, asm.ACME, string(read(t, name))) })
		}
	}
}

func TestKickAssemblerExamples(t *testing.T) {
	for _, name := range sourcesUnder(t, testroms.Suite(t, "FrancisStudios/C64-Examples", "05_hello_world")) {
		sameAsBuild(t, name, strings.TrimSuffix(name, ".asm")+".prg", asm.KickAssembler, asm.Options{})
	}
}
