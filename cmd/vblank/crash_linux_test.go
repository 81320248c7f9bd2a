package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"
)

var kills = flag.Int("kills", 3, "how many times TestKilledWhileWriting kills each writer")

// A rewrite replaces a file in the folder out.
type rewrite struct {
	name, file string
	// first makes the old file, and second the new.
	first, second string
}

var rewrites = []rewrite{
	{"disk", "out/game.d81", "disk new out/game.d81", "disk put out/game.d81 data.seq"},
	{"config", "out/client.json", "", "install cursor --config out/client.json"},
	{"state", "out/game.vbstate", "", `save_state {"session_id":"m1","path":"out/game.vbstate","overwrite":true}`},
}

// prepare makes the old file, and returns its content.
func (r rewrite) prepare(t *testing.T) string {
	inFolder(t, "data.seq", strings.Repeat("data", 100_000))
	noError(t, os.Mkdir("out", 0o777))
	if r.first != "" {
		succeed(t, r.first)
	} else {
		noError(t, os.WriteFile(r.file, fmt.Appendf(nil, `{"theirs": %q}`, strings.Repeat("x", 500_000)), 0o666))
	}
	return contents(t, r.file)
}

// begin starts the writer. Its wait returns what it complained of.
func (r rewrite) begin(t *testing.T, shell string) (p *os.Process, wait func() string) {
	if !strings.Contains(r.second, "{") {
		cmd, stderr := process(t, shell, strings.Fields(r.second)...), new(strings.Builder)
		cmd.Stderr = stderr
		noError(t, cmd.Start())
		return cmd.Process, func() string {
			_ = cmd.Wait() // it is judged by its words and its files
			return stderr.String()
		}
	}
	s, said := startServer(t, shell), make(chan string)
	s.do("create_machine")
	go func() {
		result, err := s.send(r.second)
		if s.Close(); err == nil && result.IsError {
			said <- fmt.Sprint(result.StructuredContent)
		}
		close(said)
	}()
	return s.cmd.Process, func() string { return <-said }
}

// nextChange returns a function that waits until a file is made or written in a folder.
func nextChange(t *testing.T, folder string) (wait func()) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	noError(t, err)
	_, err = unix.InotifyAddWatch(fd, folder, unix.IN_CREATE|unix.IN_MODIFY)
	noError(t, err)
	return func() {
		events := os.NewFile(uintptr(fd), "inotify")
		defer events.Close()
		noError(t, events.SetReadDeadline(time.Now().Add(time.Minute)))
		_, err := events.Read(make([]byte, 4096))
		noError(t, err)
	}
}

func matching(pattern string) []string {
	names, _ := filepath.Glob(pattern)
	return names
}

func TestKilledWhileWriting(t *testing.T) {
	for _, r := range rewrites {
		t.Run(r.name, func(t *testing.T) {
			old, random := r.prepare(t), rand.New(rand.NewPCG(1, 2))
			finish := func() string {
				if _, wait := r.begin(t, ""); wait() != "" || len(matching("out/.*")) > 0 {
					t.Fatalf("a writer that was left alone failed, or left %q", matching("out/.*"))
				}
				return contents(t, r.file)
			}
			fresh, outcomes := finish(), map[string]int{}
			if fresh == old {
				t.Fatal("nothing was written")
			}
			for range *kills {
				noError(t, os.WriteFile(r.file, []byte(old), 0o666))
				for _, backup := range matching("out/*.bak") {
					noError(t, os.Remove(backup))
				}
				changed := nextChange(t, "out")
				p, wait := r.begin(t, "")
				changed()
				time.Sleep(time.Duration(random.Int64N(1 << (15 + random.IntN(11))))) // from microseconds to 30 ms
				_ = p.Kill()                                                          // it may have ended
				wait()

				outcome := map[string]string{old: "old", fresh: "new"}[contents(t, r.file)]
				if outcome == "" {
					t.Fatalf("%s is neither the old file nor the new", r.file)
				}
				for _, backup := range matching("out/*.bak") {
					if contents(t, backup) != old {
						t.Fatalf("%s is not whole", backup)
					}
				}
				if drafts := matching("out/.*"); len(drafts) > 1 {
					t.Fatalf("drafts pile up: %q", drafts)
				} else if len(drafts) == 1 {
					outcome += " with a draft"
				}
				outcomes[outcome]++
			}
			t.Log(outcomes)
			noError(t, os.WriteFile(r.file, []byte(old), 0o666))
			finish()
		})
	}
}

// wantOldFile runs a writer that must fail for a cause, and change nothing.
func (r rewrite) wantOldFile(t *testing.T, old, shell string, cause syscall.Errno) {
	before := matching("out/*")
	_, wait := r.begin(t, shell)
	if said := wait(); !strings.Contains(said, cause.Error()) || !strings.Contains(said, r.file) || strings.Count(said, ".vblank-") != strings.Count(said, ".bak") {
		t.Errorf("it said %q, which should name the file and %q", said, cause)
	}
	if diff := cmp.Diff(before, matching("out/*")); diff != "" || contents(t, r.file) != old {
		t.Errorf("the file or its folder has changed\n%s", diff)
	}
}

func TestAFileThatIsTooLargeForItsDisk(t *testing.T) {
	for _, r := range rewrites {
		t.Run(r.name, func(t *testing.T) { r.wantOldFile(t, r.prepare(t), "ulimit -f 4", syscall.EFBIG) })
	}
}

// It runs itself again in a namespace of its own, where it may mount a small disk.
func TestAFullDisk(t *testing.T) {
	const inside = "VBLANK_TEST_MAY_MOUNT"
	if os.Getenv(inside) == "" {
		if exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", t.TempDir()).Run() != nil {
			t.Skip("this system gives no private mount namespace")
		}
		t.Setenv(inside, "1")
		if out, err := exec.Command("unshare", "-rm", os.Args[0], "-test.run=^TestAFullDisk$", "-binary="+*binaryUnderTest).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	for _, r := range rewrites {
		t.Run(r.name, func(t *testing.T) {
			old := r.prepare(t)
			noError(t, syscall.Mount("tmpfs", "out", "tmpfs", 0, fmt.Sprint("size=", len(old)+os.Getpagesize())))
			defer syscall.Unmount("out", syscall.MNT_DETACH)
			noError(t, os.WriteFile(r.file, []byte(old), 0o666))
			r.wantOldFile(t, old, "", syscall.ENOSPC)
		})
	}
}
