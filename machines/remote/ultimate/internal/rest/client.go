// Package rest speaks the Ultimate's REST API, as its manual describes it
// (1541u-documentation, "REST API Calls").
//
// Each request has a connection of its own and is sent once. No proxy is used and no
// redirect followed, so the password goes to the device alone.
package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"
)

// A Client reaches one device.
type Client struct {
	Address  string // host:port
	Password string
	Timeout  time.Duration
	// Prefix is that of the device's variables, for errors to name: "C64U".
	Prefix string

	mu            sync.Mutex // the transport dials in a goroutine that may outlive a request
	local, remote netip.Addr
}

// Ends returns the addresses of this computer and the device in the last connection.
func (c *Client) Ends() (local, remote netip.Addr) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.local, c.remote
}

// A Request is for /v1/<Route>[/<Path>][:<Command>][?<Query>].
type Request struct {
	Method, Route string
	Path          []string
	Command       string
	// Query is names and values by turns. A pair with an empty value is left out.
	Query []string

	body        []byte
	contentType string
}

// Get makes a request that changes nothing.
func Get(route, command string, query ...string) Request {
	return Request{Method: http.MethodGet, Route: route, Command: command, Query: query}
}

// Put makes a request that acts.
func Put(route, command string, query ...string) Request {
	return Request{Method: http.MethodPut, Route: route, Command: command, Query: query}
}

// At adds a path.
func (r Request) At(path ...string) Request {
	r.Path = path
	return r
}

func (r Request) post(contentType string, body []byte) Request {
	r.Method, r.contentType, r.body = http.MethodPost, contentType, body
	return r
}

// An Attachment is a file to send. The device goes by its name's extension.
type Attachment struct {
	Name string
	Data []byte
}

// With makes the request one that carries files.
func (r Request) With(files ...Attachment) Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, f := range files {
		part, _ := form.CreateFormFile("file", FileName(f.Name)) // a buffer takes every write
		part.Write(f.Data)
	}
	form.Close()
	return r.post(form.FormDataContentType(), body.Bytes())
}

// FileName returns the name under which an attachment is sent: the end of its own, in
// characters that any file system takes.
func FileName(name string) string {
	name = strings.Map(func(c rune) rune {
		if c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '.' || c == '-' {
			return c
		}
		return '_'
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	return name[max(0, len(name)-48):]
}

func (r Request) String() string { return strings.TrimSuffix(r.Route+":"+r.Command, ":") }

func (r Request) target() string {
	var s strings.Builder
	s.WriteString("/v1/" + r.Route)
	for _, segment := range r.Path {
		s.WriteString("/" + escape(segment))
	}
	if r.Command != "" {
		s.WriteString(":" + r.Command)
	}
	for i, joint := 0, "?"; i < len(r.Query); i += 2 {
		if r.Query[i+1] != "" {
			s.WriteString(joint + r.Query[i] + "=" + escape(r.Query[i+1]))
			joint = "&"
		}
	}
	return s.String()
}

// escape is stricter than net/url's, since a colon begins the command and a plus may or
// may not be a space.
func escape(text string) string {
	var s strings.Builder
	for _, c := range []byte(text) {
		if c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || strings.IndexByte("-_.*", c) >= 0 {
			s.WriteByte(c)
		} else {
			fmt.Fprintf(&s, "%%%02X", c)
		}
	}
	return s.String()
}

const (
	// maxReply is room for a trace of the bus, the longest of replies.
	maxReply = 8 << 20
	// bytesPerTimeout lengthens the wait for an upload, which is slow over Wi-Fi.
	bytesPerTimeout = 512 << 10
)

// Do sends a request and decodes its JSON reply into result, which may be nil.
func (c *Client) Do(ctx context.Context, r Request, result any) error {
	body, _, err := c.exchange(ctx, r)
	if err != nil {
		return err
	}
	var envelope struct{ Errors *[]string }
	if json.Unmarshal(body, &envelope) != nil || envelope.Errors == nil || result != nil && json.Unmarshal(body, result) != nil {
		return c.garbled(r)
	}
	if len(*envelope.Errors) > 0 {
		return c.refusal(r, http.StatusOK, body)
	}
	return nil
}

// Bytes sends a request whose reply is raw, and has that length unless it is negative.
func (c *Client) Bytes(ctx context.Context, r Request, length int) ([]byte, error) {
	body, isJSON, err := c.exchange(ctx, r)
	switch {
	case err != nil:
		return nil, err
	case isJSON:
		return nil, c.refusal(r, http.StatusOK, body)
	case length >= 0 && len(body) != length:
		return nil, c.garbled(r)
	}
	return body, nil
}

func (c *Client) exchange(ctx context.Context, r Request) (body []byte, isJSON bool, err error) {
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	patience := c.Timeout * time.Duration(1+len(r.body)/bytesPerTimeout)
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, r.Method, "http://"+c.Address+r.target(), bytes.NewReader(r.body))
	if err != nil {
		return nil, false, fmt.Errorf("%q is not an address: check %s_HOST", c.Address, c.Prefix)
	}
	if c.Password != "" {
		request.Header.Set("X-Password", c.Password)
	}
	if r.contentType != "" {
		request.Header.Set("Content-Type", r.contentType)
	}
	dialled := make(chan struct{}, 1)
	transport := http.Transport{DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: 16 << 10}
	transport.DialContext = func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := c.dial(limited, network, address)
		if err == nil {
			dialled <- struct{}{}
		}
		return conn, err
	}
	reply, err := transport.RoundTrip(request)
	if err == nil {
		defer reply.Body.Close()
		body, err = io.ReadAll(io.LimitReader(reply.Body, maxReply+1))
	}
	if deadline, ok := ctx.Deadline(); ok && err != nil && !time.Now().Before(deadline) {
		<-ctx.Done() // a dial can notice first
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, false, ctx.Err()
	case err != nil && len(dialled) == 0:
		return nil, false, c.unreachable(err)
	case err != nil && limited.Err() != nil:
		return nil, false, c.fault(r, fmt.Sprintf("did not answer %s within %v", r, patience), "see that it is on, and not busy with a long job")
	case err != nil && wasCut(err):
		return nil, false, c.fault(r, fmt.Sprintf("cut the connection during %s", r), "check its power and network")
	case err != nil, len(body) > maxReply:
		return nil, false, c.garbled(r)
	case reply.StatusCode != http.StatusOK:
		return nil, false, c.refusal(r, reply.StatusCode, body)
	}
	return body, strings.HasPrefix(reply.Header.Get("Content-Type"), "application/json"), nil
}

func (c *Client) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.local = conn.LocalAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()
		c.remote = conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()
	}
	return conn, err
}

func wasCut(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || strings.Contains(err.Error(), "server closed")
}
