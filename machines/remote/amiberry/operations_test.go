package amiberry_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/amiberry"
)

// under confines files to a folder.
type under struct {
	ops.AnyFiles
	folder string
}

func (u under) Find(name string) (string, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(u.folder, name)
	}
	if !strings.HasPrefix(name, u.folder) {
		return "", errors.New("outside the roots")
	}
	return u.AnyFiles.Find(name)
}

func (u under) Open(name string) (io.ReadCloser, error) {
	path, err := u.Find(name)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

func (u under) Write(name string, overwrite bool, data []byte) (string, error) {
	return u.AnyFiles.Write(filepath.Join(u.folder, name), overwrite, data)
}

// withFiles takes names and contents by turns.
func (r rig) withFiles(files ...string) rig {
	r.files = under{folder: r.TempDir()}
	for file := range slices.Chunk(files, 2) {
		_, err := r.files.Write(file[0], false, []byte(file[1]))
		r.must(err)
	}
	return r
}

// Each row is an operation, its arguments, what it must answer, and what it must send.
const script = `
pause | | | PAUSE
frame_advance | {"frames":2} | frames | RESUME
frame_advance | {"native":true} | | FRAME_ADVANCE 1
resume | | |
reset | {"kind":"keyboard"} | | RESET KEYBOARD
health | | "healthy":true | PING
toggle | {"name":"fullscreen"} | | TOGGLE_FULLSCREEN
toggle | {"name":"rtg","monitor":1} | chipset | TOGGLE_RTG 1
toggle | {"name":"status_line"} | |
toggle | {"name":"mouse_grab"} | |
set | {"name":"mute","value":false} | | UNMUTE
set | {"name":"chipset","value":"ECS_Denise"} | {"chipset":"ecs_denise"} | SET_CHIPSET ECS_DENISE
set | {"name":"cpu_speed","value":"max"} | {"cpu_speed":"max"} | SET_CPU_SPEED -1
set | {"name":"port_mode","value":"cd32_pad","port":1} | cd32_pad | SET_JOYPORT_MODE 1 7
get | {"name":"custom"} | "dmacon":"$0200" |
insert | {"file":"a.adf","drive":1} | "drive":"df1" |
insert | {"file":"a.iso"} | "drive":"cd" |
insert | {"file":"a.lha"} | "drive":"whdload" |
eject | {"drive":"df1"} | | EJECT_FLOPPY 1
eject | {"drive":"cd"} | | EJECT_CD
eject | {"drive":"whdload"} | | EJECT_WHDLOAD
swap_disk | {"slot":19,"drive":"df1"} | | DISKSWAP 19 1
load_config | {"file":"a.uae"} | |
poke | {"address":"$40000","width":2,"value":"$4E71"} | | WRITE_MEM 0x00040000 2 0x00004E71
save_state | {"file":"s.uss"} | s.uae |
poke | {"address":"$40000","value":0} | |
load_state | {"file":"s.uss"} | |
peek | {"address":"$40000","width":2} | $4E71 |
save_state | {"slot":9} | | QUICKSAVE 9
load_state | {"slot":9} | | QUICKLOAD 9
key | {"key":69} | ESCAPE | SEND_KEY 69 0
mouse | {"x":-3,"y":4,"buttons":["middle"]} | | SEND_MOUSE -3 4 4
mouse | {"x":3,"y":4,"absolute":true} | | SEND_MOUSE_ABS 3 4 0
capture | | "capture_id":"c1" |
point | {"action":"move","capture_id":"c1","x":0,"y":0} | "window_x":41 |
release | | | MONITOR input release
debug | {"action":"step","count":3} | "stopped":true | DEBUG_STEP 3
debug | {"action":"step_over"} | |
debug | {"action":"continue"} | | DEBUG_CONTINUE
debug | {"action":"deactivate"} | "stopped":false |
breakpoint | {"action":"set","address":1024,"slot":3} | $00000400 | SET_BREAKPOINT 00000400 3
breakpoint | {"action":"clear_all"} | [] | CLEAR_BREAKPOINT ALL
disassemble | {"address":"$40000","count":1} | 00040000 nop |
inspect | {"name":"memory_map"} | "regions" |
inspect | {"name":"disassembly","address":32,"count":20} | | MONITOR disasm 20 20
inspect | {"name":"history","count":20} | | MONITOR history read 14
inspect | {"name":"memory_check","address":32,"count":20} | | MONITOR memory-check 20 14
watch | {"address":"$70000","length":2,"exact":true,"value":255,"change_only":true} | {"id":1} | MONITOR watch add 70000 2 2 6 1 ff ffff 1 0
watch | {"address":"$70000","length":32,"access":["fetch"],"log_only":true} | | MONITOR watch range 70000 20 4 7 0 0 ffffffff 0 1
watch | {"remove":1} | | MONITOR watch remove 1
dma_watch | {"address":16,"access":["read"],"sources":["copper","disk"]} | {"id":3} | MONITOR dma-watch add 10 1 1 600
dma_watch | {"remove":3} | | MONITOR dma-watch remove 3
condition | {"register":"sr","is":">","value":16,"signed":true} | | MONITOR condition add 15 5 10 ffffffff 1
condition | {"remove":4} | | MONITOR condition remove 4
exceptions | {"vectors":[3,4]} | | MONITOR exception-mask 18
process_break | {"name":"my game"} | | MONITOR process-break name my game
process_break | | | MONITOR process-break clear
record | {"name":"guest_output","action":"on"} | | MONITOR guest-output on
monitor | {"command":"input event 1 0 0 7f"} | | MONITOR input event 1 0 0 7f
stage | {"action":"set","arguments":["cpu_model",68020]} | | SETTINGS_SET cpu_model 68020
stage | {"action":"set","arguments":["floppy0","{file}"],"file":"a.adf"} | |
stage | {"action":"commit"} | "apply":"reset" |
stage | {"action":"apply","arguments":["live"]} | | SETTINGS_APPLY live
`

func TestEveryCommandHasAnOperation(t *testing.T) {
	t.Parallel()
	r := attached(t, standin.Options{Later: true}).withFiles("a.adf", "", "a.iso", "", "a.lha", "", "a.uae", "ntsc=true\n")
	for line := range strings.Lines(strings.TrimSpace(script)) {
		row := strings.Split(line, "|")
		r.gives(strings.TrimSpace(row[0]), row[1], strings.TrimSpace(row[2]))
		if request := strings.TrimSpace(row[3]); request != "" && !slices.Contains(r.server.Requests(request), request) {
			t.Errorf("%s%s did not send %s", row[0], row[1], request)
		}
	}
	for _, action := range strings.Fields("list describe get get_active validate reset_session mounts mount_remove list_media get_folder") {
		r.gives("stage", fmt.Sprintf(`{"action":%q}`, action))
	}
	var listed struct {
		ReadOnly []string `json:"read_only"`
		Settings map[string]string
	}
	r.must(json.Unmarshal([]byte(r.gives("get", "")), &listed))
	for _, name := range listed.ReadOnly {
		r.gives("get", fmt.Sprintf(`{"name":%q}`, name))
	}
	r.must(r.SetRunning(t.Context(), true))
	for name, values := range listed.Settings {
		words := strings.Fields(values)
		highest := words[len(words)-1]
		r.gives("set", fmt.Sprintf(`{"name":%q,"value":%q}`, name, highest), strings.TrimPrefix(highest, "3840x"))
	}
	r.gives("kill", "", `"alive":false`)
	ownOnly := []string{"SETTINGS_MOUNT_ADD", "SETTINGS_MOUNT_REPLACE", "SET_FOLDER"} // see TestLaunching
	for _, command := range standin.Commands(true) {
		if !slices.Contains(ownOnly, command) && !slices.ContainsFunc(r.server.Requests(command), func(sent string) bool { return strings.Fields(sent)[0] == command }) {
			t.Errorf("no operation sent %s", command)
		}
	}
}

func TestBadArgumentsSendNothing(t *testing.T) {
	t.Parallel()
	outside := filepath.Join(t.TempDir(), "secret.adf")
	r := attached(t, standin.Options{Later: true}).withFiles("a\tb.adf", "", "junk.uss", "junk", "host.uae", "native_code=true\n", "mount.uae", "filesystem2=rw,DH0:x:"+filepath.Dir(outside)+",0\n")
	r.must(os.WriteFile(outside, nil, 0o600))
	before := len(r.server.Requests(""))
	for _, c := range [][3]string{
		{"set", `{"name":"chip_kb","value":300}`, "256, 512"},
		{"set", `{"name":"window_size","value":"640x480x2"}`, "320x200"},
		{"set", `{"name":"floppy0","value":"x"}`, "choose from"},
		{"set", `{"name":"autofire","value":"off","port":4}`, "0 to 3"},
		{"insert", fmt.Sprintf(`{"file":%q}`, outside), "outside the roots"},
		{"insert", `{"file":"a\tb.adf"}`, "tab"},
		{"load_config", `{"file":"host.uae"}`, "native_code"},
		{"load_config", `{"file":"mount.uae"}`, "filesystem2"},
		{"load_state", `{"file":"junk.uss"}`, "junk.uss"},
		{"monitor", `{"command":"screenshot x.png"}`, "capture"},
		{"monitor", `{"command":"tasks \nQUIT"}`, "not one of"},
		{"stage", `{"action":"set","arguments":["floppy0","x.adf"]}`, "names a file"},
		{"stage", `{"action":"set","arguments":["serial_port","COM1"]}`, "own window"},
		{"stage", `{"action":"set","arguments":["gfx_width","../x"]}`, "plain word"},
		{"stage", `{"action":"mount_add","arguments":["Documents"]}`, "launched"},
		{"breakpoint", `{"action":"clear"}`, "need an address"},
		{"poke", `{"address":0,"value":256}`, "does not fit"},
		{"watch", `{"address":1,"length":2,"exact":true}`, "multiple"},
		{"kill", `{"force":true}`, "launched"},
		{"restart", ``, "did not launch"},
		{"read_log", fmt.Sprintf(`{"name":%q}`, outside), "there is no log"},
	} {
		r.refuses(c[0], c[1], c[2])
	}
	if sent := r.server.Requests("")[before:]; len(sent) > 0 {
		t.Errorf("these were sent: %q", sent)
	}
}

func TestAnOlderBuild(t *testing.T) {
	t.Parallel()
	r := attached(t, standin.Options{Paused: true})
	r.gives("set", `{"name":"volume","value":30}`, `"volume":100`, `"pending":{"volume":30}`)
	r.sent("SET_VOLUME", "SET_VOLUME 70")
	for op, arguments := range map[string]string{"inspect": `{"name":"tasks"}`, "stage": `{"action":"list"}`} {
		if _, err := r.Operate(t.Context(), op, json.RawMessage(arguments), nil); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s gives %v", op, err)
		}
	}
}

func TestPointing(t *testing.T) {
	t.Parallel()
	r := attached(t, standin.Options{})
	r.gives("capture", "", `"c1"`)
	const drag = `{"action":"drag","capture_id":"c1","x":10,"y":20,"to_x":50,"to_y":20,"button":"right","request_id":7}`
	r.gives("point", drag, `{"window_x":141,"window_y":41}`)
	r.gives("point", drag, `"repeated":true`)
	var poses []string
	for _, request := range r.server.Requests("SEND_MOUSE_ABS_GUARDED") {
		poses = append(poses, strings.Join(strings.Fields(request)[1:4], " "))
	}
	if got, want := strings.Join(poses, ","), "61 41 0,61 41 2,81 41 2,101 41 2,121 41 2,141 41 2,141 41 0"; got != want {
		t.Errorf("the drag was %s, want %s", got, want)
	}
	r.sent("RELEASE", "RELEASE_MOUSE_BUTTONS")
	r.refuses("point", `{"action":"click","capture_id":"c1","x":1,"y":1,"request_id":7}`, "another request")
	r.refuses("point", `{"action":"click","capture_id":"c1","x":9000,"y":1}`, "outside")
	r.refuses("point", `{"action":"click","capture_id":"c9","x":1,"y":1}`, "no capture")
	r.gives("set", `{"name":"window_size","value":"800x600"}`, `"width":800`)
	r.refuses("point", `{"action":"click","capture_id":"c1","x":1,"y":1}`, "stale")
	r.must(r.Close())
	r.sent("SET_GUI", "SET_GUI_AUTOMATION_CONFIG off off 0 mousehack off", "SET_GUI_AUTOMATION_CONFIG mousehack off 2 off off")
}
