package amiberry_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines/remote/amiberry"
	"github.com/vblank-emu/vblank/machines/remote/amiberry/internal/uss"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/amiberry"
	"github.com/vblank-emu/vblank/machines/session"
)

func (r rig) path(name string) string { return filepath.Join(r.files.(under).folder, name) }

// lastPath is the first argument of the last such request.
func (r rig) lastPath(command string) string {
	sent := r.server.Requests(command)
	return strings.Fields(sent[len(sent)-1])[1]
}

// stateNaming makes a state with one chunk that has a path, laid out as a drive's is.
func stateNaming(id, path string) string {
	var file []byte
	for _, c := range [][2]string{{"ASF ", "\x00\x00\x00\x00UAE\x00"}, {id, strings.Repeat("\x00", 16) + path + "\x00\x00\x00\x00\x01" + path + "\x00"}} {
		file = binary.BigEndian.AppendUint64(append(file, c[0]...), uint64(12+len(c[1]))<<32)
		file = slices.Concat(file, []byte(c[1]), make([]byte, 4-len(c[1])%4))
	}
	return string(file) + "END \x00\x00\x00\x08"
}

func TestTheGuestWritesToCopies(t *testing.T) {
	t.Parallel()
	r := attached(t, standin.Options{}).withFiles("a.adf", "mine")
	r.gives("insert", `{"file":"a.adf","read_only":true}`, `"read_only":true`)
	r.sent("DISK_WRITE_PROTECT", "DISK_WRITE_PROTECT 0 1")
	if got := r.gives("insert", `{"file":"a.adf"}`); strings.Contains(got, "read_only") {
		t.Errorf("a disk that is going in is not protected: %s", got)
	}
	r.must(os.WriteFile(r.lastPath("INSERTFLOPPY"), []byte("the guest's"), 0o600))
	mine, _ := os.ReadFile(r.path("a.adf"))
	if got, err := r.Export(t.Context(), "df0", ""); string(got) != "the guest's" || string(mine) != "mine" || !r.Drives()[0].Changed {
		t.Errorf("the drive has %q (%v), and the file %q", got, err, mine)
	}
	if r.gives("insert", `{"file":"a.adf","write":true}`); r.lastPath("INSERTFLOPPY") != r.path("a.adf") {
		t.Error("write must insert the file itself")
	}

	r.must(os.WriteFile(r.path("s.uss"), []byte(stateNaming("DSK1", r.path("a.adf"))), 0o600))
	for arguments, same := range map[string]bool{`{"file":"s.uss"}`: false, `{"file":"s.uss","write":true}`: true} {
		r.gives("load_state", arguments)
		state, _ := os.ReadFile(r.lastPath("LOADSTATE"))
		facts, err := uss.Read(bytes.NewReader(state))
		r.must(err)
		disk, _ := os.ReadFile(facts.Floppies[0].Path)
		if paths := uss.Paths(state); len(paths) != 1 || (paths[0] == r.path("a.adf")) != same || string(disk) != "mine" || facts.Damage != "" {
			t.Errorf("%s loaded %+v, which names %q", arguments, facts, paths)
		}
	}
}

func TestStatesAndConfigsAreConfined(t *testing.T) {
	t.Parallel()
	outside := filepath.Join(t.TempDir(), "secret.adf")
	r := attached(t, standin.Options{}).withFiles("disk.uss", stateNaming("DSK0", outside), "drive.uss", stateNaming("FSYS", outside),
		"up.uss", stateNaming("DSK0", "../../secret.adf"), "windows.uss", stateNaming("DSK0", `C:\a.adf`), "a.uae", "floppy0="+outside)
	r.must(os.WriteFile(outside, nil, 0o600))
	s := session.Attach(r.Machine)
	for _, name := range []string{"disk.uss", "drive.uss", "up.uss", "a.uae"} {
		_, err := s.Load(t.Context(), session.Program{Path: r.path(name), Open: r.files.Open})
		if r.says(err, name); name != "a.uae" {
			r.refuses("load_state", `{"file":"`+name+`"}`, "of the state")
		}
	}
	r.says(r.LoadState(t.Context(), []byte(stateNaming("DSK0", outside))), "not in Amiberry's folders")
	r.sent("LOAD")
	r.gives("load_state", `{"file":"windows.uss"}`)
	_, err := s.Load(t.Context(), session.Program{Path: r.path("a.uae")})
	r.must(err)
	r.sent("LOAD_CONFIG", "LOAD_CONFIG "+r.path("a.uae"))

	_, err = s.Run(t.Context(), session.Until{Text: "never", Frames: 1})
	for _, err := range []error{err, s.StartProfile(t.Context())} {
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("it has no text and no cycles, but the error is %v", err)
		}
	}
}

func TestStartingConfigsAndHardDrives(t *testing.T) {
	home := t.TempDir()
	roms := filepath.Join(home, "ROMs")
	r := launcher(t, "later", amiberry.Options{SocketDir: standin.Folder(t), Home: home}).
		withFiles("a.uae", "amiberry.rom_path="+roms+"/\nflash_file="+roms+"/\n", "a.hdf", "DOS\x01", "b.hdf", "RDSK", "a.adf", "mine", "a.iso", "")
	r.must(os.Mkdir(roms, 0o700))
	s := session.Attach(r.Machine)
	for name, want := range map[string]string{"a.uae": `["--config","`, "a.hdf": `"A1200","-s","hardfile2=ro,DH0:`} {
		_, err := s.Start(t.Context(), session.Program{Path: r.path(name), Open: r.files.Open})
		r.must(err)
		r.gives("process", "", want+r.path(name))
	}
	r.gives("launch", `{"hard_drive":"b.hdf","floppies":["a.adf"],"write":true}`, "=rw,DH0:"+r.path("b.hdf")+",0,0,0,", r.path("a.adf"))
	var launched struct{ Arguments []string }
	r.must(json.Unmarshal([]byte(r.gives("launch", `{"quickstart":"a1000","swapper":["a.adf"],"cd":"a.iso"}`)), &launched))
	if line := strings.Join(launched.Arguments, " "); strings.Contains(line, r.path("a.adf")) {
		t.Errorf("the user's own disk is in %s", line)
	}
	if drives := r.Drives(); drives[0].Medium != r.path("a.adf") || drives[2].Medium != r.path("a.iso") {
		t.Errorf("the drives are %+v", drives)
	}
	r.gives("get", `{"name":"chipset"}`, "ocs")
}
