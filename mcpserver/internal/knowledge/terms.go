package knowledge

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/kljensen/snowball/english"
)

var (
	word     = regexp.MustCompile(`[\pL\pN]+`)
	spelling = strings.NewReplacer("colour", "color", "centre", "center", "grey", "gray", "disc", "disk", "ernal", "ernel", "0x", "")
)

// terms returns the words of a text in the form in which they are compared. $D020,
// 0xD020, &D020 and 53280 all give d020.
func terms(text string) (all []string) {
	for _, w := range word.FindAllString(spelling.Replace(strings.ToLower(text)), -1) {
		if n, err := strconv.ParseUint(w, 10, 24); err == nil && n >= 10000 && n <= 0xFFFF {
			all = append(all, strconv.FormatUint(n, 16))
		}
		if !strings.ContainsAny(w, "0123456789") {
			w = english.Stem(w, false)
		}
		all = append(all, w)
	}
	return all
}

// queryTerms leaves out the words of a question, unless they are all that there is: IF and FOR are keywords too.
func queryTerms(query string) []string {
	var telling []string
	for _, w := range word.FindAllString(query, -1) {
		if keyword := len(w) > 1 && w == strings.ToUpper(w); keyword || !english.IsStopWord(strings.ToLower(w)) {
			telling = append(telling, w)
		}
	}
	if telling == nil {
		return terms(query)
	}
	return terms(strings.Join(telling, " "))
}
