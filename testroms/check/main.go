// Check lists the pinned outside suites that are absent, and so the tests that
// would be skipped. It downloads nothing.
//
//	go run ./testroms/check [vectors/6502 ...]
//
// It fails if a suite has the wrong checksum, or if any of the test data named
// in its arguments is absent.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/vblank-emu/vblank/testroms/internal/suites"
)

func main() {
	store := suites.FromEnv()
	errs := []error{store.Report(os.Stdout)}
	for _, rel := range os.Args[1:] {
		_, err := store.Shared(rel)
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
