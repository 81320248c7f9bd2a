package monitor

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image/color"
)

const (
	getMemory        = 0x01
	setMemory        = 0x02
	getCheckpoint    = 0x11
	setCheckpoint    = 0x12
	deleteCheckpoint = 0x13
	listCheckpoints  = 0x14
	toggleCheckpoint = 0x15
	setCondition     = 0x22
	getRegisters     = 0x31
	setRegisters     = 0x32
	saveSnapshot     = 0x41
	loadSnapshot     = 0x42
	getResource      = 0x51
	setResource      = 0x52
	step             = 0x71
	listBanks        = 0x82
	listRegisters    = 0x83
	getDisplay       = 0x84
	getVersion       = 0x85
	getHistory       = 0x86
	getPalette       = 0x91
	setJoyport       = 0xA2
	resume           = 0xAA
	quit             = 0xBB
	reset            = 0xCC
	autostart        = 0xDD
)

// A Space is the computer, or from 1 to 4 the drives 8 to 11.
type Space byte

// Computer is the first space.
const Computer Space = 0

var le = binary.LittleEndian

func flag(on bool) byte {
	if on {
		return 1
	}
	return 0
}

// tellText sends a request that ends in counted strings.
func (c *Conn) tellText(ctx context.Context, command byte, body []byte, texts ...string) error {
	for _, text := range texts {
		if len(text) > 255 {
			return fmt.Errorf("%.40q... is longer than the 255 bytes that VICE's monitor takes", text)
		}
		body = append(append(body, byte(len(text))), text...)
	}
	return c.tell(ctx, command, body)
}

// ErrOld is the error for a VICE whose monitor speaks only the first protocol.
var ErrOld = errors.New("this is VICE 3.5, whose monitor has no joysticks, palette or version: install 3.6 or later")

// Version asks in the first protocol, because VICE 3.5 ignores the second without a word.
func (c *Conn) Version(ctx context.Context) (string, error) {
	bodies, err := c.exchange(ctx, 1, getVersion, nil)
	if errors.Is(err, UnknownCommand) {
		return "", ErrOld
	} else if err != nil {
		return "", err
	}
	return parse(bodies[0], (*reader).version)
}

// Banks returns the number of each of the computer's banks.
func (c *Conn) Banks(ctx context.Context) (map[string]uint16, error) {
	return ask(ctx, c, listBanks, nil, (*reader).banks)
}

// RegisterNames lists a processor's registers.
func (c *Conn) RegisterNames(ctx context.Context, space Space) ([]RegisterName, error) {
	return ask(ctx, c, listRegisters, []byte{byte(space)}, (*reader).registerNames)
}

// Registers reads a processor's registers.
func (c *Conn) Registers(ctx context.Context, space Space) (Registers, error) {
	return ask(ctx, c, getRegisters, []byte{byte(space)}, (*reader).registers)
}

// SetRegisters changes some of them.
func (c *Conn) SetRegisters(ctx context.Context, space Space, values Registers) error {
	body := le.AppendUint16([]byte{byte(space)}, uint16(len(values)))
	for id, value := range values {
		body = le.AppendUint16(append(body, 3, id), value)
	}
	c.registers = nil
	return c.tell(ctx, setRegisters, body)
}

func memoryRequest(sideEffects bool, space Space, bank, address uint16, length int) []byte {
	body := le.AppendUint16(le.AppendUint16([]byte{flag(sideEffects)}, address), address+uint16(length-1))
	return le.AppendUint16(append(body, byte(space)), bank)
}

// Read fills buf, which must end by $FFFF, without side effects.
func (c *Conn) Read(ctx context.Context, space Space, bank, address uint16, buf []byte) error {
	if len(buf) == 0 {
		return nil
	}
	_, err := ask(ctx, c, getMemory, memoryRequest(false, space, bank, address, len(buf)), func(r *reader) int {
		r.u16() // the count, which wraps to 0 for all of memory
		return copy(buf, r.take(len(buf)))
	})
	return err
}

// Write stores data as the CPU would.
func (c *Conn) Write(ctx context.Context, space Space, bank, address uint16, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	c.registers = nil // the 6510's port is among them
	return c.tell(ctx, setMemory, append(memoryRequest(true, space, bank, address, len(data)), data...))
}

// Set puts data in the computer's memory or registers, without side effects.
func (c *Conn) Set(ctx context.Context, bank, address uint16, data []byte) error {
	return c.tell(ctx, setMemory, append(memoryRequest(false, Computer, bank, address, len(data)), data...))
}

// AddCheckpoint makes a checkpoint. It is never a temporary one, since making that would
// let the machine go.
func (c *Conn) AddCheckpoint(ctx context.Context, p Checkpoint) (Checkpoint, error) {
	body := le.AppendUint16(le.AppendUint16(nil, p.First), p.Last)
	body = append(body, flag(p.Stop), flag(p.Enabled), byte(p.Accesses), 0, byte(p.Space))
	return ask(ctx, c, setCheckpoint, body, (*reader).checkpoint)
}

// Checkpoint returns one.
func (c *Conn) Checkpoint(ctx context.Context, number uint32) (Checkpoint, error) {
	return ask(ctx, c, getCheckpoint, le.AppendUint32(nil, number), (*reader).checkpoint)
}

// Checkpoints returns them all.
func (c *Conn) Checkpoints(ctx context.Context) (list []Checkpoint, err error) {
	bodies, err := c.exchange(ctx, apiVersion, listCheckpoints, nil)
	if err != nil {
		return nil, err
	}
	for _, body := range bodies[:len(bodies)-1] {
		p, err := parse(body, (*reader).checkpoint)
		if err != nil {
			return nil, c.fail(err)
		}
		list = append(list, p)
	}
	return list, nil
}

// DeleteCheckpoint removes one.
func (c *Conn) DeleteCheckpoint(ctx context.Context, number uint32) error {
	return c.tell(ctx, deleteCheckpoint, le.AppendUint32(nil, number))
}

// EnableCheckpoint switches one on or off.
func (c *Conn) EnableCheckpoint(ctx context.Context, number uint32, on bool) error {
	return c.tell(ctx, toggleCheckpoint, append(le.AppendUint32(nil, number), flag(on)))
}

// SetCondition gives one a condition, in the monitor's own language.
func (c *Conn) SetCondition(ctx context.Context, number uint32, condition string) error {
	return c.tellText(ctx, setCondition, le.AppendUint32(nil, number), condition)
}

// Save writes a snapshot on VICE's host, without ROMs or disks.
func (c *Conn) Save(ctx context.Context, path string) error {
	return c.tellText(ctx, saveSnapshot, []byte{0, 0}, path)
}

// Restore reads one.
func (c *Conn) Restore(ctx context.Context, path string) error {
	c.registers = nil
	return c.tellText(ctx, loadSnapshot, nil, path)
}

// Resource reads a setting.
func (c *Conn) Resource(ctx context.Context, name string) (Value, error) {
	if len(name) > 255 {
		return Value{}, NoSuchObject
	}
	return ask(ctx, c, getResource, append([]byte{byte(len(name))}, name...), (*reader).value)
}

// SetResource changes a setting. Numbers too are given as text.
func (c *Conn) SetResource(ctx context.Context, name, value string) error {
	if value == "" {
		value = "\x00" // VICE refuses a length of 0, and reads up to a NUL
	}
	return c.tellText(ctx, setResource, []byte{0}, name, value)
}

// Step lets so many instructions run. If a checkpoint stops them early, the rest of the
// count still holds for Resume.
func (c *Conn) Step(ctx context.Context, count uint16) error {
	return c.release(ctx, step, le.AppendUint16([]byte{0}, count))
}

// Resume lets the machine run.
func (c *Conn) Resume(ctx context.Context) error { return c.release(ctx, resume, nil) }

// Reset resets the computer, or switches it off and on, and lets it run.
func (c *Conn) Reset(ctx context.Context, power bool) error {
	return c.release(ctx, reset, []byte{flag(power)})
}

// ResetDrive resets one of the units 8 to 11.
func (c *Conn) ResetDrive(ctx context.Context, unit byte) error {
	return c.tell(ctx, reset, []byte{unit})
}

// Autostart attaches a file on VICE's host, resets the computer and lets it run, even if
// it fails.
func (c *Conn) Autostart(ctx context.Context, path string) error {
	err := c.tellText(ctx, autostart, []byte{1, 0, 0}, path)
	c.stopped = false
	return err
}

// Quit ends VICE.
func (c *Conn) Quit(ctx context.Context) error { return c.tell(ctx, quit, nil) }

// SetJoyport sets the lines of control port 1 or 2, if VICE's "I/O simulation" is in it.
func (c *Conn) SetJoyport(ctx context.Context, port int, levels byte) error {
	return c.tell(ctx, setJoyport, []byte{byte(port - 1), 0, levels, 0})
}

// Display returns the picture as far as the beam has drawn it, over the one before.
func (c *Conn) Display(ctx context.Context) (Display, error) {
	return ask(ctx, c, getDisplay, []byte{1, 0}, (*reader).display)
}

// Palette returns the colours of a [Display].
func (c *Conn) Palette(ctx context.Context) (color.Palette, error) {
	return ask(ctx, c, getPalette, []byte{1}, (*reader).palette)
}

// History returns a processor's last instructions, oldest first. It needs VICE 3.10.
func (c *Conn) History(ctx context.Context, space Space, count uint16) ([]Executed, error) {
	return ask(ctx, c, getHistory, le.AppendUint32([]byte{byte(space)}, uint32(count)), (*reader).history)
}
