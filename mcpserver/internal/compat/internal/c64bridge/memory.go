package c64bridge

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

func memoryOps() []op {
	return []op{
		define("read", readMemory, "Read bytes, with no side effects."),
		define("write", writeMemory, "Write bytes. expected must be there first; mask picks the bits that it and verify compare."),
		define("read_screen", readScreen, "The text on the screen."),
		define("wait_for_text", waitForText, "Run until the screen shows pattern."),
		define("disassemble", disassemble, "List code, with its labels."),
		define("copy_memory", copyMemory, "Copy a range."),
		define("fill_memory", fillMemory, "Repeat pattern, in hex, over a range."),
		define("search_memory", searchMemory, "Find pattern, in hex, where ? is any digit."),
		define("compare_memory", compareMemory, "List where two ranges differ."),
		define("save_memory", saveMemory, "Write a range to a file."),
	}
}

// places are the names that c64bridge takes for addresses.
var places = map[string]int{
	"screen": 0x0400, "screen_ram": 0x0400, "basic": 0x0801, "basic_start": 0x0801, "color": 0xD800, "color_ram": 0xD800,
	"vic": 0xD000, "sid": 0xD400, "cia1": 0xDC00, "cia2": 0xDD00, "kernal": 0xE000,
}

// address reads a number or a place's name, and leaves labels and expressions to the machine.
func (b *bridge) address(text string) (int, error) {
	word := strings.ToLower(strings.Join(strings.Fields(text), "_"))
	if place, ok := places[word]; ok {
		return place, nil
	} else if word == "" {
		return 0, invalid(`an address is missing: give one such as "$0400"`)
	}
	digits, base := word, 10
	if rest, ok := strings.CutPrefix(strings.Replace(word, "0x", "$", 1), "$"); ok {
		digits, base = rest, 16
	}
	if n, err := strconv.ParseUint(digits, base, 16); err == nil {
		return int(n), nil
	}
	found, err := ask[struct{ Address int }](b, "read_memory", kit.Args{"address": text, "length": 1})
	return found.Address, err
}

func hexAddress(address int) string { return fmt.Sprintf("$%04X", address) }
func hexBytes(data []byte) string   { return fmt.Sprintf("$%X", data) }

var hexDecoration = regexp.MustCompile(`[\s_$,]|\b0[xX]`)

func parseBytes(name, text string) ([]byte, error) {
	data, err := hex.DecodeString(hexDecoration.ReplaceAllString(text, ""))
	if err != nil || len(data) == 0 {
		return nil, invalid(`%s must be pairs of hex digits, such as "$A900" or "A9 00", not %.40q`, name, text)
	}
	return data, nil
}

// peek reads a space, or with "" what the CPU sees.
func (b *bridge) peek(space string, address, length int) ([]byte, error) {
	read, err := ask[struct{ Hex string }](b, "read_memory", kit.Args{"address": address, "length": length, "space": space})
	if err != nil {
		return nil, err
	}
	return parseBytes("memory", read.Hex)
}

func (b *bridge) poke(address int, data ...byte) error {
	return b.do("write_memory", kit.Args{"address": address, "hex": hex.EncodeToString(data)})
}

func (b *bridge) read(at string, length int) (address int, data []byte, err error) {
	if address, err = b.address(at); err == nil {
		data, err = b.peek("", address, length)
	}
	return address, data, err
}

func (b *bridge) screen() (string, error) {
	read, err := ask[struct{ Text string }](b, "read_screen", nil)
	return read.Text, err
}

type readArgs struct {
	Address string `json:"address"`
	Length  int    `json:"length,omitempty" min:"1" max:"65536" jsonschema:"bytes; read takes 256 by default"`
	Format  string `json:"format,omitempty" enum:"hex,dump"`
}

// readMemory has the bytes in its text too, as most clients show no metadata.
func readMemory(b *bridge, a readArgs) (reply, error) {
	address, err := b.address(a.Address)
	if err != nil {
		return reply{}, err
	}
	length := cmp.Or(a.Length, min(256, 0x10000-address))
	data, err := b.peek("", address, length)
	if err != nil {
		return reply{}, err
	}
	shown, metadata := hexBytes(data), fields{"address": hexAddress(address), "length": length, "hexData": hexBytes(data)}
	if a.Format == "dump" {
		shown = dump(address, data)
		metadata["dump"] = shown
	}
	return say(metadata, "Read %d bytes starting at %s.\n%s", length, hexAddress(address), shown), nil
}

func dump(address int, data []byte) string {
	var rows []string
	for i := 0; i < len(data); i += 16 {
		row, text := data[i:min(i+16, len(data))], []byte{}
		for _, v := range row {
			if v < ' ' || v > 'Z' { // beyond these, PETSCII and ASCII part
				v = '.'
			}
			text = append(text, v)
		}
		rows = append(rows, fmt.Sprintf("%s  %-47s  %s", hexAddress(address+i), fmt.Sprintf("% X", row), text))
	}
	return strings.Join(rows, "\n")
}

type writeArgs struct {
	Address         string `json:"address"`
	Bytes           string `json:"bytes" jsonschema:"hex"`
	Verify          bool   `json:"verify,omitempty"`
	Expected        string `json:"expected,omitempty"`
	Mask            string `json:"mask,omitempty"`
	AbortOnMismatch bool   `json:"abortOnMismatch,omitempty" default:"true"`
}

func writeMemory(b *bridge, a writeArgs) (reply, error) {
	data, dataErr := parseBytes("bytes", a.Bytes)
	address, err := b.address(a.Address)
	if err = cmp.Or(dataErr, err); err != nil {
		return reply{}, err
	}
	metadata := fields{"address": hexAddress(address), "length": len(data), "bytes": hexBytes(data)}
	if !a.Verify && a.Expected == "" && a.Mask == "" {
		return say(metadata, "Wrote %d bytes starting at %s.", len(data), hexAddress(address)), b.poke(address, data...)
	}
	metadata["verified"] = true
	metadata["verification"], err = a.verified(b, address, data)
	return say(metadata, "Wrote %d bytes starting at %s (verified).", len(data), hexAddress(address)), err
}

func (a writeArgs) verified(b *bridge, address int, data []byte) (_ fields, err error) {
	var expected, mask []byte
	report := fields{"written": hexBytes(data)}
	if a.Expected != "" {
		expected, err = parseBytes("expected", a.Expected)
		report["expected"] = hexBytes(expected)
	}
	if a.Mask != "" && err == nil {
		mask, err = parseBytes("mask", a.Mask)
		report["mask"] = hexBytes(mask)
	}
	if err != nil {
		return nil, err
	}
	length := max(len(data), len(expected))
	before, err := b.peek("", address, length)
	if err != nil {
		return nil, err
	}
	report["readLength"], report["preRead"] = length, hexBytes(before)
	if wrong := mismatches(expected, before, mask); wrong != nil {
		if report["preReadMismatches"] = wrong; a.AbortOnMismatch {
			return nil, failure(report, "nothing was written: %s holds %s, not the expected %s", hexAddress(address), hexBytes(before), hexBytes(expected))
		}
	}
	// Bits beyond a short mask count.
	for len(mask) < len(data) {
		mask = append(mask, 0xFF)
	}
	wrote, err := ask[struct{ Mismatch string }](b, "write_memory",
		kit.Args{"address": address, "hex": hex.EncodeToString(data), "verify": true, "mask": hex.EncodeToString(mask[:len(data)])})
	if err != nil {
		return nil, err
	}
	after, err := b.peek("", address, len(data))
	if report["postRead"] = hexBytes(after); wrote.Mismatch != "" {
		err = failure(report, "the bytes were written, but read back otherwise: %s", wrote.Mismatch)
	}
	return report, err
}

func mismatches(want, got, mask []byte) (wrong []fields) {
	for i := range want {
		if differing := want[i] ^ got[i]; i < len(mask) && differing&mask[i] != 0 || i >= len(mask) && differing != 0 {
			wrong = append(wrong, fields{"offset": i, "expected": hexBytes(want[i : i+1]), "actual": hexBytes(got[i : i+1])})
		}
	}
	return wrong
}

func readScreen(b *bridge, _ none) (reply, error) {
	screen, err := b.screen()
	return say(fields{"screen": screen, "length": len(screen)}, "Current screen contents:\n%s", screen), err
}

type waitArgs struct {
	Pattern         string  `json:"pattern"`
	IsRegex         bool    `json:"isRegex,omitempty"`
	CaseInsensitive bool    `json:"caseInsensitive,omitempty" default:"true"`
	TimeoutMs       float64 `json:"timeoutMs,omitempty" min:"1" max:"120000" default:"3000"`
	IntervalMs      float64 `json:"intervalMs,omitempty" min:"1" default:"100"`
}

func waitForText(b *bridge, a waitArgs) (reply, error) {
	pattern := a.Pattern
	if !a.IsRegex {
		pattern = regexp.QuoteMeta(pattern)
	}
	if a.CaseInsensitive {
		pattern = "(?i)" + pattern
	}
	sought, err := regexp.Compile(pattern)
	if err != nil {
		return reply{}, invalid("pattern: %v", err)
	}
	step := max(20, min(a.IntervalMs, a.TimeoutMs))
	for elapsed, running := 0.0, true; ; elapsed += step {
		screen, err := b.screen()
		if err != nil {
			return reply{}, err
		}
		switch at := sought.FindStringIndex(screen); {
		case at != nil:
			match := fields{"index": at[0], "length": at[1] - at[0], "text": screen[at[0]:at[1]]}
			return give(fields{"matched": true, "match": match, "elapsedMs": elapsed}, nil), nil
		case !running:
			return reply{}, fmt.Errorf("the machine is stopped, so %q cannot appear: resume it. The screen has:\n%s", a.Pattern, screen)
		case elapsed >= a.TimeoutMs:
			return reply{}, fmt.Errorf("timeout after %v ms of waiting for %q. The screen has:\n%s", a.TimeoutMs, a.Pattern, screen)
		}
		if running, err = b.pass(step); err != nil {
			return reply{}, err
		}
	}
}

type disassembleArgs struct {
	Address          string `json:"address"`
	Length           int    `json:"length,omitempty" min:"1" max:"4096" default:"64"`
	InstructionCount int    `json:"instructionCount,omitempty" min:"1" max:"512"`
}

var instructionLine = regexp.MustCompile(`^[0-9A-F]{4} `)

func disassemble(b *bridge, a disassembleArgs) (reply, error) {
	address, err := b.address(a.Address)
	if err != nil {
		return reply{}, err
	}
	listing, err := ask[struct{ Text string }](b, "disassemble", kit.Args{"address": address, "count": cmp.Or(a.InstructionCount, a.Length)})
	var text, labels string
	count := 0
	for line := range strings.Lines(listing.Text) {
		if !instructionLine.MatchString(line) {
			labels += line
			continue
		}
		if at, _ := strconv.ParseUint(line[:4], 16, 16); a.InstructionCount == 0 && (int(at) < address || int(at) >= address+a.Length) {
			break
		}
		text, labels, count = text+labels+line, "", count+1
	}
	return say(fields{"address": hexAddress(address), "instructionCount": count}, "%s", text), err
}
