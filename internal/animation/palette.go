package animation

import (
	"cmp"
	"slices"
)

// A tally is a colour, and how many pixels have it.
type tally struct {
	colour rgb
	count  int
}

// A box is colours that will share one entry of a palette.
type box struct {
	tallies []tally
	mean    [3]float64
	// spread is the squared error along axis, where it is greatest.
	axis   int
	spread float64
}

// weights are how much the eye minds an error in red, green and blue.
var weights = [3]float64{3, 4, 2}

func boxOf(tallies []tally) box {
	var count int64
	var sums, squares [3]int64
	for _, t := range tallies {
		count += int64(t.count)
		for i, v := range t.colour.parts() {
			sums[i] += int64(t.count) * int64(v)
			squares[i] += int64(t.count) * int64(v) * int64(v)
		}
	}
	b := box{tallies: tallies}
	for i, sum := range sums {
		b.mean[i] = float64(sum) / float64(count)
		if spread := weights[i] * (float64(squares[i]) - b.mean[i]*float64(sum)); spread > b.spread && len(tallies) > 1 {
			b.axis, b.spread = i, spread
		}
	}
	return b
}

// split cuts the box at its mean.
func (b box) split() (low, high box) {
	n := 0
	for i, t := range b.tallies {
		if float64(t.colour.parts()[b.axis]) < b.mean[b.axis] {
			b.tallies[i], b.tallies[n] = b.tallies[n], t
			n++
		}
	}
	return boxOf(b.tallies[:n]), boxOf(b.tallies[n:])
}

// choose returns a palette of up to so many entries, and the entry for each colour. Colours
// that fit are exact. Others are not dithered, which would shimmer and pack badly.
func choose(counts map[rgb]int, most int) (palette []rgb, entries map[rgb]uint8) {
	tallies := make([]tally, 0, len(counts))
	for colour, count := range counts {
		tallies = append(tallies, tally{colour, count})
	}
	entries = make(map[rgb]uint8, len(counts))
	if len(tallies) <= most {
		slices.SortFunc(tallies, func(a, b tally) int { return cmp.Compare(a.colour, b.colour) })
		for i, t := range tallies {
			palette, entries[t.colour] = append(palette, t.colour), uint8(i)
		}
		return palette, entries
	}
	boxes := []box{boxOf(tallies)}
	for len(boxes) < most { // with fewer boxes than colours, one has a spread
		worst := 0
		for i := range boxes {
			if boxes[i].spread > boxes[worst].spread {
				worst = i
			}
		}
		low, high := boxes[worst].split()
		boxes[worst] = low
		boxes = append(boxes, high)
	}
	for i, b := range boxes {
		palette = append(palette, rgbOf(uint8(b.mean[0]+0.5), uint8(b.mean[1]+0.5), uint8(b.mean[2]+0.5)))
		for _, t := range b.tallies {
			entries[t.colour] = uint8(i)
		}
	}
	return palette, entries
}
