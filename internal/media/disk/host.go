package disk

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// awkward matches names that would be hidden, or taken for a flag or for a
// device of Windows.
var awkward = regexp.MustCompile(`(?i)^([.-]|(con|conin\$|conout\$|prn|aux|nul|com\d|lpt\d)(\.|$))`)

// HostName turns a name on a disk into that of a plain file, never a path, and
// the same on every host.
func HostName(name string) string {
	s := escape(strings.TrimPrefix(name, "$."), ` "%*/:<>?\|`)
	if s == "" {
		return "%20"
	}
	if awkward.MatchString(s) {
		s = fmt.Sprintf("%%%02X%s", s[0], s[1:])
	}
	if dot := strings.LastIndexByte(s, '.'); dot >= 0 && (s[dot:] == "." || strings.EqualFold(s[dot:], ".inf")) {
		s = s[:dot] + "%2E" + s[dot+1:]
	}
	return s
}

// NameFor chooses the name on a disk for a file of the host. Its extension is
// dropped, but in B.GAME the B is a directory.
func NameFor(hostName string) string {
	if dot := strings.LastIndexByte(hostName, '.'); dot > 1 {
		hostName = hostName[:dot]
	}
	return unescape(hostName)
}

// Inf is the content of the .inf file that keeps what a host cannot.
func (f File) Inf() []byte {
	line := fmt.Appendf(nil, "%s %08X %08X %08X", Quote(f.Name), f.Load, f.Exec, f.Size)
	if f.Locked {
		line = append(line, " L"...)
	}
	return append(line, '\n')
}

var (
	infWord = regexp.MustCompile(`"[^"]*"|\S+`)
	infLock = regexp.MustCompile(`(?i)^(locked|[rwe]*l[rwe]*(/\w*)?)$`)
)

// ParseInf reads an .inf file: a name, a load address, and then optionally an
// execution address, a length (which is ignored) and the access.
func ParseInf(text []byte) (File, error) {
	line := strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF"))
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	words := infWord.FindAllString(line, -1)
	if len(words) < 2 {
		return File{}, errors.New("a name and addresses are missing: write a line like $.GAME 1900 8023")
	}
	f := File{Name: Unquote(words[0])}
	var numbers []uint32
	for i, word := range words[1:] {
		if word == "NEXT" { // the file that follows on a tape
			break
		}
		n, err := ParseAddress(word)
		switch {
		case err == nil:
			numbers = append(numbers, n)
		case i > 0 && infLock.MatchString(word):
			f.Locked = true
		case i == 0 || i == 1 && !strings.Contains(word, "="):
			return File{}, err
		}
	}
	if len(numbers) == 0 {
		return File{}, errors.New("the load address is missing: write a line like $.GAME 1900 8023")
	}
	f.Load, f.Exec = numbers[0], numbers[min(1, len(numbers)-1)]
	const lockBit = 8 // of OSFILE's attributes
	f.Locked = f.Locked || len(numbers) > 3 && numbers[3]&lockBit != 0
	return f, nil
}

// ParseAddress reads hexadecimal, with or without &, $ or 0x. FF1900 is how DFS
// prints FFFF1900, an address in the I/O processor.
func ParseAddress(word string) (uint32, error) {
	digits := strings.TrimPrefix(strings.TrimLeft(strings.ToUpper(word), "&$"), "0X")
	n, err := strconv.ParseUint(digits, 16, 32)
	if err != nil {
		return 0, fmt.Errorf("%q is not an address: write up to 8 hexadecimal digits", word)
	}
	if len(digits) == 6 && n>>16 == 0xFF {
		n |= 0xFF000000
	}
	return uint32(n), nil
}
