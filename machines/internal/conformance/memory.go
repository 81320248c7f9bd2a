package conformance

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

func spacesCanBeRead(m subject) {
	m.ready()
	var names []string
	for _, space := range m.memory().Spaces() {
		if names = append(names, space.Name); space.Name == "" || space.Size == 0 {
			m.Fatalf("there is the space %+v", space)
		}
		m.read(space.Name, 0, 1)
		m.readEnd(space, 1)
	}
	if names == nil || repeats(names) {
		m.Fatalf("the spaces are %q", names)
	}
	if size := min(m.memory().Spaces()[0].Size, 1024); m.can(still) && !bytes.Equal(m.read("", 0, size), m.read(names[0], 0, size)) {
		m.Errorf("the space without a name is not %s", names[0])
	}
}

// readEnd returns nil for what an adapter says that it cannot reach, as a ROM may cover it.
// The first space, which is the default, has no such excuse.
func (m subject) readEnd(space machines.Space, size uint32) []byte {
	m.Helper()
	data := make([]byte, size)
	_, err := m.memory().ReadMemory(m.Context(), space.Name, space.Size-size, data)
	if space.Name == m.memory().Spaces()[0].Name {
		m.must(err)
	}
	if !m.may(err) {
		return nil
	}
	return data
}

func memoryHoldsWrites(m subject) {
	m.ready()
	const text = "\x00\xff\n\r \x80,\x02" // bytes that a wire format may trip on
	at := m.source.scratch
	m.writeScratch(text)
	if got := m.readScratch(); got != text {
		m.Fatalf("wrote %q, and read %q", text, got)
	}
	m.must(m.memory().WriteMemory(m.Context(), at.space, at.address+3, []byte("odd")))
	m.runFrames(1)
	if got, want := m.readScratch(), text[:3]+"odd"+text[6:]; got != want || string(m.read(at.space, at.address+3, 3)) != "odd" {
		m.Errorf("a frame after writing at an odd address it holds %q, want %q", got, want)
	}
}

func machinesShareNoMemory(m subject) {
	other := m.twin()
	m.ready()
	other.ready()
	m.writeScratch("this one")
	other.writeScratch("that one")
	m.must(other.Close())
	if got := m.readScratch(); got != "this one" {
		m.Errorf("after a write to another machine, this holds %q", got)
	}
}

var junk = []byte{0x12, 0x34, 0x56}

func badAddressesAreRefused(m subject) {
	ctx, refused := m.Context(), m.busy().refusals()
	refusedAt := func(space string, address uint32) {
		refused("a read past the end of "+space, failure(m.memory().ReadMemory(ctx, space, address, make([]byte, 3))))
		refused("a write past the end of "+space, m.memory().WriteMemory(ctx, space, address, junk))
	}
	refusedAt("nowhere", 0)
	refusedAt("nowhere", 1<<32-1)
	for _, space := range m.memory().Spaces() {
		last := space.Size - min(space.Size, 2)
		before := m.readEnd(space, space.Size-last)
		refusedAt(space.Name, last)
		refusedAt(space.Name, 1<<32-1)
		if m.can(still) && !bytes.Equal(m.readEnd(space, space.Size-last), before) {
			m.Errorf("part of a refused write to %s was made", space.Name)
		}
	}
}

func registersHaveNames(m subject) {
	m.ready()
	var names []string
	for _, r := range m.registers() {
		names = append(names, r.Name)
	}
	if all := strings.Join(names, " "); names == nil || names[0] != "pc" || repeats(names) || all != strings.ToLower(all) {
		m.Fatalf("the registers must be in lower case, pc first, but are %q", names)
	}
	if !m.can(still) {
		return
	}
	pc := m.registers()[:1]
	if m.may(m.Machine.(machines.Processor).SetRegisters(m.Context(), pc)) && m.register("pc") != pc[0].Value {
		m.Errorf("set pc to $%X, and it is $%X", pc[0].Value, m.register("pc"))
	}
}

func badRegistersAreRefused(m subject) {
	ctx, refused := m.Context(), m.busy().refusals()
	cpu, good := m.Machine.(machines.Processor), machines.Register{Name: "pc", Value: m.register("pc") ^ 2}
	refused("an unknown register", cpu.SetRegisters(ctx, machines.Registers{good, {Name: "q"}}))
	if m.can(samples) {
		refused("a value that is too large", cpu.SetRegisters(ctx, machines.Registers{good, {Name: m.sample().narrow, Value: 1 << 16}}))
	}
}

func badProgramsAreRefused(m subject) {
	ctx, refused := m.Context(), m.busy().refusals()
	loader, origin := m.Machine.(machines.Loader), m.Info().Origin
	bad := map[string]machines.Program{"an empty program": {File: []byte{}}}
	if m.can(samples) {
		end := m.memory().Spaces()[0].Size
		bad["a cut file"] = machines.Program{File: []byte{1}}
		bad["a file past the end"] = machines.Program{File: []byte{0xFF, 0xFF, 1, 2}}
		bad["code past the end"] = machines.Program{Entry: origin, Segments: []machines.Segment{{Address: origin, Data: junk}, {Address: end - 2, Data: junk}}}
		bad["code far past it"] = machines.Program{Entry: origin, Segments: []machines.Segment{{Address: 1<<32 - 1, Data: junk}}}
	}
	for what, p := range bad {
		p.Name = "bad.prg"
		refused("loading "+what, failure(loader.Load(ctx, p)))
		_, err := loader.Start(ctx, p)
		refused("starting "+what, err)
		if err != nil && !strings.Contains(err.Error(), p.Name) {
			m.Errorf("the error for %s does not name the file: %v", what, err)
		}
	}
}

func writesAreInForce(m subject) {
	m.busy()
	s := m.sample()
	m.must(m.Machine.(machines.Memory).WriteMemory(m.Context(), "", s.counter, []byte{41}))
	m.jump(s.returns)
	m.run(machines.Limit{Addresses: []uint32{s.counted, s.again}, Frames: m.soon()}, machines.Address)
	if pc, count := m.register("pc"), m.peek(s.counter); pc != s.counted || count != 42 {
		m.Errorf("ran to $%X and counted to %d, want $%X and 42", pc, count, s.counted)
	}
}

func loadDoesNotRun(m subject) {
	m.toPrompt()
	s, origin := m.sample(), m.Info().Origin
	loaded, err := m.Machine.(machines.Loader).Load(m.Context(), m.program(s.loops))
	m.must(err)
	if loaded.Address != origin || loaded.End != origin+uint32(len(s.code)) || loaded.Entry != s.loops || loaded.Format == "" {
		m.Errorf("Load says %+v", loaded)
	}
	m.runFrames(m.awhile(10))
	if m.toPrompt(); m.peek(origin) != s.code[0] || m.peek(s.counter) != 0 {
		m.Error("the program must be in place, and not have run")
	}
}

// The debugger tells a program from the system by the names of their banks.
func banksHaveNames(m subject) {
	m.toPrompt()
	info := m.Info()
	bankAt := func(address uint32) string {
		bank, err := m.Machine.(machines.Memory).ReadMemory(m.Context(), "", address, make([]byte, 1))
		m.must(err)
		return bank
	}
	if bank := bankAt(info.Origin); slices.Contains(info.FirmwareBanks, bank) {
		m.Errorf("code goes to %s, which is among the firmware's banks %v", bank, info.FirmwareBanks)
	}
	if bank := bankAt(m.register("pc")); info.Firmware != "" && !slices.Contains(info.FirmwareBanks, bank) {
		m.Errorf("the prompt runs in %s, which is not among the firmware's banks %v", bank, info.FirmwareBanks)
	}
	if before := m.hash(); info.Can(machines.CanPaging) && (len(m.Machine.(machines.Pager).Paging()) == 0 || m.hash() != before) {
		m.Error("Paging must name a register, and change nothing")
	}
}
