// Command build makes the firmware's images from src and font. It runs in
// their parent folder, by go generate.
package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"

	"github.com/vblank-emu/vblank/cpu6502/asm"
)

func main() {
	log.SetFlags(0)
	images, err := build(os.DirFS("."))
	if err != nil {
		log.Fatal(err)
	}
	for _, im := range images {
		if err := os.WriteFile(im.name, im.data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

type image struct {
	name string
	data []byte
}

const (
	basicStart = 0xa000
	romSize    = 0x2000
)

func build(files fs.FS) ([]image, error) {
	program, err := link(files)
	if err != nil {
		return nil, err
	}
	font, err := drawFont(files)
	if err != nil {
		return nil, err
	}
	return []image{
		{"basic.bin", program.Bytes[:romSize]},
		{"kernal.bin", program.Bytes[len(program.Bytes)-romSize:]},
		{"chargen.bin", font},
	}, nil
}

// link makes the one program that holds both ROMs.
func link(files fs.FS) (*asm.Program, error) {
	measured, err := assemble(files, measuring())
	if err != nil {
		return nil, err
	}
	placed, err := place(measured)
	if err != nil {
		return nil, err
	}
	program, err := assemble(files, placed)
	if err == nil && (program.Address != basicStart || len(program.Bytes) != 0x10000-basicStart) {
		err = fmt.Errorf("%d bytes at $%04x do not fill $a000 to $ffff", len(program.Bytes), program.Address)
	}
	return program, err
}

func assemble(files fs.FS, l layout) (*asm.Program, error) {
	const name = "src/firmware.a"
	read := func(name string) ([]byte, error) {
		if name == "src/layout.a" {
			return l.source(), nil
		}
		return fs.ReadFile(files, name)
	}
	source, err := read(name)
	if err != nil {
		return nil, err
	}
	return asm.Assemble(name, source, asm.Options{Dialect: asm.ACME, ReadFile: read})
}
