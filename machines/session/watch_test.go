package session_test

import (
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestGlanceAndPastChangeNothing(t *testing.T) {
	ctx := t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s, err := session.New(ctx, "c64", nil)
	must(err)
	r := session.NewRunner(s)
	defer r.Close()
	must(r.Do(ctx, func(s *session.Session) error {
		must(s.KeepHistory(session.DefaultHistory))
		_, err := s.Start(ctx, session.Source("*=$c000\n lda #65\n jsr $ffd2\n lda #3\n sta $d7ff\n"))
		return err
	}))
	must(r.Start(ctx, session.Pace{Speed: 100}))
	must(r.Wait(ctx))
	must(r.Glance(ctx, func(s *session.Session, stop session.Stop) error {
		if stop.Reason != machines.Exit || *stop.ExitCode != 3 {
			t.Errorf("the glance gave %+v", stop)
		}
		before, _ := s.StateHash()
		spare, err := s.Past(ctx, 0, 2, nil)
		must(err)
		if after, _ := s.StateHash(); after != before || spare.Now().Cycles >= s.Now().Cycles {
			t.Errorf("the past is at %v and the present at %v, with hash %s for %s", spare.Now(), s.Now(), after, before)
		}
		return spare.Close()
	}))
	stop, err := r.Status(ctx)
	if must(err); stop.Reason != machines.Exit || stop.Output == "" {
		t.Errorf("the record is %+v", stop)
	}
}
