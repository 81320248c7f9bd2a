package ultimate_test

import (
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/ultimate"
	"github.com/vblank-emu/vblank/machines/session"
)

func TestASessionInRealTime(t *testing.T) {
	t.Chdir(t.TempDir())
	standin.Start(t, standin.Options{RealTime: true, Password: "secret"}).Setenv("C64U")
	s, err := session.New(t.Context(), "c64u", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for name, source := range map[string]string{"a.bas": "10 PRINT CHR$(88)\n", "a.asm": " lda #88\n jsr $ffd2\n rts\n"} {
		if _, err := s.Start(t.Context(), session.Program{Path: name, Data: []byte(source)}); err != nil {
			t.Fatal(err)
		}
		if stop, err := s.Run(t.Context(), session.Until{}); err != nil || stop.Reason != machines.Prompt || strings.TrimSpace(stop.Output) != "X" {
			t.Errorf("%s gives %+v, %v", name, stop, err)
		}
	}
}
