package reference

// Nothing in this file dials.

import (
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
)

func TestPublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: `1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255
			2606:4700::1 2001:200::1 ::ffff:1.1.1.1 64:ff9b::1.1.1.1`,
		false: `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.0 100.127.255.255 127.0.0.1 127.255.0.9 168.63.129.16 169.254.169.254
			172.16.0.0 172.31.255.255 192.0.0.192 192.0.2.1 192.168.1.1 198.19.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
			:: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 100::1 2001::1 2001:db8::1
			2002:7f00:1:: 3fff::1 fc00::1 fd00:ec2::254 fe80::1 fe80::1%eth0 2001:db8::1%eth0 fec0::1 ff02::1`,
	} {
		for a := range strings.FieldsSeq(addresses) {
			if public(netip.MustParseAddr(a)) != want {
				t.Errorf("public(%s) is not %t", a, want)
			}
		}
	}
	if public(netip.Addr{}) {
		t.Error("the zero address is public")
	}
}

func TestLocal(t *testing.T) {
	for name, want := range map[string]string{
		"a%20b.prg": "a%20b.prg", `C:\games\a.prg`: `C:\games\a.prg`, "c://a.prg": "c://a.prg",
		"part:1.prg": "part:1.prg", "./sth:a.prg": "./sth:a.prg",
		"file:a.prg": "a.prg", "FILE:///x/a%20b.prg": "/x/a b.prg", "file://localhost/a#1.prg": "/a#1.prg", "file:100%.prg": "100%.prg",
	} {
		if got, err := Local(name); err != nil || Remote(name) || filepath.ToSlash(got) != filepath.ToSlash(want) {
			t.Errorf("Local(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
	for name, phrase := range map[string]string{
		"file:": "names no file", "file://me:secret@host/a": "cannot name a host",
		"ftp://me:secret@host/a": "choose from http:, https:", "HTTP://me:secret@host/a": "name a local file",
	} {
		_, err := Local(name)
		wantError(t, err, phrase)
	}
}

func TestSources(t *testing.T) {
	const raw = "https://raw.githubusercontent.com/"
	commit := strings.Repeat("0a", 20)
	latest := func(repo string) (string, error) { return "v2", nil }
	for name, want := range map[string]string{
		"sth:A/B C.zip":                 "https://bbc.xania.org/archive/sth/diskimages/A/B%20C.zip fixed https://bbc.xania.org/archive/sth/tapeimages/A/B%20C.zip fixed",
		"hfe:1.hfe":                     "https://bbc.xania.org/archive/bbcdiscs/hfe/1.hfe fixed",
		"Bitshifters:a#?.ssd":           "https://bitshifters.github.io/content/a%23%3F.ssd",
		"github:o/r/d/a@b.prg":          raw + "o/r/HEAD/d/a@b.prg",
		"github:o/r.go@v1.0/a":          raw + "o/r.go/v1.0/a",
		"github:o/r@~latest/a":          raw + "o/r/v2/a",
		"github:o/r@" + commit + "/a":   raw + "o/r/" + commit + "/a fixed",
		"https://example.com/a.prg?v=1": "https://example.com/a.prg?v=1",
	} {
		sources, err := publicSites.sources(name, latest)
		var got []string
		for _, s := range sources {
			if got = append(got, s.url.String()); s.fixed {
				got = append(got, "fixed")
			}
		}
		if err != nil || !Remote(name) || strings.Join(got, " ") != want {
			t.Errorf("%s gave %v, %v; want %s", name, got, err, want)
		}
	}
	for _, name := range []string{
		"sth:", "sth:../a", "hfe:/a", "github:o/r", "github:o/r@/a", "github:o/../a", "github:o/r@../a",
		"github:me:secret@o/r/a", "http:", "http:a.prg", "http://me:secret/x@host/a", "https://me:secret%@host/",
	} {
		_, err := publicSites.sources(name, latest)
		wantError(t, err, "malformed: write")
	}
}

func TestRedirect(t *testing.T) {
	from, _ := url.Parse("https://me:secret@one.example/d/a?key=secret")
	for location, want := range map[string]string{
		"b":                     "https://me:secret@one.example/d/b",
		"https://one.example/b": "https://me:secret@one.example/b",
		"//two.example/b":       "https://two.example/b",
		"https://two.example/b": "https://two.example/b",
	} {
		if to, err := redirect(from, location); err != nil || to.String() != want {
			t.Errorf("%s leads to %v, %v; want %s", location, to, err, want)
		}
	}
	for _, location := range []string{"file:///a", "http://me:secret@one.example/b", "https://me:secret%@one.example"} {
		_, err := redirect(from, location)
		wantError(t, err, "it redirects")
	}
}

// wantError checks for a phrase, and that no test's password is given away.
func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v; want an error with %q and no secret", err, phrase)
	}
}
