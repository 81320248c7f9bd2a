package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/expr"
	"github.com/vblank-emu/vblank/machines"
)

// A Breakpoint ends any run, with the reason [machines.Breakpoint]: before an
// instruction that it covers is executed, or after one that reads or writes there.
type Breakpoint struct {
	// ID and Hits are set by the session. Hits counts the times that it was reached
	// with its condition true.
	ID   int `json:"id"`
	Hits int `json:"hits"`

	// Type is [machines.Execute] if empty. For [machines.Exception], Address and End are
	// vector numbers.
	Type    machines.Access `json:"type"`
	Address uint32          `json:"address"`
	// At, if set, is the expression that gives Address. The breakpoint follows it, and
	// its condition the symbols, when other source is loaded.
	At string `json:"at,omitempty"`
	// End is the last address of a range, or 0 for just the one.
	End uint32 `json:"end,omitempty"`
	// Space limits it to one bank, such as the RAM under a ROM.
	Space string `json:"space,omitempty"`
	// Condition is an expression, in which hit.address, hit.value and hit.previous
	// describe the access.
	Condition string `json:"condition,omitempty"`

	// Skip is how many hits to let pass first.
	Skip int `json:"skip,omitempty"`
	// ChangeOnly leaves out writes of the value that is there already.
	ChangeOnly bool `json:"change_only,omitempty"`
	// LogOnly adds its hits to [Stop.Log] and lets the run go on.
	LogOnly bool `json:"log_only,omitempty"`
	// Temporary clears it when it has stopped a run.
	Temporary bool `json:"temporary,omitempty"`
	Disabled  bool `json:"disabled,omitempty"`
}

// A Hit is a breakpoint being reached.
type Hit struct {
	ID      int             `json:"id"`
	Type    machines.Access `json:"type"`
	Address uint32          `json:"address"`
	Cycle   int64           `json:"cycle"`
	// Value is what was read or written, and Previous what a write replaced.
	Value    *uint32 `json:"value,omitempty"`
	Previous *uint32 `json:"previous,omitempty"`
	// Size is how many bytes those have, if more than one.
	Size int `json:"size,omitempty"`
	// By names the DMA channel that made the access, if it was not the CPU.
	By string `json:"by,omitempty"`
	// Place is the instruction that made the access or ran during it, or that is about to run.
	Place
}

// maxLog is the most hits in a stop record's log.
const maxLog = 100

type breakpoint struct {
	Breakpoint
	condition expr.Expr
}

// SetBreakpoint adds a breakpoint and returns its ID.
func (s *Session) SetBreakpoint(b Breakpoint) (id int, err error) {
	b.ID, b.Hits, b.Type = s.lastBreakpoint+1, 0, cmp.Or(b.Type, machines.Execute)
	if b.At != "" {
		if b.Address, err = s.Address(context.Background(), b.At); err != nil {
			return 0, fmt.Errorf("address %w", err)
		}
	}
	switch {
	case b.Type == machines.Entry && b.Address|b.End != 0:
		return 0, fmt.Errorf("a breakpoint on %s is for any program, and takes no address", b.Type)
	case b.Skip < 0:
		return 0, fmt.Errorf("a breakpoint cannot skip %d hits", b.Skip)
	case b.ChangeOnly && b.Type != machines.Write:
		return 0, fmt.Errorf("only a write can change a value, and this breakpoint is on %s", b.Type)
	case b.End != 0 && b.End < b.Address:
		return 0, fmt.Errorf("the range ends at $%04X, before its start at $%04X", b.End, b.Address)
	}
	if _, err := s.checkRange(b.Space, int64(max(b.Address, b.End)), 1); err != nil {
		return 0, err
	}
	added, err := s.compile(b)
	if err != nil {
		return 0, err
	}
	// Arm it even if it is disabled, so that it is refused now if ever.
	added.Disabled = false
	if err := s.arm(append(slices.Clone(s.breakpoints), added)); err != nil {
		return 0, err
	}
	s.lastBreakpoint++
	return b.ID, s.EnableBreakpoint(b.ID, !b.Disabled)
}

func (s *Session) compile(b Breakpoint) (*breakpoint, error) {
	if b.Condition == "" {
		return &breakpoint{Breakpoint: b}, nil
	}
	condition, err := expr.Parse(b.Condition, hitScope{scope{context.Background(), s}})
	if err != nil {
		return nil, fmt.Errorf("condition %w", err)
	}
	return &breakpoint{b, condition}, nil
}

// Breakpoints lists the breakpoints, oldest first.
func (s *Session) Breakpoints() []Breakpoint {
	list := make([]Breakpoint, len(s.breakpoints))
	for i, b := range s.breakpoints {
		list[i] = b.Breakpoint
	}
	return list
}

// ClearBreakpoint removes a breakpoint.
func (s *Session) ClearBreakpoint(id int) error {
	i, err := s.findBreakpoint(id)
	if err != nil {
		return err
	}
	if s.pending != nil && s.pending.ID == id {
		s.pending = nil
	}
	return s.arm(slices.Delete(slices.Clone(s.breakpoints), i, i+1))
}

// EnableBreakpoint turns a breakpoint on or off, keeping its count of hits.
func (s *Session) EnableBreakpoint(id int, on bool) error {
	i, err := s.findBreakpoint(id)
	if err != nil {
		return err
	}
	s.breakpoints[i].Disabled = !on
	return s.arm(s.breakpoints)
}

func (s *Session) findBreakpoint(id int) (int, error) {
	var ids []int
	for i, b := range s.breakpoints {
		if ids = append(ids, b.ID); b.ID == id {
			return i, nil
		}
	}
	if ids == nil {
		return 0, fmt.Errorf("there is no breakpoint %d, nor any other", id)
	}
	return 0, fmt.Errorf("there is no breakpoint %d: choose from %v", id, ids)
}

// arm makes a list the session's breakpoints, if the machine takes it.
func (s *Session) arm(list []*breakpoint) error {
	debugger, err := ability[machines.Debugger](s, machines.CanDebug)
	if err != nil {
		return err
	}
	var armed []*breakpoint
	var watches []machines.Watch
	for _, b := range list {
		if !b.Disabled {
			armed = append(armed, b)
			watches = append(watches, machines.Watch{Access: b.Type, First: b.Address, Last: max(b.Address, b.End), Space: b.Space})
		}
	}
	if err := debugger.SetWatches(watches); err != nil {
		return err
	}
	s.breakpoints, s.armed = list, armed
	return nil
}

// applies reports whether a breakpoint counts an access. A condition that cannot be
// evaluated counts as true, so that it does not go unnoticed.
func (s *Session) applies(b *breakpoint, hit *machines.Hit) (bool, error) {
	if b.ChangeOnly && hit.Value == hit.Previous {
		return false, nil
	}
	if b.condition == nil {
		return true, nil
	}
	s.hit = *hit
	value, err := b.condition()
	return value != 0 || err != nil, err
}

// checkBreakpoints deals with a step's hits, and reports whether one ends the run.
func (r *run) checkBreakpoints(step *machines.Step) bool {
	s := r.session
	for i := range step.Hits {
		hit := &step.Hits[i]
		b := s.armed[hit.Watch]
		ok, err := s.applies(b, hit)
		if !ok {
			continue
		}
		if err != nil && len(r.warnings) == 0 {
			r.warnings = append(r.warnings, fmt.Sprintf("the condition of breakpoint %d: %v", b.ID, err))
		}
		switch b.Hits++; {
		case b.Hits <= b.Skip:
		case b.LogOnly && len(s.log) == maxLog:
			s.unlogged++
		case b.LogOnly:
			logged := s.describeHit(b, step, hit)
			if slices.ContainsFunc(s.log, func(h Hit) bool { return h.PC == logged.PC }) {
				logged.Symbol, logged.File, logged.Line = "", "", 0 // the log has said where that is
			}
			s.log = append(s.log, logged)
		case r.hit == nil:
			r.hit = new(s.describeHit(b, step, hit))
		}
	}
	return r.hit != nil
}

// enter tries the breakpoints on an instruction that the CPU has been put at, which
// may be the entry of a program.
func (s *Session) enter(ctx context.Context, pc uint32, program bool) {
	if len(s.armed) == 0 {
		return
	}
	_, bank, _ := s.ReadSpace(ctx, "", pc, 1)
	step := machines.Step{Next: pc}
	for i, b := range s.armed {
		if program && b.Type == machines.Entry || b.Type == machines.Execute && b.Address <= pc && pc <= max(b.Address, b.End) && s.seesSpace(ctx, b.Space, pc) {
			step.Hits = append(step.Hits, machines.Hit{Watch: i, Address: pc, Bank: bank, Cycle: s.Now().Cycles})
		}
	}
	r := run{session: s}
	r.checkBreakpoints(&step)
	s.pending = r.hit
}

// followSymbols moves breakpoints to where their symbols are now.
func (s *Session) followSymbols(ctx context.Context) (warnings []string) {
	if len(s.breakpoints) == 0 {
		return nil
	}
	for i, old := range s.breakpoints {
		b := old.Breakpoint
		var err error
		if b.At != "" {
			if b.Address, err = s.Address(ctx, b.At); b.End != 0 {
				b.End += b.Address - old.Address
			}
		}
		if err == nil {
			_, err = s.checkRange(b.Space, int64(max(b.Address, b.End)), 1)
		}
		moved, unbound := s.compile(b)
		if err = cmp.Or(err, unbound); err != nil {
			warnings = append(warnings, fmt.Sprintf("breakpoint %d stays as it was, at $%04X: %v", b.ID, old.Address, err))
			continue
		}
		s.breakpoints[i] = moved
	}
	if err := s.arm(s.breakpoints); err != nil {
		warnings = append(warnings, err.Error())
	}
	return warnings
}

func (s *Session) describeHit(b *breakpoint, step *machines.Step, hit *machines.Hit) Hit {
	described := Hit{ID: b.ID, Type: b.Type, Address: hit.Address, Cycle: hit.Cycle}
	switch b.Type {
	case machines.Exception:
		described.Place = s.placeNow(step.PC)
		return described
	case machines.Execute, machines.Entry:
		described.Place = s.placeNow(step.Next)
		return described
	case machines.Write:
		described.Previous = new(hit.Previous)
	}
	described.Value, described.By, described.Place = new(hit.Value), hit.Source, s.placeNow(step.PC)
	if hit.Size > 1 {
		described.Size = hit.Size
	}
	return described
}

// spend clears the breakpoint of a hit if it is temporary.
func (s *Session) spend(hit *Hit) error {
	if i, err := s.findBreakpoint(hit.ID); err == nil && s.breakpoints[i].Temporary {
		return s.ClearBreakpoint(hit.ID)
	}
	return nil
}

// hitScope adds the names of the access that a breakpoint is asked about.
type hitScope struct{ scope }

func (c hitScope) Bind(name string) (expr.Expr, error) {
	field := map[string]*uint32{
		"address": &c.session.hit.Address, "value": &c.session.hit.Value, "previous": &c.session.hit.Previous,
	}
	bound, err := c.scope.Bind(name)
	if p := field[strings.TrimPrefix(name, "hit.")]; err != nil && p != nil {
		return func() (int64, error) { return int64(*p), nil }, nil
	}
	if by, ok := strings.CutPrefix(name, "hit.by_"); ok && slices.Contains(accessors, by) {
		return func() (int64, error) {
			if cmp.Or(c.session.hit.Source, "cpu") == by {
				return 1, nil
			}
			return 0, nil
		}, nil
	}
	return bound, err
}

// accessors are what a hit can be by.
var accessors = []string{"cpu", "blitter", "copper", "bitplane", "sprite", "audio", "disk"}
