package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// The levels of retro_log_level.
const (
	debug = iota
	info
	warning
	failure
)

var levels = [...]string{info: "", warning: "warning: ", failure: "error: "}

const keptLines = 500

// A log keeps the last lines that a core has logged, from any of its threads.
type log struct {
	callback uintptr
	mu       sync.Mutex
	lines    []string
}

func (l *log) add(level uint32, text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	if level >= failure { // it may be about to crash, and take the log with it
		fmt.Fprintln(os.Stderr, text)
	}
	if l.lines = append(l.lines, fmt.Sprintf("%s%.300s", levels[min(level, failure)], text)); len(l.lines) > 2*keptLines {
		l.lines = slices.Delete(l.lines, 0, keptLines)
	}
}

func (l *log) last(n int) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.lines[max(0, len(l.lines)-n):])
}

// complaints returns the last few warnings and errors, to follow a sentence.
func (l *log) complaints() string {
	lines := slices.DeleteFunc(l.last(keptLines), func(line string) bool {
		return !strings.HasPrefix(line, levels[warning]) && !strings.HasPrefix(line, levels[failure])
	})
	if len(lines) == 0 {
		return ""
	}
	return " (" + strings.Join(lines[max(0, len(lines)-3):], "; ") + ")"
}

// printf is retro_log_printf_t. Its variable arguments lie where fixed ones would, and those
// that were not passed are never used.
func (l *log) printf(level uintptr, format *byte, a, b, c, d, e, f, g, h, i, j, k, m uintptr) uintptr {
	if uint32(level) == debug {
		return 0
	}
	arguments := []uintptr{a, b, c, d, e, f, g, h, i, j, k, m}
	if runtime.GOOS == "darwin" && runtime.GOARCH == "arm64" {
		arguments = arguments[6:] // there they skip the eight registers
	}
	l.add(uint32(level), sprintf(goString(format), arguments))
	return 0
}

var conversion = regexp.MustCompile(`%([-+ #0]*(?:\*|\d*)(?:\.(?:\*|\d*))?)([hlLqjzt]*|I64)([a-zA-Z%])`)

// sprintf formats as C does. Floating-point numbers come in registers of their own, and are
// shown as "?".
func sprintf(format string, arguments []uintptr) string {
	next := func() (argument uintptr) {
		if len(arguments) > 0 {
			argument, arguments = arguments[0], arguments[1:]
		}
		return argument
	}
	return conversion.ReplaceAllStringFunc(format, func(text string) string {
		parts := conversion.FindStringSubmatch(text)
		flags, size, verb := "%"+parts[1], parts[2], parts[3]
		for strings.Contains(flags, "*") {
			flags = strings.Replace(flags, "*", fmt.Sprint(int32(next())), 1)
		}
		if verb == "%" {
			return verb
		}
		if strings.Contains("aAeEfFgG", verb) {
			if runtime.GOOS == "windows" || runtime.GOOS == "darwin" && runtime.GOARCH == "arm64" {
				next() // there they take a place too
			}
			return "?"
		}
		value := next()
		signed, unsigned := int64(value), uint64(value)
		if size == "" || size[0] == 'h' || size == "l" && runtime.GOOS == "windows" {
			signed, unsigned = int64(int32(value)), uint64(uint32(value))
		}
		switch verb {
		case "s":
			return fmt.Sprintf(flags+"s", goString(*(**byte)(unsafe.Pointer(&value))))
		case "d", "i":
			return fmt.Sprintf(flags+"d", signed)
		case "u":
			return fmt.Sprintf(flags+"d", unsigned)
		case "x", "X", "o", "c":
			return fmt.Sprintf(flags+verb, unsigned)
		}
		return fmt.Sprintf("%#x", value)
	})
}
