package monitor

import (
	"bytes"
	"encoding/hex"
	"testing"
)

func unhex(text string) []byte {
	data, err := hex.DecodeString(text)
	if err != nil {
		panic(err)
	}
	return data
}

var (
	twoRegisters  = unhex("0200030375fd0400550099") // the second item is longer than today's
	oneCheckpoint = unhex("0200000001a0eaffff0101040007000000000000000101")
	shortDisplay  = unhex("0d00000003000200010001000100010008060000000102")
)

func TestReplies(t *testing.T) {
	if got, err := parse(twoRegisters, (*reader).registers); err != nil || got[3] != 0xFD75 || got[0] != 0x55 {
		t.Errorf("the registers are %v, %v", got, err)
	}
	want := Checkpoint{Number: 2, First: 0xEAA0, Last: 0xFFFF, Stop: true, Enabled: true, Accesses: Execute, Hits: 7, Conditional: true, Space: 1}
	if got, err := parse(oneCheckpoint, (*reader).checkpoint); err != nil || got != want {
		t.Errorf("the checkpoint is %+v, %v", got, err)
	}
	if got, err := parse(shortDisplay, (*reader).display); err != nil || !bytes.Equal(got.Pixels, []byte{1, 2, 0, 0, 0, 0}) {
		t.Errorf("the display is %+v, %v", got, err)
	}
	if _, err := parse(twoRegisters[:7], (*reader).registers); err != ErrGarbled {
		t.Errorf("a cut list gives %v", err)
	}
}

func FuzzReplies(f *testing.F) {
	for _, seed := range [][]byte{twoRegisters, oneCheckpoint, shortDisplay, unhex("ffffffff00"), unhex("020200000000810001000000")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, size, _ := cutFrame(data); size > len(data) {
			t.Errorf("a frame of %d bytes came of %d", size, len(data))
		}
		if d, _ := parse(data, (*reader).display); len(d.Pixels) != d.Width*d.Height || len(d.Pixels) > len(data) {
			t.Errorf("%d by %d has %d pixels", d.Width, d.Height, len(d.Pixels))
		}
		if history, _ := parse(data, (*reader).history); len(history) > len(data) {
			t.Errorf("%d instructions came of %d bytes", len(history), len(data))
		}
		parse(data, (*reader).version)
		parse(data, (*reader).banks)
		parse(data, (*reader).registerNames)
		parse(data, (*reader).registers)
		parse(data, (*reader).checkpoint)
		parse(data, (*reader).value)
		parse(data, (*reader).palette)
	})
}
