package petscii

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// controlNames has petcat's name for each code, and then those of the magazines and
// of other tools.
var controlNames = [256]string{
	0x03: "stop,run stop", 0x08: "dish,disable shift", 0x09: "ensh,enable shift",
	0x0D: "return,ret,cr,enter", 0x8D: "sret,shift return", 0x1B: "esc",
	0x0E: "swlc,lower case,lower,text", 0x8E: "swuc,upper case,upper,graphics",
	0x11: "down,cursor down,crsr down,cd,cud,dn,dwn", 0x91: "up,cursor up,crsr up,cu,cuu",
	0x1D: "rght,right,cursor right,crsr right,rt,cur,rgt", 0x9D: "left,cursor left,crsr left,cl,cul,lft",
	0x12: "rvon,rvs,rvs on,reverse,reverse on,rev on,ron", 0x92: "rvof,off,rvs off,reverse off,rev off,rvoff,roff",
	0x13: "home,hom,hm", 0x93: "clr,clear,cls,clear screen,clr home,sc",
	0x14: "del,delete", 0x94: "inst,insert,ins",
	0x20: "space,spaces,spc,sp", 0xA0: "shift space,shift spaces,sh space,sspc", 0x5C: "pound", 0xFF: "pi",
	0x5E: "up arrow,arrow up", 0x5F: "left arrow,arrow left,back arrow", 0x22: "quote",
	0x85: "f1", 0x89: "f2", 0x86: "f3", 0x8A: "f4", 0x87: "f5", 0x8B: "f6", 0x88: "f7", 0x8C: "f8",
	0x90: "blk,black", 0x05: "wht,white", 0x1C: "red", 0x9F: "cyn,cyan",
	0x9C: "pur,purple", 0x1E: "grn,green", 0x1F: "blu,blue", 0x9E: "yel,yellow",
	0x81: "orng,orange,org,orn", 0x95: "brn,brown", 0x96: "lred,light red,lt red,pink",
	0x97: "gry1,gray1,dark gray,dk gray,dgry", 0x98: "gry2,gray2,gray,medium gray,med gray,mgry",
	0x99: "lgrn,light green,lt green,lt grn", 0x9A: "lblu,light blue,lt blue,lt blu", 0x9B: "gry3,gray3,light gray,lt gray,lgry",
}

// A Modifier is a key that is held with another.
type Modifier string

// The modifiers, as brace codes name them.
const (
	Shift     Modifier = "SHIFT"
	Commodore Modifier = "CBM"
	Control   Modifier = "CTRL"
)

// chords lists what the keys give with each modifier.
var chords = []struct {
	modifier    Modifier
	keys, codes string
}{
	{Shift, "*ABCDEFGHIJKLMNOPQRSTUVWXYZ+-£@↑", span(0xC0, 0xDB) + "\xDD\xA9\xBA\xFF"},
	{Commodore, "KIT@G+M£", span(0xA1, 0xA8)},
	{Commodore, "NQDZSPAERWHJLYUO", span(0xAA, 0xB9)},
	{Commodore, "FCXVB-*", span(0xBB, 0xBF) + "\xDC\xDF"},
	{Commodore, "12345678", "\x81" + span(0x95, 0x9B)},
	{Control, "1234567890", "\x90\x05\x1C\x9F\x9C\x1E\x1F\x9E\x12\x92"},
	{Control, "ABCDEFGHIJKLMNOPQRSTUVWXYZ:", span(0x01, 0x1B)},
}

func span(first, last byte) string {
	var codes []byte
	for c := first; c <= last; c++ {
		codes = append(codes, c)
	}
	return string(codes)
}

// Chord returns the modifier, and the character on the key, that give c.
func Chord(c byte) (modifier Modifier, key rune, ok bool) {
	for _, row := range chords {
		if i := strings.IndexByte(row.codes, c); i >= 0 {
			return row.modifier, []rune(row.keys)[i], true
		}
	}
	return "", 0, false
}

// Name returns the brace code for c, such as "{clr}", "{CBM-K}" or "{$60}".
func Name(c byte) string {
	if name, _, _ := strings.Cut(controlNames[c], ","); name != "" && c != Return && c != 0xA0 {
		return "{" + name + "}"
	}
	if modifier, key, ok := Chord(c); ok && c != Return {
		return fmt.Sprintf("{%s-%s}", modifier, strings.ReplaceAll(string(key), "£", "POUND"))
	}
	return fmt.Sprintf("{$%02x}", c)
}

var (
	looseSpelling = strings.NewReplacer(" ", "", "-", "", "_", "", "/", "", ".", "", "grey", "gray")
	codesByName   = func() map[string]byte {
		codes := map[string]byte{}
		for c, names := range controlNames {
			for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ',' }) {
				codes[looseSpelling.Replace(name)] = byte(c)
			}
		}
		return codes
	}()
	modifiersByName = map[string]Modifier{
		"shift": Shift, "sh": Shift, "cbm": Commodore, "c=": Commodore, "cm": Commodore, "commodore": Commodore,
		"ctrl": Control, "control": Control, "ct": Control,
	}
	chordName  = regexp.MustCompile(`^([a-z=]+)[-+ ] *(.|pound)$`)
	countFirst = regexp.MustCompile(`^(\d+) *[* ]? *([^\d ].*)$`)
	countLast  = regexp.MustCompile(`^(.+?) *(?:[*: ]| x) *(\d+)$`)
)

// Parse returns the bytes for what stands between braces: a name or a number, perhaps
// with a count ("3 down", "down*3"), or several with commas between them.
func Parse(text string) ([]byte, error) {
	var codes []byte
	for item := range strings.SplitSeq(strings.ToLower(text), ",") {
		item = strings.TrimSpace(item)
		c, ok := lookUp(item)
		count := "1"
		if m := countFirst.FindStringSubmatch(item); !ok && m != nil {
			c, ok = lookUp(m[2])
			count = m[1]
		}
		if m := countLast.FindStringSubmatch(item); !ok && m != nil {
			c, ok = lookUp(m[1])
			count = m[2]
		}
		if !ok {
			return nil, fmt.Errorf("{%.40s} is not a known brace code: write a name such as {clr}, {3 down} or {CBM-K}, or a number such as {$93}", text)
		}
		n, _ := strconv.Atoi(count)
		if n < 1 || n > 255-len(codes) {
			return nil, fmt.Errorf("the count in {%.40s} must be from 1 to 255", text)
		}
		codes = append(codes, slices.Repeat([]byte{c}, n)...)
	}
	return codes, nil
}

func lookUp(name string) (byte, bool) {
	digits, base := name, 10
	for _, prefix := range []string{"$", "0x"} {
		if hex, ok := strings.CutPrefix(name, prefix); ok {
			digits, base = hex, 16
		}
	}
	if n, err := strconv.ParseUint(digits, base, 8); err == nil {
		return byte(n), true
	}
	if m := chordName.FindStringSubmatch(name); m != nil {
		key := []rune(strings.NewReplacer("POUND", "£", `\`, "£", "^", "↑").Replace(strings.ToUpper(m[2])))[0]
		for _, row := range chords {
			if i := slices.Index([]rune(row.keys), key); i >= 0 && row.modifier == modifiersByName[m[1]] {
				return row.codes[i], true
			}
		}
	}
	c, ok := codesByName[looseSpelling.Replace(name)]
	return c, ok
}

// codesByRune has the stand-ins that ASCII and word processors offer, and the graphics.
var codesByRune = func() map[rune]byte {
	codes := map[rune]byte{}
	for c := byte(0xDF); c > 0xA0; c-- {
		codes[Rune(c, false)] = c
	}
	for r, c := range map[rune]byte{
		'£': 0x5C, '↑': 0x5E, '←': 0x5F, 'π': 0xFF, '~': 0xFF, '|': 0xDD, '│': 0xDD, '─': 0xC0, '✓': 0xBA,
		'┌': 0xB0, '┐': 0xAE, '└': 0xAD, '┘': 0xBD, '•': 0xD1,
		'“': '"', '”': '"', '„': '"', '‘': '\'', '’': '\'', '`': '\'', '–': '-', '—': '-', '−': '-',
	} {
		codes[r] = c
	}
	return codes
}()

// Code returns the code for a character. Letters of either case are unshifted.
func Code(r rune) (c byte, ok bool) {
	switch {
	case r >= ' ' && r <= '_':
		return byte(r), true
	case r >= 'a' && r <= 'z':
		return byte(unicode.ToUpper(r)), true
	case unicode.IsSpace(r):
		return ' ', true
	}
	c, ok = codesByRune[r]
	return c, ok
}
