package knowledge

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
)

// A section is what is ranked: the part of a page under one heading.
type section struct {
	page          Page
	heading, text string
	// counts are how often it has each term, and length their sum.
	counts map[string]float64
	length float64
}

// headingWeight is how many words of the text one of a title is worth.
const headingWeight = 3

// longestSection cuts up files that have no headings.
const longestSection = 6 << 10

func sectionsOf(pages []Page) (all []section) {
	for _, page := range pages {
		if page.Path == "guide/index" { // it mentions everything
			continue
		}
		var text strings.Builder
		heading, fenced := "", false
		flush := func() {
			if body := strings.TrimSpace(text.String()); body != "" {
				all = append(all, newSection(page, heading, body))
			}
			text.Reset()
		}
		for line := range strings.Lines(page.Text()) {
			fenced = fenced != strings.HasPrefix(line, "```")
			if marks, title, _ := strings.Cut(line, " "); !fenced && (marks == "#" || marks == "##") {
				flush()
				heading = strings.TrimSpace(title)
				continue
			}
			if text.WriteString(line); text.Len() > longestSection {
				flush()
			}
		}
		flush()
	}
	return all
}

func newSection(page Page, heading, text string) section {
	s := section{page: page, heading: heading, text: text, counts: map[string]float64{}}
	add := func(text string, weight float64) {
		for _, term := range terms(text) {
			s.counts[term] += weight
			s.length += weight
		}
	}
	add(text, 1)
	add(page.Path+" "+page.Title, 1)
	add(heading, headingWeight)
	return s
}

var ownSections = sync.OnceValue(func() []section { return sectionsOf(Pages()) })

// A Hit is a section that answers a query.
type Hit struct {
	URI     string  `json:"uri"`
	Title   string  `json:"title"`
	Section string  `json:"section,omitempty"`
	Score   float64 `json:"score"`
	// Text is the section, or of a long one the lines that match best.
	Text string `json:"text"`
}

// Search ranks sections by BM25, best first. A model leaves out the pages about other machines.
func (l *Library) Search(query, model string, limit int) ([]Hit, error) {
	model, err := modelNamed(model)
	if err != nil {
		return nil, err
	}
	wanted := slices.Compact(slices.Sorted(slices.Values(queryTerms(query))))
	if len(wanted) == 0 || len(wanted) > 200 {
		return nil, errors.New(`the query must have 1 to 200 words, such as "sprite collision" or "$D011"`)
	}
	_, users := l.current()
	sections := slices.DeleteFunc(slices.Concat(ownSections(), users), func(s section) bool { return !s.page.isFor(model) })
	scores, rarity := rank(sections, wanted)

	var order []int
	for i, score := range scores {
		if score > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	hits := []Hit{}
	for _, i := range order[:min(limit, len(order))] {
		s := sections[i]
		hit := Hit{s.page.URI(), s.page.Title, s.heading, math.Round(10*scores[i]) / 10, extract(s.text, rarity)}
		if hit.Section == hit.Title {
			hit.Section = ""
		}
		hits = append(hits, hit)
	}
	return hits, nil
}

// rank returns each section's score, and how rare each term is.
func rank(sections []section, wanted []string) (scores []float64, rarity map[string]float64) {
	const k1, b = 1.2, 0.5
	scores, rarity = make([]float64, len(sections)), map[string]float64{}
	n, mean := float64(len(sections)), 0.0
	for _, s := range sections {
		mean += s.length / n
	}
	for _, term := range wanted {
		having := 0.0
		for _, s := range sections {
			having += min(s.counts[term], 1)
		}
		rarity[term] = math.Log(1 + (n-having+0.5)/(having+0.5))
		for i, s := range sections {
			scores[i] += rarity[term] * s.counts[term] * (k1 + 1) / (s.counts[term] + k1*(1-b+b*s.length/mean))
		}
	}
	return scores, rarity
}

// longestHit is about the most bytes of text in a hit.
const longestHit = 2000

// extract shortens a long text to its best lines, in order, marking what is left out.
func extract(text string, rarity map[string]float64) string {
	if len(text) <= longestHit {
		return text
	}
	lines := strings.Split(text, "\n")
	order, worth := make([]int, len(lines)), make([]float64, len(lines))
	for i, line := range lines {
		order[i] = i
		for _, term := range slices.Compact(slices.Sorted(slices.Values(terms(line)))) {
			worth[i] += rarity[term]
		}
		if i > 0 && strings.HasPrefix(line, "|--") { // a table's rows mean little without its head
			worth[i-1] = math.Inf(1)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
	kept, room := make([]string, len(lines)), longestHit
	for i := range kept {
		kept[i] = "…"
	}
	for _, i := range order {
		if room <= 0 {
			break
		}
		kept[i] = strings.ToValidUTF8(lines[i][:min(len(lines[i]), longestHit/2)], "")
		room -= len(kept[i]) + 1
	}
	return strings.Join(slices.Compact(kept), "\n")
}
