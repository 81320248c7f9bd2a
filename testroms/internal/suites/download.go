package suites

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"github.com/vblank-emu/vblank/internal/atomicfile"
)

func (s Store) url(p pin) string {
	u := url.URL{Path: "/" + p.repo + "/" + p.commit + "/" + p.path}
	return s.server + u.EscapedPath()
}

// download puts a pinned file in the cache. A server that cannot be reached
// leaves the file absent; one that sends the wrong bytes is a fault.
func (s Store) download(ctx context.Context, p pin) (string, error) {
	if s.offline {
		return "", fmt.Errorf("%v is %w and VBLANK_OFFLINE forbids a download", p, ErrAbsent)
	}
	if s.cache == "" {
		return "", fmt.Errorf("%v is %w and there is no cache folder to download it to", p, ErrAbsent)
	}
	data, err := s.fetch(ctx, s.url(p))
	if err != nil {
		return "", fmt.Errorf("%v is %w and the download failed: %v", p, ErrAbsent, err)
	}
	if int64(len(data)) > s.maxSize {
		return "", fmt.Errorf("%s is over the limit of %d bytes: nothing was saved", s.url(p), s.maxSize)
	}
	if got := sum(data); got != p.sum {
		return "", fmt.Errorf("%s has SHA-256 %s, not the pinned %s: nothing was saved", s.url(p), got, p.sum)
	}
	local := filepath.Join(s.cache, "suites", p.repo, p.path)
	if err = os.MkdirAll(filepath.Dir(local), 0o777); err == nil {
		err = atomicfile.Write(local, data)
	}
	if err != nil {
		return "", fmt.Errorf("%v is %w and the cache cannot take it: %v", p, ErrAbsent, err)
	}
	return local, nil
}

// fetch returns a response's body, cut one byte past the size limit.
func (s Store) fetch(ctx context.Context, url string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", resp.Status)
	}
	return io.ReadAll(io.LimitReader(resp.Body, s.maxSize+1))
}
