package main

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"gopkg.in/natefinch/lumberjack.v2"
)

// logFlags say what a server logs, and where.
type logFlags struct{ level, diagnostics string }

func (f *logFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.level, "log-level", "", "log this `level` and above on standard error: debug (each call), info, warn (default) or error")
	cmd.Flags().StringVar(&f.diagnostics, "diagnostics", "", "log everything, as lines of JSON, to a new file in this `folder`")
}

// begin makes them the process's log until end is called.
func (f logFlags) begin(stderr io.Writer, compat string) (end func(), err error) {
	if compat == "c64bridge" {
		f = f.orC64Bridge()
	}
	var level slog.Level
	if level.UnmarshalText([]byte(cmp.Or(f.level, "warn"))) != nil {
		return nil, fmt.Errorf("there is no log level %q: choose debug, info, warn or error", f.level)
	}
	handlers := []slog.Handler{slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: level})}
	name := fmt.Sprintf("vblank-%s-%d.jsonl", time.Now().UTC().Format("20060102-150405"), os.Getpid())
	file := &lumberjack.Logger{Filename: filepath.Join(f.diagnostics, name), MaxSize: 8, MaxBackups: 1}
	if f.diagnostics != "" {
		if _, err := file.Write(nil); err != nil {
			return nil, fmt.Errorf("cannot keep diagnostics in %s: %w", f.diagnostics, err)
		}
		handlers = append(handlers, slog.NewJSONHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug}))
	}
	before := slog.Default()
	slog.SetDefault(slog.New(slog.NewMultiHandler(handlers...)))
	slog.Info("started", "version", version(), "system", runtime.GOOS+"/"+runtime.GOARCH, "compat", compat)
	return func() {
		slog.Info("ended")
		slog.SetDefault(before)
		file.Close()
	}, nil
}

// orC64Bridge fills in what the flags leave out from that server's variables.
func (f logFlags) orC64Bridge() logFlags {
	f.level = cmp.Or(f.level, os.Getenv("LOG_LEVEL"))
	if off := strings.ToLower(os.Getenv("C64BRIDGE_DISABLE_DIAGNOSTICS")); !slices.Contains([]string{"1", "true", "yes", "on"}, off) {
		f.diagnostics = cmp.Or(f.diagnostics, os.Getenv("C64BRIDGE_DIAGNOSTICS_DIR"))
	}
	return f
}
