package bizhawk

import (
	"cmp"
	"fmt"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"
)

const defaultPort = 8766

// Options say where EmuHawk is to be met.
type Options struct {
	// Host is the IPv4 address to listen on. The default is 127.0.0.1.
	Host string
	// Port is the port to listen on. Zero means 8766 or, with a Binary, any that is free.
	Port int
	// AllowRemote lets Host be other than loopback. The socket has no authentication.
	AllowRemote bool
	// Binary is EmuHawk, to be launched. Without one, the user starts it.
	Binary string
	// Timeout is how long EmuHawk may make no progress. The default is 10 seconds. It has half
	// as long to dial again, and six times as long to launch.
	Timeout time.Duration
}

// Settings reads BIZHAWK_HOST, BIZHAWK_PORT, BIZHAWK_ALLOW_REMOTE and BIZHAWK_BINARY.
func Settings() (o Options, err error) {
	get := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	o.Host, o.Binary = get("BIZHAWK_HOST"), get("BIZHAWK_BINARY")
	if port := get("BIZHAWK_PORT"); port != "" {
		if o.Port, err = strconv.Atoi(port); err != nil || o.Port < 1 || o.Port > 65535 {
			return Options{}, fmt.Errorf("BIZHAWK_PORT is %.20q: set it to a number from 1 to 65535, or leave it unset", port)
		}
	}
	allow := cmp.Or(get("BIZHAWK_ALLOW_REMOTE"), "0")
	if o.AllowRemote, err = strconv.ParseBool(allow); err != nil {
		return Options{}, fmt.Errorf("BIZHAWK_ALLOW_REMOTE is %.20q: set it to 1 or 0", allow)
	}
	return o, nil
}

func (o Options) address() (netip.AddrPort, error) {
	if o.Host == "" || strings.EqualFold(o.Host, "localhost") {
		o.Host = "127.0.0.1"
	}
	if o.Port == 0 && o.Binary == "" {
		o.Port = defaultPort
	}
	ip, err := netip.ParseAddr(o.Host)
	switch {
	case err != nil || !ip.Is4():
		return netip.AddrPort{}, fmt.Errorf("BIZHAWK_HOST is %.60q, and EmuHawk takes only an IPv4 address: set it to one such as 127.0.0.1", o.Host)
	case !ip.IsLoopback() && !o.AllowRemote:
		return netip.AddrPort{}, fmt.Errorf("BIZHAWK_HOST is %s, where other computers could connect without a password: use 127.0.0.1, or set BIZHAWK_ALLOW_REMOTE=1", ip)
	case o.Port < 0 || o.Port > 65535:
		return netip.AddrPort{}, fmt.Errorf("there is no port %d: choose from 1 to 65535", o.Port)
	}
	return netip.AddrPortFrom(ip, uint16(o.Port)), nil
}
