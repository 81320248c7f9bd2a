package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vblank-emu/vblank/mcpserver"
)

// httpFlags are those of vblank mcp that choose HTTP, or go only with it.
type httpFlags struct {
	address, token, tokenFile string
	access                    mcpserver.HTTPOptions
}

func (h *httpFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&h.address, "http", "", "serve HTTP at this `address`; 8000 or :8000 is on loopback")
	flags.StringVar(&h.token, "token", "", "require this bearer `token`; VBLANK_TOKEN keeps it out of the process list")
	flags.StringVar(&h.tokenFile, "token-file", "", "require a bearer token from this `file`, which has one a line")
	flags.StringSliceVar(&h.access.AllowHosts, "allow-host", nil, "also answer to this host `name` (repeatable)")
	flags.StringSliceVar(&h.access.AllowOrigins, "allow-origin", nil, "let pages from this `origin` use the server (repeatable)")
	flags.IntVar(&h.access.MaxClients, "max-clients", 256, "most HTTP clients at once")
	flags.IntVar(&h.access.MaxClientMachines, "max-client-machines", 64, "most machines that one HTTP client may have")
	flags.DurationVar(&h.access.IdleTimeout, "idle-timeout", 30*time.Minute, "discard an HTTP client's machines after this `time` without a request")
	cmd.MarkFlagsMutuallyExclusive("token", "token-file")
}

// serve serves HTTP if that is asked for, and else standard input and output.
func (h *httpFlags) serve(cmd *cobra.Command, options mcpserver.Options, diagnostics string) (err error) {
	given := cmd.Flags().Changed
	if !given("http") {
		for _, name := range []string{"token", "token-file", "allow-host", "allow-origin", "max-clients", "max-client-machines", "idle-timeout"} {
			if given(name) {
				return fmt.Errorf("--%s goes only with --http: add that, or leave this out", name)
			}
		}
		return mcpserver.Serve(cmd.Context(), nil, options)
	}
	if h.access.Tokens, err = h.tokens(given); err != nil {
		return err
	}
	if given("token-file") {
		h.access.Private = append(h.access.Private, h.tokenFile)
	}
	if len(h.access.Tokens) > 1 && diagnostics != "" { // they tell of every client's calls
		h.access.Private = append(h.access.Private, diagnostics)
	}
	host, address, err := resolveHTTP(h.address)
	if err != nil {
		return err
	}
	if !address.IP.IsLoopback() && len(h.access.Tokens) == 0 {
		return fmt.Errorf("other computers can reach %s, so it needs a token: set VBLANK_TOKEN or give --token-file, or use --http %d for this computer alone", h.address, address.Port)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w: choose another address, or port 0 for any that is free", err)
	}
	if net.ParseIP(host) == nil {
		h.access.AllowHosts = append(h.access.AllowHosts, host)
	}
	announce := sync.OnceFunc(func() {
		fmt.Fprintf(cmd.ErrOrStderr(), "vblank: serving MCP at http://%s/mcp\nvblank: try the tools at http://%[1]s/docs\n", listener.Addr())
	})
	return mcpserver.ServeHTTP(cmd.Context(), announced{listener, announce}, options, h.access)
}

// announced says where it listens only once the server has accepted its options.
type announced struct {
	net.Listener
	announce func()
}

func (l announced) Accept() (net.Conn, error) {
	l.announce()
	return l.Listener.Accept()
}

// resolveHTTP takes a missing host to mean loopback, where Go would take it to mean every address.
func resolveHTTP(given string) (host string, address *net.TCPAddr, err error) {
	whole := strings.TrimSuffix(strings.TrimPrefix(given, "http://"), "/")
	if !strings.Contains(whole, ":") {
		whole = ":" + whole
	}
	host, port, err := net.SplitHostPort(whole)
	if err != nil || port == "" || strings.Trim(port, "0123456789") != "" {
		return "", nil, fmt.Errorf("--http takes a port, or a host and a port, such as 8000 or 127.0.0.1:8000, not %q", given)
	}
	host = cmp.Or(host, "127.0.0.1")
	if address, err = net.ResolveTCPAddr("tcp", net.JoinHostPort(host, port)); err != nil {
		return "", nil, fmt.Errorf("--http %s: %w", given, err)
	}
	return host, address, nil
}

// tokens prefers a flag to the variable. One that is given and empty is a mistake, and must
// not leave the server open.
func (h *httpFlags) tokens(given func(flag string) bool) (tokens []string, err error) {
	inherited := strings.TrimSpace(os.Getenv("VBLANK_TOKEN"))
	os.Unsetenv("VBLANK_TOKEN") // the emulators that adapters start have no use for it
	switch {
	case given("token") && h.token == "":
		return nil, errors.New("--token is empty: give one, or leave the flag out")
	case given("token") || !given("token-file"):
		if token := cmp.Or(h.token, inherited); token != "" {
			tokens = []string{token}
		}
		return tokens, nil
	}
	data, err := os.ReadFile(h.tokenFile)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // as PowerShell writes it
	}
	if err != nil {
		return nil, fmt.Errorf("--token-file: %w", err)
	}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			tokens = append(tokens, line)
		}
	}
	if tokens == nil {
		return nil, fmt.Errorf("%s has no token: put one on each line", h.tokenFile)
	}
	return tokens, nil
}
