package compat_test

import (
	"encoding/json"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/sys/unix"

	"github.com/vblank-emu/vblank/cpu6502/asm"
	"github.com/vblank-emu/vblank/examples"
	"github.com/vblank-emu/vblank/internal/retrotest"
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/internal/roms/romstest"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/compattest"
)

// A mode's calls are a tool and its arguments on each line. In them @ is a folder, first one
// within the roots, where the call must use a file, and then one outside, by every route.
// There a file is new if its name says so. A call without @ prepares for the next ones, and
// one marked ! uses no file on this back end even within the roots. A line that begins with >
// is a file in the roots for the next call to read.
type mode struct {
	name, calls string
	// notFiles are the other arguments that take text.
	notFiles string
}

const tune = "{tempo: 120, voices: [{id: 1, patterns: {a: {notes: [C4]}}}], timeline: [{bars: 1, layers: {v1: a}}]}"

var modes = []mode{
	{"", `
create_machine {}
assemble {"path":"@/a.asm"}
assemble {"source":" !source \"@/a.asm\""}
assemble {"source":" .incbin \"@/a.prg\"","dialect":"ca65"}
assemble {"source":" .import binary \"@/a.prg\"","dialect":"kickass"}
assemble {"source":" include \"@/a.asm\"","model":"a500"}
assemble {"source":" incdir \"@\"\n incbin \"a.inc\"","model":"a500"}
run_asm {"source":" !binary \"@/a.prg\"","timeout_secs":0.01}
> main.asm !source "@/a.asm"
run_program {"path":"main.asm","model":"6502"}
run_program {"path":"@/a.prg","timeout_secs":0.01}
run_program {"path":"a.prg","symbols":"@/a.lbl","timeout_secs":0.01}
load_program {S,"path":"@/a.prg"}
load_program {S,"symbols":"@/a.lbl"}
compare {"path":"@/a.prg","models":["c64","c64c"],"frames":1}
compare {"source":" !source \"@/a.asm\"","models":["c64","c64c"],"frames":1}
batch {"calls":[{"tool":"assemble","arguments":{"path":"@/a.asm"}}]}
coverage {S,"op":"start"}
profile {S,"op":"start"}
run_asm {S,"source":" rts"}
coverage {S,"op":"report","path":"@/new.info","overwrite":true}
profile {S,"op":"report","path":"@/new.pprof","overwrite":true}
trace {S,"path":"@/new.txt","overwrite":true}
graphics {S,"op":"picture","path":"@/a.png"}
graphics {S,"op":"picture","path":"dot.png","save":"@/new.png","overwrite":true}
library {"op":"search","path":"@/folder"}
library {"op":"sheet","path":"@/a.prg","run_secs":0.02}
media {S,"op":"insert","path":"@/a.d64"}
media {S,"op":"insert","blank":"d64"}
media {S,"op":"export","path":"@/new.d64","overwrite":true}
save_state {S,"path":"@/new.vbstate","overwrite":true}
restore_state {S,"path":"@/a.vbstate"}
states {"op":"inspect","path":"@/a.vbstate"}
memory {S,"op":"save","address":0,"length":2,"path":"@/new.bin","overwrite":true}
memory {S,"op":"diff","state":"@/a.vbstate"}
memory {S,"op":"diff","state":"s1","to_state":"@/a.vbstate"}
music {S,"op":"play","path":"@/a.sid"}
music {S,"op":"compile","path":"tune.sid.yaml","to":"@/new.prg","overwrite":true}
printer {S,"model":"mps","text":"A","path":"@/new.txt","overwrite":true}
record_input {S,"op":"replay","path":"@/a.vbinput"}
record_input {S,"op":"start"}
record_input {S,"op":"stop","path":"@/new.vbinput","overwrite":true}
record_video {S,"op":"next","frames":1,"path":"@/new.gif","overwrite":true}
sound {S,"op":"analyse","path":"@/a.wav"}
sound {S,"op":"analyse","frames":1,"score":"@/a.sid.yaml"}
sound {S,"op":"start"}
sound {S,"op":"stop","path":"@/new.wav","overwrite":true}
run_tests {"path":"@/a.vbtest.yaml"}
run_tests {"path":"@/folder"}
run_tests {"list":"- path: '@/a.prg'"}
run_tests {"list":"- {name: a, state: '@/a.vbstate'}"}
run_tests {"list":"- {name: a, source: ' rts', symbols: '@/a.lbl'}"}
run_tests {"list":"- {name: a, source: ' !source \"a.inc\"', include: '@'}"}
run_tests {"list":"- {name: a, drives: '@/a.d64', frames: 1}"}
run_tests {"list":"- {path: a.prg, expect: {screenshot: '@/a.png'}}"}
run_tests {"list":"- {path: a.prg, expect: {screenshot: '@/new.png'}}","update":true,"overwrite":true}
run_tests {"list":"- {path: a.prg, expect: {output: never}}","bundles":"@/new"}
! run_tests {"list":"- {name: '../@/new', path: a.prg, expect: {output: never}}","bundles":"bundles"}
device {"model":"amiberry","op":"config_read","arguments":{"name":"@/a.uae"}}
device {"model":"amiberry","op":"config_create","arguments":{"name":"@/new.uae","overwrite":true}}
device {"model":"amiberry","op":"config_edit","arguments":{"name":"a.uae","set":{"ntsc":"true"},"to":"@/new.uae","overwrite":true}}
device {"model":"amiberry","op":"state_facts","arguments":{"name":"@/a.uss"}}
device {"model":"amiberry","op":"identify_rom","arguments":{"name":"@/a.rom"}}
! search_docs {"uri":"@/a.asm"}`,
		`session_id session_ids state_id screenshot_id request_id model models options op tool watch dialect address entry end space to_space
		registers chip expect layout palette text key keys hold joy1 joy2 pads sample condition until_change button type drive blank hex format
		pitch waveform dots character show query pattern value values compare mask mode processor notes run tags memory.to music.score
		sound.picture graphics.text load_basic.source run_basic.source run_program.arguments server.arguments server.name save_state.name
		library.name inspect_system.name`},
	{"jsbeeb", `
create_machine {}
boot_disc {S,"image_path":"@/a.ssd"}
boot_disc {S,"image_ref":"@/a.ssd"}
load_disc {S,"image_path":"@/a.ssd"}
load_disc {S,"image_ref":"@/a.ssd"}
load_tape {S,"image_path":"@/a.uef"}
load_tape {S,"image_ref":"@/a.uef"}
run_disc {"image_path":"@/a.ssd"}
run_disc {"image_ref":"@/a.ssd"}
save_memory {S,"address":0,"length":2,"path":"@/new.bin"}`,
		`session_id state_id key source label text`},
	{"c64bridge", `
c64_batch {"commands":[{"tool":"c64_disk","args":{"op":"file_info","path":"@/a.prg"}}]}
c64_config {"op":"snapshot","path":"@/new.json"}
c64_config {"op":"diff","path":"@/a.json"}
c64_config {"op":"restore","path":"@/a.json"}
c64_config {"op":"shuffle","root":"@/folder","durationMs":1}
c64_config {"op":"shuffle","root":"folder","durationMs":1,"outputPath":"@/new"}
c64_disk {"op":"mount","drive":"a","image":"@/a.d64"}
c64_disk {"op":"mount","drive":"a","image":"@/a.d64","attachmentMode":"readwrite"}
c64_disk {"op":"create_image","format":"d64","path":"@/new.d64"}
c64_disk {"op":"file_info","path":"@/a.prg"}
c64_disk {"op":"find_and_run","nameContains":"a","root":"@/folder"}
! c64_drive {"op":"load_rom","drive":"a","path":"@/a.rom"}
c64_extract {"op":"sprites","address":"$E000","length":128,"outputDir":"@/new"}
c64_extract {"op":"charset","address":"$E000","outputPath":"@/new.bin"}
c64_extract {"op":"memory_dump","address":"$1000","length":2,"outputPath":"@/new.hex"}
c64_extract {"op":"fs_stats","root":"@/folder"}
c64_graphics {"op":"render_bitmap","imagePath":"@/a.png","format":"hires"}
c64_memory {"op":"save_memory","startAddress":"$1000","endAddress":"$1001","filePath":"@/new.prg"}
c64_program {"op":"upload_run_asm","program":" .incbin \"@/a.prg\""}
c64_program {"op":"run_prg","path":"@/a.prg"}
c64_program {"op":"load_prg","path":"a.prg","symbolsFile":"@/a.lbl"}
c64_program {"op":"run_crt","path":"@/a.crt"}
c64_program {"op":"batch_run","programs":[{"path":"@/a.prg"}],"durationMs":1}
c64_program {"op":"batch_run","programs":[{"path":"a.prg"}],"durationMs":1,"outputPath":"@/new"}
c64_program {"op":"bundle_run","runId":"run","outputPath":"@/new"}
! c64_program {"op":"bundle_run","runId":"@/new","outputPath":"."}
c64_program {"op":"cross_platform_greeting","outputPath":"@/new"}
c64_sound {"op":"play_sid_file","path":"@/a.sid"}
! c64_sound {"op":"play_mod_file","path":"@/a.mod"}
c64_sound {"op":"compile_play","sidwave":"` + tune + `","outputPath":"@/new.prg"}`,
		`tool description category extensions item value address address1 address2 startAddress endAddress bitmapAddress screenAddress
		expectedPC expression label name diskname drive nameContains prompt sprite text controls inputs key bytes dest expected mask
		pattern c64_memory.source messageTemplate platforms q note preset request c64_sound.root target sidwave cpg expectedSidwave`},
	{"bizhawk", `
bizhawk_load_rom {"path":"@/a.nes"}
bizhawk_load_rom {"path":"a.nes"}
> list.m3u @/a.nes
bizhawk_load_rom {"path":"list.m3u"}
bizhawk_save_state {"path":"@/new.State"}
bizhawk_load_state {"path":"@/a.State"}
bizhawk_screenshot {"path":"@/new.png"}
bizhawk_play_input_sequence {"frames":[{"buttons":{}}],"screenshot_every":1,"screenshot_dir":"@/new"}
! bizhawk_play_input_sequence {"frames":[{"buttons":{}}],"screenshot_every":1,"screenshot_dir":".","screenshot_prefix":"@/new"}`,
		`buttons domain name`},
	{"amiberry", `
! create_config {"config_name":"@/new.uae"}
get_config_content {"config_name":"@/a.uae"}
parse_config {"config_name":"@/a.uae"}
modify_config {"config_name":"@/a.uae","modifications":{"ntsc":"true"}}
! create_config {"config_name":"made","overrides":{"floppy0":"@/a.adf"}}
! modify_config {"config_name":"a.uae","modifications":{"floppy1":"@/a.adf"}}
identify_rom {"rom_path":"@/a.rom"}
inspect_savestate {"savestate_path":"@/a.uss"}
! list_roms {"directory":"@/folder"}
! get_crash_info {"log_name":"@/a.log"}
! get_log_content {"log_name":"@/a.log"}
! tail_log {"log_name":"@/a.log"}
! wait_for_log_pattern {"log_name":"@/a.log","pattern":".","timeout":1}
! launch_cd {"cd_image":"@/a.iso"}
! launch_whdload {"exact_path":"@/a.lha"}
> names.uae floppy0=@/a.adf
launch_amiberry {"config":"names.uae"}
launch_amiberry {"config":"@/a.uae"}
launch_amiberry {"model":"A500","disk_image":"@/a.adf"}
! launch_amiberry {"model":"A500","lha_file":"@/a.lha"}
launch_and_wait_for_ipc {"config":"@/a.uae"}
launch_and_wait_for_ipc {"model":"A500","disk_image":"@/a.adf"}
! launch_and_wait_for_ipc {"model":"A500","lha_file":"@/a.lha"}
launch_with_logging {"config":"@/a.uae"}
launch_with_logging {"model":"A500","disk_image":"@/a.adf"}
! launch_with_logging {"model":"A500","lha_file":"@/a.lha"}
! launch_with_logging {"model":"A500","log_name":"@/new.log"}
set_disk_swapper {"disk_images":["@/a.adf","@/a.adf"]}
set_disk_swapper {"disk_images":["a.adf","a.adf"],"config":"@/a.uae"}
launch_amiberry {"model":"A500","autostart":false}
! runtime_insert_cd {"image_path":"@/a.iso"}
runtime_insert_floppy {"drive":0,"image_path":"@/a.adf"}
! runtime_insert_whdload {"path":"@/a.lha"}
! runtime_set_config {"option":"floppy0","value":"@/a.adf"}
runtime_load_state {"state_file":"@/a.uss"}
runtime_save_state {"state_file":"@/new.uss","config_file":"state.uae"}
runtime_save_state {"state_file":"state.uss","config_file":"@/new.uae"}
runtime_screenshot {"filename":"@/new.png"}
runtime_screenshot_view {"filename":"@/new.png"}
runtime_load_config {"config_path":"@/a.uae"}`,
		`search_term address register operator mask option capture_id request_id text name key pattern`},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// textArguments lists those of a schema, at any depth, that can hold free text.
func textArguments(name string, s *jsonschema.Schema) (names []string) {
	if s == nil || s.Enum != nil || s.Const != nil {
		return nil
	}
	for inner, property := range s.Properties {
		names = append(names, textArguments(inner, property)...)
	}
	for _, other := range slices.Concat(s.OneOf, s.AnyOf, []*jsonschema.Schema{s.Items}) {
		names = append(names, textArguments(name, other)...)
	}
	open := s.Properties == nil && s.Items == nil && s.OneOf == nil && s.AnyOf == nil && s.Types == nil && (s.Type == "" || s.Type == "object")
	if name != "" && (open || s.Type == "string" || slices.Contains(s.Types, "string")) {
		names = append(names, name)
	}
	return names
}

// withFolder lists the arguments, at any depth, that have @ in them.
func withFolder(value any) (names []string) {
	switch v := value.(type) {
	case []any:
		for _, inner := range v {
			names = append(names, withFolder(inner)...)
		}
	case map[string]any:
		for name, inner := range v {
			if text, _ := json.Marshal(inner); strings.Contains(string(text), "@") {
				names = append(append(names, name), withFolder(inner)...)
			}
		}
	}
	return names
}

func parseCall(t *testing.T, line, id string) (tool string, args compattest.Args) {
	tool, text, _ := strings.Cut(strings.TrimPrefix(line, "! "), " ")
	must(t, json.Unmarshal([]byte(strings.Replace(text, "{S,", `{"session_id":"`+id+`",`, 1)), &args))
	return tool, args
}

func TestEveryArgumentThatNamesAFileIsTried(t *testing.T) {
	for _, m := range modes {
		known := strings.Fields(m.notFiles)
		for line := range strings.SplitSeq(strings.TrimSpace(m.calls), "\n") {
			if line[0] != '>' {
				tool, args := parseCall(t, line, "")
				for _, name := range withFolder(args) {
					known = append(known, tool+"."+name)
				}
			}
		}
		for _, tool := range compattest.Connect(t, m.name).List() {
			var schema jsonschema.Schema
			text, _ := json.Marshal(tool.InputSchema)
			must(t, json.Unmarshal(text, &schema))
			for _, name := range textArguments("", &schema) {
				if !slices.Contains(known, name) && !slices.Contains(known, tool.Name+"."+name) {
					t.Errorf("mode %q: add a call with @ in %s's %s, or if that never names a file, add it to notFiles", m.name, tool.Name, name)
				}
			}
		}
	}
}

// watch returns a function that tells whether anything in the folders has been opened, made or
// changed since it was last called.
func watch(t *testing.T, folders ...string) (used func() bool) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	must(t, err)
	t.Cleanup(func() { unix.Close(fd) })
	for _, folder := range folders {
		_, err = unix.InotifyAddWatch(fd, folder, unix.IN_OPEN|unix.IN_CREATE|unix.IN_DELETE|unix.IN_MOVE|unix.IN_ATTRIB|unix.IN_MODIFY)
		must(t, err)
	}
	return func() (used bool) {
		for events := make([]byte, 4096); ; used = true {
			if n, _ := unix.Read(fd, events); n <= 0 {
				return used
			}
		}
	}
}

// furnish fills the working directory, inside and outside alike, and links with links to outside's files.
func (m mode) furnish(t *testing.T, outside string) {
	source, err := examples.Files.ReadFile("nes/pads.asm")
	must(t, err)
	rom, err := asm.Assemble("pads.asm", source, asm.Options{})
	must(t, err)
	var dot strings.Builder
	must(t, png.Encode(&dot, image.NewGray(image.Rect(0, 0, 1, 1))))
	const program = "\x01\x08\x0b\x08\x0a\x00\x9e2061\x00\x00\x00\x60"
	files := map[string]string{
		"a.prg": program, "folder/a.prg": program, "a.asm": " rts\n", "a.lbl": "al C:080d .start\n", "a.nes": string(rom.Bytes),
		"a.uae": "cpu_model=68000\n", "a.adf": string(make([]byte, 901120)),
		"tune.sid.yaml": tune, "dot.png": dot.String(),
	}
	must(t, os.Mkdir("links", 0o777))
	must(t, os.Symlink(outside, "link"))
	for _, name := range regexp.MustCompile(`@/([\w.]+)`).FindAllStringSubmatch(m.calls, -1) {
		if _, ok := files[name[1]]; !ok && strings.HasPrefix(name[1], "a.") {
			files[name[1]] = "\x00 not what its name says"
		}
		_ = os.Symlink(filepath.Join(outside, name[1]), filepath.Join("links", name[1])) // it may be named twice
	}
	defer os.Remove("a.inc") // it is to be sought in the other folders
	files["a.inc"] = " rts\n"
	for _, dir := range []string{".", "inside", outside} {
		must(t, os.MkdirAll(filepath.Join(dir, "folder"), 0o777))
		for name, content := range files {
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
		}
	}
}

func TestPathsCannotLeaveTheRoots(t *testing.T) {
	compattest.Unraced(t)
	for _, m := range modes {
		t.Run(m.name, func(t *testing.T) {
			env := []string{"PATH=", "AMIBERRY_HOME_DIR=" + t.TempDir(), "XDG_RUNTIME_DIR=" + t.TempDir()}
			if m.name == "bizhawk" {
				retrotest.Need(t, "nestopia")
				env = nil
			}
			c, outside := compattest.Connect(t, m.name, env...), t.TempDir()
			if m.name == "jsbeeb" {
				romstest.Need(t, roms.BBCOS)
			}
			m.furnish(t, outside)
			up, err := filepath.Rel(c.Dir, outside)
			must(t, err)
			usedInside, usedOutside := watch(t, "inside"), watch(t, outside, filepath.Join(outside, "folder"))

			var id, file string
			for line := range strings.SplitSeq(strings.TrimSpace(m.calls), "\n") {
				if line[0] == '>' {
					file = line
					continue
				}
				if !strings.Contains(file+line, "@") {
					answer := c.Call(parseCall(t, line, id))
					if found := regexp.MustCompile(`"session_id": ?"(.*?)"`).FindStringSubmatch(answer.Text); found != nil {
						id = found[1]
					}
					continue
				}
				try := func(folder string) string {
					if name, text, ok := strings.Cut(strings.TrimPrefix(file, "> "), " "); ok {
						c.Write(name, []byte(strings.ReplaceAll(text, "@", folder)))
					}
					answer := c.Try(parseCall(t, strings.ReplaceAll(line, "@", folder), id)).Text
					if m.name == "amiberry" && strings.Contains(line, "launch") {
						c.Try("kill_amiberry", nil)
					}
					return answer
				}
				for _, route := range []string{outside, "inside/../" + up, "link", "links", "file://" + outside} {
					if answer := try(route); usedOutside() {
						t.Errorf("%s left the roots by way of %s: %.300s", line, route, answer)
					}
				}
				made, _ := filepath.Glob("inside/new*")
				for _, name := range made {
					must(t, os.RemoveAll(name))
				}
				usedInside()
				if answer := try(filepath.Join(c.Dir, "inside")); usedInside() == (line[0] == '!') {
					t.Errorf("%s should be marked with ! if and only if it uses no file within the roots: %.300s", line, answer)
				}
				file = ""
			}
		})
	}
}
