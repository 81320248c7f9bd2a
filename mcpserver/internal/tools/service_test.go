package tools

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/vblank-emu/vblank/machines/session"
)

// serviceWith returns a service with a bare machine m1, and a tool "extra".
func serviceWith(t *testing.T, extra func()) *Service {
	s, err := New(Config{MaxMachines: 1, MaxSeconds: 60, MaxSource: 1000, MaxHistory: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	s.tools = append(s.tools, define("extra", core, Changes, onMachine(func(*call, *session.Session, onArgs) (struct{}, error) {
		extra()
		return struct{}{}, nil
	}), ""))
	expect(t, s.Call(t.Context(), Caller{}, "create_machine", []byte(`{"model":"6502"}`)), false, `"m1"`)
	return s
}

var m1 = []byte(`{"session_id":"m1"}`)

func expect(t *testing.T, got Result, failed bool, phrase string) {
	t.Helper()
	if got.Failed != failed || !strings.Contains(string(got.JSON), phrase) {
		t.Errorf("got %s; want failed = %t and %s", got.JSON, failed, phrase)
	}
}

func TestAPanicIsOneCallsError(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))

	s := serviceWith(t, func() { panic("boom") })
	expect(t, s.Call(t.Context(), Caller{}, "extra", m1), true, "boom")
	calls := `{"calls":[{"tool":"run_frames","arguments":{"session_id":"m1"}},{"tool":"extra","arguments":{"session_id":"m1"}}]}`
	expect(t, s.Call(t.Context(), Caller{}, "batch", []byte(calls)), true, `"results":[{"stopped_reason"`)
	expect(t, s.Call(t.Context(), Caller{}, "read_registers", m1), false, `"frame_count":1`)
	if !strings.Contains(log.String(), "service_test.go") {
		t.Errorf("the log has no stack: %s", &log)
	}
}

func TestWaitingForAMachine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		finish := make(chan struct{})
		s := serviceWith(t, func() { <-finish })
		begin := func(ctx context.Context, tool string) <-chan Result {
			result := make(chan Result, 1)
			go func() { result <- s.Call(ctx, Caller{}, tool, m1) }()
			synctest.Wait()
			return result
		}
		ctx, cancel := context.WithCancel(t.Context())
		holder := begin(t.Context(), "extra")
		impatient := begin(ctx, "run_frames")
		destroyer := begin(t.Context(), "destroy_machine")
		late := begin(t.Context(), "run_frames")

		cancel()
		expect(t, <-impatient, true, "canceled")
		close(finish)
		expect(t, <-holder, false, "{}")
		expect(t, <-destroyer, false, "m1")
		expect(t, <-late, true, "no machine")
	})
}

func TestProgressRisesThroughABatch(t *testing.T) {
	s := serviceWith(t, nil)
	var reports []float64
	caller := Caller{Progress: func(done, _ float64) { reports = append(reports, done) }}
	const second = `{"tool":"run_frames","arguments":{"session_id":"m1","count":50}}`
	expect(t, s.Call(t.Context(), caller, "batch", []byte(`{"calls":[`+second+`,`+second+`]}`)), false, "results")
	if len(reports) < 2 || !slices.IsSorted(reports) || reports[len(reports)-1] != 2 {
		t.Errorf("the reports are %v", reports)
	}
}

func TestArgumentsAsOtherLanguagesWriteThem(t *testing.T) {
	s := serviceWith(t, nil)
	for arguments, want := range map[string]string{
		`{"session_id":"m1","address":1e3,"length":2.0}`:             `{"address":1000,"hex":"0000"`,
		`{"session_id":"m1","address":0,"length":null,"space":null}`: strings.Repeat("00", 16),
	} {
		expect(t, s.Call(t.Context(), Caller{}, "read_memory", []byte(arguments)), false, want)
	}
	for _, none := range []string{"", "null", "{}"} {
		expect(t, s.Call(t.Context(), Caller{}, "list_models", []byte(none)), false, "6502")
	}
	expect(t, s.Call(t.Context(), Caller{}, "list_models", []byte("[]")), true, "JSON object")
}
