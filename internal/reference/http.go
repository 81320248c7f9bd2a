package reference

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
	"unicode"

	"github.com/andybalholm/brotli"
)

const maxRedirects = 10

var (
	errPrivate  = errors.New("not public: if you trust it, start vblank with --allow-private")
	errNotFound = errors.New("the server has no such file (404): check the name, and its capitals")
)

// An outage is a failure that says nothing about the file, so that an old copy may serve.
type outage struct{ error }

// download asks the server for a file, or whether old, if not nil, is still right.
func (j *job) download(u *url.URL, old *entry) (*entry, error) {
	var private atomic.Bool
	// Control sees each address after its name is resolved and before any packet is
	// sent. There is no proxy, as that would do the dialling out of sight.
	dialer := net.Dialer{Timeout: j.Timeout, Control: func(_, address string, _ syscall.RawConn) error {
		a, err := netip.ParseAddrPort(address)
		if err != nil || j.public(a) {
			return err
		}
		if !j.AllowPrivate {
			return fmt.Errorf("the address %s is %w", a.Addr(), errPrivate)
		}
		private.Store(true)
		return nil
	}}
	transport := &http.Transport{
		DialContext: dialer.DialContext, TLSHandshakeTimeout: j.Timeout,
		DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: 1 << 20,
	}
	resp, err := j.follow(transport, u, old)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()

	e := &entry{Name: fileName(u, resp), ETag: resp.Header.Get("ETag"), Modified: resp.Header.Get("Last-Modified")}
	answer := fmt.Sprintf("the server answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	switch code := resp.StatusCode; {
	case code == http.StatusOK:
		e.data, err = j.body(resp)
	case code == http.StatusNotModified && old != nil:
		*e = *old
	case code == http.StatusNotFound:
		err = errNotFound
	case code >= 500, code == http.StatusTooManyRequests, resp.Header.Get("X-RateLimit-Remaining") == "0":
		err = outage{fmt.Errorf("%s: try again later", answer)}
	default:
		err = fmt.Errorf("%s: check the reference, and that you may read it", answer)
	}
	e.Private = e.Private || private.Load()
	e.Expires = time.Now().Add(lifetime(resp.Header.Get("Cache-Control"), e.ETag != "" || e.Modified != ""))
	return e, err
}

// follow returns the response at the end of any redirects. An [http.Client] would quote
// URLs in its errors, and pass their queries on as the referrer.
func (j *job) follow(transport http.RoundTripper, u *url.URL, old *entry) (*http.Response, error) {
	for range maxRedirects + 1 {
		req := (&http.Request{Method: http.MethodGet, URL: u, Header: http.Header{"User-Agent": {"vblank"}}}).WithContext(j.ctx)
		if u.User != nil {
			password, _ := u.User.Password()
			req.SetBasicAuth(u.User.Username(), password)
		}
		if old != nil && old.ETag != "" {
			req.Header.Set("If-None-Match", old.ETag)
		} else if old != nil && old.Modified != "" {
			req.Header.Set("If-Modified-Since", old.Modified)
		}
		resp, err := transport.RoundTrip(req)
		if err != nil {
			return nil, j.failed(err)
		}
		location := resp.Header.Get("Location")
		if resp.StatusCode/100 != 3 || resp.StatusCode == http.StatusNotModified || location == "" {
			return resp, nil
		}
		resp.Body.Close()
		if u, err = redirect(u, location); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("it redirects more than %d times: give the file's own URL", maxRedirects)
}

// redirect returns where a Location leads. Credentials stay with their own server.
func redirect(from *url.URL, location string) (*url.URL, error) {
	to, err := from.Parse(location)
	switch {
	case err != nil || to.Hostname() == "" || to.Scheme != "http" && to.Scheme != "https":
		return nil, errors.New("it redirects to something that is not an http or https URL: give the file's own URL")
	case from.Scheme == "https" && to.Scheme == "http":
		return nil, fmt.Errorf("it redirects from https to %s: give that URL if you trust it", shown(to))
	case to.Scheme == from.Scheme && to.Host == from.Host:
		to.User = cmp.Or(to.User, from.User)
	case to.User == from.User:
		to.User = nil
	}
	return to, nil
}

func (j *job) body(resp *http.Response) ([]byte, error) {
	if resp.ContentLength > j.MaxSize {
		return nil, j.tooLarge()
	}
	// Some servers compress unasked: the HFE archive keeps its files as Brotli.
	r, err := io.Reader(resp.Body), error(nil)
	switch encoding := strings.ToLower(resp.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
	case "br":
		r = brotli.NewReader(r)
	case "gzip", "x-gzip":
		if r, err = gzip.NewReader(r); err != nil {
			return nil, j.failed(err)
		}
	default:
		return nil, fmt.Errorf("the server sent it in the unknown encoding %.20q: download it with another program", encoding)
	}
	data, err := io.ReadAll(io.LimitReader(r, j.MaxSize+1))
	switch {
	case err != nil:
		return nil, j.failed(err)
	case int64(len(data)) > j.MaxSize:
		return nil, j.tooLarge()
	case len(data) == 0:
		return nil, errors.New("the server sent an empty file: check the reference")
	case strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") && strings.HasPrefix(http.DetectContentType(data), "text/html"):
		return nil, errors.New("it is a web page: give the link that downloads the file, or github:owner/repo/path")
	}
	return data, nil
}

func (j *job) tooLarge() error {
	return fmt.Errorf("it is over the limit of %d bytes for a file: start vblank with a higher --max-file", j.MaxSize)
}

// failed explains an error in connecting or reading.
func (j *job) failed(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok && errors.Is(err, errPrivate) {
		return op.Err
	}
	switch j.ctx.Err() {
	case context.Canceled:
		return context.Canceled
	case context.DeadlineExceeded:
		return outage{fmt.Errorf("the download took over %v: try again, or start vblank with a longer --download-timeout", j.Timeout)}
	}
	return outage{fmt.Errorf("the download failed (%v): check the reference and the connection", err)}
}

var maxAge = regexp.MustCompile(`\bmax-age=(\d{1,9})`)

// lifetime is how long a copy serves before the server is asked again. To ask costs
// little if the server can answer that nothing has changed.
func lifetime(cacheControl string, canRevalidate bool) time.Duration {
	if strings.Contains(cacheControl, "no-cache") || strings.Contains(cacheControl, "no-store") {
		return 0
	}
	if m := maxAge.FindStringSubmatch(cacheControl); m != nil {
		seconds, _ := strconv.Atoi(m[1])
		return min(time.Duration(seconds)*time.Second, 24*time.Hour)
	}
	if canRevalidate {
		return 0
	}
	return 5 * time.Minute
}

// fileName is the end of the URL, or the server's name for the file if that is a script's.
func fileName(u *url.URL, resp *http.Response) string {
	name := u.Path
	if ext := path.Ext(name); ext == "" || ext == ".php" {
		_, params, _ := mime.ParseMediaType(resp.Header.Get("Content-Disposition"))
		name = cmp.Or(params["filename"], resp.Request.URL.Path)
	}
	name = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return -1
		}
		return r
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	return cmp.Or(strings.TrimLeft(name, "."), "download")
}
