package bizhawk

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/internal/conformance"
	standin "github.com/vblank-emu/vblank/machines/remote/internal/standin/bizhawk"
	"github.com/vblank-emu/vblank/video"
)

func TestConformance(t *testing.T) {
	binary, rom := standin.Binary(t), standin.ROM(t, "game.nes")
	conformance.Run(t, func() (machines.Machine, error) {
		m, err := New(Options{Binary: binary})
		if err == nil {
			_, err = m.Load(t.Context(), machines.Program{Path: rom})
		}
		return m, err
	}, conformance.Scratch("RAM", 0x100))
}

func TestFramesAreExact(t *testing.T) {
	r := playing(t, "game.nes")
	began := r.Now().Frames
	for _, frames := range []int64{1, 1, 7, 2} {
		r.run(frames)
	}
	same(t, r.Now(), machines.Time{Frames: began + 11})
	same(t, r.read("", 0, 1), []byte{11})
	same(t, r.hawk.Do("hawk.count .. tostring(hawk.paused)"), "11true")
	if _, err := r.Run(t.Context(), machines.Limit{Cycles: 5}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a run of cycles gives %v", err)
	}
}

func TestTheWindowInterruptsARun(t *testing.T) {
	r := playing(t, "game.nes")
	for act, saying := range map[string]string{"hawk.paused = true": "was paused", "hawk.count = 900": "loaded a state"} {
		r.hawk.Do("client.reboot_core() hawk.after.set = function() if hawk.count == 3 then " + act + " end end")
		must(t, r.SetPad(t.Context(), 1, []string{"a"}))
		_, err := r.Run(t.Context(), machines.Limit{Frames: 50})
		refused(t, err, saying, "after 3 frames")
		same(t, r.Running(), false)
	}
}

func TestMemory(t *testing.T) {
	r, ctx := playing(t, "game.nes"), t.Context()
	var names []string
	for _, space := range r.Spaces() {
		names = append(names, space.Name)
	}
	same(t, names, []string{"RAM", "WRAM", "PRG ROM", "System Bus"})

	data := make([]byte, 20000)
	for i := range data {
		data[i] = byte(i + i>>8)
	}
	must(t, r.WriteMemory(ctx, "system bus", 3, data))
	must(t, r.WriteMemory(ctx, "system bus", 3, data))
	same(t, bytes.Equal(r.read("System Bus", 3, len(data)), data), true)
	refused(t, r.WriteMemory(ctx, "VRAM", 0, []byte{9}), `"VRAM"`, "RAM, WRAM")
	refused(t, r.WriteMemory(ctx, "", 0x7FF, []byte{9, 9}), "do not fit RAM")
	refused(t, r.WriteMemory(ctx, "PRG ROM", 0, []byte{9}), "read-only")
	same(t, r.read("", 0x7FF, 1), []byte{0})

	// The script checks too, as the game may change between two requests.
	refused(t, r.peer.Call(ctx, nil, "read", "VRAM", "0", "1"), "no domain VRAM")
	refused(t, r.peer.Call(ctx, nil, "read", "RAM", "2047", "2"), "past the end")

	r.hawk.Do("memory.read_bytes_as_array, memory.write_bytes_as_array = nil")
	must(t, r.WriteMemory(ctx, "", 0x7FE, []byte{1, 2}))
	same(t, r.read("", 0x7FD, 3), []byte{0, 1, 2})
	if info := r.op("info", ""); !strings.Contains(info, `"missing":["memory.read_bytes_as_array","memory.write_bytes_as_array"]`) {
		t.Error(info)
	}
}

func TestLargeDomains(t *testing.T) {
	r := playing(t, "game.n64")
	same(t, r.Spaces()[1].Size, math.MaxUint32)
	must(t, r.WriteMemory(t.Context(), "", 256<<10-1, []byte{1, 2}))
	same(t, r.read("", 0, 256<<10+2)[256<<10-2:], []byte{0, 1, 2, 0})
}

func BenchmarkRead8MiB(b *testing.B) {
	r := playing(b, "game.n64")
	for b.Loop() {
		b.SetBytes(int64(len(r.read("", 0, 8<<20))))
	}
}

func TestPads(t *testing.T) {
	r, ctx := playing(t, "game.nes"), t.Context()
	same(t, r.Buttons(1), []string{"a", "b", "down", "left", "right", "select", "start", "up", "power", "reset"})
	same(t, r.Buttons(3), nil)
	must(t, r.SetPad(ctx, 1, []string{"start"})) // and never seen by the game
	must(t, r.SetPad(ctx, 1, []string{"A", "reset"}))
	must(t, r.SetJoystick(ctx, 2, machines.Up|machines.Fire2))
	refused(t, r.SetPad(ctx, 2, []string{"a", "reset"}), `"reset"`, "a, b")
	refused(t, r.SetJoystick(ctx, 3, 0), "no pad 3")
	same(t, r.Held(), machines.Held{Pads: [][]string{{"a", "reset"}, {"up", "b"}}, Joysticks: []machines.Stick{machines.Fire, machines.Up | machines.Fire2}})
	r.run(3)
	must(t, r.SetPad(ctx, 1, nil))
	r.run(2)
	must(t, r.ReleaseAll(ctx))
	r.run(4)
	same(t, r.read("", 16, 18), []byte{3, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 5, 5, 0, 0, 0, 0, 0})

	// What was set for a frame that a pause put off is not left behind.
	must(t, r.SetPad(ctx, 1, []string{"a"}))
	r.hawk.Do("hawk.after.set = function() hawk.paused, hawk.after.set = true end hawk.paused = false")
	r.hawk.Await("hawk.paused")
	must(t, r.ReleaseAll(ctx))
	r.run(1)
	same(t, r.read("", 1, 1), []byte{3})
}

func TestOtherConsoles(t *testing.T) {
	r, ctx := playing(t, "game.nes"), t.Context()
	load := func(name string) {
		loaded, err := r.Start(ctx, machines.Program{Name: name, File: []byte("ROM")})
		must(t, err)
		same(t, loaded.Format, filepath.Ext(name)[1:])
		same(t, r.Running(), false)
	}
	registers := func(set ...machines.Register) machines.Registers {
		must(t, r.SetRegisters(ctx, set))
		regs, err := r.Registers(ctx)
		must(t, err)
		return regs
	}
	must(t, r.SetPad(ctx, 2, []string{"a"}))
	refused(t, r.SetRegisters(ctx, machines.Registers{{Name: "pc", Value: 9}, {Name: "a", Value: 256}}), "register a")
	same(t, fmt.Sprint(registers()), "[{pc 1} {a 1} {flag_c 1} {s 1} {x 1}]")

	load("my gäme.gb")
	same(t, r.Held().Pads, [][]string{nil})
	same(t, fmt.Sprint(registers(machines.Register{Name: "PC", Value: 0x1234})), "[{pc 4660} {a 1}]")
	must(t, r.SetJoystick(ctx, 1, machines.Fire))
	r.run(2)
	same(t, r.read("wram", 1, 1), []byte{2})

	load("game.gen")
	same(t, r.Buttons(1), []string{"a", "b", "c", "reset", "up", "console_reset"})
	same(t, fmt.Sprint(r.Info().BigEndian, r.Info().FrameRate, r.Spaces()[0].Name), "true 5068K RAM")
	same(t, fmt.Sprint(registers(machines.Register{Name: "m68k_d0", Value: math.MaxUint32})), "[{pc 1} {m68k_d0 4294967295} {z80_pc 1}]")

	load("game.n64")
	same(t, r.Buttons(4), []string{"a", "b", "c_up", "dpad_u"})
	must(t, r.SetPad(ctx, 1, []string{"C Up"}))
	refused(t, r.SetJoystick(ctx, 1, machines.Left), `"left"`)
	if _, err := r.Registers(ctx); !errors.Is(err, errors.ErrUnsupported) || r.Info().Can(machines.CanRegisters) {
		t.Errorf("a core without registers gives %v, and claims %v", err, r.Info().Abilities)
	}
	r.refuses("disassemble", `{"address":0}`, "does not disassemble")

	for saying, p := range map[string]machines.Program{
		"could not open": {Name: "bad.nes", File: []byte("junk")}, "no extension": {Name: "bad", File: []byte("ROM")},
		"a script": {Name: "bad.lua", File: []byte("ROM")}, "control character": {Name: "bad\t.nes", File: []byte("ROM")},
	} {
		_, err := r.Load(ctx, p)
		refused(t, err, p.Name, saying)
	}
	r.op("close_rom", "")
	same(t, r.Spaces(), nil)
	refused(t, r.Reset(ctx), "no ROM")
	same(t, r.op("info", ""), `{"version":"2.9.1","framecount":0,"lag_frames":0,"paused":true}`)

	must(t, r.Close())
	if _, err := os.Stat(r.folder); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("after Close, the temporary folder gives %v", err)
	}
}

func TestOperations(t *testing.T) {
	r := playing(t, `a "game".gb`)
	r.run(5)
	same(t, r.op("info", ""), `{"version":"2.9.1","system":"GB","display":"NTSC","rom":"a \"game\"","rom_hash":"`+r.hawk.Do("gameinfo.getromhash()")+
		`","framecount":5,"lag_frames":0,"paused":true,"domains":[{"name":"WRAM","size":8192},{"name":"VRAM","size":8192}],`+
		`"current_domain":"WRAM","pads":[["a","b","down","left","power","right","start","up"]]}`)
	same(t, r.op("disassemble", `{"address":0,"count":2}`), `{"domain":"WRAM","lines":["$0000  05 00        OP $05","$0002  00 00        OP $00"]}`)
	same(t, r.op("disassemble", `{"count":1}`), `{"domain":"WRAM","lines":["$0101  00 00        OP $00"]}`)
	r.op("speed", `{"percent":200,"unlimited":true}`)
	same(t, r.hawk.Do("hawk.speed .. tostring(hawk.limited)"), "200false")
	r.refuses("speed", `{"percent":0}`, "1 to 6400")

	for _, place := range []string{fmt.Sprintf(`{"path":%q}`, filepath.Join(t.TempDir(), "x.State")), `{"slot":10}`} {
		same(t, r.op("save_state", place), place)
		r.run(1)
		before := r.Now()
		r.op("load_state", place)
		same(t, r.read("", 0, 1), []byte{5})
		same(t, r.Now(), before)
	}
	r.refuses("load_state", `{"slot":2}`, "slot 2")
	r.refuses("save_state", `{"slot":11}`, "1 to 10")
	r.refuses("save_state", `{}`, "either")
	r.hawk.Do("hawk.tastudio = true")
	_, err := r.SaveState(t.Context())
	refused(t, err, "TAStudio")
}

func grey(f *video.Frame) uint8 { return color.GrayModel.Convert(f.At(0, 0)).(color.Gray).Y }

func TestInputScript(t *testing.T) {
	r := playing(t, "game.nes")
	must(t, r.SetPad(t.Context(), 1, []string{"up"}))
	r.hawk.Do(`hawk.user["P1 B"] = true`)
	began := r.Now().Frames
	outcome, err := r.try("play", `{"steps":[{"buttons":["a","P2 b"],"frames":3},{"frames":1},{"buttons":["A"],"player":2}],"every":2,"screenshots":true,
		"samples":[{"name":"a","address":1},{"address":"$0","bits":16},{"name":"big","address":0,"bits":16,"endian":"big","domain":"ram"}]}`)
	must(t, err)
	same(t, string(outcome.JSON), `{"played":5,"reason":"frames","framecount":5,"observations":[{"frame":2,"values":{"$0000":514,"a":2,"big":514}},`+
		`{"frame":4,"values":{"$0000":772,"a":3,"big":1027}},{"frame":5,"values":{"$0000":773,"a":3,"big":1283}}]}`)
	var seen []int64
	for _, picture := range outcome.Pictures {
		seen = append(seen, picture.Number-began, int64(grey(picture)))
	}
	same(t, seen, []int64{2, 2, 4, 4, 5, 5})
	same(t, r.read("", 18, 10), []byte{3, 0, 0, 0, 0, 0, 0, 0, 1, 3})
	r.run(1)
	same(t, r.read("", 18, 3), []byte{3, 1, 1}) // the user and the held button are back

	same(t, r.op("play", `{"steps":[{"frames":4},{"buttons":["a"],"frames":50}],"stop_on_change":{"address":1},"samples":[{"address":1}]}`),
		`{"played":5,"reason":"memory_changed","framecount":11,"observations":[{"frame":5,"values":{"$0001":4}}]}`)

	for arguments, saying := range map[string]string{
		`{"steps":[]}`:                                                "0 frames",
		`{"steps":[{},{"buttons":["z"]}]}`:                            `step 2: pad 1 has no button "z"`,
		`{"steps":[{"frames":0}]}`:                                    "frames cannot be 0",
		`{"steps":[{}],"every":-1}`:                                   "every cannot",
		`{"steps":[{"frames":65}],"every":1,"screenshots":true}`:      "65 screenshots",
		`{"steps":[{}],"samples":[{"address":2047,"bits":16}]}`:       "do not fit",
		`{"steps":[{}],"samples":[{"address":1},{"address":1}]}`:      "its own name",
		`{"steps":[{}],"stop_on_change":{}}`:                          "give an address",
		`{"steps":[{}],"stop_on_change":{"address":0,"domain":"ra"}}`: `"ra"`,
	} {
		r.refuses("play", arguments, saying)
	}
	same(t, r.hawk.Do("hawk.count"), "11")
}

func TestRequestsAreNeverEvaluated(t *testing.T) {
	r, ctx := playing(t, "game.nes"), t.Context()
	const code = "(function() hawk.evaluated = true end)()"
	refused(t, r.peer.Call(ctx, nil, code), "cannot take")
	refused(t, r.peer.Call(ctx, nil, "run", code), "not a whole number")
	refused(t, r.peer.Call(ctx, nil, "read", code, "0", "1"), "no domain")
	r.run(1)
	same(t, r.hawk.Do("hawk.evaluated"), "nil")
}

func TestSettings(t *testing.T) {
	for _, c := range []struct{ host, port, allow, want string }{
		{"", "", "", "127.0.0.1:8766"},
		{" LocalHost ", " 9 ", "", "127.0.0.1:9"},
		{"0.0.0.0", "", "", "BIZHAWK_ALLOW_REMOTE=1"},
		{"192.0.2.1", "", "0", "BIZHAWK_ALLOW_REMOTE=1"},
		{"192.0.2.1", "", "true", "192.0.2.1:8766"},
		{"::1", "", "", "IPv4"},
		{"", "0", "", "BIZHAWK_PORT"},
		{"", "", "maybe", "1 or 0"},
	} {
		for name, value := range map[string]string{"HOST": c.host, "PORT": c.port, "ALLOW_REMOTE": c.allow, "BINARY": ""} {
			t.Setenv("BIZHAWK_"+name, value)
		}
		var m *Machine
		options, err := Settings()
		if err == nil {
			m, err = New(options) // which does not listen
		}
		if err != nil {
			refused(t, err, c.want)
		} else {
			same(t, m.address.String(), c.want)
			same(t, m.options.Timeout, 10*time.Second)
		}
	}
}

func FuzzPicture(f *testing.F) {
	f.Add([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x01\x00\x00\x00\x01\x00\x00\x08\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if frame, err := decodePicture(file, 0); err == nil && frame.Bounds().Empty() {
			t.Error("an empty picture was taken")
		}
	})
}
