package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/machines"
)

func connectsTwice(m subject) {
	m.ready()
	if m.can(scratch) {
		m.writeScratch("the same")
	}
	before := m.hash()
	m.must(m.Machine.(machines.Adapter).Connect(m.Context()))
	if after := m.hash(); after != before {
		m.Errorf("connecting again changed the machine from %s to %s", before, after)
	}
}

func statesComeBack(m subject) {
	m.ready()
	saver := m.Machine.(machines.Saver)
	if m.can(scratch) {
		m.writeScratch("as saved")
	}
	state, err := saver.SaveState(m.Context())
	m.must(err)
	if len(state) == 0 {
		m.Fatal("the state is empty")
	}
	kept := slices.Clone(state)
	for range 2 {
		if m.runFrames(1); m.can(scratch) {
			m.writeScratch("moved on")
		}
		m.must(saver.LoadState(m.Context(), state))
		if m.can(scratch) && m.readScratch() != "as saved" {
			m.Fatalf("after loading the state, memory holds %q", m.readScratch())
		}
	}
	if !bytes.Equal(state, kept) {
		m.Error("the caller's state was changed")
	}
	refused := m.refusals()
	refused("an empty state", saver.LoadState(m.Context(), nil))
	refused("a state of junk", saver.LoadState(m.Context(), []byte("this is no state of any machine")))
	m.runFrames(1)
}

func runsLive(m subject) {
	m.busy()
	live := m.Machine.(machines.Live)
	expect := func(running bool, after string) {
		m.Helper()
		if live.Running() != running {
			m.Fatalf("after %s, Running is %t", after, !running)
		}
	}
	set := func(on bool) {
		m.Helper()
		m.must(live.SetRunning(m.Context(), on))
		expect(on, "SetRunning")
	}
	set(true)
	set(true)
	before := m.now()
	m.runFrames(2)
	expect(true, "a run")
	if ran := m.now().Frames - before.Frames; m.can(counts) && ran < 2 {
		m.Errorf("watching for 2 frames saw %d", ran)
	}
	m.look()
	expect(true, "looking")

	if m.can(samples) {
		s := m.sample()
		for count, began := m.peek(s.counter), time.Now(); m.peek(s.counter) == count; time.Sleep(5 * time.Millisecond) {
			if time.Since(began) > patience {
				m.Fatal("the sample does not count by itself")
			}
		}
		if m.can(stops) {
			m.run(machines.Limit{Addresses: []uint32{s.again}, Frames: 250}, machines.Address)
			expect(false, "arriving at an address")
			set(true)
		}
	}

	set(false)
	set(false)
	if m.can(samples) {
		count := m.peek(m.sample().counter)
		if time.Sleep(30 * time.Millisecond); m.peek(m.sample().counter) != count {
			m.Error("the sample counts on in a machine that is stopped")
		}
	}
	m.runFrames(1)
	expect(false, "a run of a stopped machine")
	set(!m.can(still)) // as it was found
}

func (m subject) operator() machines.Operator { return m.Machine.(machines.Operator) }

func (m subject) operate(name, arguments string) (machines.Outcome, error) {
	ctx, cancel := context.WithTimeout(m.Context(), patience)
	defer cancel()
	return m.operator().Operate(ctx, name, json.RawMessage(arguments), noFiles{})
}

// noFiles keeps operations away from the host's files.
type noFiles struct{}

var errNoFiles = errors.New("no file may be used here")

func (noFiles) Find(string) (string, error)                { return "", errNoFiles }
func (noFiles) Open(string) (io.ReadCloser, error)         { return nil, errNoFiles }
func (noFiles) Write(string, bool, []byte) (string, error) { return "", errNoFiles }

func operationsAreDescribed(m subject) {
	plain := func(name string) bool {
		return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
	}
	var names []string
	for _, op := range m.operator().Operations() {
		names = append(names, op.Name)
		if !plain(op.Name) || op.Name == "help" || op.Description == "" {
			m.Errorf("an operation needs a plain name other than help, and a description: %+v", op)
		}
		var arguments []string
		for _, a := range op.Arguments {
			arguments = append(arguments, a.Name)
			if !plain(a.Name) || !slices.Contains([]string{"string", "number", "boolean", "list", "object"}, a.Type) {
				m.Errorf("%s has the argument %+v", op.Name, a)
			}
		}
		if repeats(arguments) {
			m.Errorf("%s repeats an argument in %v", op.Name, arguments)
		}
	}
	if names == nil || repeats(names) {
		m.Errorf("the operations are %v", names)
	}
}

func requires(op machines.Operation) bool {
	return slices.ContainsFunc(op.Arguments, func(a machines.Argument) bool { return a.Required })
}

func badOperationsAreRefused(m subject) {
	m.ready()
	before := m.hash()
	refused := func(name, arguments, naming string) {
		if _, err := m.operate(name, arguments); err == nil || !strings.Contains(err.Error(), naming) {
			m.Errorf("%s with %s must be refused, naming %q, but the error is %v", name, arguments, naming, err)
		}
	}
	refused("no_such_op", "{}", "no_such_op")
	for _, op := range m.operator().Operations() {
		refused(op.Name, `{"no_such_argument":1}`, "")
		refused(op.Name, `[1`, "")
		if requires(op) {
			refused(op.Name, "{}", "")
		}
	}
	if m.hash() != before {
		m.Error("a refused operation changed the machine")
	}
}

// An operation may well fail with no arguments, but what it does answer is an object.
func operationsOnlyLook(m subject) {
	m.ready()
	before := m.hash()
	for _, op := range m.operator().Operations() {
		if !op.Looks || requires(op) {
			continue
		}
		if outcome, err := m.operate(op.Name, ""); err != nil {
			m.Logf("%s: %v", op.Name, err)
		} else if !json.Valid(outcome.JSON) || !bytes.HasPrefix(outcome.JSON, []byte("{")) {
			m.Errorf("%s answers %.80q, which is no object", op.Name, outcome.JSON)
		}
		if after := m.hash(); after != before {
			m.Fatalf("%s changed the machine from %s to %s", op.Name, before, after)
		}
	}
}
