// Package reference finds the file that a name such as
// github:owner/repo/game.prg stands for, and downloads it through a cache.
// The forms are described in docs/files.md.
package reference

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// remoteSchemes are the prefixes of what must be downloaded.
var remoteSchemes = []string{"http", "https", "github", "sth", "hfe", "bitshifters"}

// One letter before a colon is a Windows drive.
var schemePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+:`)

// split returns a name's scheme in lower case, or "", and the rest.
func split(name string) (scheme, rest string) {
	prefix := schemePattern.FindString(name)
	return strings.ToLower(strings.TrimSuffix(prefix, ":")), name[len(prefix):]
}

// Remote reports whether a name is one for [Downloader.Get].
func Remote(name string) bool {
	scheme, _ := split(name)
	return slices.Contains(remoteSchemes, scheme)
}

// Local returns the path that a name stands for, which is the name itself unless
// it begins with file:. A reference of another kind is an error.
func Local(name string) (string, error) {
	switch scheme, rest := split(name); {
	case scheme == "file":
		return filePath(rest)
	case Remote(name):
		return "", fmt.Errorf("only programs and symbols can come from %s: references: name a local file", scheme)
	case scheme != "" && strings.HasPrefix(rest, "//"):
		return "", fmt.Errorf("%s: is not a kind of reference: choose from %s: or file:, or give a path", scheme, strings.Join(remoteSchemes, ":, "))
	}
	return name, nil
}

func filePath(rest string) (string, error) {
	if after, ok := strings.CutPrefix(rest, "//"); ok {
		host, path, _ := strings.Cut(after, "/")
		if host != "" && !strings.EqualFold(host, "localhost") {
			return "", errors.New("a file: reference cannot name a host: write file:///absolute/path or file:relative/path")
		}
		rest = "/" + path
	}
	if path, err := url.PathUnescape(rest); err == nil { // else the % is part of the name
		rest = path
	}
	if rest == "" {
		return "", errors.New("file: names no file: write file:///absolute/path or file:relative/path")
	}
	if drive := strings.TrimPrefix(rest, "/"); filepath.VolumeName(drive) != "" { // file:///C:/games
		rest = drive
	}
	if len(filepath.VolumeName(rest)) > len("C:") {
		return "", errors.New("a file: reference cannot name a network share: give its plain path")
	}
	return filepath.FromSlash(rest), nil
}

// sites are the URLs of the folders that the prefixes stand for.
type sites struct {
	sthDiscs, sthTapes, hfe, bitshifters, github, githubAPI string
}

// publicSites are those that jsbeeb's references use.
var publicSites = sites{
	sthDiscs:    "https://bbc.xania.org/archive/sth/diskimages",
	sthTapes:    "https://bbc.xania.org/archive/sth/tapeimages",
	hfe:         "https://bbc.xania.org/archive/bbcdiscs/hfe",
	bitshifters: "https://bitshifters.github.io/content",
	github:      "https://raw.githubusercontent.com",
	githubAPI:   "https://api.github.com",
}

// A source is one place where a file may be.
type source struct {
	url   *url.URL
	fixed bool // what is there never changes
}

var (
	githubPattern = regexp.MustCompile(`^([\w-]+/[\w.-]+)(?:@([^/:]+))?/(.+)$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// sources returns the places to try, in turn. latest gives the tag of a repository's
// latest release. A malformed name is not quoted, as it may hold a password anywhere.
func (s sites) sources(name string, latest func(repo string) (string, error)) ([]source, error) {
	scheme, rest := split(name)
	switch scheme {
	case "http", "https":
		u, err := url.Parse(name)
		if err != nil || u.Hostname() == "" {
			return nil, fmt.Errorf("the URL is malformed: write %s://host/path, with %%-escapes for special characters", scheme)
		}
		return []source{{url: u}}, nil
	case "sth":
		return under(scheme, rest, true, s.sthDiscs, s.sthTapes)
	case "hfe":
		return under(scheme, rest, true, s.hfe)
	case "bitshifters":
		return under(scheme, rest, false, s.bitshifters)
	}
	m := githubPattern.FindStringSubmatch(rest)
	if scheme != "github" || m == nil || !plainPath(rest) {
		return nil, errors.New("the reference is malformed: write github:owner/repo/path, with @branch, @tag, @commit or @~latest after repo if needed")
	}
	repo, ref, path := m[1], cmp.Or(m[2], "HEAD"), m[3]
	if ref == "~latest" {
		var err error
		if ref, err = latest(repo); err != nil {
			return nil, err
		}
	}
	return under(scheme, repo+"/"+ref+"/"+path, commitPattern.MatchString(ref), s.github)
}

// under returns a path, taken literally, in each of some folders.
func under(scheme, path string, fixed bool, folders ...string) ([]source, error) {
	if !plainPath(path) {
		return nil, fmt.Errorf(`the reference is malformed: write %s:folder/file, with no empty, "." or ".." part`, scheme)
	}
	var sources []source
	for _, folder := range folders {
		u, err := url.Parse(folder)
		if err != nil {
			return nil, err
		}
		u.Path += "/" + path
		sources = append(sources, source{u, fixed})
	}
	return sources, nil
}

func plainPath(path string) bool {
	return !slices.ContainsFunc(strings.Split(path, "/"), func(part string) bool {
		return part == "" || part == "." || part == ".."
	})
}

// shown is a URL without its user, password and query, any of which may be secret.
func shown(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}
