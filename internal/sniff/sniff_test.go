package sniff

import (
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for _, c := range []struct {
		name, data string
		want       Kind
	}{
		{"a.asm", "\tlda #1\r\n\trts\r\n\x1a", Assembly},
		{"a", "MODE 7\nPRINT \"LDA #1\"", Basic},
		{"a.bbc", "REM jsr x\nDIM P% 9\n[OPT 2\nLDA #1:RTS\n]", Basic},
		{"a", "x%=3\n*FX 0", Basic},
		{"a", "PRINT \"building\"\nFOR i, 0, 7\n ASL A : ROL &70\nNEXT\nRTS", Assembly},
		{"a", "IF debug\n.start\nENDIF", Assembly},
		{"a", "MODE = 7\nCOLOUR = 1\n ASL A", Assembly},
		{"a.bas", "\r\x01\x20\x3f" + strings.Repeat("A", 59) + "\r\xff", Binary},
		{"a", "\ufeff lda #1", Assembly},
		{"a.txt", " rts ; gr\xf6\xdfe\n", Assembly},
		{"a.s", "; возврат из подпрограммы\nrts\n", Assembly},
		{"a.asm", "\xff\xfer\x00t\x00s\x00\n\x00", Assembly},
		{"a.s", "1: dex\n2: bne 1b\n", Assembly},
		{"a.txt", "\ufeff10 PRINT 1\r20 GOTO 10\r", Basic},
		{"a", `10 PRINT "────────"`, Basic},
		{"a.BAS", "PRINT 1\n", Basic},
		{"a.bas", "\x01\x08\x0b\x08\x0a\x00", Binary},
		{"a.bin", "\xa9\x01\x60", Binary},
		{"a.bin", "\xe8\xe8\x60", Binary},
	} {
		if got := Of(c.name, []byte(c.data)); got != c.want {
			t.Errorf("Of(%q, %q) = %d, want %d", c.name, c.data, got, c.want)
		}
	}
}
