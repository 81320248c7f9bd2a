package stream

import "encoding/binary"

// The samples a second of the audio stream.
const (
	PALRate  = 47983
	NTSCRate = 47940
)

const (
	packetSamples = 192 * 2
	// lateness is how many packets may overtake one before it counts as lost.
	lateness = 8
	// longestGap is ten seconds. A longer jump is a stream that began again.
	longestGap = 2500
	// mostSamples is five minutes.
	mostSamples = 5 * 60 * PALRate * 2
)

// Audio puts sound in order. What is lost is filled with the level before it, so that
// time is kept and there is no click. Its zero value is ready.
type Audio struct {
	// Packets counts those that had the right form, and Lost those that were filled in.
	Packets, Lost int
	// Muted throws the sound away.
	Muted bool

	next    uint16
	early   map[uint16]*[packetSamples]int16
	level   [2]int16
	samples []int16
}

// Add takes a packet.
func (a *Audio) Add(packet []byte) {
	if len(packet) != 2+2*packetSamples {
		return
	}
	number := binary.LittleEndian.Uint16(packet)
	ahead := int(int16(number - a.next))
	if a.Packets++; a.early == nil || ahead > longestGap || ahead < -8*lateness {
		a.next, a.early = number, map[uint16]*[packetSamples]int16{}
	} else if ahead < 0 {
		return
	}
	samples := new([packetSamples]int16)
	for i := range samples {
		samples[i] = int16(binary.LittleEndian.Uint16(packet[2+2*i:]))
	}
	a.early[number] = samples
	for a.early[a.next] != nil || len(a.early) > lateness {
		a.emit()
	}
}

func (a *Audio) emit() {
	samples := a.early[a.next]
	if samples == nil {
		samples = new([packetSamples]int16)
		for i := range samples {
			samples[i] = a.level[i%2]
		}
		a.Lost++
	}
	delete(a.early, a.next)
	a.next++
	a.level = [2]int16(samples[packetSamples-2:])
	if !a.Muted && len(a.samples) < mostSamples {
		a.samples = append(a.samples, samples[:]...)
	}
}

// Take hands over the samples that are in order, left and right by turns.
func (a *Audio) Take() (samples []int16) {
	samples, a.samples = a.samples, nil
	return samples
}
