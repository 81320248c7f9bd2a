package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/vblank-emu/vblank/internal/beamchart"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/video"
)

// An EventKind is what happened under the beam.
type EventKind string

// The kinds.
const (
	Interrupt     EventKind = "interrupt" // from its entry until its handler has returned
	RegisterWrite EventKind = "write"
	Stolen        EventKind = "stolen" // cycles in which the CPU was held
)

// An Event is something that happened in a frame.
type Event struct {
	Kind EventKind
	// Cycle is its first on the machine's clock, and Beam where that fell. It lasted
	// Cycles, which may reach into the frame before or after.
	Cycle  int64
	Beam   machines.Beam
	Cycles int
	// Place is the instruction that wrote or was held. For an interrupt it is the first
	// of the handler that is in the program's source, or else the very first.
	Place Place

	// These are set for a write.
	Chip           string
	Address, Value uint32
	Size           int    // of Value, in bytes
	Register       string // its name, on an Amiga
	By             string // the DMA channel, if it was not the CPU
}

// A Timeline is one frame, and what happened in it.
type Timeline struct {
	Frame  *video.Frame
	Layout machines.Layout
	Events []Event // in order of time
	// InterruptCycles is how many of the frame's cycles were inside a handler, and
	// StolenCycles how many were stolen, inside one or not.
	InterruptCycles, StolenCycles int

	// before is the first cycle of the frame before, start this one's, and end the next's.
	before, start, end int64
	chips              []string // that have registers
}

// Timeline finds where on the beam interrupts, writes to chips and stolen cycles fell
// in a frame. That is named by the frame count at its end, and may be in history or up
// to ten seconds ahead, where it is what would happen with no further input. Zero means
// the last whole frame if history has it, and else the next. The machine does not move.
func (s *Session) Timeline(ctx context.Context, frame int64) (*Timeline, error) {
	if _, err := ability[machines.Raster](s, machines.CanBeam); err != nil {
		return nil, err
	}
	frame, err := s.chooseFrame(frame)
	if err != nil {
		return nil, err
	}
	t := new(Timeline)
	chips, err := s.Chips(ctx)
	if err != nil {
		return nil, err
	}
	log := eventLog{Timeline: t, session: s, names: s.registerNames()}
	// The registers of 8-bit machines are better known by address.
	maps.DeleteFunc(log.names, func(address uint32, _ string) bool { return address <= 0xFFFF })
	for _, chip := range chips {
		if len(chip.Registers) > 0 {
			t.chips = append(t.chips, chip.Name)
			for _, w := range chip.Registers {
				log.watches, log.watched = append(log.watches, w), append(log.watched, chip.Name)
			}
		}
	}

	// A handler may reach in from the frame before, and out into the one after.
	p, err := s.scout(ctx, frame-2)
	if err != nil {
		return nil, err
	}
	debugger, err := ability[machines.Debugger](p.Session, machines.CanDebug)
	if err != nil {
		return nil, err
	}
	if names, _ := s.Processors(); names != nil { // the first is the one that drives the chips
		if err := p.address(names[0]); err != nil {
			return nil, err
		}
	}
	if err := debugger.SetWatches(log.watches); err != nil {
		return nil, err
	}
	limit := machines.Limit{EveryStep: true, Observe: log.step}
	for i, began := range []*int64{&t.before, &t.start, &t.end} {
		if err := p.goTo(ctx, frame-2+int64(i), limit); err != nil {
			return nil, err
		}
		*began = p.frameBegan()
	}
	t.Layout = p.machine.(machines.Raster).Layout()
	if p.Now().Frames < frame {
		return nil, fmt.Errorf("the CPU halts before frame %d ends: look at an earlier one", frame)
	}
	if t.Frame, err = p.Screenshot(ctx); err != nil {
		return nil, err
	}
	if len(log.open) > 0 {
		if err := p.goTo(ctx, frame+1, limit); err != nil {
			return nil, err
		}
	}
	log.finish()
	return t, nil
}

// chooseFrame checks a frame's number, or finds the default.
func (s *Session) chooseFrame(frame int64) (int64, error) {
	const secondsAhead = 10
	now := s.Now()
	from, _ := s.History()
	first, last := from.Frames+2, now.Frames+int64(secondsAhead*s.info.FrameRate)
	switch {
	case frame == 0 && now.Frames >= first && !s.history.leapsWithin(now.Frames-1, now.Frames):
		return now.Frames, nil
	case frame == 0:
		return now.Frames + 2, nil
	case frame < first || frame > last:
		return 0, fmt.Errorf("frame %d is out of reach: choose from %d, the first whole one in history, to %d, which is %d seconds ahead", frame, first, last, secondsAhead)
	case s.history != nil && s.history.leapsWithin(frame-1, frame-1):
		return 0, fmt.Errorf("frame %d cannot be run again, as the machine was loaded or reset in it: choose another", frame)
	}
	return frame, nil
}

// leapsWithin reports whether any of a leap lies from one frame count through another.
func (h *history) leapsWithin(first, last int64) bool {
	for i, c := range h.chapters[1:] {
		if c.leap && h.chapters[i].end.Frames <= last && c.start.Time().Frames >= first {
			return true
		}
	}
	return false
}

// A scout is a spare machine that follows history, and then runs on past its end.
type scout struct{ *player }

// scout returns one that has just reached a frame count, or is as far back as it can be.
func (s *Session) scout(ctx context.Context, frame int64) (scout, error) {
	p, err := s.newPlayer()
	if errors.Is(err, errNoHistory) {
		p = new(player)
		p.Session, err = s.twin()
	} else if err == nil {
		var cycle int64
		if cycle, err = p.findFrame(ctx, frame); err == nil {
			err = p.seek(ctx, cycle)
		}
	}
	if err != nil {
		return scout{}, err
	}
	return scout{p}, scout{p}.goTo(ctx, frame, machines.Limit{})
}

// goTo runs to a frame count, or until the CPU halts.
func (p scout) goTo(ctx context.Context, frame int64, limit machines.Limit) error {
	if limit.Frames = frame; p.Now().Cycles < p.present && p.Now().Frames < frame {
		if err := p.playTo(ctx, p.present, limit); err != nil {
			return err
		}
	}
	// If it is still short of the present, it stands before a leap outside the frame.
	for limit.Frames = frame - p.Now().Frames; limit.Frames > 0; limit.Frames = frame - p.Now().Frames {
		if stop, err := p.machine.Run(ctx, limit); err != nil || stop.Reason == machines.Halted {
			return err
		}
	}
	return nil
}

// frameBegan returns the first cycle of the frame that the beam is in. The beam is at the
// cycle that runs next.
func (p scout) frameBegan() int64 {
	raster := p.machine.(machines.Raster)
	beam, layout := raster.Beam(), raster.Layout()
	if beam.Line < layout.First.Line {
		beam.Line += layout.Lines
	}
	return p.Now().Cycles + 1 - int64((beam.Line-layout.First.Line)*layout.LineCycles+beam.Cycle-layout.First.Cycle)
}

// An eventLog fills a timeline from the steps around its frame.
type eventLog struct {
	*Timeline
	session *Session
	watches []machines.Watch
	watched []string // the chip of each watch
	names   map[uint32]string
	open    []openHandler
}

type openHandler struct {
	event int
	depth int // of the stack before it
}

func (l *eventLog) step(step *machines.Step) bool {
	here := location{step.Bank, step.PC}
	if step.Flow == machines.Interrupted {
		l.open = append(l.open, openHandler{len(l.Events), step.StartDepth})
		l.Events = append(l.Events, Event{Kind: Interrupt, Cycle: step.Start + 1, Place: l.session.placeIn(location{step.NextBank, step.Next})})
	} else if len(l.open) > 0 {
		if e := &l.Events[l.open[len(l.open)-1].event]; e.Place.Line == 0 {
			if place := l.session.placeIn(here); place.Line != 0 {
				e.Place = place
			}
		}
	}
	for _, stall := range step.Stalls {
		l.Events = append(l.Events, Event{Kind: Stolen, Cycle: stall.Cycle, Cycles: stall.Cycles, Place: l.session.placeIn(here)})
	}
	for _, hit := range step.Hits {
		if hit.Source == "sprite" { // a fetch, and no doing of the program's
			continue
		}
		for _, part := range registersHit(hit, l.watches[hit.Watch]) {
			l.Events = append(l.Events, Event{
				Kind: RegisterWrite, Cycle: hit.Cycle, Cycles: 1, Place: l.session.placeIn(here),
				Chip: l.watched[hit.Watch], Register: l.names[part.Address], Address: part.Address,
				Value: part.Value, Size: max(part.Size, 1), By: hit.Source,
			})
		}
	}
	for _, h := range l.open {
		l.Events[h.event].Cycles += step.Cycles
	}
	// A handler is over when its return address is off the stack, by RTI or not.
	l.open = slices.DeleteFunc(l.open, func(h openHandler) bool { return step.Depth <= h.depth })
	return false
}

// registersHit cuts a 68000's long write into those of its words that a watch covers,
// as they are two registers, and may be two chips'.
func registersHit(hit machines.Hit, w machines.Watch) []machines.Hit {
	if hit.Size != 4 {
		return []machines.Hit{hit}
	}
	return slices.DeleteFunc([]machines.Hit{
		{Address: hit.Address, Value: hit.Value >> 16, Size: 2},
		{Address: hit.Address + 2, Value: hit.Value & 0xFFFF, Size: 2},
	}, func(word machines.Hit) bool { return word.Address+1 < w.First || word.Address > w.Last })
}

// finish drops what lies outside the frame, and places and sums up the rest.
func (l *eventLog) finish() {
	l.Events = slices.DeleteFunc(l.Events, func(e Event) bool { return e.Cycle >= l.end || e.Cycle+int64(e.Cycles) <= l.start })
	slices.SortStableFunc(l.Events, func(a, b Event) int { return cmp.Compare(a.Cycle, b.Cycle) })
	counted := l.start // handlers nest, and a cycle counts once
	for i := range l.Events {
		e := &l.Events[i]
		e.Beam = l.beamAt(e.Cycle)
		switch to := min(e.Cycle+int64(e.Cycles), l.end); {
		case e.Kind == Stolen:
			l.StolenCycles += int(to - max(e.Cycle, l.start))
		case e.Kind == Interrupt && to > counted:
			l.InterruptCycles += int(to - max(e.Cycle, counted))
			counted = to
		}
	}
}

// beamAt places a cycle of the frame, or of the one before.
func (t *Timeline) beamAt(cycle int64) machines.Beam {
	began, ended, l := t.start, t.end, t.Layout
	if cycle < began {
		began, ended = min(t.before, cycle), t.start
	}
	n, lines := int(cycle-began), (int(ended-began)+l.LineCycles-1)/l.LineCycles
	return machines.Beam{Line: (l.First.Line + n/l.LineCycles) % lines, Cycle: l.First.Cycle + n%l.LineCycles}
}

// Picture draws the whole raster, blanking included, with the events marked over the
// dimmed frame.
func (t *Timeline) Picture() image.Image {
	l := t.Layout
	chart := beamchart.Chart{
		Title: fmt.Sprintf("frame %d: %d cycles, %d in interrupts, %d stolen", t.Frame.Number, t.end-t.start, t.InterruptCycles, t.StolenCycles),
		Cells: image.Pt(l.LineCycles, l.Lines), First: image.Pt(l.First.Cycle, l.First.Line), CyclePixels: l.CyclePixels, LineRows: l.LineRows,
		Picture: t.Frame.Image, PictureAt: image.Pt(l.Picture.Cycle-l.First.Cycle, (l.Picture.Line-l.First.Line+l.Lines)%l.Lines),
	}
	for _, name := range t.chips {
		chart.Chips = append(chart.Chips, beamchart.Chip{Name: name})
	}
	for _, e := range t.Events {
		span := beamchart.Span{At: int(e.Cycle - t.start), Cycles: e.Cycles}
		switch e.Kind {
		case Interrupt:
			span.Label = fmt.Sprintf("%d: %s", e.Beam.Line, cmp.Or(e.Place.Symbol, fmt.Sprintf("$%04X", e.Place.PC)))
			chart.Interrupts = append(chart.Interrupts, span)
		case Stolen:
			chart.Stolen = append(chart.Stolen, span)
		case RegisterWrite:
			chip := &chart.Chips[slices.Index(t.chips, e.Chip)]
			chip.Writes = append(chip.Writes, span.At)
		}
	}
	return chart.Draw()
}
