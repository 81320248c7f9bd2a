package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// nameHeader, or the query parameter client, says which of a user's clients a request is from.
const nameHeader = "Vblank-Client"

// A guard decides which requests are served.
type guard struct {
	tokens         [][sha256.Size]byte
	hosts, origins []string
	loopback       bool
	maxBody        int64
}

var (
	validToken = regexp.MustCompile(`^[!-~]+$`)
	validHost  = regexp.MustCompile(`^([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:\d+)?$`)
	validName  = regexp.MustCompile(`^[\w.-]{0,64}$`)
)

func newGuard(config Config, address net.Addr) (*guard, error) {
	tcp, _ := address.(*net.TCPAddr)
	g := &guard{loopback: tcp != nil && tcp.IP.IsLoopback(), maxBody: config.MaxBody, hosts: []string{"localhost"}}
	if !g.loopback && len(config.Tokens) == 0 {
		return nil, fmt.Errorf("%s is not a loopback address, so serving it needs a token", address)
	}
	for i, token := range config.Tokens {
		if !validToken.MatchString(token) {
			return nil, fmt.Errorf("token %d cannot be sent in a header: use printable ASCII without spaces", i+1)
		}
		g.tokens = append(g.tokens, sha256.Sum256([]byte(token)))
	}
	for _, host := range config.Hosts {
		if !validHost.MatchString(strings.ToLower(host)) {
			return nil, fmt.Errorf("%q is not a host to allow: give a name alone, such as retro.example.com", host)
		}
		g.hosts = append(g.hosts, hostName(host))
	}
	for _, given := range config.Origins {
		origin := strings.TrimSuffix(strings.ToLower(given), "/")
		scheme, host, _ := strings.Cut(origin, "://")
		if !validHost.MatchString(host) {
			return nil, fmt.Errorf("%q is not an origin to allow: give a scheme, a host and any port, such as http://localhost:6274", given)
		}
		if usual, ok := map[string]string{"http": ":80", "https": ":443"}[scheme]; ok { // browsers leave it out
			origin = strings.TrimSuffix(origin, usual)
		}
		g.origins = append(g.origins, origin)
	}
	return g, nil
}

func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

// knows reports whether host is ours. A page can rebind a name to this server, but not a number.
func (g *guard) knows(host string) bool {
	name := hostName(host)
	ip, err := netip.ParseAddr(name)
	return slices.Contains(g.hosts, name) || err == nil && (ip.IsLoopback() || !g.loopback)
}

// checkSite answers a request, and returns false, if it is for a foreign host, from a foreign
// page, or a browser's question about what a page may send.
func (g *guard) checkSite(w http.ResponseWriter, r *http.Request) bool {
	if !g.knows(r.Host) {
		refuse(w, r, http.StatusForbidden, "Host %.80q is not a name of this server: use its address, or start it with --allow-host", r.Host)
		return false
	}
	origin, host := strings.ToLower(r.Header.Get("Origin")), strings.ToLower(r.Host)
	if origin == "" || origin == "http://"+host || origin == "https://"+host {
		return true
	}
	if !slices.Contains(g.origins, origin) {
		refuse(w, r, http.StatusForbidden, "pages from Origin %.80q may not use this server: start it with --allow-origin if they should", origin)
		return false
	}
	h := w.Header()
	h.Set("Access-Control-Allow-Origin", origin)
	h.Set("Access-Control-Expose-Headers", sessionHeader+", WWW-Authenticate")
	h.Set("Vary", "Origin")
	if r.Method != http.MethodOptions {
		return true
	}
	h.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
	h.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	h.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return false
}

// A pass is what the guard has learnt of a request.
type pass struct {
	// user is the number of its token, and name what it calls its client.
	user int
	name string
	body []byte
}

type passKey struct{}

func passOf(r *http.Request) pass { return r.Context().Value(passKey{}).(pass) }

// admit returns the request with its pass and its whole body, or answers it and returns nil.
func (g *guard) admit(w http.ResponseWriter, r *http.Request) *http.Request {
	// A link or an image on another site's page comes with no Origin.
	if site := r.Header.Get("Sec-Fetch-Site"); r.Header.Get("Origin") == "" && (site == "cross-site" || site == "same-site") {
		refuse(w, r, http.StatusForbidden, "another site's page may not link to this: type the address, or use /docs")
		return nil
	}
	user, err := g.user(r.Header.Get("Authorization"))
	if err != nil {
		w.Header().Set("WWW-Authenticate", `Bearer realm="vblank"`)
		refuse(w, r, http.StatusUnauthorized, "%v", err)
		return nil
	}
	p := pass{user: user}
	if p.name, err = clientName(r); err != nil {
		refuse(w, r, http.StatusBadRequest, "%v", err)
		return nil
	}
	if r.ContentLength <= g.maxBody {
		p.body, err = io.ReadAll(io.LimitReader(r.Body, g.maxBody+1))
	}
	switch {
	case max(r.ContentLength, int64(len(p.body))) > g.maxBody:
		refuse(w, r, http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes: pass large data as a file, or start the server with a higher --max-source", g.maxBody)
	case errors.Is(err, os.ErrDeadlineExceeded):
		refuse(w, r, http.StatusRequestTimeout, "the body did not all arrive in time: check Content-Length")
	case err != nil:
		refuse(w, r, http.StatusBadRequest, "the body could not be read: %v", err)
	default:
		r = r.WithContext(context.WithValue(r.Context(), passKey{}, p))
		r.Body = io.NopCloser(bytes.NewReader(p.body))
		return r
	}
	return nil
}

// clientName refuses a name that was meant and cannot be read, as the request would otherwise
// go to the client that all share.
func clientName(r *http.Request) (string, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	name := cmp.Or(r.Header.Get(nameHeader), query.Get("client"))
	switch {
	case err != nil:
		return "", fmt.Errorf("the URL's query cannot be read (%w): percent-encode its values", err)
	case name == "" && query.Has("client"):
		return "", errors.New("?client= is empty: give a name, or leave it out")
	case !validName.MatchString(name):
		return "", fmt.Errorf("%.80q cannot name a client: use at most 64 letters, digits, dots, dashes and underscores", name)
	}
	return name, nil
}

// user takes the same time whichever token is given, and however near it is to one.
func (g *guard) user(authorization string) (int, error) {
	if len(g.tokens) == 0 {
		return 0, nil
	}
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return 0, errors.New(`this server needs its token: send the header "Authorization: Bearer TOKEN"`)
	}
	given, user := sha256.Sum256([]byte(strings.TrimSpace(token))), 0
	for i, known := range g.tokens {
		user = subtle.ConstantTimeSelect(subtle.ConstantTimeCompare(given[:], known[:]), i+1, user)
	}
	if user == 0 {
		return 0, errors.New("the bearer token is wrong: send one that the server was started with")
	}
	return user, nil
}

// A refusal is the body of any reply but a success.
type refusal struct {
	Error string `json:"error"`
}

// refuse answers at once, though the body may still be on its way.
func refuse(w http.ResponseWriter, r *http.Request, status int, format string, values ...any) {
	control := http.NewResponseController(w)
	unread := r.ContentLength != 0 && r.Context().Value(passKey{}) == nil
	if unread {
		w.Header().Set("Connection", "close")
		_ = control.EnableFullDuplex() // HTTP/2 always is
	}
	sendJSON(w, status, refusal{fmt.Sprintf(format, values...)})
	// Many clients read nothing until they have sent everything, and would see only a broken pipe.
	if unread && control.Flush() == nil && control.SetReadDeadline(time.Now().Add(2*time.Second)) == nil {
		_, _ = io.Copy(io.Discard, r.Body)
	}
}
