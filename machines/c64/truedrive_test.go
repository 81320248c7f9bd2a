package c64

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/internal/media/cbmdisk"
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines"
)

func trueAssemble(t testing.TB, source string) []byte {
	t.Helper()
	p, err := asm.Assemble("test", []byte(source), asm.Options{Dialect: asm.ACME, Origin: 0xC000})
	if err != nil {
		t.Fatal(err)
	}
	return p.PRG()
}

// useEchoDOS makes every true drive copy CLK to DATA, and write to its disk once it has.
func useEchoDOS(t *testing.T) {
	rom := newDriveROM(trueAssemble(t, `
reset	lda #0 : sta $1800 : sta $1c00 : lda #$1a : sta $1802 : lda #$6f : sta $1c02
loop	lda $1800 : and #4 : lsr : sta $1800 : beq loop
	lda #$44 : sta $1c00 : lda #$cc : sta $1c0c : bne loop
	* = $fffc
	!word reset, reset`)[2:])
	usual := findDriveROM
	findDriveROM = func() (*driveROM, error) { return rom, nil }
	t.Cleanup(func() { findDriveROM = usual })
}

func trueCheck(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTrueDrivesAreOnTheBusAndInStates(t *testing.T) {
	useEchoDOS(t)
	ctx := t.Context()
	program := machines.Program{Name: "a.prg", File: trueAssemble(t, `
	sei
loop	lda #$17 : sta $dd00 : jsr pause : lda $dd00 : sta $fb
	lda #$07 : sta $dd00 : jsr pause : lda $dd00 : sta $fc
	jmp loop
pause	ldx #40
-	dex : bne - : rts`)}
	for _, second := range []string{virtualType, trueType} {
		var hashes []string
		for _, reference := range []bool{false, true} {
			m, err := New(Options{Drive: trueType, Reference: reference})
			trueCheck(t, err)
			trueCheck(t, m.ControlDrive(ctx, "11", machines.DriveChange{Type: second}))
			_, _, err = m.Insert(ctx, "8", machines.Medium{Name: "new.g64"})
			trueCheck(t, err)
			_, err = m.Start(ctx, program)
			trueCheck(t, err)
			m.Run(ctx, machines.Limit{Frames: 2})
			if got := m.board.ram[0xFB:0xFD]; got[0]&0xC0 != 0 || got[1]&0xC0 != 0xC0 || !m.Drives()[0].Changed {
				t.Errorf("the bus read % X, and the drive is %+v", got, m.Drives()[0])
			}

			saved, err := m.Decode(m.Snapshot(true).Chunks())
			trueCheck(t, err)
			other, _ := New(Options{})
			trueCheck(t, other.Restore(saved))
			for _, m := range []*Machine{m.Fork().(*Machine), other, m} {
				m.Run(ctx, machines.Limit{Frames: 1})
				hashes = append(hashes, m.StateHash())
			}
		}
		for _, hash := range hashes {
			if hash != hashes[0] {
				t.Fatalf("with drive 11 %s, the hashes are %v", second, hashes)
			}
		}
	}
}

func realTrueDrive(t testing.TB, firmware string) *Machine {
	m, err := New(Options{Drive: trueType, Firmware: firmware})
	if errors.Is(err, roms.ErrMissing) {
		t.Skip(err)
	}
	trueCheck(t, err)
	return m
}

func TestTrueDriveSavesAndLoads(t *testing.T) {
	m, ctx := realTrueDrive(t, "builtin"), t.Context()
	_, _, err := m.Insert(ctx, "8", machines.Medium{Name: "new.d64"})
	trueCheck(t, err)
	var output string
	for _, line := range []string{"", `10 PRINT 6*7`, `SAVE"A",8`, "NEW", `LOAD"A",8`, "RUN"} {
		trueCheck(t, m.Type(ctx, line+"\n"))
		stop, _ := m.Run(ctx, machines.Limit{Idle: true, Frames: 1000})
		output += stop.Output
	}
	if !strings.Contains(output, "42") {
		t.Fatalf("it printed %q", output)
	}
	image, err := m.Export(ctx, "8", "")
	trueCheck(t, err)
	disk, _, err := cbmdisk.Open("new.d64", image)
	trueCheck(t, err)
	file, err := disk.Find("A")
	trueCheck(t, err)
	if data, _ := disk.Read(file); !bytes.Contains(data, []byte("\x99 6\xAC7")) {
		t.Errorf("the file is % X", data)
	}
}

func TestTrueDriveSleepsExactly(t *testing.T) {
	asleep, awake := realTrueDrive(t, "builtin"), realTrueDrive(t, "builtin")
	awake.board.driveRoom.drives[0].Restless = true
	for _, m := range []*Machine{asleep, awake} {
		m.Run(t.Context(), machines.Limit{Frames: 150})
	}
	if asleep.StateHash() != awake.StateHash() {
		t.Error("sleep changed the state")
	}
}

// BenchmarkIdleTrueDrive gives the drive's cost as a share of the computer's, at the prompt.
func BenchmarkIdleTrueDrive(b *testing.B) {
	with := realTrueDrive(b, "builtin")
	without, _ := New(Options{})
	for _, m := range []*Machine{without, with} {
		m.Run(b.Context(), machines.Limit{Frames: 250})
	}
	best := [2]time.Duration{time.Hour, time.Hour}
	for b.Loop() {
		for i, m := range []*Machine{without, with} {
			start := time.Now()
			m.Run(b.Context(), machines.Limit{Frames: 8})
			best[i] = min(best[i], time.Since(start))
		}
	}
	b.ReportMetric(100*(best[1]-best[0]).Seconds()/best[0].Seconds(), "%-slower")
}

func TestTrueDriveNamesWhatIsWrongWithADisk(t *testing.T) {
	useEchoDOS(t)
	ctx := t.Context()
	m, err := New(Options{Drive: trueType})
	trueCheck(t, err)
	for _, c := range []struct{ drive, name, file, want string }{
		{"8", "blank.d81", "", "choose d64 or g64"},
		{"8", "a.prg", "\x00\xC0\x60", "not a disk image"},
		{"9", "a.prg", "\x00\xC0\x60", "not a disk image"},
		{"9", "blank.g64", "", "--drive-type 9=1541"},
	} {
		if _, _, err := m.Insert(ctx, c.drive, machines.Medium{Name: c.name, File: []byte(c.file)}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s in drive %s: %v", c.name, c.drive, err)
		}
	}
	disk, _ := cbmdisk.FromFiles("a", "A", []cbmdisk.File{{Name: "A", Type: cbmdisk.PRG, Data: make([]byte, 600)}})
	trueCheck(t, m.ControlDrive(ctx, "8", machines.DriveChange{Power: new(false)})) // or this DOS would write to it
	looping := disk.Bytes()
	copy(looping[16*21*256:], []byte{17, 0})
	loaded, err := m.Start(ctx, machines.Program{Name: "a.d64", File: looping})
	if trueCheck(t, err); !strings.Contains(strings.Join(loaded.Warnings, " "), "loops back") {
		t.Errorf("a looping file was loaded as %+v", loaded)
	}
}
