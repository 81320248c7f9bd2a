package suites

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

const (
	commit  = "0123456789012345678901234567890123456789"
	file    = "some tests/cpu.bin"
	content = "the true bytes"
)

// newStore pins a file and a folder of o/r, and downloads from handler.
func newStore(t *testing.T, handler http.HandlerFunc) Store {
	if handler == nil {
		handler = func(_ http.ResponseWriter, r *http.Request) { t.Errorf("unwanted download of %s", r.URL) }
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	folder := sum(fmt.Appendf(nil, "%s  a\n%s  sub/b\n", sum([]byte("A")), sum([]byte("B"))))
	manifest := fmt.Sprintf("# A suite.\r\nhttps://github.com/o/r/tree/%s\r\n%s  %s\r\n%s  src/\r\n", commit, sum([]byte(content)), file, folder)
	return Store{
		roots:     []string{t.TempDir()},
		cache:     t.TempDir(),
		manifests: fstest.MapFS{"o+r.pin": {Data: []byte(manifest)}},
		server:    server.URL,
		timeout:   time.Minute,
		maxSize:   100,
	}
}

func put(t *testing.T, root, rel, data string) string {
	t.Helper()
	path := filepath.Join(root, rel)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(data), 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, absent bool, words ...string) {
	t.Helper()
	if err == nil || errors.Is(err, ErrAbsent) != absent {
		t.Fatalf("error = %v, want one with absent = %v", err, absent)
	}
	for _, w := range words {
		if !strings.Contains(err.Error(), w) {
			t.Errorf("error %q does not mention %q", err, w)
		}
	}
}

func TestManifests(t *testing.T) {
	if pins, err := readPins(manifests); err != nil || len(pins) == 0 {
		t.Errorf("the manifests give %d pins, error %v", len(pins), err)
	}
	_, err := readPins(fstest.MapFS{"o+r.pin": {Data: []byte("\nabc  file")}})
	wantError(t, err, false, "o+r.pin:2")
}

func TestDownloadsOnce(t *testing.T) {
	s := newStore(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/o/r/"+commit+"/"+file {
			io.WriteString(w, content)
		}
	})
	for _, s.offline = range []bool{false, true} {
		path, err := s.Get(t.Context(), "o/r", file)
		if got, _ := os.ReadFile(path); err != nil || string(got) != content || !strings.HasPrefix(path, s.cache) {
			t.Fatalf("got %q in %s, error %v", got, path, err)
		}
	}
}

func TestBadDownloadsSaveNothing(t *testing.T) {
	for _, c := range []struct {
		says    string
		absent  bool
		handler http.HandlerFunc
	}{
		{"SHA-256", false, func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "other bytes") }},
		{"limit", false, func(w http.ResponseWriter, _ *http.Request) { w.Write(make([]byte, 5000)) }},
		{"404", true, http.NotFound},
		{"EOF", true, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "14") }},
		{"deadline", true, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }},
	} {
		s := newStore(t, c.handler)
		if c.says == "deadline" {
			s.timeout = 20 * time.Millisecond
		}
		_, err := s.Get(t.Context(), "o/r", file)
		wantError(t, err, c.absent, c.says)
		if left, _ := os.ReadDir(s.cache); len(left) > 0 {
			t.Errorf("%s: the cache holds %v", c.says, left)
		}
	}
}

func TestAbsentSaysHowToGetIt(t *testing.T) {
	s := newStore(t, nil)
	_, err := s.Get(t.Context(), "o/r", "src/a")
	wantError(t, err, true, "https://github.com/o/r", commit, s.cache)
	s.offline = true
	_, err = s.Get(t.Context(), "o/r", file)
	wantError(t, err, true, "VBLANK_OFFLINE", commit+"/some%20tests/cpu.bin", s.cache)
}

func TestCacheIsSearchedLast(t *testing.T) {
	s := newStore(t, nil)
	put(t, s.cache, "suites/o/r/"+file, content)
	bad := put(t, s.roots[0], "suites/o/r/"+file, "damaged")
	_, err := s.Get(t.Context(), "o/r", file)
	wantError(t, err, false, bad, "SHA-256")
	wantError(t, s.Report(io.Discard), false, bad)
}

func TestFolders(t *testing.T) {
	s := newStore(t, nil)
	a := put(t, s.cache, "suites/o/r/src/a", "A")
	b := put(t, s.cache, "suites/o/r/src/sub/b", "B")
	put(t, s.cache, "suites/o/r/src/.DS_Store", "litter")
	for name, want := range map[string]string{"src": filepath.Dir(a), "src/": filepath.Dir(a), "src/sub/b": b} {
		if got, err := s.Get(t.Context(), "o/r", name); got != want {
			t.Errorf("%s is at %q, error %v, want %s", name, got, err, want)
		}
	}
	_, err := s.Get(t.Context(), "o/r", "src/c")
	wantError(t, err, false, "no src/c")

	var report strings.Builder
	if err := s.Report(&report); err != nil || !strings.HasPrefix(report.String(), "absent: o/r "+file+"\noutside suites: 1 of 2 ") {
		t.Errorf("report %q, error %v", report.String(), err)
	}

	put(t, s.roots[0], "suites/o/r/src/a", "A")
	_, err = s.Get(t.Context(), "o/r", "src/a")
	wantError(t, err, false, "SHA-256")
}

func TestASampleOfAFolderIsNotADamagedFolder(t *testing.T) {
	s := newStore(t, nil)
	manifest := s.manifests.(fstest.MapFS)["o+r.pin"]
	manifest.Data = fmt.Appendf(manifest.Data, "%s  src/sub/b\n", sum([]byte("B")))
	b := put(t, s.cache, "suites/o/r/src/sub/b", "B")
	if got, err := s.Get(t.Context(), "o/r", "src/sub/b"); got != b {
		t.Errorf("the sample is at %q, error %v", got, err)
	}
	_, err := s.Get(t.Context(), "o/r", "src")
	wantError(t, err, true, "pins of their own")
}

func TestUnpinnedGivesTheLineToAdd(t *testing.T) {
	s := newStore(t, nil)
	put(t, s.cache, "suites/o/r/src2", "new")
	_, err := s.Get(t.Context(), "o/r", "src2")
	wantError(t, err, false, "o+r.pin", "\n"+sum([]byte("new"))+"  src2")
}

func TestShared(t *testing.T) {
	s := newStore(t, nil)
	_, err := s.Shared("vectors/6502")
	wantError(t, err, true, "VBLANK_TESTDATA")

	want := filepath.Dir(put(t, s.roots[0], "vectors/m68000/nop.json.gz", ""))
	if got, err := s.Shared("vectors/m68000"); got != want {
		t.Errorf("got %q, error %v, want %s", got, err, want)
	}
	_, err = s.Shared("vectors/6502")
	wantError(t, err, false, "vectors/6502")
	_, err = s.Shared("workloads/x.a")
	wantError(t, err, true)

	s.roots = append(s.roots, "../data")
	_, err = s.Shared("vectors/m68000")
	wantError(t, err, false, "absolute")
}
