package libretro

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/internal/child"
	"github.com/vblank-emu/vblank/internal/retrowire"
	"github.com/vblank-emu/vblank/machines/remote/libretro/internal/cores"
)

// A process is vblank-libretro, with one core and one game.
type process struct {
	child             *child.Process
	core              string
	folder            string // all that the core may write to
	timeout           time.Duration
	requests, replies *os.File
	reader            *bufio.Reader

	// awaited brings the reply to the last request, if the caller gave up on it.
	awaited chan reply
	sent    int   // requests, so far
	changed bool  // since it was last described
	fault   error // once this is set, it has been closed
	// base is the state that the next is told as changes to.
	base retrowire.Pages
	// batch is how many frames it is asked for at once.
	batch int64
}

var errCrashed = errors.New("has crashed")

type reply struct {
	kind retrowire.Kind
	body []byte
	err  error
}

// launch starts a game from power-on, in a new process.
func (m *Machine) launch(ctx context.Context, g *game, chosen map[string]string) (*process, error) {
	host, err := m.host()
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "vblank-libretro-")
	if err != nil {
		return nil, err
	}
	p := &process{core: g.core.Name, folder: folder, timeout: m.options.Timeout, batch: 1}
	open := retrowire.Game{Version: retrowire.Version, SaveFolder: folder, Options: chosen}
	var coreErr, systemErr error
	open.Core, coreErr = filepath.Abs(g.core.Path)
	open.SystemFolder, systemErr = filepath.Abs(cmp.Or(m.options.SystemFolder, cores.SystemFolder(), folder))
	open.Path, err = g.place(folder)
	if err = cmp.Or(err, coreErr, systemErr); err == nil {
		err = p.start(host)
	}
	if err == nil {
		request, _ := json.Marshal(open) // it is all strings
		if _, err = p.call(ctx, retrowire.Open, request); errors.Is(err, errCrashed) {
			err = fmt.Errorf("%w while loading: it may need a BIOS in %s, or the file may be damaged", err, open.SystemFolder)
		}
	}
	if err != nil {
		return nil, errors.Join(err, p.close())
	}
	return p, nil
}

func (p *process) start(host string) (err error) {
	var in, out *os.File
	if in, p.requests, err = os.Pipe(); err != nil {
		return err
	}
	defer in.Close()
	if p.replies, out, err = os.Pipe(); err != nil {
		return err
	}
	defer out.Close()
	if host, err = filepath.Abs(host); err != nil {
		return err
	}
	cmd := exec.Command(host)
	cmd.Stdin, cmd.Stdout, cmd.Dir = in, out, p.folder
	p.reader = bufio.NewReader(p.replies)
	p.child, err = child.Start(cmd)
	return err
}

// close may be called again. The core has nothing to save, so it is not waited for.
func (p *process) close() error {
	if p.child != nil {
		p.child.Stop(0)
	}
	_, _ = p.requests.Close(), p.replies.Close() // they may be nil, or closed
	return os.RemoveAll(p.folder)
}

// call makes one request. If ctx ends once that is sent, it is still carried out.
func (p *process) call(ctx context.Context, kind retrowire.Kind, parts ...[]byte) ([]byte, error) {
	if p.awaited != nil {
		if _, err := p.await(ctx); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(p.fault, ctx.Err()); err != nil {
		return nil, err
	}
	awaited := make(chan reply, 1)
	p.awaited = awaited
	p.sent++
	go func() {
		var r reply
		if r.err = retrowire.Send(p.requests, kind, parts...); r.err == nil {
			r.kind, r.body, r.err = retrowire.Receive(p.reader)
		}
		awaited <- r
	}()
	r, err := p.await(ctx)
	if r.kind == retrowire.Refused {
		return nil, fmt.Errorf("core %s: %.1000s", p.core, r.body)
	}
	return r.body, err
}

func (p *process) await(ctx context.Context) (r reply, err error) {
	// A reply is seldom far off, and its sound would be missed.
	const grace = 40 * time.Millisecond
	timeout := time.After(p.timeout)
	var givenUp <-chan time.Time
	for cancelled := ctx.Done(); ; {
		select {
		case <-cancelled:
			cancelled, givenUp = nil, time.After(grace)
		case <-givenUp:
			return r, ctx.Err()
		case <-timeout:
			return r, p.fail(fmt.Errorf("hangs, having given no answer in %v", p.timeout))
		case r = <-p.awaited:
			p.awaited, p.changed = nil, p.changed || r.kind == retrowire.Changed
			if errors.Is(r.err, retrowire.ErrGarbled) || r.err == nil && r.kind < retrowire.Done {
				return r, p.garbled(retrowire.ErrGarbled)
			}
			if r.err != nil {
				p.child.Stop(time.Second)
				return r, p.fail(fmt.Errorf("%w (%s)", errCrashed, p.lastWords()))
			}
			return r, nil
		}
	}
}

func (p *process) garbled(err error) error {
	return p.fail(fmt.Errorf("cannot be understood (%w, so vblank-libretro may be of another release)", err))
}

func (p *process) fail(cause error) error {
	p.awaited, p.fault = nil, errors.Join(fmt.Errorf("core %s %w", p.core, cause), p.close())
	return p.fault
}

// lastWords says how the process ended. After a signal Go prints its name, and then pages
// of its own stacks.
func (p *process) lastWords() string {
	output := p.child.Output()
	at := signalLine.FindStringIndex(output)
	if at == nil {
		return p.child.Obituary().Error()
	}
	words := output[at[0]:at[1]]
	if before := lastLines(output[:at[0]], 4); len(before) > 0 {
		words += fmt.Sprintf(", after printing %.600q", strings.Join(before, "\n"))
	}
	return words
}

func lastLines(text string, n int) []string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	return lines[max(0, len(lines)-n):]
}

var signalLine = regexp.MustCompile(`(?m)^(SIG[A-Z]+: .*|Exception 0x\w+)`)

func (p *process) describe(ctx context.Context, g *game) (*about, error) {
	data, err := p.call(ctx, retrowire.Describe)
	if err != nil {
		return nil, err
	}
	a, err := parseAbout(data, g)
	if p.changed = false; err != nil {
		return nil, p.garbled(err)
	}
	return a, nil
}
