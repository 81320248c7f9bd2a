package amiga_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/cpu68k/asm"
	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/amiga"
)

// commandHead starts a command with ExecBase in a6. Its macro "show" prints a long, and
// "open" puts a library's base in d0.
const commandHead = `
call	macro
	jsr	-\1(a6)
	endm
show	macro
	move.l	\1,-(sp)
	bsr	showLong
	addq.l	#4,sp
	endm
name	macro
	lea	name\@(pc),\2
	bra.s	past\@
name\@	dc.b	\1,0
	even
past\@
	endm
open	macro
	name	\1,a1
	call	408
	endm
	bra	main
showLong
	movem.l	d0-d2/a0-a1/a6,-(sp)
	move.l	4.w,a6
	open	"dos.library"
	move.l	d0,a6
	name	"%lx ",a0
	move.l	a0,d1
	moveq	#28,d2
	add.l	sp,d2
	call	954
	movem.l	(sp)+,d0-d2/a0-a1/a6
	rts
main	move.l	4.w,a6
`

func (d desk) command(source string) machines.Program {
	d.t.Helper()
	p, err := asm.Assemble("command", []byte(commandHead+source+"\n"), asm.Options{})
	d.must(err)
	file, err := p.Executable()
	d.must(err)
	return machines.Program{Name: "dir/command", File: file}
}

func (d desk) runCommand(source string) machines.Stop {
	d.t.Helper()
	d.start(d.command(source))
	return d.run(machines.Limit{Idle: true, Frames: 200})
}

func (d desk) wantShown(source, want string) {
	d.t.Helper()
	stop := d.runCommand(source + "\n moveq #0,d0\n rts")
	if got := strings.TrimSpace(stop.Output); got != want || stop.Reason != machines.Exit || stop.Error != nil {
		d.t.Errorf("it showed %q, want %q; it stopped for %s, %v", got, want, stop.Reason, stop.Error)
	}
}

func TestBuiltinFindsAllRAM(t *testing.T) {
	for o, want := range map[amiga.Options]string{
		{}:                   "C80000 80000",
		{Model: amiga.A1000}: "80000",
		{Model: amiga.A600, ChipRAM: "2048", FastRAM: "8192"}: "A00000 200000",
		{ChipRAM: "512", SlowRAM: "1536", FastRAM: "512"}:     "280000 D80000 80000",
	} {
		pools, err := bootDesk(t, o).MemoryPools(t.Context())
		var ends []string
		for _, p := range pools {
			ends = append(ends, fmt.Sprintf("%X", p.Address+p.Size))
		}
		if got := strings.Join(ends, " "); err != nil || got != want {
			t.Errorf("%+v: RAM ends at %s (%v), want %s", o, got, err, want)
		}
	}
}

func TestBuiltinFunctions(t *testing.T) {
	d := bootDesk(t, amiga.Options{})
	for name, c := range map[string]struct{ source, want string }{
		"the arguments and the stack's size": {`
	show	d0
	move.b	(a0),d0
	show	d0
	show	4(sp)`, "1 A 2000"},

		"freed memory joins up": {`
	move.l	#$20002,d1
	call	216
	move.l	d0,d7
	lea	$30000,a1
	moveq	#100,d0
	call	204
	show	d0
	lea	$30060,a1
	moveq	#8,d0
	call	204
	show	d0
	moveq	#13,d0
	move.l	#$40002,d1
	call	198
	show	d0
	move.l	d0,a1
	moveq	#13,d0
	call	210
	lea	$30000,a1
	moveq	#100,d0
	call	210
	move.l	#$20002,d1
	call	216
	sub.l	d7,d0
	show	d0
	move.l	#$80000,d0
	moveq	#0,d1
	call	198
	show	d0`, "30000 0 7FFF0 0 0"},

		"cleared vectors of each type": {`
	moveq	#2,d2
again	moveq	#40,d0
	move.l	d2,d1
	call	684
	move.l	d0,a1
	move.l	#-1,36(a1)
	call	690
	moveq	#40,d0
	move.l	d2,d1
	bset	#16,d1
	call	684
	move.l	d0,a1
	show	36(a1)
	call	534
	show	d0
	addq.l	#2,d2
	cmp.w	#4,d2
	beq	again`, "0 3 0 5"},

		"lists keep priority": {`
	bra.s	go
list	dc.l	list+4,0,list
one	dc.l	0,0,$00010000
two	dc.l	0,0,$00050000
three	dc.l	0,0,$00010001
go	lea	one(pc),a2
	moveq	#2,d2
add	lea	list(pc),a0
	move.l	a2,a1
	call	270
	lea	12(a2),a2
	dbra	d2,add
	lea	list(pc),a0
	call	264
	move.l	d0,a0
	show	8(a0)
take	lea	list(pc),a0
	call	258
	beq.s	end
	move.l	d0,a0
	show	8(a0)
	bra.s	take
end`, "10001 50000 10000"},

		"supervisor mode": {`
	lea	super(pc),a5
	call	30
	show	d2
	call	150
	move.l	d0,d3
	call	30
	move.w	sr,d2
	and.w	#$2000,d2
	show	d2
	move.l	d3,d0
	call	156
	move.w	sr,d2
	and.w	#$2000,d2
	show	d2
	bra.s	end
super	moveq	#0,d2
	move.w	sr,d2
	and.w	#$2000,d2
	rte
end`, "2000 2000 0"},

		"a task's own trap handler": {`
	move.l	276(a6),a0
	move.l	#trap,50(a0)
	trap	#3
	show	d2
	bra.s	end
trap	move.l	(sp)+,d2
	rte
end`, "23"},

		"a server counts frames until it is removed": {`
	open	"dos.library"
	move.l	d0,a4
	exg	a4,a6
	moveq	#1,d1
	call	198	; to the top of a frame, so that none ends before the wait below
	exg	a4,a6
	moveq	#5,d0
	lea	node(pc),a1
	call	168
	exg	a4,a6
	moveq	#3,d1
	call	198
	exg	a4,a6
	moveq	#5,d0
	lea	node(pc),a1
	call	174
	exg	a4,a6
	moveq	#2,d1
	call	198
	show	count(pc)
	bra.s	end
node	dc.l	0,0
	dc.w	0
	dc.l	0,count,server
count	dc.l	0
server	addq.l	#1,(a1)
	moveq	#0,d0
	rts
end`, "3"},

		"a CIA's timer signals the task": {`
	name	"ciab.resource",a1
	call	498
	move.l	d0,a6
	moveq	#0,d0
	lea	node(pc),a1
	call	6
	show	d0
	move.b	#0,$bfd400
	move.b	#1,$bfd500
	move.b	#$19,$bfde00
	move.l	4.w,a6
	move.l	#$30000,d0
	call	318
	show	d0
	bra.s	end
node	dc.l	0,0
	dc.w	0
	dc.l	0,0,handler
handler	move.l	276(a6),a1
	move.l	#$10000,d0
	jmp	-324(a6)
end`, "0 10000"},

		"a vector and a soft interrupt": {`
	moveq	#7,d0
	lea	audio(pc),a1
	call	162
	move.w	#$8080,$dff09a
	call	120
	move.w	#$8080,$dff09c
	moveq	#0,d2
	show	d2
	call	126
	nop
	show	d2
	bra.s	end
audio	dc.l	0,0
	dc.w	0
	dc.l	0,soft,handler
soft	dc.l	0,0
	dc.w	0
	dc.l	0,0,last
handler	move.w	#$80,$9c(a0)
	jmp	-180(a6)
last	moveq	#9,d2
	rts
end`, "0 9"},

		"the display is taken and given back": {`
	open	"graphics.library"
	move.l	d0,a6
	move.l	34(a6),a2
	sub.l	a1,a1
	call	222
	show	34(a6)
	call	270
	call	384
	lsr.l	#3,d0
	show	d0
	call	456
	call	228
	call	462
	move.l	a2,a1
	call	222
	sub.l	34(a6),a2
	show	a2
	moveq	#0,d0
	move.w	206(a6),d0
	show	d0`, "0 0 0 4"},

		"a message comes back": {`
	call	666
	move.l	d0,a2
	move.l	a2,a0
	moveq	#56,d0
	call	654
	move.l	d0,a3
	name	"trackdisk.device",a0
	move.l	a3,a1
	moveq	#3,d0
	call	444
	show	d0
	name	"trackdisk.device",a0
	moveq	#1,d0
	call	444
	show	d0
	move.w	#2,28(a1)
	move.l	#512,36(a1)
	call	462
	move.l	a2,a0
	call	384
	sub.l	a3,d0
	show	d0
	move.l	a3,a1
	call	474
	show	d0
	move.l	a2,a0
	call	372
	show	d0`, "20 0 0 1D 0"},

		"arithmetic": {`
	open	"utility.library"
	move.l	d0,a6
	move.l	#-1000000,d0
	move.l	#70001,d1
	call	150
	show	d0
	show	d1
	move.l	#$12345,d0
	move.l	#$6789a,d1
	call	144
	show	d0`, "FFFFFFF2 FFFFB1EE 5CD58F82"},

		"a console by name, and NIL:": {`
	open	"dos.library"
	move.l	d0,a6
	name	"nil:",a2
	bsr.s	say
	name	"con:0/0/99/99/",a2
say	move.l	a2,d1
	call	30
	move.l	d0,d1
	move.l	a2,d2
	moveq	#3,d3
	call	48`, "con"},
	} {
		t.Run(name, func(t *testing.T) { desk{d.Machine, t}.wantShown(c.source, c.want) })
	}
}

func TestBuiltinExitCodes(t *testing.T) {
	d := bootDesk(t, amiga.Options{})
	for source, want := range map[string]int{
		" moveq #20,d0\n rts": 20,
		" open \"dos.library\"\n move.l d0,a6\n pea 1\n moveq #-3,d1\n call 144": -3,
		" open \"locale.library\"\n show d0\n rts":                               0,
	} {
		if stop := d.runCommand(source); stop.Reason != machines.Exit || stop.ExitCode != want || stop.Error != nil {
			t.Errorf("%q: %+v", source, stop)
		}
		if stop := d.run(machines.Limit{Idle: true, Cycles: 1000}); stop.Reason != machines.Prompt {
			t.Errorf("%q then stops for %s", source, stop.Reason)
		}
	}
}

func TestBuiltinSaysWhatItLacks(t *testing.T) {
	const disk = " name \"trackdisk.device\",a0\n lea $30000,a1\n moveq #0,d0\n call 444\n"
	d := bootDesk(t, amiga.Options{})
	for source, want := range map[string]string{
		" call 282": "exec.library's AddTask",
		" open \"intuition.library\"\n move.l d0,a6\n call 204":                             "intuition.library's OpenWindow",
		" open \"graphics.library\"\n move.l d0,a6\n call 642":                              "graphics.library's function at offset -642",
		" open \"dos.library\"\n move.l d0,a6\n name \"df0:x\",a0\n move.l a0,d1\n call 30": `Open for "df0:x"`,
		" open \"mathffp.library\"\n rts":                                                   "could not open mathffp.library",
		" open \"asl.library\"\n move.l d0,a6\n call 30":                                    "could not open asl.library",
		" name \"dos.library\",a1\n moveq #39,d0\n call 552\n show d0\n moveq #20,d0\n rts": "dos.library version 39",
		disk + " move.w #3,28(a1)\n call 456":                                               "trackdisk.device CMD_WRITE",
	} {
		stop := d.runCommand(source)
		if stop.Error == nil || !strings.Contains(stop.Error.Message, want) || !strings.Contains(stop.Error.Message, "vblank roms install aros") {
			t.Errorf("%q gives %+v, want %s", source, stop.Error, want)
		}
	}
}

func TestBuiltinGurus(t *testing.T) {
	d := bootDesk(t, amiga.Options{})
	for source, number := range map[string]string{
		"here illegal":                                    "00000004",
		"here move.w 1.w,d0":                              "00000003",
		" moveq #0,d0\nhere divu d0,d1":                   "00000005",
		"here stop #0":                                    "00000008",
		" clr.l 4.w\nhere trap #2":                        "00000022",
		" move.l 4.w,a6\n moveq #7,d7\nhere jsr -108(a6)": "00000007",
		" move.l 4.w,a6\n lea $20000,a1\n moveq #8,d0\nhere jsr -210(a6)": "01000009",
	} {
		here := uint32(d.startSource(source)["here"])
		for range 2 { // it stays so
			stop := d.run(machines.Limit{Frames: 5})
			if stop.Reason != machines.Halted || !strings.Contains(stop.Error.Message, "Guru Meditation #"+number) || *stop.Error.Address != here {
				t.Fatalf("%q stops for %s: %+v", source, stop.Reason, stop.Error)
			}
		}
	}
}

func TestBuiltinAcknowledgesKeys(t *testing.T) {
	d := bootDesk(t, amiga.Options{})
	d.startSource("wait move.b $bfec01,d0\n not.b d0\n ror.b #1,d0\n cmp.b #$33,d0\n bne wait\n rts") // C
	d.must(d.Type(t.Context(), "abc"))
	if stop := d.run(machines.Limit{Idle: true, Frames: 25}); stop.Returned == nil {
		t.Errorf("the third key did not come: %+v", stop)
	}
}

func TestBuiltinPrintsToTheSerialPort(t *testing.T) {
	d := bootDesk(t, amiga.Options{})
	d.runCommand(" name \"%04d|%-3s|\",a0\n name \"x\",a1\n pea (a1)\n move.w #-7,-(sp)\n move.l sp,a1\n lea -516(a6),a2\n call 522\n addq.l #6,sp\n rts")
	if got, _ := d.Serial(); got != "-007|x  |" {
		t.Errorf("it sent %q", got)
	}
}

func TestAStateRunsOnItsOwnFirmware(t *testing.T) {
	d := bootDesk(t, amiga.Options{})
	d.start(d.command(" show #$ab\n rts"))
	chunks := d.Snapshot(false).Chunks()
	for i, c := range chunks {
		if c.Name == "firmware" {
			chunks[i].Data = []byte(strings.Replace(string(c.Data), "0123456789ABCDEF", "0123456789abcdef", 1))
		}
	}
	other := bootDesk(t, amiga.Options{})
	saved, err := other.Decode(chunks)
	other.must(err)
	other.must(other.Restore(saved))
	if stop := other.run(machines.Limit{Frames: 5}); stop.Output != "ab\n" || len(other.Hunks()) != 1 {
		t.Errorf("it printed %q, and has the hunks %x", stop.Output, other.Hunks())
	}
}
