package testlist

import (
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/vblank-emu/vblank/machines"
)

// A Status is what came of a test.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// A Result is the record of one test.
type Result struct {
	*Test
	Status Status `json:"status"`
	// Skipped is why it did not run.
	Skipped  string `json:"skipped,omitempty"`
	Model    string `json:"model,omitempty"`
	Firmware string `json:"firmware,omitempty"`
	// Reason and ExitCode are of its last run, and Cycles and Frames of them all.
	Reason   machines.Reason `json:"stopped_reason,omitempty"`
	ExitCode *int            `json:"exit_code,omitempty"`
	Cycles   int64           `json:"cycles"`
	Frames   int64           `json:"frames"`
	// Seconds is real time.
	Seconds  float64   `json:"wall_seconds"`
	Failures []Failure `json:"failures,omitempty"`
	// Output, the end of what it printed, and Picture, a PNG, are only for a failure.
	Output  string `json:"output,omitempty"`
	Picture []byte `json:"-"`
	Bundle  string `json:"bundle,omitempty"`
	// Updated lists the golden pictures that were written.
	Updated  []string `json:"updated,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// A Failure is something wrong, with the place in the list that asked for it to be right.
type Failure struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// A Report has the results of a run, in the tests' order.
type Report struct {
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"`
	Skipped int      `json:"skipped"`
	Seconds float64  `json:"wall_seconds"`
	Tests   []Result `json:"tests"`
}

func newReport(results []Result, took time.Duration) Report {
	r := Report{Seconds: took.Round(time.Millisecond).Seconds(), Tests: results}
	for _, result := range results {
		switch result.Status {
		case Passed:
			r.Passed++
		case Failed:
			r.Failed++
		case Skipped:
			r.Skipped++
		}
	}
	return r
}

// Summary returns the counts in words.
func (r Report) Summary() string {
	return fmt.Sprintf("%d passed, %d failed, %d skipped", r.Passed, r.Failed, r.Skipped)
}

// tail returns the end of some text.
func tail(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return "..." + strings.ToValidUTF8(text[len(text)-most:], "")
}

// Machine names the model and the firmware.
func (r Result) Machine() string {
	if r.Firmware == "" {
		return r.Model
	}
	return r.Model + ", " + r.Firmware
}

// Causes returns the failures as editors read them: "file:line:column: message".
func (r Result) Causes() (lines []string) {
	for _, f := range r.Failures {
		lines = append(lines, fmt.Sprintf("%s:%d:%d: %s", r.List, f.Line, f.Column, f.Message))
	}
	return lines
}

// String returns a line, and more for what needs attention. No guest can put a control
// character in it.
func (r Result) String() string {
	lines := []string{fmt.Sprintf("ok    %s (%s)", r.Name, r.Machine())}
	switch r.Status {
	case Skipped:
		lines[0] = fmt.Sprintf("skip  %s: %s", r.Name, r.Skipped)
	case Failed:
		lines = append([]string{fmt.Sprintf("FAIL  %s (%s)", r.Name, r.Machine())}, r.Causes()...)
	}
	for _, w := range r.Warnings {
		lines = append(lines, "warning: "+w)
	}
	for _, path := range r.Updated {
		lines = append(lines, "wrote "+path)
	}
	if r.Bundle != "" {
		lines = append(lines, "see "+r.Bundle)
	}
	return strings.ReplaceAll(strings.Map(func(c rune) rune {
		if c != '\n' && unicode.IsControl(c) {
			return unicode.ReplacementChar
		}
		return c
	}, strings.Join(lines, "\n")), "\n", "\n      ")
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Time    string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
	Out     string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func junitTime(seconds float64) string { return strconv.FormatFloat(seconds, 'f', 3, 64) }

// WriteJUnit writes JUnit's XML, with a suite for each list. Characters that XML cannot
// hold become U+FFFD.
func (r Report) WriteJUnit(w io.Writer) error {
	all := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: junitCounts{Name: "vblank", Tests: len(r.Tests), Failures: r.Failed, Time: junitTime(r.Seconds)}}
	var seconds float64
	for _, result := range r.Tests {
		list := filepath.ToSlash(result.List)
		if n := len(all.Suites); n == 0 || all.Suites[n-1].Name != list {
			all.Suites, seconds = append(all.Suites, junitSuite{junitCounts: junitCounts{Name: list}}), 0
		}
		suite := &all.Suites[len(all.Suites)-1]
		c := junitCase{Name: result.Name, Class: list, Time: junitTime(result.Seconds), Out: "machine: " + result.Machine() + "\n" + result.Output}
		switch result.Status {
		case Failed:
			suite.Failures++
			c.Failure = &junitNote{result.Failures[0].Message, result.String()}
		case Skipped:
			suite.Skipped++
			c.Skipped, c.Out = &junitNote{Message: result.Skipped}, ""
		}
		seconds += result.Seconds
		suite.Tests, suite.Time, suite.Cases = suite.Tests+1, junitTime(seconds), append(suite.Cases, c)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
