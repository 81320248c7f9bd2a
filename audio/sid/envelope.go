package sid

// ratePeriods are the cycles between ticks for each rate (resid-test/envrate).
var ratePeriods = [16]int{
	9, 32, 63, 95, 149, 220, 267, 313, 392, 977, 1954, 3126, 3907, 11720, 19532, 31251,
}

// rateStates is the length of the rate counter's sequence. The counter is only
// compared for equality, so when a shorter period is chosen too late it has to
// go all the way round: the ADSR delay bug (resid-test/envdelay).
const rateStates = 1<<15 - 1

// The stages that a tick goes through, one a cycle (env_test).
const (
	matched  = 1 << iota // the rate counter has reached its period
	divided              // the divider has run out; dividing by one skips this
	counting             // the level moves in the next cycle

	tickCycles = 3 // after a match, until the pipeline is sure to be empty
)

// The gate bit moves up a bit a cycle. It chooses the rate one cycle before it
// starts the attack, so the decay rate applies for that cycle (env_test_ra_0100).
const (
	gateForRate   = 1 << 3
	gateForAttack = 1 << 4
	gateStages    = 1<<5 - 1
)

// An envelope counts its level up at the attack rate, and down at the decay or
// release rate through a divider that makes the fall roughly exponential.
type envelope struct {
	attackDecay, sustainRelease uint8

	gates     uint8 // the gate bit as written, and its last four cycles
	attacking bool
	frozen    bool // the level has reached zero, and waits for an attack

	rate             uint16 // the rate counter
	pipeline         uint8
	divider, divisor uint8
	level            uint8
}

func (e *envelope) reset() {
	*e = envelope{frozen: true, divisor: 1}
}

func (e *envelope) setGate(on bool) {
	e.gates &^= 1
	if on {
		e.gates |= 1
	}
}

func (e *envelope) period() int {
	switch {
	case e.gates&gateForRate == 0:
		return ratePeriods[e.sustainRelease&0xf]
	case e.attacking:
		return ratePeriods[e.attackDecay>>4]
	}
	return ratePeriods[e.attackDecay&0xf]
}

// held reports whether ticks leave the level alone.
func (e *envelope) held() bool {
	sustaining := !e.attacking && e.gates&gateForRate != 0 && e.level == e.sustainRelease>>4*0x11
	return e.frozen || sustaining
}

func (e *envelope) step() {
	old := e.gates
	e.gates = (old<<1 | old&1) & gateStages
	if (old^e.gates)&gateForAttack != 0 {
		e.attacking = e.gates&gateForAttack != 0
		e.frozen = e.frozen && !e.attacking
	}

	stage := e.pipeline
	e.pipeline = 0
	switch stage {
	case matched:
		e.divide()
	case divided:
		e.pipeline = counting
	case counting:
		e.count()
	}

	switch e.rate++; int(e.rate) {
	case e.period():
		e.rate, e.pipeline = 0, matched
	case rateStates:
		e.rate = 0
	}
}

// divide passes a tick through the divider. In an attack the tick goes round it
// and clears it (exp_counter_reset).
func (e *envelope) divide() {
	e.divider++
	switch {
	case e.attacking || e.divisor == 1:
		e.divider, e.pipeline = 0, counting
	case e.divider >= e.divisor:
		e.divider, e.pipeline = 0, divided
	}
}

// count moves the level. Nothing stops it from wrapping round if the gate
// changes at either end (testFlip00toFF, testFlipFFto00).
func (e *envelope) count() {
	switch {
	case e.held():
		return
	case e.attacking:
		e.level++
	default:
		e.level--
	}
	// The divisor changes as these levels are met, from either side (envsample).
	switch e.level {
	case 0xff:
		e.divisor, e.attacking = 1, false
	case 0x5d:
		e.divisor = 2
	case 0x36:
		e.divisor = 4
	case 0x1a:
		e.divisor = 8
	case 0x0e:
		e.divisor = 16
	case 0x06:
		e.divisor = 30
	case 0x00:
		e.divisor, e.frozen = 1, true
	}
}

// idle reports whether neither a tick nor a change of gate is on its way.
func (e *envelope) idle() bool {
	return e.pipeline == 0 && (e.gates == 0 || e.gates == gateStages)
}

// run runs at least one cycle and at most n, and returns how many. The level is
// the same after each of them.
func (e *envelope) run(n int) int {
	if e.idle() && int(e.rate)+n < e.period() {
		e.rate += uint16(n)
		return n
	}
	e.step()
	left := n - 1
	for left > 0 && e.pipeline != counting {
		if e.idle() {
			if left -= e.skip(left); left == 0 {
				break
			}
		}
		e.step()
		left--
	}
	return n - left
}

// skip runs up to n cycles by arithmetic, and returns how many. It stops short
// of a tick that moves the level or that would be left in the pipeline.
func (e *envelope) skip(n int) int {
	period := e.period()
	wait := period - int(e.rate) - 1 // cycles before the one that matches
	if wait < 0 {
		wait += rateStates
	}
	done := 0
	if room := n - wait - 1 - tickCycles; room >= 0 {
		divisor := max(int(e.divisor), 1)
		if e.attacking {
			divisor = 1
		}
		divider := min(int(e.divider), divisor-1)
		ticks := divisor - 1 - divider // those that the divider swallows
		if e.held() || ticks*period > room {
			ticks = room/period + 1
		}
		if ticks > 0 {
			e.divider = uint8((divider + ticks) % divisor)
			done = wait + 1 + (ticks-1)*period
			e.rate, wait = 0, period-1
		}
	}
	wait = min(wait, n-done)
	e.rate = uint16((int(e.rate) + wait) % rateStates)
	return done + wait
}
