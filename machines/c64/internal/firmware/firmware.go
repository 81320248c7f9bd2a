// Package firmware holds vblank's own ROMs for the C64: BASIC V2, a KERNAL and a
// character set. docs/firmware.md describes them.
//
// The images are built from src and font by go generate.
package firmware

import _ "embed" // for the images

//go:generate go run ./build

// Kernal is the 8 KiB at $E000.
//
//go:embed kernal.bin
var Kernal string

// Basic is the 8 KiB at $A000. It works only together with Kernal.
//
//go:embed basic.bin
var Basic string

// Chargen is the 4 KiB character set.
//
//go:embed chargen.bin
var Chargen string
