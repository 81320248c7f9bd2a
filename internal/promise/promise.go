// Package promise lets a test hold what users' programs rely on to a list that only grows.
package promise

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

var extend = flag.Bool("promise", false, "add what is new to the list of what every release keeps")

// Keep fails if a line of the file is no longer offered, or if something is offered that the
// file lacks. The flag -promise adds those, and never takes a line out.
func Keep(t testing.TB, path string, offered []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range without(promised, offered) {
		t.Errorf("users rely on this, and it has gone or changed: %s", line)
	}
	added := without(offered, promised)
	if !*extend {
		for _, line := range added {
			t.Errorf("this is new: if it is to be kept for ever, add it to %s with -promise: %s", filepath.Base(path), line)
		}
		return
	}
	all := slices.Sorted(slices.Values(append(promised, added...)))
	if err := os.WriteFile(path, []byte(strings.Join(slices.Compact(all), "\n")+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
}

func without(lines, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}

// Flags gives a line for each way to write each of a command's flags.
func Flags(command string, flags *pflag.FlagSet) (lines []string) {
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		lines = append(lines, command+" --"+f.Name+" "+f.Value.Type())
		if f.Shorthand != "" {
			lines = append(lines, command+" -"+f.Shorthand+" for --"+f.Name)
		}
	})
	return lines
}
