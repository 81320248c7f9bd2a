package amiga_test

import (
	"bytes"
	"compress/gzip"
	"flag"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/media/amigafs"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/amiga"
	"github.com/vblank-emu/vblank/testroms"
)

var allOfCPUTester = flag.Bool("cputester", false, "run all 552 of cputester's disks, in place of a sample")

// TestCPUTester runs the disks of Toni Wilen's cputester. Each has the tester, a command line,
// and the cases of one instruction.
//
// To boot AROS and unpack the cases on the 68000 takes longer than most disks' tests. So the
// tester runs on the built-in firmware, and is handed its files unpacked.
func TestCPUTester(t *testing.T) {
	const repo, root = "dirkwhoffmann/Moira", "Cputester/ADF/"
	disks := []string{"cycles/N/NOP_cycles.adf", "vector/vTRAPV.adf"}
	if *allOfCPUTester {
		disks = findDisks(t, testroms.Suite(t, repo, path.Clean(root)))
	}
	for _, disk := range disks {
		set, _, _ := strings.Cut(disk, "/")
		t.Run(set+"/"+strings.TrimSuffix(path.Base(disk), ".adf"), func(t *testing.T) {
			t.Parallel()
			files := unpackDisk(t, testroms.Suite(t, repo, root+disk))
			if files["cputest"] == nil { // one disk of the cycle set lacks it
				files["cputest"] = unpackDisk(t, testroms.Suite(t, repo, root+"cycles/N/NOP_cycles.adf"))["cputest"]
			}
			runCPUTester(t, files)
		})
	}
}

func findDisks(t *testing.T, folder string) (disks []string) {
	for _, pattern := range []string{"*/*.adf", "*/*/*.adf"} {
		found, err := fs.Glob(os.DirFS(folder), pattern)
		if err != nil {
			t.Fatal(err)
		}
		disks = append(disks, found...)
	}
	return disks
}

// unpackDisk returns a disk's files by their names in lower case, with gzip undone.
func unpackDisk(t *testing.T, file string) map[string][]byte {
	must := desk{t: t}.must
	image, err := os.ReadFile(file)
	must(err)
	volume, err := amigafs.Open(image)
	must(err)
	files := map[string][]byte{}
	for _, f := range volume.Catalogue().Files {
		if f.Dir {
			continue
		}
		data, err := volume.Read(f)
		must(err)
		name, packed := strings.CutSuffix(strings.ToLower(f.Name), ".gz")
		if packed {
			r, err := gzip.NewReader(bytes.NewReader(data))
			must(err)
			data, err = io.ReadAll(r)
			must(err)
		}
		files[name] = data
	}
	return files
}

var (
	testerCommand = regexp.MustCompile(`(?m)^cputest (.+)`)
	testerCases   = regexp.MustCompile(`/\d{4}\.dat$`)
	testerPassed  = regexp.MustCompile(`All tests complete \(total ([1-9]\d*)\)`)
	testerFailed  = regexp.MustCompile(`(?i)expected|mismatch|registers before`)
)

func runCPUTester(t *testing.T, files map[string][]byte) {
	const longest = 6 * 3600 // emulated seconds
	command := testerCommand.FindSubmatch(files["s/startup-sequence"])
	if command == nil {
		t.Fatal("the disk does not start cputest")
	}
	// The cases own the first 32 KiB, so the firmware needs slow RAM, and those that are
	// timed lie at the top of 8 MiB of fast RAM.
	d := bootDesk(t, amiga.Options{FastRAM: "8192"})
	d.start(machines.Program{Name: "cputest", File: files["cputest"], Arguments: strings.Fields(string(command[1]))})
	d.run(machines.Limit{Addresses: d.Hunks()[:1], Frames: 10})
	moveStack(d, 0xA00000)
	dos := newHostDOS(d, files)
	stop := dos.run(longest * 50)

	total := testerPassed.FindStringSubmatch(stop.Output)
	switch {
	case testerFailed.MatchString(stop.Output):
		t.Fatalf("a mismatch:\n%s", stop.Output)
	case stop.Reason != machines.Exit || total == nil:
		t.Fatalf("no verdict: it stopped at %q, with the error %+v:\n%s", stop.Reason, stop.Error, stop.Output)
	}
	for name := range files {
		if testerCases.MatchString(name) && !slices.ContainsFunc(dos.opened, func(f hostFile) bool { return f.name == name }) {
			t.Errorf("it never read %s:\n%s", name, stop.Output)
		}
	}
	t.Logf("%s tests in %d emulated seconds", total[1], d.Now().Frames/50)
}

// moveStack gives a command that is about to start a stack in unused fast RAM, which is
// larger and quicker than the firmware's.
func moveStack(d desk, top uint32) {
	frame := make([]byte, 8) // the return address and the stack's size
	_, err := d.ReadMemory(d.t.Context(), "", d.register("a7"), frame)
	d.must(err)
	top -= uint32(len(frame))
	d.must(d.WriteMemory(d.t.Context(), "", top, frame))
	d.must(d.SetRegisters(d.t.Context(), machines.Registers{{Name: "a7", Value: top}}))
}
