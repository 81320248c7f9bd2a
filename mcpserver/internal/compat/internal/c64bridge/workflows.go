package c64bridge

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// save writes a file under the roots. As in c64bridge, it replaces one that is there.
func (b *bridge) save(data []byte, path ...string) (string, error) {
	return b.Replace(filepath.Join(path...), data)
}

// newFolder names one for a run's results.
func newFolder(job string) string {
	return filepath.Join("c64bridge-results", job+"-"+time.Now().Format("20060102-150405.000"))
}

func timestamp() string { return time.Now().UTC().Format(time.RFC3339) }

type assertion struct {
	Type     string `json:"type" enum:"screen_contains,memory_equals,sid_silent"`
	Pattern  string `json:"pattern,omitempty"`
	Address  string `json:"address,omitempty"`
	Expected string `json:"expected,omitempty" jsonschema:"hex"`
}

type checkedProgram struct {
	Path       string      `json:"path"`
	Assertions []assertion `json:"assertions,omitempty"`
}

type batchRunArgs struct {
	Programs        []checkedProgram `json:"programs"`
	ContinueOnError bool             `json:"continueOnError,omitempty"`
	DurationMs      float64          `json:"durationMs,omitempty" min:"1" default:"2000"`
	OutputPath      string           `json:"outputPath,omitempty" jsonschema:"a folder"`
}

type verdict struct {
	Type       string    `json:"type,omitempty"`
	Path       string    `json:"path,omitempty"`
	Status     string    `json:"status"`
	Message    string    `json:"message,omitempty"`
	Assertions []verdict `json:"assertions,omitempty"`
	Error      string    `json:"error,omitempty"`
}

func batchRun(b *bridge, a batchRunArgs) (reply, error) {
	results, counts := []verdict{}, map[string]int{}
	for _, p := range a.Programs {
		v, err := p.check(b, a.DurationMs)
		if err != nil {
			v.Status, v.Error = "error", err.Error()
		}
		counts[v.Status]++
		if results = append(results, v); v.Status != "pass" && !a.ContinueOnError || b.Context.Err() != nil {
			break
		}
	}
	summary := fields{"total": len(results), "passed": counts["pass"], "failed": counts["fail"], "errors": counts["error"]}
	report, err := b.save(encode(fields{"summary": summary, "results": results}, "  "), cmp.Or(a.OutputPath, newFolder("batch")), "results.json")
	return give(fields{"outputPath": filepath.Dir(report), "summary": summary, "reportPath": report, "results": results},
		fields{"success": counts["pass"] == len(results)}), err
}

// runFor runs a file for all of a time, even if it has come back to the prompt.
func (b *bridge) runFor(path string, ms float64) error {
	if _, err := b.runFile(prgArgs{pathArgs: pathArgs{path}}, 1); err != nil {
		return err
	}
	_, err := b.pass(ms)
	return err
}

func (p checkedProgram) check(b *bridge, ms float64) (verdict, error) {
	v := verdict{Path: p.Path, Status: "pass"}
	if err := b.runFor(p.Path, ms); err != nil {
		return v, err
	}
	for _, a := range p.Assertions {
		holds, complaint, err := a.check(b)
		if err != nil {
			return v, err
		}
		outcome := verdict{Type: a.Type, Status: "pass"}
		if !holds {
			v.Status, outcome.Status, outcome.Message = "fail", "fail", complaint
		}
		v.Assertions = append(v.Assertions, outcome)
	}
	return v, nil
}

func (a assertion) check(b *bridge) (holds bool, complaint string, err error) {
	switch a.Type {
	case "screen_contains":
		if a.Pattern == "" {
			return false, "", invalid("screen_contains needs a pattern")
		}
		screen, err := b.screen()
		return strings.Contains(screen, a.Pattern), fmt.Sprintf("the screen lacks %q", a.Pattern), err
	case "memory_equals":
		want, err := parseBytes("expected", a.Expected)
		if err != nil {
			return false, "", err
		}
		_, got, err := b.read(a.Address, len(want))
		return bytes.Equal(got, want), fmt.Sprintf("%s holds %s, not %s", a.Address, hexBytes(got), hexBytes(want)), err
	}
	check, err := b.checkSilence(defaultSilence)
	return check.Silent, fmt.Sprintf("the level reaches %v of full scale", check.Metrics.MaxRMS), err
}

type bundleArgs struct {
	RunID         string `json:"runId"`
	OutputPath    string `json:"outputPath"`
	CaptureScreen bool   `json:"captureScreen,omitempty" default:"true"`
	MemoryRanges  []struct {
		Address string `json:"address"`
		Length  int    `json:"length" min:"1" max:"65536"`
	} `json:"memoryRanges,omitempty"`
	CaptureDebugReg bool `json:"captureDebugReg,omitempty" default:"true" jsonschema:"on c64u"`
}

func bundleRun(b *bridge, a bundleArgs) (reply, error) {
	type file struct {
		key, name string
		data      []byte
	}
	var files []file
	if a.CaptureScreen {
		screen, err := b.screen()
		if err != nil {
			return reply{}, err
		}
		files = append(files, file{"screen", "screen.txt", []byte(screen)})
	}
	for i, r := range a.MemoryRanges {
		address, data, err := b.read(r.Address, r.Length)
		if err != nil {
			return reply{}, err
		}
		files = append(files, file{fmt.Sprint("memory_range_", i), fmt.Sprintf("memory/range_%d_%s.hex", i, hexAddress(address)), []byte(hexBytes(data))})
	}
	if a.CaptureDebugReg && b.backend == c64u {
		register, err := readDebugRegister(b, none{})
		if err != nil {
			return reply{}, err
		}
		files = append(files, file{"debugreg", "debugreg.json", encode(register.metadata, "  ")})
	}
	artifacts := map[string]string{}
	for _, f := range files {
		path, err := b.save(f.data, a.OutputPath, a.RunID, f.name)
		if err != nil {
			return reply{}, err
		}
		artifacts[f.key] = path
	}
	manifest, err := b.save(encode(fields{"runId": a.RunID, "createdAt": timestamp(), "artifacts": artifacts}, "  "), a.OutputPath, a.RunID, "manifest.json")
	return give(fields{"runId": a.RunID, "runPath": filepath.Dir(manifest), "artifacts": artifacts}, nil), err
}

// tourArgs are of an op that visits several back ends.
type tourArgs struct {
	Platforms            []string `json:"platforms,omitempty" jsonschema:"back ends, in turn"`
	RestoreActiveBackend bool     `json:"restoreActiveBackend,omitempty" default:"true"`
}

// tour does a job on each back end. One that fails does not stop the others.
func (a tourArgs) tour(b *bridge, kind string, job func(*bridge) (fields, error)) (reply, error) {
	var visits []*bridge
	for _, name := range a.Platforms {
		if !slices.Contains(backends, name) {
			return reply{}, invalid("there is no platform %.40q: choose from %s", name, strings.Join(backends, ", "))
		}
		there, err := b.on(name)
		if err != nil {
			return reply{}, err
		}
		visits = append(visits, there)
	}
	results, success, last := []fields{}, true, b.backend
	for _, there := range visits {
		outcome, err := job(there)
		if err != nil {
			outcome, success = fields{"error": err.Error()}, false
		}
		outcome["backend"], outcome["success"] = there.backend, err == nil
		if results = append(results, outcome); !a.RestoreActiveBackend {
			last = there.backend
		}
	}
	b.server.mu.Lock()
	b.server.active = last
	b.server.mu.Unlock()
	data := fields{
		"kind": kind, "availableBackends": b.server.configured, "requestedBackends": a.Platforms,
		"startingBackend": b.backend, "restoredBackend": last, "results": results,
	}
	if !success {
		return reply{}, failure(data, "%s", encode(data, "  "))
	}
	return give(data, nil), nil
}

type greetingArgs struct {
	tourArgs
	MessageTemplate   string  `json:"messageTemplate,omitempty" default:"HAVE A GREAT DAY, {PLATFORM}!"`
	Verify            bool    `json:"verify,omitempty" default:"true"`
	CaptureScreenshot bool    `json:"captureScreenshot,omitempty" default:"true"`
	OutputPath        string  `json:"outputPath,omitempty"`
	TimeoutMs         float64 `json:"timeoutMs,omitempty" min:"100" max:"5000" default:"1500"`
}

func greet(b *bridge, a greetingArgs) (reply, error) {
	if all := b.server.configured; len(a.Platforms) == 0 {
		a.Platforms = all[:max(1, len(all)-1)] // native, the last, only stands in for the others
	}
	return a.tour(b, "cross_platform_greeting", func(b *bridge) (fields, error) {
		name := strings.ToUpper(b.backend)
		message := strings.NewReplacer("{PLATFORM}", name, "{BACKEND}", name).Replace(strings.ToUpper(a.MessageTemplate))
		if _, err := b.start("run_basic", kit.Args{"source": printing(message)}, a.TimeoutMs); err != nil {
			return nil, err
		}
		screen, err := b.screen()
		if err != nil {
			return nil, err
		}
		squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") } // it may wrap
		if a.Verify && !strings.Contains(squeezed(screen), squeezed(message)) {
			return nil, fmt.Errorf("the screen lacks %q, and shows %q", message, screen)
		}
		outcome := fields{"expectedText": message, "screen": screen, "verified": a.Verify}
		if !a.CaptureScreenshot || b.backend == u2 {
			return outcome, nil
		}
		if err := cmp.Or(b.showChanges(), b.do("screenshot", nil)); err != nil || a.OutputPath == "" {
			return outcome, err
		}
		outcome["screenshotPath"], err = b.save(b.PNGs[len(b.PNGs)-1], a.OutputPath, b.backend+".png")
		return outcome, err
	})
}
