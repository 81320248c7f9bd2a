package reference

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"time"
)

// A Downloader gets remote references. The zero value keeps to public addresses.
type Downloader struct {
	// AllowPrivate lets it reach any address. It is for the user alone to set.
	AllowPrivate bool
	// MaxSize is the most bytes in a file. Zero means 64 MiB.
	MaxSize int64
	// Timeout is the longest that one reference may take. Zero means a minute.
	Timeout time.Duration

	// These let a test's own servers stand in for the internet.
	sites  sites
	public func(netip.AddrPort) bool
}

// A File is what a reference stands for.
type File struct {
	// Name has no folder. Its extension may tell the format.
	Name     string
	Data     []byte // never nil
	Warnings []string
}

// NoIncludes is how downloaded source opens other files: it does not.
func NoIncludes(string) (io.ReadCloser, error) {
	return nil, errors.New("downloaded source may not include other files: refer to a zip that holds them all, or save it and name the local file")
}

// Get returns the file that a [Remote] name stands for, from the cache if it can.
func (d Downloader) Get(ctx context.Context, name string) (File, error) {
	d.MaxSize, d.Timeout = cmp.Or(d.MaxSize, 64<<20), cmp.Or(d.Timeout, time.Minute)
	d.sites = cmp.Or(d.sites, publicSites)
	if d.public == nil {
		d.public = func(a netip.AddrPort) bool { return public(a.Addr()) }
	}
	ctx, cancel := context.WithTimeout(ctx, d.Timeout)
	defer cancel()

	j := &job{Downloader: d, ctx: ctx}
	sources, err := d.sites.sources(name, j.latestTag)
	for _, s := range sources {
		e, getErr := j.get(s)
		if getErr == nil {
			return File{e.Name, e.data, j.warnings}, nil
		}
		if err == nil || errors.Is(err, errNotFound) && !errors.Is(getErr, errNotFound) {
			err = getErr
		}
	}
	return File{}, err
}

// A job is the getting of one reference.
type job struct {
	Downloader
	ctx      context.Context
	warnings []string
}

func offline() bool {
	value := os.Getenv("VBLANK_OFFLINE")
	return value != "" && value != "0"
}

// get chooses between the cache and the server.
func (j *job) get(s source) (*entry, error) {
	where := shown(s.url)
	old := cached(s.url)
	if old != nil && old.Private && !j.AllowPrivate {
		if offline() {
			return nil, fmt.Errorf("%s: the cached copy came from an address that is %w", where, errPrivate)
		}
		old = nil
	}
	e, err := old, error(nil)
	switch {
	case old != nil && (offline() || s.fixed || time.Now().Before(old.Expires)):
	case offline():
		err = errors.New("it is not in the cache, and VBLANK_OFFLINE forbids a download: unset that, or name a local file")
	default:
		e, err = j.download(s.url, old)
		if _, down := errors.AsType[outage](err); down && old != nil {
			j.warnings = append(j.warnings, fmt.Sprintf("%s: using the cached copy, which may be out of date: %v", where, err))
			e, err = old, nil
		} else if err == nil {
			if err := e.store(s.url); err != nil {
				j.warnings = append(j.warnings, fmt.Sprintf("%s was not cached: %v", where, err))
			}
		}
	}
	if err == nil && int64(len(e.data)) > j.MaxSize {
		err = j.tooLarge()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", where, err)
	}
	return e, nil
}

// latestTag asks GitHub for the tag of a repository's latest release.
func (j *job) latestTag(repo string) (string, error) {
	sources, err := under("github", "repos/"+repo+"/releases/latest", false, j.sites.githubAPI)
	if err != nil {
		return "", err
	}
	defer func(limit int64) { j.MaxSize = limit }(j.MaxSize)
	j.MaxSize = 4 << 20 // the user's limit is for the file
	var release struct {
		Tag string `json:"tag_name"`
	}
	e, err := j.get(sources[0])
	if err == nil && (json.Unmarshal(e.data, &release) != nil || !plainPath(release.Tag)) {
		err = errors.New("the answer names no tag")
	}
	if err != nil {
		return "", fmt.Errorf("the latest release of %s cannot be found (%w): write a tag or branch in place of ~latest", repo, err)
	}
	return release.Tag, nil
}
