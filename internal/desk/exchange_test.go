package desk

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// A sitter uses a desk whose clock moves only when it is told to.
type sitter struct {
	*testing.T
	*Desk
	clock time.Time
}

func sit(t *testing.T, o Options) *sitter {
	t.Helper()
	t.Setenv("VBLANK_HOME", t.TempDir())
	d, err := Start(t.Context(), o)
	if errors.Is(err, roms.ErrMissing) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	u := &sitter{t, d, time.Unix(1, 0)}
	d.now = func() time.Time { return u.clock }
	return u
}

func (u *sitter) try(commands ...Command) View {
	u.Helper()
	v, err := u.Exchange(u.Context(), Request{Commands: commands})
	if err != nil {
		u.Fatal(err)
	}
	return v
}

func (u *sitter) do(commands ...Command) View {
	u.Helper()
	v := u.try(commands...)
	if i := slices.IndexFunc(v.Notices, func(n Notice) bool { return n.Failed }); i >= 0 {
		u.Fatal(v.Notices[i].Text)
	}
	return v
}

func (u *sitter) frames(n int) View {
	u.Helper()
	return u.do(slices.Repeat([]Command{Step{"frame"}}, n)...)
}

func (u *sitter) with(f func(*session.Session)) {
	u.Helper()
	if err := u.own.Runner.Do(u.Context(), func(s *session.Session) error { f(s); return nil }); err != nil {
		u.Fatal(err)
	}
}

func (u *sitter) screen() (text string) {
	u.with(func(s *session.Session) { text, _ = s.ScreenText(u.Context()) })
	return text
}

func (u *sitter) until(done func(View) bool) View {
	u.Helper()
	for range 500 {
		if v := u.do(); done(v) {
			return v
		}
	}
	u.Fatalf("it never happened: %+v\n%s", u.do().Status, u.screen())
	return View{}
}

func sitterFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const sitterFlasher = "*=$c000\nstart inc $d020\n jmp start\n"

func TestFastKeysAreAllSeen(t *testing.T) {
	for _, model := range []string{"c64", "bbc-b", "atom"} {
		t.Run(model, func(t *testing.T) {
			u := sit(t, Options{Model: model, Paused: true})
			var keys []Command
			for _, r := range "HELLO11" {
				keys = append(keys, Key{string(r), true}, Key{string(r), false})
			}
			u.do(append(keys, Type{"AB€C"}, Key{"C", true}, Key{"C", false})...)
			v := u.try(slices.Repeat([]Command{Step{"frame"}}, 120)...)
			if got := u.screen(); !strings.Contains(got, "HELLO11ABCC") {
				t.Errorf("the screen has\n%s", got)
			}
			if len(v.Notices) != 1 || !strings.Contains(v.Notices[0].Text, "€") {
				t.Errorf("the notices are %v", v.Notices)
			}
		})
	}
}

func TestSeekAndRewind(t *testing.T) {
	u := sit(t, Options{File: "a.asm", Data: []byte(sitterFlasher), Paused: true})
	then := u.frames(40)
	now := u.frames(45)
	v := u.do(Seek{Frame: then.Status.Now.Frames})
	if v.Status.Now != then.Status.Now || v.Status.Latest != now.Status.Now || !bytes.Equal(v.Picture.Pix, then.Picture.Pix) {
		t.Errorf("the preview is at %v of %v, or has another picture than at %v", v.Status.Now, v.Status.Latest, then.Status.Now)
	}
	if v = u.do(Seek{Frame: -5}); v.Status.Now != v.Status.Oldest {
		t.Errorf("it is at %v, and the start is %v", v.Status.Now, v.Status.Oldest)
	}
	if v = u.do(Seek{Frame: 1 << 40, Done: true}); v.Status.Now != now.Status.Now {
		t.Errorf("the future was lost: %v", v.Status.Now)
	}
	at := u.do(Rewind{true}).Status.Now.Frames
	for range 22 {
		u.clock = u.clock.Add(time.Second / 50)
		v = u.do()
		if back := at - v.Status.Now.Frames; back < 1 || back > 2 || v.Picture == nil {
			t.Fatalf("it went back %d frames, or has no picture", back)
		}
		at = v.Status.Now.Frames
	}
	if v = u.do(Rewind{false}); v.Status.Latest.Frames != at || v.Status.Reason != machines.Paused {
		t.Errorf("it is %s at %v, not at frame %d", v.Status.Reason, v.Status.Latest, at)
	}
}

func TestSlotsAndDroppedFiles(t *testing.T) {
	u := sit(t, Options{Paused: true})
	if v := u.try(Load{1}); len(v.Notices) != 1 || !strings.Contains(v.Notices[0].Text, "empty") {
		t.Errorf("the notices are %v", v.Notices)
	}
	saved := u.do(Save{1}).Status.Now
	u.frames(3)
	if v := u.do(Load{1}); v.Status.Now != saved {
		t.Errorf("loaded %v, not %v", v.Status.Now, saved)
	}
	path, _ := u.shown.slotPath(1)
	if v := u.try(Open{Path: path + ".none"}); len(v.Notices) != 1 || v.Status.Now != saved {
		t.Errorf("a missing file gave %v at %v", v.Notices, v.Status.Now)
	}
	u = sit(t, Options{Model: "6502"})
	if v := u.do(Open{Path: path}); v.Status.Model != "c64" || v.Picture == nil || v.Status.Reason != machines.Running {
		t.Errorf("a state gave %+v", v.Status)
	}
}

func TestReload(t *testing.T) {
	dir := t.TempDir()
	part := sitterFile(t, filepath.Join(dir, "part.asm"), " lda #1\n")
	main := sitterFile(t, filepath.Join(dir, "main.asm"), "*=$c000\nstart\n!source \"part.asm\"\nspot sta $fb\n jmp *\n")
	u := sit(t, Options{File: main, Paused: true})
	poll := func() (notices []Notice) {
		for range 3 {
			u.clock = u.clock.Add(pollPeriod)
			notices = append(notices, u.try().Notices...)
		}
		return notices
	}
	u.with(func(s *session.Session) { s.SetBreakpoint(session.Breakpoint{Address: 0xC002}) })
	for _, c := range []struct{ text, want string }{{"", ""}, {" nop\n lda (\n", "part.asm:2"}, {" lda #$22\n", "Reloaded"}} {
		sitterFile(t, part, c.text)
		if got := poll(); len(got) != min(len(c.want), 1) || c.want != "" && !strings.Contains(got[0].Text, c.want) {
			t.Fatalf("%q gave %v", c.text, got)
		}
	}
	v := u.until(func(v View) bool { return v.Status.Reason == machines.Breakpoint })
	u.with(func(s *session.Session) {
		if a, _ := s.Eval(t.Context(), "a"); a != 0x22 || !strings.Contains(v.Status.Why, "spot") {
			t.Errorf("a is %d at %s", a, v.Status.Why)
		}
	})
	if next := u.do(Step{"into"}); next.Status.Now.Cycles <= v.Status.Now.Cycles || u.do(Step{"back"}).Status.Now != v.Status.Now {
		t.Error("a step and a step back did not return to the breakpoint")
	}
	if v = u.do(Run{true}); v.Status.Reason != machines.Running {
		t.Errorf("it is %s", v.Status.Reason)
	}
}

func TestEndings(t *testing.T) {
	u := sit(t, Options{File: "a.bas", Data: []byte("10 PRINT 1/0\n")})
	u.do(Warp{true})
	if v := u.until(func(v View) bool { return v.Status.Why != "" }); v.Status.Reason != machines.Running || !strings.Contains(v.Status.Why, "line 10") {
		t.Errorf("it is %s: %s", v.Status.Reason, v.Status.Why)
	}
	u.do(Open{Path: "a.asm", Data: []byte("*=$c000\n lda #3\n sta $d7ff\n jmp *\n")})
	u.until(func(v View) bool { return strings.Contains(v.Status.Why, "code 3") })
	if v := u.do(Run{true}); v.Status.Reason != machines.Running {
		t.Errorf("after an exit it is %s", v.Status.Reason)
	}
	u.do(Open{Path: "a.asm", Data: []byte("*=$c000\n nop\n !byte 2\n")})
	u.until(func(v View) bool { return v.Status.Reason == machines.Halted })
	if v := u.do(Reset{}); v.Status.Reason != machines.Running {
		t.Errorf("after a reset it is %s", v.Status.Reason)
	}
}

func TestSoundLeavesACaptureWhole(t *testing.T) {
	u := sit(t, Options{})
	hear := func() {
		t.Helper()
		for heard, tries := 0, 0; heard < SoundRate/10; tries++ {
			v, _ := u.Exchange(t.Context(), Request{Sound: true})
			if heard += len(v.Sound); len(v.Sound)%2 != 0 || tries > 300 {
				t.Fatalf("%d samples in %d views", heard, tries)
			}
		}
	}
	hear()
	var began machines.Time
	u.with(func(s *session.Session) { began = s.Now(); s.StartSoundCapture(t.Context()) })
	u.do()
	hear()
	u.with(func(s *session.Session) {
		s.StopSoundCapture(t.Context())
		clip, _ := s.LatestSound(t.Context())
		want := int((s.Now().Cycles - began.Cycles) * 44100 / s.Info().ClockRate)
		if got := len(clip.Samples); got < want-100 || got > want+100 {
			t.Errorf("the capture has %d samples, not %d", got, want)
		}
	})
	u.do()
	hear()
}

type sitterPool struct {
	Machine
	taken []bool
}

func (p *sitterPool) List() ([]Machine, string) { return []Machine{p.Machine}, p.ID }
func (p *sitterPool) Take(_ string, on bool)    { p.taken = append(p.taken, on) }

func TestTakingAndHandingBack(t *testing.T) {
	m, err := session.New(t.Context(), "c64", catalog.Options{})
	if err != nil {
		t.Fatal(err)
	}
	pool := &sitterPool{Machine: Machine{Tab: Tab{"m1", "c64"}, Runner: session.NewRunner(m)}}
	defer pool.Runner.Close()
	u := &sitter{T: t, Desk: New(pool)}
	if st := u.do(ReleaseAll{}, Key{"A", false}, Stick{Port: 2}).Status; st.Taken || !st.Shared {
		t.Errorf("letting go took the controls: %+v", st)
	}
	if st := u.do(Key{"A", true}).Status; !st.Taken || st.Reason != machines.Running {
		t.Errorf("a key left it so: %+v", st)
	}
	u.do(Take{false})
	pool.Runner.Do(t.Context(), func(*session.Session) error { // an agent's call
		if st := u.do(Take{true}).Status; !st.Taken || !st.Busy {
			t.Errorf("during a call it is so: %+v", st)
		}
		return nil
	})
	if st := u.do().Status; st.Reason != machines.Running {
		t.Errorf("after the call it is %s", st.Reason)
	}
	pool.Busy = true
	if !u.do().Status.Busy {
		t.Error("it is not busy")
	}
	u.Close()
	stop, _ := pool.Runner.Status(t.Context())
	if held, _ := m.Held(); stop.Reason != machines.Paused || len(held.Keys) > 0 || !slices.Equal(pool.taken, []bool{true, false, true, false}) {
		t.Errorf("it was left %s with %v held, after %v", stop.Reason, held.Keys, pool.taken)
	}
}
