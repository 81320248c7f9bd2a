package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestHTTPAddresses(t *testing.T) {
	for given, want := range map[string]string{
		"8000": "127.0.0.1:8000", ":8000": "127.0.0.1:8000", "0": "127.0.0.1:0", "[::1]:80": "[::1]:80",
		"0.0.0.0:80": "0.0.0.0:80", "http://127.0.0.1:80/": "127.0.0.1:80",
		"": "takes a port", "localhost": "takes a port", "127.0.0.1:": "takes a port", "99999": "invalid port",
	} {
		_, address, err := resolveHTTP(given)
		if err == nil && address.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v (%v), want %s", given, address, err, want)
		}
	}
}

func TestHTTPFlagMistakes(t *testing.T) {
	t.Setenv("VBLANK_TOKEN", "")
	t.Setenv("VBLANK_HOME", t.TempDir())
	for args, phrase := range map[string]string{
		"--token a":                           "goes only with --http",
		"--http 192.0.2.1:0":                  "needs a token",
		"--http 0 --token=":                   "--token is empty",
		"--http 0 --token-file " + os.DevNull: "has no token",
		"--http 0 --token-file nowhere":       "nowhere",
		"--http 0 --idle-timeout 0":           "more than zero",
		"--http 0 --allow-origin friend.test": "not an origin",
	} {
		var stderr strings.Builder
		status := execute(t.Context(), strings.Fields("mcp "+args), nil, io.Discard, &stderr)
		if status != 2 || !strings.Contains(stderr.String(), phrase) || strings.Contains(stderr.String(), "serving") {
			t.Errorf("%s: status %d, %s", args, status, &stderr)
		}
	}
}

func TestHTTPWithATokenFile(t *testing.T) {
	t.Setenv("VBLANK_TOKEN", "inherited")
	t.Setenv("VBLANK_HOME", t.TempDir())
	file := filepath.Join(t.TempDir(), "tokens")
	if err := os.WriteFile(file, []byte("\uFEFFfirst\r\n\r\n# another\r\n second "), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	log, stderr := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer stderr.Close()
		status <- execute(ctx, []string{"mcp", "--http", "0", "--token-file", file}, nil, io.Discard, stderr)
	}()
	line, _ := bufio.NewReader(log).ReadString('\n')
	go io.Copy(io.Discard, log)
	url := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line)
	for token, want := range map[string]int{"first": 200, "second": 200, "inherited": 401, "# another": 401} {
		request, _ := http.NewRequest("GET", url+"/machines", nil)
		request.Header.Set("Authorization", "Bearer "+token)
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(line, err)
		}
		if reply.Body.Close(); reply.StatusCode != want {
			t.Errorf("%s: status %d, want %d", token, reply.StatusCode, want)
		}
	}
	if cancel(); <-status != 0 {
		t.Error("a signal is not a failure")
	}
}

func TestHTTPKeepsSecretsFromTools(t *testing.T) {
	work, home, other := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("VBLANK_TOKEN", "")
	t.Setenv("VBLANK_HOME", home)
	t.Chdir(work)
	for _, dir := range []string{work, home, other} {
		if err := os.WriteFile(filepath.Join(dir, "tokens.txt"), []byte("first\nsecond\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	apart := filepath.Join(other, "tokens.txt")
	cases := [][]string{
		{"tokens.txt"}, {filepath.Join(home, "tokens.txt")},
		{apart, "--root", other}, {apart, "--docs", other}, {apart, "--docs", apart}, {apart, "--diagnostics", "logs"},
	}
	if link := filepath.Join(other, "link"); os.Symlink(filepath.Join(work, "tokens.txt"), link) == nil {
		cases = append(cases, []string{link})
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel() // a server that starts ends at once, with 0
	for _, args := range cases {
		var stderr strings.Builder
		status := execute(ctx, append([]string{"mcp", "--http", "0", "--token-file"}, args...), nil, io.Discard, &stderr)
		if status != 2 || !strings.Contains(stderr.String(), "every client could read") {
			t.Errorf("%s: status %d, %s", args, status, &stderr)
		}
	}
}

func TestServiceFilesGiveFlagsThatExist(t *testing.T) {
	for _, name := range []string{"vblank.service", "vblank.plist"} {
		flags := regexp.MustCompile(` mcp (--.*tokens)`).FindStringSubmatch(contents(t, filepath.Join("../../examples/service", name)))
		if flags == nil {
			t.Fatalf("%s has no command", name)
		}
		if err := newMCPCommand().ParseFlags(strings.Fields(flags[1])); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
