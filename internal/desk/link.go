package desk

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync"
)

// Each end of a link first sends a line, the window before the server: the greeting and its
// release. Then requests and views alternate, each a header of four bytes and a gob.
const (
	greeting = "vblank window link 1 "
	// mostMessage has room for the largest file that can be opened.
	mostMessage = 80 << 20
	// anew, in a header beside the length, says that a new stream of gobs begins.
	anew = 1 << 31
)

// ErrHungUp is what a link from [Dial] gives once the server has gone.
var ErrHungUp = errors.New("the server has ended")

var errUnsendable = errors.New("it cannot be sent")

// release is empty for a build of changed source, which is taken to suit any other.
func release() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || !strings.HasPrefix(info.Main.Version, "v") || strings.HasSuffix(info.Main.Version, "+dirty") {
		return ""
	}
	return info.Main.Version
}

// A wire is one end of a link.
type wire struct {
	r       *bufio.Reader
	w       io.Writer
	release string

	in, out bytes.Buffer
	decoder *gob.Decoder
	encoder *gob.Encoder
}

func newWire(r io.Reader, w io.Writer) *wire {
	return &wire{r: bufio.NewReader(r), w: w, release: release()}
}

func (w *wire) greet() error {
	_, err := io.WriteString(w.w, greeting+w.release+"\n")
	return err
}

// greeted reads the other end's greeting.
func (w *wire) greeted() (unfit, err error) {
	line, err := w.r.ReadSlice('\n')
	if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
		return nil, err
	}
	const wayOut = "install both from one release"
	switch theirs, ok := strings.CutPrefix(strings.TrimSuffix(string(line), "\n"), greeting); {
	case !ok:
		return fmt.Errorf("vblank and vblank-view do not understand each other (one began with %.40q): %s", line, wayOut), nil
	case theirs != w.release && theirs != "" && w.release != "":
		return fmt.Errorf("vblank and vblank-view are of different releases (%s here, %.60s there): %s", w.release, theirs, wayOut), nil
	}
	return nil, nil
}

// send leaves the link usable if it fails with errUnsendable.
func (w *wire) send(message any) error {
	var header uint32
	if w.encoder == nil {
		w.encoder, header = gob.NewEncoder(&w.out), anew
	}
	w.out.Reset()
	w.out.Write(make([]byte, 4))
	err := w.encoder.Encode(message)
	size := w.out.Len() - 4
	if size > mostMessage {
		err = fmt.Errorf("it has %d bytes, and the most is %d", size, mostMessage)
	}
	if err != nil {
		w.encoder, w.out = nil, bytes.Buffer{} // it would not describe its types again
		return fmt.Errorf("%w: %w", errUnsendable, err)
	}
	binary.BigEndian.PutUint32(w.out.Bytes(), header|uint32(size))
	_, err = w.w.Write(w.out.Bytes())
	return err
}

func (w *wire) receive(message any) error {
	var header uint32
	if err := binary.Read(w.r, binary.BigEndian, &header); err != nil {
		return err
	}
	size := int64(header &^ anew)
	if size > mostMessage {
		return fmt.Errorf("a message claims %d bytes, and the most is %d", size, mostMessage)
	}
	w.in.Reset()
	if _, err := io.CopyN(&w.in, w.r, size); err != nil {
		return err
	}
	if w.decoder == nil || header&anew != 0 {
		w.decoder = gob.NewDecoder(&w.in)
	}
	if err := w.decoder.Decode(message); err != nil {
		return fmt.Errorf("a message makes no sense: %v", err)
	}
	return nil
}

// Serve answers the window that has dialled r and w, until it hangs up, which is no error. It
// uses the link only between reads and writes, so a window that stalls holds nothing. To end a
// read or a write, close r and w.
func Serve(ctx context.Context, link Link, r io.Reader, w io.Writer) error {
	err := newWire(r, w).serve(ctx, link)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (w *wire) serve(ctx context.Context, link Link) (err error) {
	defer func() { // a bug in a look must not end the server
		if p := recover(); p != nil {
			err = fmt.Errorf("it met a bug in vblank: %v", p)
		}
	}()
	unfit, err := w.greeted()
	if err != nil {
		return err
	}
	if err := w.greet(); unfit == nil && err != nil {
		return err
	} else if unfit != nil {
		return unfit
	}
	for {
		var r Request
		if err := w.receive(&r); err != nil {
			return err
		}
		v, err := link.Exchange(ctx, r)
		if err != nil {
			return err
		}
		if err = w.send(v); errors.Is(err, errUnsendable) {
			v.Panels, v.Notices = nil, append(v.Notices, Notice{"a panel is missing, as " + err.Error(), true})
			err = w.send(v)
		}
		if err != nil {
			return err
		}
	}
}

// Dial returns the link to the server that has [Serve] at the other ends of r and w.
func Dial(r io.Reader, w io.Writer) Link { return &dialled{wire: newWire(r, w)} }

type dialled struct {
	mu      sync.Mutex
	wire    *wire
	started bool
	err     error // that ended it
}

// Exchange implements [Link].
func (d *dialled) Exchange(ctx context.Context, r Request) (View, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.err != nil {
		return View{}, d.err
	}
	var v View
	done := make(chan error, 1)
	go func() { done <- d.exchange(r, &v) }()
	select {
	case d.err = <-done:
	case <-ctx.Done():
		d.err = ctx.Err()
	}
	if d.err != nil {
		return View{}, d.err
	}
	return v, nil
}

func (d *dialled) exchange(r Request, v *View) error {
	w := d.wire
	if !d.started {
		d.started = true
		if w.greet() != nil {
			return ErrHungUp
		}
		if unfit, err := w.greeted(); err != nil {
			return ErrHungUp
		} else if unfit != nil {
			return unfit
		}
	}
	var notices []Notice
	err := w.send(r)
	if errors.Is(err, errUnsendable) {
		r.Commands, notices = nil, []Notice{{"that was not done, as " + err.Error(), true}}
		err = w.send(r)
	}
	if err != nil {
		return ErrHungUp
	}
	if err = w.receive(v); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrHungUp
	}
	v.Notices = append(v.Notices, notices...)
	return err
}
