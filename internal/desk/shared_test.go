package desk

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/machines/session"
)

func sharedLoan(t *testing.T, o *Lender) *Loan {
	m, err := session.New(t.Context(), "c64", nil)
	if err != nil {
		t.Fatal(err)
	}
	runner := session.NewRunner(m)
	t.Cleanup(func() { runner.Close() })
	return o.Lend("m1", "c64", runner)
}

func sharedView(t *testing.T, sh *Shared, r Request) View {
	t.Helper()
	v, err := sh.Exchange(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func sharedRefuses(l *Loan) bool { return l.Use(nil, true, func() error { return nil }) != nil }

func TestSharedKeepsAgentsApart(t *testing.T) {
	sh := NewShared(0)
	defer sh.Close()
	one, two := sh.Lender(), sh.Lender()
	first, second := sharedLoan(t, one), sharedLoan(t, two)
	v := sharedView(t, sh, Request{Machine: "2/m1", Commands: []Command{Take{On: true}}})
	if len(v.Machines) != 2 || sharedRefuses(first) || !sharedRefuses(second) {
		t.Errorf("of %v, the second alone should be taken", v.Machines)
	}
	if a, b := one.News(), two.News(); a != "" || !strings.Contains(b, " of m1 ") {
		t.Errorf("the news is %q and %q", a, b)
	}
	if sharedView(t, sh, Request{Machine: "m9", Commands: []Command{Reset{}}}); sharedRefuses(first) {
		t.Error("a command for a machine that has gone went to another")
	}
}

func TestSharedLetsGoWhenClosedDuringACall(t *testing.T) {
	sh := NewShared(0)
	l := sharedLoan(t, sh.Lender())
	sharedView(t, sh, Request{Commands: []Command{Key{Name: "A", Down: true}, Step{"frame"}, Step{"frame"}}})
	closed := make(chan error)
	held := func(m *session.Session) int { h, _ := m.Held(); return len(h.Keys) }
	err := l.Use(nil, false, func() error {
		return l.runner.Do(t.Context(), func(m *session.Session) error {
			if held(m) != 1 {
				t.Error("the key never went down")
			}
			go func() { closed <- sh.Close() }()
			time.Sleep(patience * 3 / 2)
			return nil
		})
	})
	err = errors.Join(err, <-closed, l.runner.Do(t.Context(), func(m *session.Session) error {
		if held(m) != 0 {
			t.Error("the key is still down")
		}
		return nil
	}))
	if err != nil || sharedRefuses(l) {
		t.Error("it was not handed back:", err)
	}
}

func TestSharedOpenKeepsTheModel(t *testing.T) {
	amiga, err := session.New(t.Context(), "a500", nil)
	if err != nil {
		t.Fatal(err)
	}
	state, err := amiga.Save(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	data, _ := state.MarshalBinary()
	sh := NewShared(0)
	defer sh.Close()
	sharedLoan(t, sh.Lender())
	v := sharedView(t, sh, Request{Commands: []Command{Open{Path: "amiga.vbstate", Data: data}}})
	if v.Status.Info.Model == "a500" || len(v.Machines) != 1 || len(v.Notices) != 1 || !v.Notices[0].Failed {
		t.Errorf("it has %v, with notices %v", v.Machines, v.Notices)
	}
}

func TestSharedHandsBackForAStalledWindow(t *testing.T) {
	sh := NewShared(20 * time.Millisecond)
	defer sh.Close()
	o := sh.Lender()
	l := sharedLoan(t, o)
	sharedView(t, sh, Request{Commands: []Command{Take{On: true}}})
	for began := time.Now(); sharedRefuses(l); time.Sleep(time.Millisecond) {
		if time.Since(began) > 10*time.Second {
			t.Fatal("it is still taken")
		}
	}
	if news, v := o.News(), sharedView(t, sh, Request{}); !strings.Contains(news, "it is paused") || v.Status.Taken || len(v.Notices) != 1 {
		t.Errorf("the agent was told %q, and the person %v", news, v.Notices)
	}
}

func TestSharedGlimpsesOnlyWhenAsked(t *testing.T) {
	sh := NewShared(0)
	defer sh.Close()
	l := sharedLoan(t, sh.Lender())
	glimpsed := func() bool {
		l.glimpse = nil
		_ = l.runner.Do(t.Context(), func(m *session.Session) error { l.Show(t.Context(), m); return nil })
		return l.glimpse != nil
	}
	for i, c := range []struct {
		ask  bool
		age  time.Duration
		want bool
	}{{false, time.Hour, false}, {true, time.Hour, true}, {false, time.Hour, false}, {true, -time.Hour, false}} {
		if c.ask {
			sharedView(t, sh, Request{})
		}
		if sh.glimpsed = time.Now().Add(-c.age); glimpsed() != c.want {
			t.Errorf("step %d: want a glimpse: %t", i, c.want)
		}
	}
}

func TestSharedCallsAreShortAndKeepSecrets(t *testing.T) {
	sh := NewShared(0)
	defer sh.Close()
	o := sh.Lender()
	for range 2 * mostCalls {
		o.Begin("run_asm", []byte(strings.Repeat("é", 5000))).End([]byte(strings.Repeat("x", 5000)), nil)
	}
	for _, arguments := range []string{
		`{"options":{"password":"hunter2"}}`,
		`{"arguments":{"value":"hunter2","item":"Network Password"}}`,
		`{"models":["c64u password=hunter2"]}`,
		`{"text":"*I AM ME hunter2"}`,
		`{"path":"https://me:hunter2@example.org/a.prg"}`,
		`{"path":"https:\/\/example.org\/a.prg?key=hunter2"}`,
		`{"path":"https://me:hunter2` + strings.Repeat("2", 300) + `@example.org"}`,
	} {
		o.Begin("device", []byte(arguments)).End(nil, errors.New("refused "+arguments))
	}
	calls := sharedView(t, sh, Request{}).Calls
	if len(calls) != mostCalls {
		t.Errorf("there are %d calls", len(calls))
	}
	for _, c := range calls {
		if text := c.Arguments + c.Result; c.Arguments == "" || len([]rune(text)) > 2*excerpted+2 || strings.Contains(text, "hunter") {
			t.Errorf("a call shows %s", text)
		}
	}
}
