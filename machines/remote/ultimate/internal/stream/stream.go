// Package stream receives the UDP streams of an Ultimate 64, as its manual describes them
// (1541u-documentation, "Data Streams"). Nothing is ever sent again, so packets may be
// lost or out of order.
package stream

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
)

// A Receiver hands the packets of one sender to a function.
type Receiver struct {
	// Mutex is held while the function runs.
	sync.Mutex
	conn     *net.UDPConn
	done     chan struct{}
	stranger netip.Addr
}

// Listen opens a port of the system's choice on one address. Take may not keep a packet.
func Listen(local, sender netip.Addr, take func(packet []byte)) (*Receiver, error) {
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(local, 0)))
	if err != nil {
		return nil, fmt.Errorf("no port could be opened for the stream: %w", err)
	}
	_ = conn.SetReadBuffer(4 << 20) // a smaller one only loses more
	r := &Receiver{conn: conn, done: make(chan struct{})}
	go func() {
		defer close(r.done)
		buf := make([]byte, 1<<16)
		for {
			n, from, err := conn.ReadFromUDPAddrPort(buf)
			if errors.Is(err, net.ErrClosed) {
				return
			}
			r.Lock()
			if source := from.Addr().Unmap(); err == nil && source == sender {
				take(buf[:n])
			} else if err == nil {
				r.stranger = source
			}
			r.Unlock()
		}
	}()
	return r, nil
}

// Address is where the sender is to send, as host:port.
func (r *Receiver) Address() string { return r.conn.LocalAddr().String() }

// Stranger returns the last other sender whose packets were dropped, if there was one.
func (r *Receiver) Stranger() netip.Addr {
	r.Lock()
	defer r.Unlock()
	return r.stranger
}

// Close returns when the function has been called for the last time.
func (r *Receiver) Close() {
	r.conn.Close()
	<-r.done
}
