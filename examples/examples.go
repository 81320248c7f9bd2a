// Package examples holds programs to run and to read.
package examples

import "embed"

// Files is the example source, in a folder for each machine.
//
//go:embed c64/*.asm c64/*.bas bbc/*.asm bbc/*.bas amiga/*.s nes/*.asm
var Files embed.FS
