package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestImagesMatchSource(t *testing.T) {
	images, err := build(os.DirFS(".."))
	if err != nil {
		t.Fatal(err)
	}
	for _, im := range images {
		embedded, err := os.ReadFile(filepath.Join("..", im.name))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(embedded, im.data) {
			t.Errorf("%s is not what its source makes: run go generate", im.name)
		}
	}
}

func TestBadSheet(t *testing.T) {
	for sheet, want := range map[string]string{
		"$80\n":               `sheet:1: "$80" is not a screen code`,
		"$01 $02\n........\n": "sheet:2: 1 glyphs under 2 screen codes",
		"; a\n$01\n..#..\n":   `sheet:3: "..#.." is not eight`,
		"$01\n........\n":     "sheet:3: 0 glyphs under 1",
	} {
		err := new(charset).read(fstest.MapFS{"sheet": {Data: []byte(sheet)}}, "sheet")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("sheet %q: error %v, want %s", sheet, err, want)
		}
	}
}
