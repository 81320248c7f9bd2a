package sid

// A Model is a version of the chip.
type Model uint8

// The two models.
const (
	MOS6581 Model = iota // the original, in the breadbin C64
	MOS8580              // the later one, in the C64C
)

// String returns the part number.
func (m Model) String() string {
	if m == MOS8580 {
		return "8580"
	}
	return "6581"
}

// traits are the ways in which the models differ digitally.
type traits struct {
	// The 8580 passes the phase through a latch on its way to the waveform
	// selector. Triangle and sawtooth are a cycle late (detect), and a combined
	// waveform cannot pull the phase's top bit down (osc_topbit).
	latchesPhase bool

	// Noise with pulse high: the output lines that read as ones, and those that
	// are high enough to leave the shift register alone (wf12nsr). The grounded
	// lines below the noise drag their neighbours down.
	noisePulseReads, noisePulseKeeps uint16

	// How many cycles a charge lasts. These vary with the chip and its warmth:
	// bitfade has readings of the bus and of the 8580's noise, and the others
	// lie within the bounds that osc3-wave0 and oscsample set.
	busHold    int64
	outputHold int32 // the output, with no waveform selected
	noiseHold  int32 // the shift register's zeros, with the test bit set
}

var models = [2]traits{
	MOS6581: {
		noisePulseReads: 0xfc0, noisePulseKeeps: 0xfff,
		busHold: 0x1d00, outputHold: 200_000, noiseHold: 250_000,
	},
	MOS8580: {
		latchesPhase:    true,
		noisePulseReads: 0xf80, noisePulseKeeps: 0xfc0,
		busHold: 0xa0000, outputHold: 4_000_000, noiseHold: 0x950000,
	},
}

func (m Model) traits() *traits { return &models[m&1] }
