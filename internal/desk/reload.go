package desk

import (
	"context"
	"io"
	"maps"
	"os"
	"time"

	"github.com/vblank-emu/vblank/machines/session"
)

// A source is a program that is started again when any of its files is saved. They are
// polled by name, which serves however an editor saves.
type source struct {
	program session.Program  // unread
	files   map[string]stamp // as they were read, or looked for
	seen    map[string]stamp // at the last poll
	polled  time.Time
}

// A stamp is zero for a file that is not there.
type stamp struct{ modified, size int64 }

const pollPeriod = 100 * time.Millisecond

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

func (s *source) open(path string) (io.ReadCloser, error) {
	s.files[path] = stampOf(path)
	return os.Open(path)
}

// saved reports whether the files have changed, and have then stood still for a poll.
func (s *source) saved(now time.Time) bool {
	// One that has gone or is empty may be in the middle of being saved.
	const emptyWait = 2 * time.Second
	if now.Sub(s.polled) < pollPeriod {
		return false
	}
	stamps, emptied := map[string]stamp{}, false
	for path, was := range s.files {
		stamps[path] = stampOf(path)
		emptied = emptied || was.size > 0 && stamps[path].size == 0
	}
	still := maps.Equal(stamps, s.seen)
	if still && emptied && now.Sub(s.polled) < emptyWait {
		return false
	}
	if s.seen, s.polled = stamps, now; !still || maps.Equal(stamps, s.files) {
		return false
	}
	s.files = maps.Clone(stamps)
	return true
}

// reload starts the source again if it has been saved. After a mistake the old program runs on.
func (s *seat) reload(ctx context.Context) error {
	if s.source == nil || s.busy || !s.source.saved(s.desk.now()) {
		return nil
	}
	p := s.source.program
	p.Open = s.source.open
	err := s.change(ctx, func(m *session.Session) error { return s.desk.start(ctx, m, &file{program: p}) })
	if err != nil {
		return err
	}
	s.stale = true
	s.desk.tell("Reloaded " + s.program)
	return s.run(ctx)
}
