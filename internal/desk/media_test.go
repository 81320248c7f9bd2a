package desk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines/session"
)

func TestWhatWasSavedToADiskOutlivesTheMachine(t *testing.T) {
	for name, end := range map[string]func(*sitter){
		"close": func(u *sitter) { u.Close() },
		"drop":  func(u *sitter) { u.do(Open{Path: "b.bas", Data: []byte("10 END\n")}) },
	} {
		t.Run(name, func(t *testing.T) {
			var told []string
			u := sit(t, Options{
				File: "a.bas", Data: []byte("10 SAVE \"PRECIOUS\",8\n"), Paused: true,
				Media: []Medium{{"8", "blank:d64"}, {"9", "blank:d64"}}, Kept: func(text string) { told = append(told, text) },
			})
			u.with(func(m *session.Session) { m.Run(t.Context(), session.Until{}) })
			end(u)
			if len(told) != 1 {
				t.Fatalf("it told %q", told)
			}
			_, path, _ := strings.Cut(told[0], " kept in ")
			u = sit(t, Options{Media: []Medium{{File: path}}, Paused: true})
			u.do(Type{"LOAD\"$\",8\nLIST\n"})
			if u.frames(150); !strings.Contains(u.screen(), "PRECIOUS") {
				t.Errorf("%s has\n%s", path, u.screen())
			}
			_, err := Start(t.Context(), Options{File: path, Media: []Medium{{"8", "blank:d64"}}})
			if err == nil || !strings.Contains(err.Error(), "out of drive 8") {
				t.Errorf("two disks for one drive gave %v", err)
			}
		})
	}
}

func TestSymbolsComeWithAProgram(t *testing.T) {
	labels := filepath.Join(t.TempDir(), "a.lbl")
	if err := os.WriteFile(labels, []byte("al C:c000 .spin\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	u := sit(t, Options{File: "a.prg", Data: []byte{0, 0xc0, 0x4c, 0, 0xc0}, Symbols: labels, Paused: true})
	u.with(func(m *session.Session) {
		if stop, err := m.Run(t.Context(), session.Until{Frames: 1, Watch: []string{"spin"}}); stop.Watch["spin"] != 0xc000 {
			t.Error(stop.Watch, err)
		}
	})
}
