package reference

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
)

// A site is a loopback server, and a downloader for which it is every site and
// the only public address.
type site struct {
	*httptest.Server
	Downloader
	t    *testing.T
	hits atomic.Int32
}

func serve(t *testing.T, handle http.HandlerFunc) *site {
	t.Setenv("VBLANK_HOME", t.TempDir())
	t.Setenv("VBLANK_OFFLINE", "")
	s := &site{t: t}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.hits.Add(1)
		handle(w, r)
	}))
	t.Cleanup(s.Close)
	s.sites = sites{s.URL + "/discs", s.URL + "/tapes", s.URL + "/hfe", s.URL + "/demos", s.URL + "/raw", s.URL + "/api"}
	s.public = func(a netip.AddrPort) bool { return a.String() == s.Listener.Addr().String() }
	return s
}

func echo(w http.ResponseWriter, r *http.Request) { io.WriteString(w, r.URL.Path) }

// want checks a file's content, and the number of requests that it took.
func (s *site) want(name, content string, requests int32) File {
	s.t.Helper()
	s.hits.Store(0)
	file, err := s.Get(s.t.Context(), name)
	if err != nil || string(file.Data) != content || s.hits.Load() != requests {
		s.t.Errorf("%s gave %q, %v in %d requests; want %q in %d", name, file.Data, err, s.hits.Load(), content, requests)
	}
	return file
}

func (s *site) refuse(name, phrase string) {
	s.t.Helper()
	_, err := s.Get(s.t.Context(), name)
	wantError(s.t, err, phrase)
}

func (s *site) withSecrets(path string) string {
	return strings.Replace(s.URL, "//", "//secretuser:secret@", 1) + path + "?key=secret"
}

func cacheFiles() []string {
	files, _ := filepath.Glob(filepath.Join(os.Getenv("VBLANK_HOME"), CacheFolder, "*"))
	return files
}

func TestPrefixes(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache")
		switch r.URL.Path {
		case "/api/repos/o/r/releases/latest":
			io.WriteString(w, `{"tag_name": "v2"}`)
		case "/discs/tape.zip", "/api/repos/o/none/releases/latest":
			http.NotFound(w, r)
		default:
			echo(w, r)
		}
	})
	s.want("sth:A/B C.zip", "/discs/A/B C.zip", 1)
	s.want("sth:A/B C.zip", "/discs/A/B C.zip", 0)
	s.want("sth:tape.zip", "/tapes/tape.zip", 2)
	s.want("hfe:1.hfe", "/hfe/1.hfe", 1)
	s.want("bitshifters:a.ssd", "/demos/a.ssd", 1)
	s.want("bitshifters:a.ssd", "/demos/a.ssd", 1)
	s.want("github:o/r@~latest/a.prg", "/raw/o/r/v2/a.prg", 2)
	s.refuse("github:o/none@~latest/a.prg", "latest release of o/none")
	s.refuse("github:o/junk@~latest/a.prg", "names no tag")

	t.Setenv("VBLANK_OFFLINE", "1")
	s.want("github:o/r@~latest/a.prg", "/raw/o/r/v2/a.prg", 0)
	s.want("sth:tape.zip", "/tapes/tape.zip", 0)
	if s.refuse("hfe:2.hfe", "VBLANK_OFFLINE"); s.hits.Load() != 0 {
		t.Error("a request was made offline")
	}
}

func TestCache(t *testing.T) {
	var version, unchanged atomic.Int32
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		tag := fmt.Sprint(version.Load())
		w.Header().Set("ETag", tag)
		switch {
		case tag == "404", tag == "503":
			w.WriteHeader(int(version.Load()))
		case r.Header.Get("If-None-Match") == tag:
			unchanged.Add(1)
			w.WriteHeader(http.StatusNotModified)
		default:
			io.WriteString(w, tag)
		}
	})
	name := s.URL + "/a.prg"
	s.want(name, "0", 1)
	if s.want(name, "0", 1); unchanged.Load() != 1 {
		t.Error("the copy was not revalidated")
	}
	version.Store(1)
	s.want(name, "1", 1)

	path := cacheFiles()[0]
	content, _ := os.ReadFile(path)
	if err := os.WriteFile(path, append(content, "damage"...), 0o666); err != nil {
		t.Fatal(err)
	}
	s.want(name, "1", 1)

	version.Store(404)
	s.refuse(name, "no such file")
	version.Store(503)
	if file := s.want(name, "1", 1); !strings.Contains(fmt.Sprint(file.Warnings), "out of date") {
		t.Errorf("an old copy came with warnings %q", file.Warnings)
	}
}

func TestTrim(t *testing.T) {
	s := serve(t, echo)
	s.want(s.URL+"/old", "/old", 1)
	old := cacheFiles()[0]
	if err := os.Chtimes(old, time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	s.want(s.URL+"/new", "/new", 1)
	info, _ := os.Stat(old)
	trim(filepath.Dir(old), info.Size()*3/2)
	s.want(s.URL+"/new", "/new", 0)
	s.want(s.URL+"/old", "/old", 1)
}

func TestPrivateAddresses(t *testing.T) {
	inner := serve(t, echo)
	outer := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, inner.withSecrets("/b"), http.StatusFound)
	})
	outer.refuse(inner.withSecrets("/a"), "--allow-private")
	outer.refuse(outer.URL, "--allow-private")
	_, err := Downloader{}.Get(t.Context(), inner.URL)
	wantError(t, err, "--allow-private")
	if outer.hits.Load() != 1 || inner.hits.Load() != 0 {
		t.Errorf("the servers had %d and %d requests; want 1 and 0", outer.hits.Load(), inner.hits.Load())
	}

	outer.AllowPrivate = true
	outer.want(outer.URL, "/b", 1)
	outer.AllowPrivate = false // the cache is no way round
	outer.refuse(outer.URL, "--allow-private")
	t.Setenv("VBLANK_OFFLINE", "1")
	outer.refuse(outer.URL, "--allow-private")
}

func TestCredentials(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, "got:"+r.Header.Get("Authorization")+r.Referer())
	})
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.Redirect(w, r, other.URL, http.StatusFound)
	})
	s.AllowPrivate = true
	s.refuse(s.URL+"/a.prg", "401")
	s.want(s.withSecrets("/a.prg"), "got:", 1)
	path := cacheFiles()[0]
	if content, err := os.ReadFile(path); err != nil || strings.Contains(path+string(content), "secret") {
		t.Errorf("%s holds %q, %v", path, content, err)
	}
}

func TestAnswers(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		compress := func(encoding string, c io.WriteCloser) {
			w.Header().Set("Content-Encoding", encoding)
			io.WriteString(c, r.FormValue("text"))
			c.Close()
		}
		switch r.URL.Path {
		case "/br":
			compress("br", brotli.NewWriter(w))
		case "/gzip":
			compress("gzip", gzip.NewWriter(w))
		case "/get.php":
			w.Header().Set("Content-Disposition", `attachment; filename="../x/game.prg"`)
			echo(w, r)
		case "/large":
			w.Write(make([]byte, 101))
		case "/cut":
			w.Header().Set("Content-Length", "50")
			echo(w, r)
		case "/page":
			io.WriteString(w, "<!DOCTYPE html><p>Hello")
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/slow":
			echo(w, r)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	})
	s.MaxSize = 100
	for path, phrase := range map[string]string{
		"/large": "--max-file", "/cut": "unexpected EOF", "/page": "web page", "/loop": "more than 10", "/empty": "empty",
	} {
		s.refuse(s.withSecrets(path), phrase)
	}
	s.refuse(s.URL+"/br?text="+strings.Repeat("a", 101), "--max-file")
	s.Timeout = 30 * time.Millisecond
	s.refuse(s.withSecrets("/slow"), "--download-timeout")
	s.Timeout = 0
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Get(ctx, s.URL+"/slow"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled download gave %v", err)
	}
	if files := cacheFiles(); files != nil {
		t.Errorf("failures left %v", files)
	}

	s.want(s.URL+"/br?text=one", "one", 1)
	s.want(s.URL+"/br?text=two", "two", 1)
	s.want(s.URL+"/gzip?text=one", "one", 1)
	for _, requests := range []int32{1, 0} {
		if file := s.want(s.URL+"/get.php?id=1", "/get.php", requests); file.Name != "game.prg" {
			t.Errorf("the file is named %q", file.Name)
		}
	}
	s.MaxSize = 2
	s.refuse(s.URL+"/br?text=one", "--max-file")
}
