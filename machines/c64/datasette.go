package c64

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"path"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/tap"
	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/c64os"
)

const tapeDrive, tapeFormat = "tape", "tap"

// The datasette's lines on the 6510's port. What it reads goes to CIA 1's FLAG.
const (
	tapeWrite    = 0x08
	tapeSense    = 0x10 // low while a key is down
	tapeMotorOff = 0x20
)

// A datasette has PLAY down whenever a tape is in, and records whatever is written.
type datasette struct {
	head  tap.Head
	name  string
	cycle int64 // the last that has run
	// The KERNAL's interrupt starts the motor as soon as PLAY is down. A person would wait to be
	// asked, so a tape is held at its start until other code writes to the port.
	held             bool
	motor, writeHigh bool
}

func (d *datasette) inUse() bool  { return d.head.Tape() != nil }
func (d *datasette) moving() bool { return d.motor && !d.held }

func (d *datasette) reset(b *board) {
	if !d.inUse() {
		*d = datasette{}
		return
	}
	d.cycle = b.Now()
	d.takeLines(&b.port)
}

// takeLines counts an input as high.
func (d *datasette) takeLines(p *port) {
	lines := p.data | ^p.direction
	d.motor, d.writeHigh = lines&tapeMotorOff == 0, lines&tapeWrite != 0
}

// pulls returns the lines of the port that it holds low.
func (d *datasette) pulls() byte {
	if d.inUse() {
		return tapeSense
	}
	return 0
}

// portWritten follows a write to the port in a cycle, while a tape is in.
func (d *datasette) portWritten(b *board, cycle int64) {
	const tendsFrom, tendsTo = 0xEA61, 0xEA7B // the part of the interrupt that minds the motor
	d.sync(b, cycle)
	wasHigh, pc := d.writeHigh, b.cpu.PC
	played, _ := d.head.Position()
	d.held = played == 0 && pc >= tendsFrom && pc <= tendsTo && b.banks[pc>>12] == kernalBank
	// The signal comes back inverted, so a rising edge is read as a falling one.
	if d.takeLines(&b.port); d.moving() && d.writeHigh && !wasHigh {
		d.head.Record()
	}
	b.peripheralsChanged()
}

func (d *datasette) sync(b *board, cycle int64) {
	if !d.inUse() || cycle <= d.cycle {
		return
	}
	if d.moving() && d.head.Play(cycle-d.cycle) {
		b.cia[0].Sync(cycle)
		b.cia[0].Flag()
		b.ciaChanged(0)
	}
	d.cycle = cycle
}

func (d *datasette) nextEvent(*board) int64 {
	if d.moving() {
		if left, ok := d.head.NextEdge(); ok {
			return d.cycle + left
		}
	}
	return never
}

func (d *datasette) freeze(*board) {}
func (d *datasette) thaw(*board)   {}

func (d *datasette) fields(c *state.Codec) {
	d.head.Fields(c)
	state.Int(c, &d.cycle)
	c.Bool(&d.held, &d.motor, &d.writeHigh)
	c.Check(d.cycle >= 0 && d.cycle <= never/4, "the datasette's time")
}

func (d *datasette) mediaFields(c *state.Codec) {
	c.String(&d.name)
	d.head.MediaFields(c)
}

func (d *datasette) appendDigest(b []byte) []byte { return d.head.AppendDigest(b) }

func (d *datasette) describe(b *board, add chipAdder) {
	if d.inUse() {
		add("datasette", machines.Watch{})("tape", d.status(b))
	}
}

func (d *datasette) status(b *board) string {
	played, length := d.head.Position()
	motor := "off"
	if d.moving() {
		motor = "on"
	}
	return fmt.Sprintf("motor %s, at %s of %s", motor, b.minutes(played), b.minutes(length))
}

func (b *board) minutes(cycles int64) string {
	seconds := cycles / int64(b.clockRate)
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

func (d *datasette) list(b *board) []machines.Drive {
	if !d.inUse() {
		return []machines.Drive{{Name: tapeDrive, Blank: tapeFormat, Waiting: b.asksForPlay()}}
	}
	return []machines.Drive{{
		Name: tapeDrive, Medium: d.name, Format: tapeFormat, Blank: tapeFormat, ReadOnly: d.head.ReadOnly(), Changed: d.head.Changed(), Status: d.status(b),
	}}
}

// asksForPlay reports whether the last thing printed asks for the datasette's keys. The wait
// itself only reads the port, which all code does, and its address depends on the firmware.
func (b *board) asksForPlay() bool {
	const columns = c64os.Columns
	if b.ram[c64os.CursorOff] == 0 { // the editor is taking a line
		return false
	}
	cursor := int(binary.LittleEndian.Uint16(b.ram[c64os.ScreenLine:])) + int(b.ram[c64os.CursorColumn])
	cursor = min(cursor, len(b.ram))
	text := bytes.Clone(b.ram[max(0, cursor-2*columns):cursor])
	for i, code := range text {
		if code < ' ' { // the screen codes of letters
			text[i] += '@'
		}
	}
	return bytes.HasSuffix(bytes.TrimRight(text, " "), []byte("PLAY ON TAPE"))
}

func (d *datasette) takes(m machines.Medium) bool {
	// A T64 is an archive, whatever it is called.
	archive := bytes.HasPrefix(m.File, []byte("C64S")) || bytes.HasPrefix(m.File, []byte("C64 tape"))
	return tap.Is(m.File) || !archive && strings.EqualFold(path.Ext(m.Name), "."+tapeFormat)
}

func (d *datasette) open(_ *board, _ string, m machines.Medium) (insert func(*board), warnings []string, err error) {
	if !d.takes(m) {
		return nil, nil, fmt.Errorf("%s is not a TAP file, which is all that the datasette takes: disks and T64 files go in drives 8 to 11", m.Name)
	}
	tape := tap.Blank()
	if len(m.File) > 0 {
		if tape, warnings, err = tap.Parse(m.File); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", m.Name, err)
		}
	}
	name, head := m.Name, tap.NewHead(tape, m.ReadOnly)
	return func(b *board) {
		b.tape = datasette{head: head, name: name, held: b.tape.held}
		b.tape.reset(b)
		b.portChanged()
	}, warnings, nil
}

func (d *datasette) eject(b *board, _ string) {
	*d = datasette{}
	b.portChanged()
}

func (d *datasette) export(_ *board, _, format string) ([]byte, error) {
	if format != "" && !strings.EqualFold(format, tapeFormat) {
		return nil, fmt.Errorf("a C64's tape cannot be exported as %.20q: choose %s", format, tapeFormat)
	}
	return d.head.Export(), nil
}
