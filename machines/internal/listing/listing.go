// Package listing reports the mistakes in BASIC as machines do.
package listing

import (
	"github.com/vblank-emu/vblank/internal/basictext"
	"github.com/vblank-emu/vblank/machines"
)

// Errors places mistakes in a file.
func Errors(file string, mistakes basictext.Mistakes) (errs machines.SourceErrors) {
	for _, m := range mistakes {
		errs = append(errs, machines.SourceError{File: file, Line: m.Line, Column: m.Column, Message: m.Message})
	}
	return errs
}
