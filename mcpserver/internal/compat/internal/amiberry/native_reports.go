package amiberry

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

func always(report values) func(visit) (values, error) {
	return func(visit) (values, error) { return report, nil }
}

// nativeReports have the keys of Amiberry's, as far as the machine has the things.
var nativeReports = map[string]func(visit) (values, error){
	"version":     always(values{"version": nativeName}),
	"cpu":         always(values{"model": 68000, "fpu": 0, "24bit": true, "compatible": true, "cycle_exact": true}),
	"hard_drives": always(values{}),
	"whdload":     always(values{"loaded": 0}),
	"commands":    always(values{"commands": []string{"MONITOR " + strings.Join(monitorVerbs, ", ") + " (through runtime_monitor; there is no socket)"}}),
	"configs": func(m visit) (values, error) {
		files, err := findFiles(m.c, "configs", "")
		var names []string
		for _, f := range files {
			names = append(names, f.text("name"))
		}
		return values{"configs": names}, err
	},
	"status": eachDrive(func(m visit, report values, n int, drive values) {
		if report.take(values{"paused": m.paused, "config": cmp.Or(m.fitted.config, m.fitted.model)}); drive.has("medium") {
			report[fmt.Sprint("floppy", n)] = m.path(drive)
		}
		if strings.HasPrefix(m.reason, "halted") {
			report["note"] = m.reason
		}
	}),
	"floppies": eachDrive(func(m visit, report values, n int, drive values) {
		report[drive.text("drive")] = cmp.Or(m.path(drive), "<empty>")
	}),
	"drives": eachDrive(func(m visit, report values, n int, drive values) {
		var motor string
		var cylinder int
		_, _ = fmt.Sscanf(drive.text("status"), "motor %s cylinder %d", &motor, &cylinder) // every Amiga drive says this first
		for key, value := range (values{"motor": bit(motor == "on,"), "track": cylinder, "protected": bit(drive.flag("read_only")), "inserted": bit(drive.has("medium")), "disk": m.path(drive)}) {
			report[fmt.Sprintf("df%d_%s", n, key)] = value
		}
	}),
	"leds": func(m visit) (values, error) {
		report, err := eachDrive(func(_ visit, report values, _ int, drive values) {
			report[drive.text("drive")] = either(strings.HasPrefix(drive.text("status"), "motor on"), "on", "off")
		})(m)
		cia, failure := m.chip("cia_a")
		report.take(values{"power": bit(strings.Contains(cia.text("lines"), "power LED true")), "caps": bit(strings.Contains(cia.text("keyboard"), "CAPS LOCK true"))})
		return report, cmp.Or(err, failure)
	},
	"write_protect": func(m visit) (values, error) {
		drive, err := m.filled()
		return values{"write_protect": drive.flag("read_only")}, err
	},
	"swapper_slot": eachDrive(func(m visit, report values, n int, drive values) {
		if n == 0 || n == m.a.number("drive") {
			report["swapper_slot"] = either(n == m.a.number("drive"), slices.Index(m.swapper, m.path(drive)), -1)
		}
	}),
	"port_mode": func(m visit) (values, error) {
		ports, err := m.chip("ports")
		port := ports.text(fmt.Sprint("port", m.a.number("port")+1))
		if err == nil && port == "" {
			err = needsAmiberry("ports 2 and 3")
		}
		return values{"port_mode": either(strings.HasPrefix(port, "joystick") || m.stickForMouse && strings.HasPrefix(port, "the mouse's"), joystickMode, mouseMode)}, err
	},
	"memory": func(m visit) (values, error) {
		now, err := m.readings()
		report := values{"chip": now.fill("{chip_kb}KB"), "bogo": now.fill("{slow_kb}KB"), "fast": now.fill("{fast_kb}KB"), "z3": "0KB", "rtg": "0KB"}
		if len(m.pending) > 0 {
			report["note"] = m.awaiting()
		}
		return report, err
	},
	"fps": func(m visit) (values, error) {
		if m.paused {
			return values{"fps": "0.0"}, nil
		}
		const shortest = 100 * time.Millisecond // to count frames in
		err := pause(m.c.Context, shortest-time.Since(m.began))
		_, failure := m.status()
		return values{"fps": fmt.Sprintf("%.1f", float64(m.frames)/time.Since(m.began).Seconds())}, cmp.Or(err, failure)
	},
	"debugger": func(m visit) (values, error) {
		report := values{"active": bit(m.debugging), "stopped": bit(m.debugging), "debugging": bit(m.debugging || len(m.list) > 0), "exception_debugging": bit(len(m.armed("exception")) > 0)}
		if m.reason != "" {
			report["reason"] = m.reason
		}
		return report, nil
	},
	"registers": func(m visit) (values, error) {
		read, err := m.ask("read_registers", nil)
		registers, report := read.object("registers"), values{}
		for name := range registers {
			report[either(name == "ssp", "isp", name)] = fmt.Sprintf("$%0*X", either(name == "sr", 4, 8), registers.number(name))
		}
		for name, n := range map[string]int{"t": 15, "s": 13, "x": 4, "n": 3, "z": 2, "v": 1, "c": 0} {
			report[name] = registers.number("sr") >> n & 1
		}
		return report, err
	},
	"custom":  fromChips("dmacon intena intreq cop1lc cop2lc dma_master=master dma_blitter=blitter dma_copper=copper dma_bitplane=bitplane dma_disk=disk dma_audio=audio"),
	"copper":  fromChips("cop1lc cop2lc enabled=copper"),
	"blitter": fromChips("bltcon0 bltcon1 bltsize_h bltsize_v bltapt bltbpt bltcpt bltdpt busy dma_enabled=blitter"),
	"dma":     fromChips("dmacon master blitter_priority blitter copper bitplane sprite disk audio0 audio1 audio2 audio3"),
	"audio":   fromChips("master ch0_dma=audio0 ch1_dma=audio1 ch2_dma=audio2 ch3_dma=audio3 ch0=channel0 ch1=channel1 ch2=channel2 ch3=channel3"),
}

func (m visit) chip(name string) (values, error) {
	chips, err := m.ask("chip_state", kit.Args{"chip": name})
	return chips.object(name), err
}

func eachDrive(add func(m visit, report values, n int, drive values)) func(visit) (values, error) {
	return func(m visit) (values, error) {
		all, err := m.drives()
		report := values{}
		for n, drive := range all {
			add(m, report, n, drive)
		}
		return report, err
	}
}

var (
	hexNumber = regexp.MustCompile(`\$([0-9A-F]+)`)
	// dmaBits are DMACONR's, from bit 0.
	dmaBits = strings.Fields("audio0 audio1 audio2 audio3 disk sprite blitter copper bitplane master blitter_priority - - - busy")
)

// fromChips picks from the numbers in chip_state's words.
func fromChips(fields string) func(visit) (values, error) {
	return func(m visit) (values, error) {
		chips, err := m.ask("chip_state", nil)
		if err != nil {
			return nil, err
		}
		facts := chips.object("audio")
		number := func(name, chip, fact string, nth, digits int) uint64 {
			var n uint64
			if found := hexNumber.FindAllStringSubmatch(chips.object(chip).text(fact), -1); nth < len(found) {
				n, _ = strconv.ParseUint(found[nth][1], 16, 32) // the pattern has checked it
				facts[name] = fmt.Sprintf("$%0*X", digits, n)
			}
			return n
		}
		dmacon := number("dmacon", "agnus", "dmacon", 0, 4)
		for n, name := range dmaBits {
			facts[name] = dmacon >> n & 1
		}
		blitter := chips.object("blitter")
		facts["audio"], facts["busy"] = bit(dmacon&15 != 0), bit(!strings.HasPrefix(blitter.text("status"), "idle"))
		number("intena", "interrupts", "enabled", 0, 4)
		number("intreq", "interrupts", "requested", 0, 4)
		for n := range 2 {
			number(fmt.Sprintf("cop%dlc", n+1), "copper", "lists", n, 8)
			number(fmt.Sprint("bltcon", n), "blitter", "control", n, 4)
		}
		for _, channel := range []string{"a", "b", "c", "d"} {
			number("blt"+channel+"pt", "blitter", channel, 0, 8)
		}
		if size := blitSize.FindStringSubmatch(blitter.text("mode")); size != nil {
			facts["bltsize_h"], facts["bltsize_v"] = size[1], size[2]
		}
		return facts.pick(fields), nil
	}
}

var blitSize = regexp.MustCompile(`(\d+) words by (\d+) rows`)
