package tools

import (
	"cmp"
	"log/slog"
	"math"
	"slices"
	"sync"
	"time"
)

// A stopwatch keeps how long one client's calls took.
type stopwatch struct {
	mu    sync.Mutex
	tools map[string]*timings
}

type timings struct {
	calls, failed int
	total, most   time.Duration
	// recent is a ring, so that memory stays flat.
	recent [256]time.Duration
}

// note counts and logs a call. Its arguments are never logged: they may hold a password.
func (s *stopwatch) note(tool string, took time.Duration, err error) {
	if err != nil {
		slog.Debug("refused", "tool", tool, "ms", milliseconds(took), "error", err.Error())
	} else {
		slog.Debug("answered", "tool", tool, "ms", milliseconds(took))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tools == nil {
		s.tools = map[string]*timings{}
	}
	t := cmp.Or(s.tools[tool], &timings{})
	s.tools[tool] = t
	t.recent[t.calls%len(t.recent)] = took
	t.calls, t.total, t.most = t.calls+1, t.total+took, max(t.most, took)
	if err != nil {
		t.failed++
	}
}

// A latency is one tool's times on the wall clock. The median and p95 are of its last 256 calls.
type latency struct {
	Tool   string  `json:"tool"`
	Calls  int     `json:"calls"`
	Failed int     `json:"failed,omitempty"`
	Total  float64 `json:"total_ms"`
	Median float64 `json:"median_ms"`
	P95    float64 `json:"p95_ms"`
	Most   float64 `json:"max_ms"`
}

// report puts first the tool that took the most time in all.
func (s *stopwatch) report() []latency {
	s.mu.Lock()
	defer s.mu.Unlock()
	report := []latency{}
	for tool, t := range s.tools {
		recent := slices.Sorted(slices.Values(t.recent[:min(t.calls, len(t.recent))]))
		centile := func(c int) float64 { return milliseconds(recent[(len(recent)*c+99)/100-1]) }
		report = append(report, latency{tool, t.calls, t.failed, milliseconds(t.total), centile(50), centile(95), milliseconds(t.most)})
	}
	slices.SortFunc(report, func(a, b latency) int { return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Tool, b.Tool)) })
	return report
}

func milliseconds(d time.Duration) float64 { return math.Round(d.Seconds()*1e5) / 100 }
