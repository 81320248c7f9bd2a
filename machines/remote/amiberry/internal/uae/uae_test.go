package uae

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	utf "golang.org/x/text/encoding/unicode"
)

const sample = "; my Amiga\nconfig_description=Café\n cpu_model = 68020 \nnot a setting\nfilesystem2=rw,DH0:Work:/a,0\nunknown.key=x=y\nfilesystem2=ro,DH1:Games:/b,-128\nchipmem_size=4\nbogomem_size=2\nfloppy1=game.adf"

func saved(text string) map[string][]byte {
	wide, _ := utf.UTF16(utf.LittleEndian, utf.UseBOM).NewEncoder().Bytes([]byte(text))
	return map[string][]byte{
		"plain": []byte(text), "BOM": []byte("\uFEFF" + text), "UTF-16": wide,
		"CRLF": []byte(strings.ReplaceAll(text, "\n", "\r\n")), "CR": []byte(strings.ReplaceAll(text, "\n", "\r")),
		"Latin-1": []byte(strings.ReplaceAll(text, "é", "\xE9")),
	}
}

func TestAnEditChangesOnlyItsOwnLines(t *testing.T) {
	edited := "; my Amiga\nconfig_description=Café\n cpu_model = 68020 \nnot a setting\nfilesystem2=one\nunknown.key=x=y\nfilesystem2=two\nfilesystem2=three\nchipmem_size=0\nfloppy1=game.adf\nntsc=true\n"
	for how, data := range saved(sample) {
		f, err := Parse(data)
		if err != nil {
			t.Fatal(how, err)
		}
		want := Summary{Description: "Café", CPU: "68020", ChipKB: 2048, SlowKB: 512, Floppies: []string{"DF1: game.adf"}, HardDrives: []string{"rw,DH0:Work:/a,0", "ro,DH1:Games:/b,-128"}}
		if diff := cmp.Diff(want, f.Summary()); diff != "" {
			t.Error(how, diff)
		}
		for _, edit := range [][]string{{"CPU_MODEL", "68020"}, {"filesystem2", "one", "two", "three"}, {"chipmem_size", "0"}, {"bogomem_size"}, {"ntsc", "true"}} {
			if err := f.Set(edit[0], edit[1:]...); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := f.Bytes(); !bytes.Equal(got, saved(edited)[how]) || f.Summary().ChipKB != 256 || !f.Summary().NTSC {
			t.Errorf("%s gave %q", how, got)
		}
	}
}

func TestASettingCannotBecomeTwo(t *testing.T) {
	var f File
	for _, bad := range []Setting{{"a=b", "c"}, {"a\nb", "c"}, {";a", "b"}, {"", "b"}, {"a", "b\nnative_code=true"}, {"a", "b\r"}} {
		if f.Set(bad.Key, bad.Value) == nil || f.String() != "" {
			t.Errorf("%q was taken", bad)
		}
	}
}

func TestWhatLeadsToTheHost(t *testing.T) {
	for setting, want := range map[Setting][]string{
		{"filesystem2", "rw,DH0:Work:/home/me,0"}:           {"/home/me"},
		{"filesystem2", `rw,DH0:Work:C:\Users,0`}:           {`C:\Users`},
		{"filesystem2", "rw,DH0:Work:..,0"}:                 {".."},
		{"hardfile2", "rw,DH0:/x/a.hdf,32,1,2,512,0,,uae0"}: {"/x/a.hdf"},
		{"floppy0", "/x/a, b.adf"}:                          {"/x/a, b.adf"},
		{"floppy0", "a.adf"}:                                nil,
		{"config_description", "A500/A600"}:                 nil,
	} {
		if got := setting.Paths(); !slices.Equal(got, want) {
			t.Errorf("%v has the paths %q", setting, got)
		}
	}
	if !(Setting{"Native_Code", "true"}).ReachesHost() || (Setting{"native_code", "false"}).ReachesHost() || (Setting{"ntsc", "true"}).ReachesHost() {
		t.Error("only native_code=true reaches the host")
	}
}

func FuzzParse(f *testing.F) {
	for _, data := range saved(sample) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil {
			return
		}
		if back, err := file.Bytes(); !bytes.Equal(back, data) && data[0] < 0xFE { // damaged UTF-16 is mended
			t.Errorf("it came back as %q: %v", back, err)
		}
		if file.Summary(); file.Set("key", "value") != nil || file.Get("key") != "value" {
			t.Errorf("the setting is lost in %q", file)
		}
	})
}
