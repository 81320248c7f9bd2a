package machinetest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines/session"
)

// traceLength is how many instructions a failure shows.
const traceLength = 16

// traceFailure logs the last instructions, once, if the test has failed. It is called
// before the machine runs on and when the test ends, so that they are the ones that
// led to the first failure, whether this package or the test itself found it.
func (m *Machine) traceFailure() {
	if !m.t.Failed() || m.traced.Swap(true) {
		return
	}
	m.t.Helper()
	for parent := m.parent; parent != nil; parent = parent.parent {
		parent.traced.Store(true) // its test fails with this one, through no fault of its own
	}
	trace, later, err := m.lastInstructions()
	if err != nil {
		m.t.Logf("the last instructions are not known: %v", err)
		return
	}
	if len(trace) == 0 {
		return
	}
	var text strings.Builder
	text.WriteString("the last instructions, with the cycle and the registers before each:")
	for _, instruction := range trace {
		fmt.Fprintf(&text, "\n%v", instruction)
	}
	if later > 0 {
		fmt.Fprintf(&text, "\nand then %d outside the source", later)
	}
	m.t.Log(text.String())
}

// lastInstructions looks past the firmware, in which a program that has ended or
// crashed leaves the CPU, for the last instructions of the source. It also returns how
// many came later.
func (m *Machine) lastInstructions() (trace []session.Executed, later int, err error) {
	for _, reach := range []int{traceLength, 4000, 100_000} {
		if trace, err = m.session.Trace(m.ctx, reach); err != nil {
			return nil, 0, err
		}
		for i, instruction := range slices.Backward(trace) {
			if instruction.Line == 0 {
				continue
			}
			if i+1 >= traceLength || len(trace) < reach {
				return fromSource(lastOf(trace[:i+1])), len(trace) - (i + 1), nil
			}
			break
		}
		if len(trace) < reach || m.session.Code() == nil {
			break
		}
	}
	return lastOf(trace), 0, nil
}

func lastOf(trace []session.Executed) []session.Executed {
	return trace[max(len(trace)-traceLength, 0):]
}

// fromSource drops what ran before the first instruction that has a source line.
func fromSource(trace []session.Executed) []session.Executed {
	return trace[slices.IndexFunc(trace, func(e session.Executed) bool { return e.Line != 0 }):]
}
