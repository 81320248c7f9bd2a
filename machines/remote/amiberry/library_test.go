package amiberry

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
)

// A shelf is a machine whose folders have a few files, and which has no emulator to reach.
type shelf struct {
	*testing.T
	m     *Machine
	home  string
	files machines.Files
}

const shelfConfig = "; mine\r\ncpu_model=68000\r\nfuture_key=1\r\nfilesystem2=a\r\nfilesystem2=b\r\n"

func newShelf(t *testing.T) shelf {
	home := t.TempDir()
	for name, content := range map[string]string{
		"conf/Games.uae": shelfConfig, "conf/Games 2.uae": "", "conf/.hidden.uae": "",
		"floppies/T/Turrican (Disk 1).ADF": "", "floppies/T/Turrican (Disk 2).adf": "", "floppies/readme.txt": "",
		"LHA/Turrican.lha": "", "kickstarts/mine.rom": "not a ROM", "SaveStates/junk.uss": "junk",
	} {
		if _, err := (ops.AnyFiles{}).Write(filepath.Join(home, name), false, []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	m, err := New(Options{Home: home, Binary: filepath.Join(home, "absent"), SocketDir: t.TempDir(), Launch: "never"})
	if err != nil {
		t.Fatal(err)
	}
	return shelf{T: t, m: m, home: home}
}

// gives checks that an operation's result, or else its error, has each phrase.
func (s shelf) gives(op, arguments string, phrases ...string) {
	s.Helper()
	outcome, err := s.m.Operate(s.Context(), op, []byte(arguments), s.files)
	got := string(outcome.JSON)
	if err != nil {
		got = "error: " + err.Error()
	}
	for _, phrase := range phrases {
		if !strings.Contains(got, phrase) {
			s.Errorf("%s %s gave %s, without %s", op, arguments, got, phrase)
		}
	}
}

func TestOlderFoldersAreSearched(t *testing.T) {
	s := newShelf(t)
	if err := os.Symlink(os.Args[0], filepath.Join(s.home, "floppies", "outside.adf")); err != nil {
		t.Log(err)
	}
	s.gives("folders", ``, "kickstarts")
	s.gives("list_files", ``, `"count":7`)
	s.gives("list_files", `{"search":"TURRICAN"}`, `"count":3`, `"kind":"whdload"`)
	s.gives("list_files", `{"kind":"floppies","search":"disk turr","skip":1}`, `"count":2`, `[{"kind":"floppies","name":"T/Turrican (Disk 2).adf"`)
	s.gives("list_files", `{"kind":"roms"}`, `"known":false`)
	s.gives("list_files", `{"kind":"tapes"}`, "error", "floppies")
	s.gives("identify_rom", `{"name":"mine"}`, `"size":9`)
	s.gives("state_facts", `{"name":"junk"}`, "error", "junk.uss", "savestate")
}

func TestConfigsAreReadEditedAndCreated(t *testing.T) {
	s := newShelf(t)
	s.gives("config_read", `{"name":"games"}`, `"cpu":"68000"`, `"filesystem2":["a","b"]`, `"future_key":"1"`)
	s.gives("config_read", `{"name":"gam"}`, "error", "Games 2.uae")
	s.gives("config_read", `{"name":"work"}`, "error", "list_files")
	s.gives("config_edit", `{"name":"games","set":{"cpu_model":68020,"ntsc":"true\nuse_gui=yes"}}`, "error", "line break")
	s.gives("config_edit", `{"name":"games","set":{"cpu_model":68020,"filesystem2":null,"ntsc":true}}`, `"cpu":"68020"`)
	if got, _ := os.ReadFile(filepath.Join(s.home, "conf", "Games.uae")); string(got) != "; mine\r\ncpu_model=68020\r\nfuture_key=1\r\nntsc=true\r\n" {
		t.Errorf("the file is now %q", got)
	}
	s.gives("config_create", `{"name":"new","model":"a1200","set":{"fastmem_size":8}}`, `"chipset":"aga"`, `"chip_kb":2048`, `"fast_kb":8192`)
	s.gives("config_read", `{"name":"new","text":true}`, `quickstart=A1200,0\n`)
	s.gives("config_create", `{"name":"new"}`, "error", "overwrite")
	s.gives("config_create", `{"name":"other","model":"A5000"}`, "error", "CD32")
}

// writeOnly lets a caller write anywhere, and name nothing to read.
type writeOnly struct{ ops.AnyFiles }

func (writeOnly) Find(string) (string, error)        { return "", errors.New("outside the roots") }
func (writeOnly) Open(string) (io.ReadCloser, error) { return nil, errors.New("outside the roots") }

func TestAConfigGivesTheGuestNoMoreThanItsWriterHas(t *testing.T) {
	s := newShelf(t)
	s.files = writeOnly{}
	s.gives("config_edit", `{"name":"games","set":{"floppy0":"/elsewhere/a.adf"}}`, "error", "floppy0")
	s.gives("config_edit", `{"name":"games","set":{"filesystem2":"rw,DH0:Work:work,0"}}`, "error", "opens this computer")
	s.gives("config_edit", `{"name":"games","set":{"native_code":true}}`, "error", "opens this computer")
	own := strings.ReplaceAll(filepath.Join(s.home, "LHA", "Turrican.lha"), `\`, `\\`)
	s.gives("config_edit", `{"name":"games","set":{"whdload_filename":"`+own+`"}}`, `"path"`)
}
