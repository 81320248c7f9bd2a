package panels

import (
	"context"
	"image"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/internal/desk"
	"github.com/vblank-emu/vblank/internal/ui"
	"github.com/vblank-emu/vblank/machines"
)

var rigPrograms = map[string]string{
	"c64":   "../../examples/c64/rasterbars.asm",
	"bbc-b": "../../examples/bbc/bars.asm",
	"amiga": "../../examples/amiga/copperbars.s",
}

func rigWithBars(t testing.TB, model string) *rig {
	r := newRig(t, desk.Options{Model: model, File: rigPrograms[model], Paused: true})
	r.frames(20)
	return r
}

func TestLayoutCoversAllButThePicture(t *testing.T) {
	for model := range rigPrograms {
		t.Run(model, func(t *testing.T) {
			r := rigWithBars(t, model)
			for _, w := range []struct {
				name          string
				width, height int
				scale         float64
			}{{"usual", 1440, 900, 1}, {"small", 1024, 700, 1}, {"4k", 1920, 1080, 2}} {
				r.resize(w.width, w.height, w.scale)
				r.photograph(model + "-" + w.name)
				for y := 0; y < r.size.Y; y += 3 {
					for x := 0; x < r.size.X; x += 3 {
						if clear := r.Image.RGBAAt(x, y).A != 0xFF; clear != image.Pt(x, y).In(r.drawn.Picture) {
							t.Fatalf("%s: at %d,%d clear is %v, with the picture at %v", w.name, x, y, clear, r.drawn.Picture)
						}
					}
				}
				for _, mark := range []string{"Run", "Back", "Load", "Keyboard", "Overlay", "Help", "Events", "time line", "picture"} {
					if !r.shows(mark) {
						t.Errorf("%s: there is no %s", w.name, mark)
					}
				}
			}
			if r.shows("Copper") != (model == "amiga") || r.shows("Agent") {
				t.Error("it has a tab that does not fit the machine")
			}
		})
	}
}

func TestAnyWindowCanBeDrawn(t *testing.T) {
	r := rigWithBars(t, "c64")
	r.click("Overlay")
	r.Notify(desk.Notice{Text: "a notice"})
	for _, r.Help = range []bool{false, true} {
		for _, size := range []image.Point{{0, 0}, {1, 1}, {30, 900}, {900, 80}, {320, 200}} {
			if d := r.Draw(size, 1, ui.Input{Mouse: size.Div(2), Wheel: 1}); !d.Picture.In(image.Rectangle{Max: size}) {
				t.Errorf("the picture is at %v in %v", d.Picture, size)
			}
		}
	}
}

func TestPictureKeepsItsShape(t *testing.T) {
	p := shape{image.Pt(400, 250), .8}
	for _, c := range []struct {
		room, want image.Point
		smooth     bool
	}{
		{room: image.Pt(2000, 740), want: image.Pt(640, 500)},
		{room: image.Pt(960, 2000), want: image.Pt(960, 750)},
		{room: image.Pt(160, 2000), want: image.Pt(160, 125)},
		{room: image.Pt(2000, 625), want: image.Pt(800, 625), smooth: true},
	} {
		if got := p.fit(c.room, c.smooth); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestOnlyWhatShowsIsWishedFor(t *testing.T) {
	r := rigWithBars(t, "c64")
	if w := r.drawn.Wish; !w.Chips || w.Events || w.Graphics != nil {
		t.Errorf("at first it wished for %+v", w)
	}
	r.click("Graphics")
	r.click("Overlay")
	if w := r.drawn.Wish; w.Chips || !w.Events || w.Graphics == nil {
		t.Errorf("then it wished for %+v", w)
	}
	r.click("Panels")
	r.resize(720, 544+BarsHeight, 1)
	r.photograph("plain")
	if r.drawn.Wish != nil || r.drawn.Picture.Dy() != 544 || !r.shows("Help") {
		t.Errorf("without panels: %+v", r.drawn)
	}
	r.FullScreen = true
	if r.do(); len(r.Marks) != 1 {
		t.Errorf("a full screen has %v", r.Marks)
	}
}

func TestTools(t *testing.T) {
	r := rigWithBars(t, "c64")
	r.sent = nil
	for _, name := range []string{"Into", "Over", "Back", "Frame", "Save", "Load", "Run", "Warp", "Pause", "Rewind", "Reset", "Keyboard", "Port", "Mute"} {
		r.click(name)
	}
	want := []desk.Command{
		desk.Step{Mode: "into"}, desk.Step{Mode: "over"}, desk.Step{Mode: "back"}, desk.Step{Mode: "frame"}, desk.Save{Slot: 1}, desk.Load{Slot: 1},
		desk.Run{On: true}, desk.Warp{On: true}, desk.Run{}, desk.Rewind{On: true}, desk.Rewind{}, desk.Reset{},
	}
	if diff := cmp.Diff(want, r.sent); diff != "" {
		t.Error(diff)
	}
	if want := (Settings{Panels: true, Muted: true, Keyboard: "position", Port: 2}); r.Settings != want {
		t.Errorf("the settings are %+v", r.Settings)
	}
	if i := slices.IndexFunc(r.told, func(n desk.Notice) bool { return n.Failed }); i >= 0 {
		t.Error(r.told[i].Text)
	}
}

func TestRewindLastsWhileItIsHeld(t *testing.T) {
	r := rigWithBars(t, "c64")
	start := r.view.Status.Now
	r.point("Rewind")
	r.input(ui.Input{Pressed: true, Held: true})
	r.mouse = nowhere
	for r.dragging("Rewind") && r.view.Status.Now.Frames >= start.Frames-1 {
		r.input(ui.Input{Held: true})
	}
	r.input(ui.Input{Released: true})
	if st := r.view.Status; st.Latest.Frames >= start.Frames || st.Now != st.Latest {
		t.Errorf("from %v it came to %v of %v", start, st.Now, st.Latest)
	}
}

func TestTimeLine(t *testing.T) {
	r := rigWithBars(t, "c64")
	start := r.view.Status
	middle := (start.Oldest.Frames + start.Latest.Frames) / 2
	for _, c := range []struct {
		end  ui.Input
		want int64
	}{{ui.Input{Held: true, Keys: []ui.Key{ui.Escape}}, start.Now.Frames}, {ui.Input{Released: true}, middle}} {
		r.point("time line")
		r.input(ui.Input{Pressed: true, Held: true})
		r.photograph("past")
		if st := r.view.Status; st.Now.Frames != middle || st.Latest != start.Latest || !r.Typing() {
			t.Fatalf("the drag shows %v of %v, not frame %d", st.Now, st.Latest, middle)
		}
		r.input(c.end)
		r.input(ui.Input{Released: true})
		if st := r.view.Status; st.Latest.Frames != c.want || st.Now != st.Latest || r.Typing() {
			t.Errorf("%+v left it at %v of %v, not frame %d", c.end, st.Now, st.Latest, c.want)
		}
	}
}

func TestDividersMoveAndGoBack(t *testing.T) {
	r := rigWithBars(t, "c64")
	for name, by := range map[string]image.Point{"columns divider": {X: -90}, "memory divider": {Y: 70}} {
		was := r.Marks[name]
		r.point(name)
		r.input(ui.Input{Pressed: true, Held: true})
		r.mouse = r.mouse.Add(by)
		if r.input(ui.Input{Released: true}); r.Marks[name] != was.Add(by) {
			t.Errorf("the %s went from %v to %v", name, was, r.Marks[name])
		}
		if r.input(ui.Input{RightPressed: true}); r.Marks[name] != was {
			t.Errorf("the %s came back to %v, not %v", name, r.Marks[name], was)
		}
	}
}

func TestNoticesFade(t *testing.T) {
	r, now := rigOn(t, new(rigServer)), time.Unix(1, 0)
	r.clock = func() time.Time { return now }
	r.Notify(desk.Notice{Text: "Saved"})
	r.Notify(desk.Notice{Text: "It went wrong", Failed: true})
	r.do()
	r.photograph("notices")
	at := r.Marks["Saved"].Min.Add(image.Pt(6, 6))
	full := r.Image.RGBAAt(at.X, at.Y)
	now = r.notices[0].ends.Add(-noticeFade / 2)
	if r.do(); r.Image.RGBAAt(at.X, at.Y) == full || !r.shows("Saved") {
		t.Error("it did not fade")
	}
	now = now.Add(noticeFade)
	if r.do(); r.shows("Saved") || !r.shows("It went wrong") {
		t.Error("a failure should outlast good news")
	}
}

func TestHelpCoversThePanels(t *testing.T) {
	r := rigWithBars(t, "c64")
	r.click("Help")
	r.photograph("help")
	if r.click("Graphics"); r.drawn.Wish.Graphics != nil || r.Help {
		t.Error("a click should close the help, and do no more")
	}
	r.click("Help")
	r.click("Panels")
	r.resize(720, 616, 1)
	r.photograph("help-small")
	if r.write("", ui.Escape); r.Help {
		t.Error("Escape did not close it")
	}
}

// A rigServer has machines that do nothing.
type rigServer struct {
	desk.View
	last  int
	taken bool
}

func (s *rigServer) Exchange(_ context.Context, r desk.Request) (desk.View, error) {
	for _, c := range r.Commands {
		if take, ok := c.(desk.Take); ok {
			s.taken = take.On
		}
	}
	v := s.View
	for i, tab := range v.Machines {
		if tab.ID == r.Machine || r.Machine == "" && i == s.last {
			v.Status = desk.Status{Tab: tab, Shared: true, Taken: s.taken, Reason: machines.Paused}
		}
	}
	return v, nil
}

func TestAServersMachines(t *testing.T) {
	server := new(rigServer)
	r := rigOn(t, server)
	r.photograph("no-machine")
	if r.shows("Run") || r.shows("Take the controls") {
		t.Error("there are controls and no machine")
	}
	server.Machines = []desk.Tab{{ID: "m1", Model: "c64"}, {ID: "m2", Model: "a500"}}
	server.Calls = []desk.Call{
		{Began: time.Unix(1, 0), Tool: "read_memory", Arguments: `{"address":"nowhere"}`, Result: "no such symbol", Took: time.Millisecond, Failed: true},
		{Began: time.Unix(2, 0), Tool: "run", Machine: "m1", Arguments: `{"frames":50}`},
	}
	r.do()
	r.photograph("server")
	r.click("m2 · a500")
	r.click("Follow")
	if r.click("Take the controls"); !server.taken || r.view.Status.ID != "m1" {
		t.Errorf("taken is %v, on %s", server.taken, r.view.Status.ID)
	}
	server.last = 1
	if r.do(); r.view.Status.ID != "m1" {
		t.Error("the agent took the view away from a person who was playing")
	}
	if r.click("Hand back"); server.taken {
		t.Error("it was not handed back")
	}
	if r.click("m2 · a500"); r.view.Status.ID != "m2" {
		t.Error("the tab did not change the machine")
	}
	r.click("Panels")
	r.resize(720, 646, 1)
	r.photograph("server-small")
	r.click("last call")
	r.click("call 0")
	server.Calls[1].Result, server.Calls[1].Took = `{"reason":"frames"}`, time.Second
	r.do()
	r.photograph("call")
	if opened := r.bench().hardware.front.(*callsPanel).opened; *opened != server.Calls[1] {
		t.Errorf("it shows %+v", opened)
	}
	if r.click("All calls"); !r.shows("call 1") {
		t.Error("the list did not come back")
	}
}

func BenchmarkDraw(b *testing.B) {
	for model := range rigPrograms {
		b.Run(model, func(b *testing.B) {
			r := rigWithBars(b, model)
			r.click("Overlay")
			for b.Loop() {
				r.Draw(r.size, 1, ui.Input{})
			}
		})
	}
}
