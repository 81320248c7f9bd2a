package symfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLists(t *testing.T) {
	type symbols = map[string]int64
	for name, test := range map[string]struct {
		text string
		want symbols
	}{
		"VICE":     {"; mine\r\nal C:080d .start\r\n\r\nAL c:D020 .border ; colour\r\nal 8:0300 .drive\r\nbreak 080d\r\n\x1a", symbols{"start": 0x80D, "border": 0xD020}},
		"ld65 -Ln": {"al 00080D .start\nal 00081C .loop\nal 000818 .loop\nal 00080D .start\nal 00080F .@x\n", symbols{"start": 0x80D, "loop": 0x81C, "loop.2": 0x818, "@x": 0x80F}},
		"64tass":   {"al 1000 .foo\ral 1001 .foo:bar\r", symbols{"foo": 0x1000, "foo.bar": 0x1001}},
		"ACME":     {"\tzp\t= $fb\n\tneg\t= $fffffffd\t; unused\n\tf\t= 1.50\n!addr\tborder\t= $d020\t; ?\nx=7", symbols{"zp": 0xFB, "neg": -3, "border": 0xD020, "x": 7}},
		"KickAssembler": {
			".label start=$80e\n.namespace music {\n  .label play=$1003 {\n    .label loop=$1005\n  }\n  .label init=$1000\n}\n.label end=$900\n",
			symbols{"start": 0x80E, "music.play": 0x1003, "music.play.loop": 0x1005, "music.init": 0x1000, "end": 0x900},
		},
	} {
		table, err := Read(test.text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := cmp.Diff(test.want, table.Symbols); diff != "" || table.Warnings != nil {
			t.Errorf("%s: %s%v", name, diff, table.Warnings)
		}
	}
}

func TestStrangeLinesAreReported(t *testing.T) {
	table, err := Read("al C:1 .a\nal C:2 .b\nal C:")
	if err != nil || len(table.Warnings) != 1 || !strings.Contains(table.Warnings[0], "line 3") {
		t.Errorf("got %+v, %v", table, err)
	}
}

const debug = `version	major=2,minor=0
info	seg=2,span=6,sym=5
file	id=0,name="src\a, b.s",size=9
file	id=1,name="c.c",size=7
line	id=0,file=0,line=3,type=2,count=1,span=0
line	id=1,file=0,line=8,span=1
line	id=2,file=0,line=9,span=2
line	id=3,file=0,line=10,span=3
line	id=4,file=0,line=11,span=4
line	id=5,file=1,line=2,type=1,span=5
line	id=6,file=0,line=1
seg	id=0,name="CODE",start=0x001000,size=0x0010,oname="a.prg"
seg	id=1,name="BSS",start=0x002000,size=0x0010
span	id=0,seg=0,start=0,size=1
span	id=1,seg=0,start=0,size=2
span	id=2,seg=0,start=2,size=2,type=0
span	id=3,seg=1,start=0,size=4
span	id=4,seg=0,start=6,size=1
span	id=5,seg=0,start=4,size=5
scope	id=0,name=""
scope	id=1,name="foo",parent=0
sym	id=0,name="foo",scope=0,val=0x1000,type=lab
sym	id=1,name="loop",scope=1,val=0x1001,type=lab
sym	id=2,name="@x",parent=1,val=0x1002,type=lab
sym	id=3,name="foo",scope=0,type=imp,exp=0
sym	id=4,name="N",scope=0,val=0x5,type=equ
`

func TestDebugFile(t *testing.T) {
	table, err := Read(strings.ReplaceAll(debug, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string]int64{"foo": 0x1000, "foo.loop": 0x1001, "foo.loop@x": 0x1002, "N": 5}, table.Symbols); diff != "" {
		t.Error(diff)
	}
	const s = "src/a, b.s"
	want := []Line{{0x1000, 2, s, 8, true}, {0x1000, 1, s, 3, true}, {0x1002, 2, s, 9, false}, {0x2000, 4, s, 10, false}, {0x1004, 5, "c.c", 2, true}}
	if diff := cmp.Diff(want, table.Lines); diff != "" {
		t.Error(diff)
	}
	for n := range len(debug) {
		Read(debug[:n]) // no cut may panic
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"n = 1\nstart lda #n\n rts":        "not a symbol file",
		"; nothing\n":                      "no symbols",
		"version\tmajor=1,minor=0":         "version 1",
		debug[:len(debug)/2]:               "cut short",
		strings.Repeat("a=1 {\n", 100_000): "line 129: its scopes nest",
		debug + "\nscope\tid=99,parent=99,name=\"goesround\"\nsym\tid=99,scope=99,val=1": "its scopes nest",
		debug + "\nfile\tname=" + strings.Repeat("a", 5000):                              "a name of over",
	} {
		if _, err := Read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: %v; want %q", text, err, want)
		}
	}
}
