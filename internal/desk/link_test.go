package desk

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type linkFunc func(Request) View

func (f linkFunc) Exchange(_ context.Context, r Request) (View, error) { return f(r), nil }

// linkEnds joins a window of one release to a server of another.
func linkEnds(t *testing.T, window, server string, answer linkFunc) (Link, <-chan error) {
	near, far := net.Pipe()
	t.Cleanup(func() { near.Close() })
	d, w := Dial(near, near).(*dialled), newWire(far, far)
	d.wire.release, w.release = window, server
	served := make(chan error, 1)
	go func() {
		served <- w.serve(t.Context(), answer)
		far.Close()
	}()
	return d, served
}

// unregistered is a command that gob cannot carry.
type unregistered struct{ Reset }

func TestLinkCarriesRequestsAndViews(t *testing.T) {
	var got Request
	view := View{Picture: &Picture{Pix: []byte{1, 2}, Aspect: 1}, Sound: []int16{-1}}
	link, _ := linkEnds(t, "v1.0.0", "", func(r Request) View { got = r; return view })

	v, err := link.Exchange(t.Context(), Request{Commands: []Command{unregistered{}}})
	if err != nil || len(v.Notices) != 1 || !v.Notices[0].Failed || got.Commands != nil {
		t.Fatalf("what cannot be sent gave %v, %v", v.Notices, err)
	}
	want := Request{Machine: "m1", Wish: &Wish{Code: &CodeWish{}}, Commands: []Command{
		Run{}, Warp{true}, Reset{}, Rewind{}, Seek{3, true}, Step{"out"}, Save{1}, Load{2}, Open{Data: []byte{1}}, Take{},
		Key{"A", true}, Type{"é"}, Stick{Port: 2}, Pad{1, []string{"a"}}, Mouse{}, ReleaseAll{},
	}}
	for range 2 {
		v, err := link.Exchange(t.Context(), want)
		if diff := cmp.Diff(want, got) + cmp.Diff(view, v); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestLinkRefusesAnotherRelease(t *testing.T) {
	link, served := linkEnds(t, "v1.0.0", "v1.1.0", nil)
	_, err := link.Exchange(t.Context(), Request{})
	for _, err := range []error{err, <-served} {
		if err == nil || !strings.Contains(err.Error(), "v1.0.0") || !strings.Contains(err.Error(), "v1.1.0") {
			t.Errorf("got %v, want both releases named", err)
		}
	}
}

func TestLinkSurvivesABug(t *testing.T) {
	link, served := linkEnds(t, "", "", func(Request) View { panic("oops") })
	if _, err := link.Exchange(t.Context(), Request{}); !errors.Is(err, ErrHungUp) {
		t.Errorf("the window got %v", err)
	}
	if err := <-served; !strings.Contains(err.Error(), "oops") {
		t.Errorf("the server got %v", err)
	}
}

func TestLinkRefusesNonsense(t *testing.T) {
	for sent, want := range map[string]string{
		strings.Repeat("x", 5000):                   "one release",
		greeting + "\n\x7f\xff\xff\xff":             "the most is",
		greeting + "\n\x80\x00\x00\x03\x02\xff\xff": "no sense",
	} {
		if err := Serve(t.Context(), nil, strings.NewReader(sent), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %q", sent, err, want)
		}
	}
}
