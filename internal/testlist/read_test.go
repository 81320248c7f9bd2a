package testlist

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// folderWith makes a folder of files, given as names and contents in turn.
func folderWith(t *testing.T, files ...string) string {
	folder := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		if err := (anywhere{}).Write(filepath.Join(folder, pair[0]), []byte(pair[1])); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func names(tests []*Test) (names []string) {
	for _, t := range tests {
		names = append(names, t.Name)
	}
	return names
}

func TestEveryFieldIsInTheGoldenListAndTheManual(t *testing.T) {
	golden, manual := must(os.ReadFile("testdata/version1.vbtest.yaml")), must(os.ReadFile("../../docs/test-lists.md"))
	all := slices.Concat(listFields, testFields, untilFields, blockFields, paddleFields, mouseFields, expectFields, matchFields, rangeFields, errorFields)
	for _, field := range append(all, "mask") {
		if !regexp.MustCompile(`\b` + field + `:`).Match(golden) {
			t.Errorf("the golden list lacks %s", field)
		}
		if !regexp.MustCompile("[`{ ]" + field + "[`,:}]").Match(manual) {
			t.Errorf("the manual lacks %s", field)
		}
	}
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(manual, -1) {
		var r Runner
		tests, err := r.Parse("../../examples/c64/manual.yaml", block[1])
		if err != nil {
			t.Fatal(err)
		}
		expectAllToPass(t, must(r.Run(t.Context(), tests)))
	}
}

func TestBadListsAreRefused(t *testing.T) {
	bomb := "x-0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	const test = "- name: a\n  source: rts\n"
	for list, want := range map[string]string{
		"":                                       "1:1: the list has no tests",
		"tests: []":                              "1:8: the list has no tests",
		"test: []":                               `1:1: a list has no field "test": did you mean "tests"?`,
		"version: 2\nnews: 1":                    "1:10: the list has version 2, and this vblank reads 1",
		"tests:\n  name: a":                      `2:3: tests takes a list, with "- "`,
		"- hello.bas":                            "1:3: a test takes a map of name, path",
		"- name: a":                              "1:3: the test has nothing to run",
		"- source: rts":                          "1:3: the test has no name",
		"- name: a\n  sorce: rts":                `2:3: a test has no field "sorce": did you mean "source"?`,
		"- path: gone.prg":                       "1:9: gone.prg: no such file or directory: name a file",
		"- path: testdata":                       "1:9: testdata: is a directory",
		test + test:                              `3:3: the test in line 1 is also called "a"`,
		test + "  name: b":                       `3:3: a test has "name" twice, first in line 1`,
		test + "  timeout: 3":                    `did you mean "timeout_secs"?`,
		test + "  output: A":                     "3:3: a test has no field \"output\": if it is what the test expects, put it under expect",
		test + "  frames: many":                  `3:11: frames takes a whole number of at least 1, not "many"`,
		test + "  frames: 1.5":                   "3:11: frames takes a whole number",
		test + "  frames: 1\n  cycles: 2":        "4:11: cycles cannot go with frames",
		test + "  seconds: 1e9":                  "3:12: seconds is over the limit of 3600",
		test + "  model: c65":                    `3:10: there is no model "c65"`,
		test + "  options: {sid: 1}":             `3:12: option sid cannot be "1"`,
		test + "  address: 0800":                 "3:12: address is 0800, which could be in any base: write $0800 for hexadecimal, or 800",
		test + "  address: &FE40":                `3:12: YAML takes &FE40 for an anchor`,
		test + "  call: 1 +":                     "3:9: call ",
		test + "  type: {f1}":                    "3:9: type takes text, not a map: if the brackets are part of it, put it in quotes",
		test + "  type: *CAT":                    "3:9: this is not YAML (unknown anchor 'CAT' referenced)",
		test + "  type: A: B":                    "3:3: this is not YAML (mapping values",
		test + "  type: A\n\n frames: 2":         "5:2: this is not YAML (did not find expected",
		test + "  expect: {output: A\n\n":        "3:3: this is not YAML (did not find expected ','",
		test + "\tframes: 2":                     "3:1: this is not YAML (found a tab character that violates indentation): indent with spaces",
		test + "  until: READY":                  `3:10: until takes the word prompt`,
		test + "  expect:":                       "3:10: expect has no value",
		test + "  expect:\n    output: #1":       "4:12: output has no value",
		test + "  expect:\n    output: SCORE #2": `4:13: YAML takes "#2" for a comment, which cuts output short`,
		"- name: a\n  source: lda #$10":          `2:11: YAML takes "#$10" for a comment`,
		test + "  expect: {output: ' '}":         "3:20: output is blank",
		test + "  expect: {text: A}":             "write output for what was printed",
		test + "  description: A":                "call it x-description",
		test + "  expect: {memory: {address: 2, hex: 01, mask: 00}}":     "3:48: mask has no bit set",
		test + "  expect: {output: ''}":                                  "3:20: output is empty",
		test + "  expect: {output: []}":                                  "3:20: output is an empty list",
		test + "  expect: {condition: !x }":                              "3:23: YAML takes the ! that begins condition for a tag",
		test + "  expect: {condition: ! x}":                              "3:23: YAML takes the !",
		test + "  expect: {memory: {a: 1}}":                              `memory has no field "a"`,
		test + "  steps: [{expect: {}}]":                                 "3:10: no step runs the machine",
		test + "  type: A\n  steps: [{}]":                                "3:9: the test has steps, so its type belongs in one of them",
		test + "---\n" + test:                                            "4:1: a second document begins here",
		"- &a [*a]":                                                      "1:7: the alias *a is inside what it stands for",
		bomb:                                                             "7:15: with its aliases written out the list has over 2000000 values",
		"- {name: \"a\\nb\", source: rts}":                               "1:10: the name \"a\\nb\" has a control character",
		"defaults: {options: {sidd: 1}}\ntests:\n" + test:                `1:22: c64 has no option "sidd"`,
		test + "  expect: {screen: {regexp: (}}":                         "3:29: regexp is a regular expression, so put \\",
		test + "  expect: {screenshot: new.png}":                         "3:24: new.png: no such file or directory: to make the golden picture, run with --update",
		test + "  expect: {screenshot: a.asm}":                           "3:24: screenshot takes the path of a golden picture",
		test + "  expect: {stopped_reason: halt}":                        `3:28: no run stops for the reason "halt": did you mean "halted"?`,
		test + "  write_memory: {address: 2, hex: 800}":                  `3:35: hex holds "800"`,
		test + "  steps: [{expect: {output: {absent: A}}}, {frames: 1}]": "3:29: there is no output, as nothing has run yet",
	} {
		_, err := new(Runner).Parse("a.yaml", []byte(list))
		if _, ok := errors.AsType[machines.SourceErrors](err); !ok || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "a.yaml:") {
			t.Errorf("%.200s\ngave %v\nwant %s", list, err, want)
		}
	}
	_, err := new(Runner).Parse("a.json", []byte("[\n {\"name\": \"a\"\n  \"source\": \"rts\"}]"))
	if err == nil || !strings.HasPrefix(err.Error(), "a.json:3:3: this is not JSON") {
		t.Error(err)
	}
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	const yaml = `tests:
- name: é 😀 a/b
  model: 6502
  source: |
    lda $10
    sta $fff1
    rts
  write_memory: {address: 16, hex: "41"}
  timeout_secs: 1
  expect: {output: A, cycles: {at_most: 1000}}
`
	const json = "{\n\t\"tests\":\t[\n\t\t{\"name\":\"\\u00e9 \\ud83d\\ude00 a\\/b\",\"model\":6502,\"source\":\"lda $10\\n\\tsta $fff1\\nrts\",\n" +
		"\t\t\"write_memory\":{\"address\":16.0,\"hex\":41},\"expect\":{\"output\":\"A\",\"cycles\":{\"at_most\":1E3}}}\n\t]\n}"
	utf16 := func(order unicode.Endianness, text string) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text))
	}
	crlf := strings.ReplaceAll(yaml, "\n", "\r\n")
	var want Result
	for i, list := range []string{
		yaml, crlf, "\ufeff" + crlf + "\x1a", strings.ReplaceAll(yaml, "\n", "\r"), utf16(unicode.LittleEndian, crlf), utf16(unicode.BigEndian, yaml),
		"```yaml\n" + strings.ReplaceAll(yaml, " ", "\u00a0") + "```\n",
		"%YAML 1.1\n---\n" + yaml + "---\n", json, "\ufeff" + json, utf16(unicode.LittleEndian, json),
		strings.NewReplacer(`"41"`, "41", "16", "$10", "1000", "1e3").Replace(yaml),
		strings.NewReplacer(`"41"`, "0x41", "16", "0x10", "1000", "01_000").Replace(yaml),
		"x-a: &a {model: 6502, name: no}\nx-b: &b {model: c64, skip: no}\n" + strings.Replace(yaml, "model: 6502", "<<: [*a, *b]", 1),
	} {
		got := runList(t, &Runner{}, list).Tests[0]
		if got.Line, got.column, got.Seconds = 0, 0, 0; i == 0 {
			want = got
		}
		if a, b := asJSON(got), asJSON(want); a != b || got.Status != Passed {
			t.Errorf("form %d gave %s, want %s", i, a, b)
		}
	}
}

func asJSON(v any) string { return string(must(json.Marshal(v))) }

func TestFoldersAreSearched(t *testing.T) {
	list := func(name string) string { return "- {model: 6502, path: '..\\p.asm', name: " + name + "}" }
	folder := folderWith(t, "p.asm", "rts", "b/x.vbtest.yml", list("b"), "a/x.vbtest.yaml", list("a"), "a/workflow.yaml", "on: push",
		"a/._x.vbtest.yaml", "junk", ".git/x.vbtest.yaml", "junk", "node_modules/x.vbtest.json", "junk", "c/other.txt", list("c"))
	tests := must(new(Runner).Read(folder, filepath.Join(folder, "c/other.txt"), filepath.Join(folder, "a")))
	if diff := cmp.Diff([]string{"a", "b", "c"}, names(tests)); diff != "" {
		t.Error(diff)
	}
	if _, err := new(Runner).Read(filepath.Join(folder, "c")); err == nil || !strings.Contains(err.Error(), "end their names in .vbtest.yaml") {
		t.Error(err)
	}
}

func TestOptionsComeFromTheTestThenTheFlagThenTheDefaults(t *testing.T) {
	const list = `
defaults: {source: rts, options: {sid: 8580, cia: new, reu: 128}}
tests:
- {name: own, options: {SID: 6581, exit-port: no}}
- {name: plain}
- {name: bare, model: 6502}`
	var got []catalog.Options
	for _, test := range must((&Runner{Set: catalog.Options{"sid": "8580", "cia": "old"}}).Parse("a", []byte(list))) {
		got = append(got, test.options)
	}
	if diff := cmp.Diff([]catalog.Options{
		{"sid": "6581", "cia": "old", "reu": "128", "exit_port": "no", "firmware": "auto"},
		{"sid": "8580", "cia": "old", "reu": "128", "exit_port": "true", "firmware": "auto"},
		{"exit_port": "true"},
	}, got); diff != "" {
		t.Error(diff)
	}
	if _, err := (&Runner{Set: catalog.Options{"sid": "1"}}).Parse("a", []byte(list)); err == nil || !strings.Contains(err.Error(), "no test's model takes sid=1") {
		t.Error(err)
	}
}

func TestShardsAreDisjointCompleteAndStable(t *testing.T) {
	var tests, moved []*Test
	for i := range 300 {
		tests = append(tests, &Test{List: "a.yaml", Name: fmt.Sprint(i)})
		moved = append(moved, &Test{List: "elsewhere/a.yaml", Name: fmt.Sprint(i)})
	}
	moved = slices.Insert(moved, 0, &Test{List: "b.yaml", Name: "new"})
	var all []string
	for i := 1; i <= 3; i++ {
		choice := Choice{Shard: fmt.Sprint(i, "/3")}
		shard, again := names(must(choice.From(tests))), names(must(choice.From(moved)))
		if again = slices.DeleteFunc(again, func(name string) bool { return name == "new" }); !slices.Equal(shard, again) || len(shard) < 80 {
			t.Errorf("shard %d is %v, and then %v", i, shard, again)
		}
		all = append(all, shard...)
	}
	if slices.Sort(all); !slices.Equal(all, slices.Sorted(slices.Values(names(tests)))) {
		t.Errorf("the shards hold %v", all)
	}
	if got := tests[0].lot(); got != 0xb40b0231fcbcbae2 {
		t.Errorf("the lot has changed to %#x, which moves users' tests between shards", got)
	}
	for _, bad := range []Choice{{Shard: "0/3"}, {Shard: "4/3"}, {Shard: "1"}, {Shard: "1/0"}, {Run: "("}, {Run: "none"}, {Tags: []string{"a"}}} {
		if _, err := bad.From(tests); err == nil {
			t.Errorf("%+v was taken", bad)
		}
	}
}
