package vice

import (
	"slices"
	"strconv"
	"strings"
)

type resource struct {
	number  int
	allowed []int // any, if nil
	text    *string
}

// defaults returns the resources by their names in lower case, as VICE ignores the case.
func (e *emulator) defaults() map[string]*resource {
	all := map[string]*resource{}
	numbers := func(names string, value int, allowed ...int) {
		for name := range strings.FieldsSeq(names) {
			all[strings.ToLower(name)] = &resource{number: value, allowed: allowed}
		}
	}
	driveTypes := []int{0, 1540, 1541, 1542, 1570, 1571, 1581, 2000, 4000}
	numbers("Drive8Type", 1542, driveTypes...)
	numbers("Drive9Type Drive10Type Drive11Type", 0, driveTypes...)
	numbers("Drive8TrueEmulation Drive9TrueEmulation Drive10TrueEmulation Drive11TrueEmulation", 1)
	numbers("AutostartWarp SidFilters Sound JoyPort1Device JoyPort2Device", 1)
	numbers("AutostartDelayRandom REU UserportDevice SidStereo TrapDevice8 DriveSoundEmulation", 0)
	numbers("Speed SoundVolume", 100)
	numbers("SidModel", 1, 0, 1, 2)
	numbers("SidEngine", 8)
	numbers("CIA1Model CIA2Model", 1, 0, 1)
	numbers("MachineVideoStandard", 1+truth(e.NTSC), 1, 2, 3, 4)
	numbers("VICIIModel", 1+3*truth(e.NTSC), 0, 1, 2, 3, 4, 5, 6)
	numbers("VICIIBorderMode", 0, 0, 1, 2, 3)
	numbers("JAMAction", truth(e.IgnoresJams), 0, 1, 2, 3, 4, 5)
	numbers("AutostartPrgMode", 2, 0, 1, 2)
	numbers("REUsize", 512, 128, 256, 512, 1024, 2048, 4096, 8192, 16384)
	numbers("MonitorChisLines", 8192)
	if e.minor == 5 {
		numbers("WarpMode", truth(!e.RealTime))
	}
	for name, text := range map[string]string{
		"dosname1541": "dos1541-325302-01+901229-05.bin", "kernalname": "kernal-901227-03.bin", "cartridgefile": "",
	} {
		all[name] = &resource{text: &text}
	}
	return all
}

func (e *emulator) getResource(r *request) ([]byte, status) {
	switch res := e.resources[strings.ToLower(r.text())]; {
	case r.short:
		return nil, tooShort
	case res == nil:
		return nil, noSuchObject
	case res.text != nil:
		return pack(byte(0), sized(*res.text)), ok
	default:
		return pack(byte(1), byte(4), int32(res.number)), ok
	}
}

func (e *emulator) setResource(r *request) ([]byte, status) {
	const asText, asNumber = 0, 1
	kind, name, value := r.u8(), strings.ToLower(r.text()), r.text()
	res := e.resources[name]
	text, _, _ := strings.Cut(value, "\x00")
	number, err := strconv.ParseInt(text, 0, 32)
	if kind == asNumber {
		number, err = int64(int32(le.Uint32([]byte(value+"\x00\x00\x00\x00")))), nil
	}
	switch {
	case r.short, name == "", value == "", kind == asNumber && len(value) != 1 && len(value) != 2 && len(value) != 4:
		return nil, tooShort
	case kind > asNumber:
		return nil, badParameter
	case res == nil && kind == asText:
		return nil, noSuchObject
	case res == nil:
		return nil, failed
	case res.text != nil && kind == asText:
		res.text = &text
		return nil, ok
	case res.text != nil, err != nil, res.allowed != nil && !slices.Contains(res.allowed, int(number)):
		return nil, failed
	}
	if port := slices.Index(joyportDevices, name); port >= 0 && res.number != int(number) {
		e.joyports[port] = 0xFF
	}
	res.number = int(number)
	if ntsc := number == 2 || number == 3; name == "machinevideostandard" && ntsc != e.NTSC {
		if e.NTSC = ntsc; e.build() != nil {
			return nil, failed
		}
	}
	e.wireJoyports()
	return nil, ok
}
