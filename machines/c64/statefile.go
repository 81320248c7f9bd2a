package c64

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"

	"github.com/vblank-emu/vblank/internal/state"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/chunks"
	"github.com/vblank-emu/vblank/video/vic"
)

// fitting is what a machine must be to take a state.
type fitting struct {
	model, firmware string
	sid, cia        uint8
	vic             string
	hashes          [3][sha256.Size]byte
}

func fittingOf(model Model, p parts, s *system) fitting {
	return fitting{string(model), s.name, uint8(p.sidModel), uint8(p.ciaModel), vicNames[p.vicModel], [...][sha256.Size]byte{
		sha256.Sum256(s.roms.kernal[:]), sha256.Sum256(s.roms.basic[:]), sha256.Sum256(s.roms.chargen[:]),
	}}
}

func (f *fitting) fields(c *state.Codec) {
	c.String(&f.model, &f.firmware)
	state.Int(c, &f.sid, &f.cia)
	for i := range f.hashes {
		c.Bytes(f.hashes[i][:])
	}
}

// vicFields are a chunk of their own, which is left out if the chip is the model's usual one.
func (f *fitting) vicFields(c *state.Codec) { c.String(&f.vic) }

func (f *fitting) usualVIC() string {
	p, _ := partsOf(Options{Model: Model(f.model)}) // an unknown model is refused later
	return vicNames[p.vicModel]
}

func (r *romSet) fields(c *state.Codec) {
	c.Bytes(r.kernal[:])
	c.Bytes(r.basic[:])
	c.Bytes(r.chargen[:])
}

func (s *software) fields(c *state.Codec) {
	s.typist.Fields(c)
	c.Bool(&s.console.Muted, &s.console.MidLine, &s.exitPort, &s.exited)
	state.Int(c, &s.console.Spaces, &s.keyWatch.rest, &s.keyWatch.left)
	state.Int(c, &s.keyWatch.provedAt)
	c.Bytes(s.console.Recent[:])
	c.Check(s.console.Spaces < 1<<24, "a count of spaces")
}

// Chunks implements [machines.Snapshot].
func (s *moment) Chunks() []machines.Chunk {
	fitting, software := fittingOf(s.model, s.parts, s.firmware), s.software
	list := []machines.Chunk{chunks.Of("c64", fitting.fields)}
	if fitting.vic != fitting.usualVIC() {
		list = append(list, chunks.Of("c64.vic", fitting.vicFields))
	}
	if s.firmware.name == builtin().name { // it changes between releases
		list = append(list, chunks.Of("firmware", s.firmware.roms.fields))
	}
	if s.now.cartridge != nil {
		list = append(list, chunks.Of("cartridge", s.now.cartridge.fields))
	}
	list = append(list, chunks.Of("software", software.fields))
	plugged := s.now.peripherals
	for i, p := range plugged.all() {
		if p.inUse() {
			list = append(list, chunks.Of(peripheralNames[i]+".media", p.mediaFields))
		}
	}
	list = append(list, s.chipChunks("", *s.now)...)
	for _, earlier := range s.lastFrames() {
		earlier.subtractRAM(s.now)
		list = append(list, s.chipChunks("past.", *earlier)...)
	}
	return list
}

func (s *moment) chipChunks(prefix string, c checkpoint) []machines.Chunk {
	video := vic.New(s.vicModel)
	video.State = c.vic
	cpu, _ := c.cpu.AppendBinary(nil) // these cannot fail
	picture, _ := video.AppendBinary(nil)
	sound, _ := c.sid.AppendBinary(nil)
	list := []machines.Chunk{
		chunks.Of(prefix+"board", c.hardware.fields),
		{Name: prefix + "cpu", Version: 1, Data: cpu},
		{Name: prefix + "vic", Version: 1, Data: picture},
		{Name: prefix + "sid", Version: 1, Data: sound},
	}
	for i, p := range c.peripherals.all() {
		if p.inUse() {
			list = append(list, chunks.Of(prefix+peripheralNames[i], p.fields))
		}
	}
	return list
}

// subtractRAM leaves the difference from another checkpoint, which is mostly zeros.
// Doing it again undoes it.
func (c *checkpoint) subtractRAM(other *checkpoint) {
	subtle.XORBytes(c.ram[:], c.ram[:], other.ram[:])
}

// lastFrames returns what a file needs to draw the last picture again, if it can hold that.
func (s *moment) lastFrames() []*checkpoint {
	spare := func() *board { return newBoard(s.parts, &s.firmware.roms, false) }
	return s.tail.Stills(spare, s.time.Cycles, checkpointFrames*vic.New(s.vicModel).FrameCycles(), func(c *checkpoint) bool {
		return c.cartridge == s.now.cartridge && bytes.Equal(c.appendDigests(nil), s.now.appendDigests(nil))
	})
}

// Decode implements [machines.Snapshotter].
func (m *Machine) Decode(list []machines.Chunk) (machines.Snapshot, error) {
	r := &chunks.Reader{Left: list}
	var fitting fitting
	r.Fields("c64", fitting.fields)
	if fitting.vic = fitting.usualVIC(); r.Has("c64.vic") {
		r.Fields("c64.vic", fitting.vicFields)
	}
	if r.Err != nil {
		return nil, r.Err
	}
	s := &moment{model: m.model, parts: m.board.parts}
	var err error
	if s.firmware, err = savedFirmware(r, fitting.firmware); err != nil {
		return nil, err
	}
	switch own := fittingOf(s.model, s.parts, s.firmware); {
	case fitting.model != own.model || fitting.vic != own.vic || fitting.sid != own.sid || fitting.cia != own.cia:
		return nil, m.misfit(fitting)
	case fitting.hashes != own.hashes:
		return nil, fmt.Errorf("the state needs other revisions of the %s ROMs than you have: its KERNAL's SHA-256 is %x, BASIC's %x and the character set's %x",
			fitting.firmware, fitting.hashes[0], fitting.hashes[1], fitting.hashes[2])
	}

	var slot *cartridge
	if r.Has("cartridge") {
		slot = new(cartridge)
		r.Fields("cartridge", slot.fields)
	}
	r.Fields("software", s.software.fields)
	media := checkpoint{cartridge: slot}
	for i, p := range media.peripherals.all() {
		if name := peripheralNames[i] + ".media"; r.Has(name) {
			r.Fields(name, p.mediaFields)
		}
	}
	s.now = s.readChips(r, "", media)
	frame := m.board.vic.FrameCycles()
	s.tail.ReadStills(r, "past.board", s.now.cpu.Cycle-1, checkpointFrames*frame, func() (*checkpoint, int64) {
		still := s.readChips(r, "past.", media)
		still.subtractRAM(s.now)
		return still, still.cpu.Cycle - 1
	})
	if err := r.Close(); err != nil {
		return nil, err
	}
	s.time = machines.Time{Cycles: s.now.cpu.Cycle - 1, Frames: (s.now.cpu.Cycle - 1) / frame}
	return s, nil
}

func savedFirmware(r *chunks.Reader, name string) (*system, error) {
	if name != builtin().name {
		s, err := findFirmware(name)
		if err != nil {
			return nil, fmt.Errorf("the state needs ROMs that are not here: %w", err)
		}
		return s, nil
	}
	s := &system{name: name, Landmarks: builtin().Landmarks}
	r.Fields("firmware", s.roms.fields)
	return s, r.Err
}

func (s *moment) readChips(r *chunks.Reader, prefix string, media checkpoint) *checkpoint {
	c, video := &media, vic.New(s.vicModel)
	r.Fields(prefix+"board", c.hardware.fields)
	r.Read(prefix+"cpu", c.cpu.UnmarshalBinary)
	r.Read(prefix+"vic", video.UnmarshalBinary)
	r.Read(prefix+"sid", c.sid.UnmarshalBinary)
	for i, p := range c.peripherals.all() {
		if name := prefix + peripheralNames[i]; r.Has(name) {
			r.Fields(name, p.fields)
		}
	}
	c.vic = video.State
	now := c.cpu.Cycle - 1
	r.CheckTime(func() bool {
		return now <= never/4 && video.Cycle() == now && c.sid.Cycle() == now && c.cia[0].Cycle() == now && c.cia[1].Cycle() == now
	})
	return c
}
