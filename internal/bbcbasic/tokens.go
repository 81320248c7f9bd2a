// Package bbcbasic knows BBC BASIC from outside its ROM: how a program is tokenised and
// listed, and where the interpreter keeps its place and its variables.
//
// The tests hold it to the bytes that BASIC II and BASIC IV make of the same lines.
package bbcbasic

import "slices"

// A Version is a release of BASIC.
type Version int

const (
	Basic2 Version = iota // the Model B's
	Basic4                // the Master's
)

// A keyword's effects say how the text after it is read.
type effects byte

const (
	whole   effects = 1 << iota // it is no keyword if a name goes on: TIMER is a variable
	middle                      // a statement is under way
	start                       // a statement begins
	named                       // a name follows
	numbers                     // line numbers follow
	rest                        // the rest of the line is left as it is
	pseudo                      // it has another token where it begins a statement
)

type keyword struct {
	word    string
	token   byte
	effects effects
}

const (
	numberToken = 0x8D // and then a line number in three bytes
	assigned    = 0x40 // added to a pseudo-variable's token at the start of a statement
	runToken    = 0xF9
	// From AUTO to SAVE, the commands are for the prompt alone.
	firstCommand, lastCommand = 0xC6, 0xCD
)

// keywords is in the order of BASIC's search, which decides what an abbreviation means.
var keywords = []keyword{
	{"AND", 0x80, 0}, {"ABS", 0x94, 0}, {"ACS", 0x95, 0}, {"ADVAL", 0x96, 0}, {"ASC", 0x97, 0},
	{"ASN", 0x98, 0}, {"ATN", 0x99, 0}, {"AUTO", 0xC6, numbers},
	{"BGET", 0x9A, whole}, {"BPUT", 0xD5, whole | middle},
	{"COLOUR", 0xFB, middle}, {"CALL", 0xD6, middle}, {"CHAIN", 0xD7, middle}, {"CHR$", 0xBD, 0},
	{"CLEAR", 0xD8, whole}, {"CLOSE", 0xD9, whole | middle}, {"CLG", 0xDA, whole}, {"CLS", 0xDB, whole},
	{"COS", 0x9B, 0}, {"COUNT", 0x9C, whole},
	{"COLOR", 0xFB, middle},
	{"DATA", 0xDC, rest}, {"DEG", 0x9D, 0}, {"DEF", 0xDD, 0}, {"DELETE", 0xC7, numbers},
	{"DIV", 0x81, 0}, {"DIM", 0xDE, middle}, {"DRAW", 0xDF, middle},
	{"ENDPROC", 0xE1, whole}, {"END", 0xE0, whole}, {"ENVELOPE", 0xE2, middle}, {"ELSE", 0x8B, start | numbers},
	{"EVAL", 0xA0, 0}, {"ERL", 0x9E, whole}, {"ERROR", 0x85, start}, {"EOF", 0xC5, whole},
	{"EOR", 0x82, 0}, {"ERR", 0x9F, whole}, {"EXP", 0xA1, 0}, {"EXT", 0xA2, whole}, {"EDIT", 0xCE, numbers},
	{"FOR", 0xE3, middle}, {"FALSE", 0xA3, whole}, {"FN", 0xA4, named},
	{"GOTO", 0xE5, middle | numbers}, {"GET$", 0xBE, 0}, {"GET", 0xA5, 0}, {"GOSUB", 0xE4, middle | numbers},
	{"GCOL", 0xE6, middle},
	{"HIMEM", 0x93, whole | middle | pseudo},
	{"INPUT", 0xE8, middle}, {"IF", 0xE7, middle}, {"INKEY$", 0xBF, 0}, {"INKEY", 0xA6, 0},
	{"INT", 0xA8, 0}, {"INSTR(", 0xA7, 0},
	{"LIST", 0xC9, numbers}, {"LINE", 0x86, 0}, {"LOAD", 0xC8, middle}, {"LOMEM", 0x92, whole | middle | pseudo},
	{"LOCAL", 0xEA, middle}, {"LEFT$(", 0xC0, 0}, {"LEN", 0xA9, 0}, {"LET", 0xE9, start},
	{"LOG", 0xAB, 0}, {"LN", 0xAA, 0},
	{"MID$(", 0xC1, 0}, {"MODE", 0xEB, middle}, {"MOD", 0x83, 0}, {"MOVE", 0xEC, middle},
	{"NEXT", 0xED, middle}, {"NEW", 0xCA, whole}, {"NOT", 0xAC, 0},
	{"OLD", 0xCB, whole}, {"ON", 0xEE, middle}, {"OFF", 0x87, 0}, {"OR", 0x84, 0}, {"OPENIN", 0x8E, 0},
	{"OPENOUT", 0xAE, 0}, {"OPENUP", 0xAD, 0}, {"OSCLI", 0xFF, middle},
	{"PRINT", 0xF1, middle}, {"PAGE", 0x90, whole | middle | pseudo}, {"PTR", 0x8F, whole | middle | pseudo},
	{"PI", 0xAF, whole}, {"PLOT", 0xF0, middle}, {"POINT(", 0xB0, 0}, {"PROC", 0xF2, middle | named},
	{"POS", 0xB1, whole},
	{"RETURN", 0xF8, whole}, {"REPEAT", 0xF5, 0}, {"REPORT", 0xF6, whole}, {"READ", 0xF3, middle},
	{"REM", 0xF4, rest}, {"RUN", 0xF9, whole}, {"RAD", 0xB2, 0}, {"RESTORE", 0xF7, middle | numbers},
	{"RIGHT$(", 0xC2, 0}, {"RND", 0xB3, whole}, {"RENUMBER", 0xCC, numbers},
	{"STEP", 0x88, 0}, {"SAVE", 0xCD, middle}, {"SGN", 0xB4, 0}, {"SIN", 0xB5, 0}, {"SQR", 0xB6, 0},
	{"SPC", 0x89, 0}, {"STR$", 0xC3, 0}, {"STRING$(", 0xC4, 0}, {"SOUND", 0xD4, middle},
	{"STOP", 0xFA, whole},
	{"TAN", 0xB7, 0}, {"THEN", 0x8C, start | numbers}, {"TO", 0xB8, 0}, {"TAB(", 0x8A, 0},
	{"TRACE", 0xFC, middle | numbers}, {"TIME", 0x91, whole | middle | pseudo}, {"TRUE", 0xB9, whole},
	{"UNTIL", 0xFD, middle}, {"USR", 0xBA, 0},
	{"VDU", 0xEF, middle}, {"VAL", 0xBB, 0}, {"VPOS", 0xBC, whole},
	{"WIDTH", 0xFE, middle},
}

// keywordsOf has each version's keywords, by their first letter.
var keywordsOf = func() (index [Basic4 + 1][256][]keyword) {
	for v := range index {
		for _, k := range keywords {
			if Version(v) == Basic4 || !slices.Contains([]string{"COLOR", "EDIT"}, k.word) {
				index[v][k.word[0]] = append(index[v][k.word[0]], k)
			}
		}
	}
	return index
}()

// keywordFor has the keyword of each token, with no word if there is none.
var keywordFor = func() (index [256]keyword) {
	for _, k := range slices.Backward(keywords) {
		if index[k.token] = k; k.effects&pseudo != 0 {
			index[k.token+assigned] = k
		}
	}
	return index
}()

// appendNumber appends a line number as it is kept after GOTO. The top two bits of each
// half go in a byte of their own, so that no byte looks like a token or a line's end.
func appendNumber(text []byte, n int) []byte {
	low, high := byte(n), byte(n>>8)
	return append(text, numberToken, (low>>6<<4|high>>6<<2)^0x54, low&0x3F|0x40, high&0x3F|0x40)
}

// numberIn reads the three bytes that follow a numberToken.
func numberIn(b []byte) int { return int(b[0]<<2&0xC0^b[1]) | int(b[0]<<4^b[2])<<8 }

// Keyword returns what a token stands for, or "" if the byte is none.
func Keyword(token byte) string { return keywordFor[token].word }
