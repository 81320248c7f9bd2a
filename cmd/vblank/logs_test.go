package main

import (
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
)

func TestLogLevelAndDiagnostics(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	t.Setenv("LOG_LEVEL", "INFO")
	t.Setenv("C64BRIDGE_DIAGNOSTICS_DIR", dir)
	t.Setenv("C64BRIDGE_DISABLE_DIAGNOSTICS", "0")
	for compat, wantInfo := range map[string]bool{"": false, "c64bridge": true} {
		var stderr strings.Builder
		end, err := logFlags{}.begin(&stderr, compat)
		if err != nil {
			t.Fatal(err)
		}
		slog.Debug("quiet")
		slog.Info("usual")
		slog.Warn("loud")
		end()
		if got := stderr.String(); strings.Contains(got, "quiet") || strings.Contains(got, "usual") != wantInfo || !strings.Contains(got, "loud") {
			t.Errorf("mode %q logged %s", compat, got)
		}
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	if len(files) != 1 || !strings.Contains(contents(t, files[0]), `"level":"DEBUG","msg":"quiet"`) {
		t.Fatalf("the diagnostics are %v", files)
	}
	for want, flags := range map[string]logFlags{"no log level": {level: "loud"}, "cannot keep": {diagnostics: files[0]}} {
		if _, err := flags.begin(nil, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", flags, err)
		}
	}
}
