package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/vblank-emu/vblank/machines"
)

// DefaultHistory is a budget that holds about ten minutes of a C64.
const DefaultHistory = 64 << 20

// chapterFrames is how far apart snapshots are. Going back runs about that many again.
const chapterFrames = 36

// History is snapshots, and all that was done to the machine between them. As a
// machine always runs the same way, that is enough to reach any moment again.
type history struct {
	budget, size int
	chapters     []*chapter
}

type chapter struct {
	start machines.Snapshot
	began machines.Time
	// leap is set if the chapter does not follow from the one before by running: a
	// program was loaded, say. Such a leap cannot be entered, only crossed.
	leap   bool
	end    machines.Time // when the next begins or leaps; never for the last
	inputs []*input
	runs   []machines.Time // where runs began
	size   int
	// retired is set once another program has been loaded, and code is then this one's.
	retired bool
	code    *Code
}

var never = machines.Time{Cycles: math.MaxInt64, Frames: math.MaxInt64}

// An input is an action, and when it was done.
type input struct {
	Cycle int64 `json:"cycle"`
	action
}

// KeepHistory makes the session remember its past, for [Session.Rewind] and
// [Session.LastWrite], in about so many bytes. The oldest is forgotten first, and zero
// forgets it all. Changes made directly to [Session.Machine] are not remembered, so
// going back past one gives a past that never was.
func (s *Session) KeepHistory(bytes int) error {
	if s.historyBudget = bytes; bytes <= 0 {
		s.history = nil
		return nil
	}
	if _, err := ability[machines.Snapshotter](s, machines.CanSnapshot); err != nil {
		return err
	}
	if s.history == nil {
		s.history = new(history)
		s.beginChapter(true, never)
	}
	s.history.budget = bytes
	s.history.grow(0)
	return nil
}

// History returns the earliest time that the session can go back to, and the bytes
// that it uses. Without history that is now, and none.
func (s *Session) History() (from machines.Time, bytes int) {
	if s.history == nil {
		return s.Now(), 0
	}
	return s.history.chapters[0].start.Time(), s.history.size
}

// moment is the time by which history goes. On a machine that counts only frames, each
// stands for a cycle.
func (s *Session) moment() machines.Time {
	now := s.Now()
	if !s.info.Can(machines.CanClock) {
		now.Cycles = now.Frames
	}
	return now
}

var errNoHistory = errors.New("no history is being kept, so there is nothing to go back through")

func (h *history) last() *chapter { return h.chapters[len(h.chapters)-1] }

// retire notes that the program with this code has just been replaced, by the leap
// that began the last chapter.
func (h *history) retire(code *Code) {
	if h == nil {
		return
	}
	for _, c := range slices.Backward(h.chapters[:len(h.chapters)-1]) {
		if c.retired {
			break
		}
		c.retired, c.code = true, code
	}
}

// beginChapter ends the last chapter at the given time, and begins one now.
func (s *Session) beginChapter(leap bool, lastEnded machines.Time) {
	h := s.history
	if len(h.chapters) > 0 {
		h.last().end = lastEnded
	}
	c := &chapter{start: s.machine.(machines.Snapshotter).Snapshot(leap), began: s.moment(), leap: leap, end: never}
	h.chapters = append(h.chapters, c)
	h.grow(c.start.Size())
}

// grow accounts for bytes added to the last chapter, and keeps to the budget.
func (h *history) grow(bytes int) {
	h.last().size += bytes
	h.size += bytes
	for h.size > h.budget && len(h.chapters) > 1 {
		h.size -= h.chapters[0].size
		h.chapters[0] = nil
		h.chapters = h.chapters[1:]
	}
}

// turnPage begins a chapter if the last has grown long, and returns the frames that
// may run before it is asked again.
func (s *Session) turnPage() int64 {
	const mostInputBytes = 1 << 20
	if s.history == nil {
		return math.MaxInt64
	}
	now, last := s.moment(), s.history.last()
	left := last.began.Frames + chapterFrames - now.Frames
	if left <= 0 || last.size > mostInputBytes {
		s.beginChapter(false, now)
		left = chapterFrames
	}
	return left
}

func (s *Session) noteRun() {
	if h := s.history; h != nil {
		h.last().runs = append(h.last().runs, s.moment())
		h.grow(32)
	}
}

// give does an action and remembers it. All changes to a session's machine go through
// give or leap.
func (s *Session) give(ctx context.Context, a action) error {
	if s.recorder.full() {
		return errRecordingFull
	}
	s.turnPage()
	s.pin(&a)
	done := &input{s.moment().Cycles, a}
	if err := s.perform(ctx, &done.action); err != nil {
		return err
	}
	s.recorder.add(*done)
	if h := s.history; h != nil {
		h.last().inputs = append(h.last().inputs, done)
		h.grow(a.size())
	}
	return nil
}

// leap does something to the machine that is not to be done again, such as loading a
// program, and remembers the outcome.
func (s *Session) leap(do func() error) error {
	if s.recorder.full() {
		return errRecordingFull
	}
	s.markTake()
	before := s.moment()
	err := do()
	if err != nil && s.moment() == before {
		return err
	}
	if s.beginTake(); s.history != nil {
		s.beginChapter(true, before)
	}
	return err
}

// A cursor is a place in history: the inputs before it have been made.
type cursor struct{ chapter, input int }

// A player runs history again on a spare session.
type player struct {
	*Session
	past    *history
	latest  *Code // of the chapters that are not retired
	present int64 // the cycle at which history ends
	cursor
	// These, if set, are called around each input.
	beforeInput, afterInput func()
}

// newPlayer is for looking at single instructions, which only a debugger can. Those that
// keep history are our own machines, which need no closing.
func (s *Session) newPlayer() (*player, error) {
	if !s.info.Can(machines.CanDebug) {
		return nil, unsupported{s.info.Model, machines.CanDebug}
	}
	return s.newFramePlayer()
}

// newFramePlayer also serves a console, whose spare is a process that the caller must close.
func (s *Session) newFramePlayer() (*player, error) {
	if !s.info.Can(machines.CanSnapshot) {
		return nil, unsupported{s.info.Model, machines.CanSnapshot}
	}
	if s.history == nil {
		return nil, errNoHistory
	}
	spare, err := s.twin()
	return &player{Session: spare, past: s.history, latest: s.code, present: s.moment().Cycles}, err
}

// chapterAt returns the last chapter that begins at or before a cycle, or the first.
func (h *history) chapterAt(cycle int64) int {
	return max(sort.Search(len(h.chapters), func(i int) bool { return h.chapters[i].began.Cycles > cycle })-1, 0)
}

// open goes to the start of a chapter.
func (p *player) open(chapter int) error {
	return p.resume(cursor{chapter, 0}, p.past.chapters[chapter].start)
}

// resume goes to a place in history, of which there is a snapshot.
func (p *player) resume(at cursor, snapshot machines.Snapshot) error {
	code := p.latest
	if c := p.past.chapters[at.chapter]; c.retired {
		code = c.code
	}
	if p.cursor = at; code != p.code {
		p.code, p.labels = code, nil
	}
	return p.machine.(machines.Snapshotter).Restore(snapshot)
}

// seek goes to the first moment between instructions at or after a cycle. It starts
// early enough for the machine to know its last picture.
func (p *player) seek(ctx context.Context, cycle int64) error {
	i := p.past.chapterAt(cycle)
	early := cycle - int64(2*float64(p.info.ClockRate)/p.info.FrameRate)
	for i > 0 && !p.past.chapters[i].leap && p.past.chapters[i].began.Cycles > early {
		i--
	}
	for ; ; i-- { // a program may have made its frames longer than usual
		if err := p.open(i); err != nil {
			return err
		}
		err := p.playTo(ctx, cycle, machines.Limit{})
		if c := p.past.chapters[i]; err != nil || i == 0 || c.leap || p.moment().Frames >= c.began.Frames+2 {
			return err
		}
	}
}

// findFrame returns the first moment between instructions with a frame count, or the
// moment before the leap that passes it. Frames differ in length, so it runs to there.
func (p *player) findFrame(ctx context.Context, frame int64) (cycle int64, err error) {
	chapters := p.past.chapters
	i := sort.Search(len(chapters), func(i int) bool { return chapters[i].began.Frames >= frame }) - 1
	if i < 0 {
		return p.firstCycle(), nil
	}
	if err = p.open(i); err == nil {
		err = p.playChapter(ctx, p.present, machines.Limit{Frames: frame})
	}
	return p.moment().Cycles, err
}

// playTo runs on to a cycle, making the inputs up to and at it, or to the frame count in
// limit.Frames. If that is within a leap, it stops before the leap.
func (p *player) playTo(ctx context.Context, cycle int64, limit machines.Limit) error {
	for {
		if err := p.playChapter(ctx, cycle, limit); err != nil {
			return err
		}
		if p.chapter == len(p.past.chapters)-1 {
			return nil
		}
		next := p.past.chapters[p.chapter+1]
		if next.began.Cycles > max(cycle, p.moment().Cycles) || limit.Frames > 0 && next.began.Frames >= limit.Frames {
			return nil
		}
		if p.cursor = (cursor{p.chapter + 1, 0}); next.leap {
			if err := p.open(p.chapter); err != nil {
				return err
			}
		}
	}
}

// playChapter is playTo without leaving the chapter.
func (p *player) playChapter(ctx context.Context, cycle int64, limit machines.Limit) error {
	c, frame := p.past.chapters[p.chapter], limit.Frames
	for {
		now := p.moment().Cycles
		for ; p.input < len(c.inputs) && c.inputs[p.input].Cycle <= now; p.input++ {
			if p.beforeInput != nil {
				p.beforeInput()
			}
			if err := p.perform(ctx, &c.inputs[p.input].action); err != nil {
				return fmt.Errorf("running history again: %w", err)
			}
			if p.afterInput != nil {
				p.afterInput()
			}
		}
		until := min(cycle, c.end.Cycles)
		if p.input < len(c.inputs) {
			until = min(until, c.inputs[p.input].Cycle)
		}
		if frame > 0 {
			limit.Frames = frame - p.moment().Frames
		}
		if limit.Cycles = until - now; limit.Cycles <= 0 || frame > 0 && limit.Frames <= 0 {
			return nil
		}
		piece := limit
		if !p.info.Can(machines.CanClock) {
			piece = machines.Limit{Frames: min(limit.Cycles, cmp.Or(limit.Frames, limit.Cycles))}
		}
		if _, err := p.machine.Run(ctx, piece); err != nil {
			return err
		}
		if p.moment().Cycles == now {
			return errors.New("history does not run as it did: the machine was changed from outside the session")
		}
	}
}

// cut forgets all that comes after a cursor.
func (h *history) cut(at cursor, now int64) {
	for _, c := range h.chapters[at.chapter+1:] {
		h.size -= c.size
	}
	h.chapters = slices.Delete(h.chapters, at.chapter+1, len(h.chapters))
	last := h.last()
	for _, c := range slices.Backward(h.chapters) {
		if !c.retired || c.code != last.code {
			break
		}
		c.retired = false // its program is the current one again
	}
	last.end, last.inputs = never, slices.Delete(last.inputs, at.input, len(last.inputs))
	last.runs = slices.DeleteFunc(last.runs, func(t machines.Time) bool { return t.Cycles > now })
}

// review shows look every step from a cycle, or the start of history, up to now. The
// session that it is given is a spare one, at that step.
func (s *Session) review(ctx context.Context, from int64, look func(*Session, *machines.Step)) error {
	p, err := s.newPlayer()
	if err != nil {
		return err
	}
	if err := p.seek(ctx, from); err != nil {
		return err
	}
	return p.playTo(ctx, s.moment().Cycles, machines.Limit{EveryStep: true, Observe: func(step *machines.Step) bool {
		look(p.Session, step)
		return false
	}})
}
