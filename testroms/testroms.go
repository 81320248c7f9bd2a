// Package testroms finds the files that tests need and that the repository may
// not hold: other people's test suites, and large sets of test vectors.
//
// VBLANK_TESTDATA is a list of absolute paths, each laid out like this:
//
//	vectors/<cpu>/*.json.gz
//	cases/
//	workloads/
//	suites/<owner>/<repo>/<path>
//
// The folder vblank in the user's cache is searched last, and receives what is
// downloaded. VBLANK_OFFLINE=1 forbids downloads.
//
// # Pins
//
// Everything under suites is pinned by commit and SHA-256 in
// internal/suites/<owner>+<repo>.pin:
//
//	https://github.com/<owner>/<repo>/tree/<commit>
//	<sha256>  path/of/a/file
//	<sha256>  path/of/a/folder/
//
// To add a pin, put the file in place and ask [Suite] for it: the test fails
// with the line to add.
//
// "go run ./testroms/check" lists the suites that are absent.
package testroms

import (
	"errors"
	"testing"

	"github.com/vblank-emu/vblank/testroms/internal/suites"
)

// Shared returns the path of a file or folder of test data, such as
// "vectors/6502". If it is absent the test is skipped, except that a vector
// set must be there once VBLANK_TESTDATA has a vectors folder.
func Shared(t testing.TB, rel string) string {
	t.Helper()
	path, err := suites.FromEnv().Shared(rel)
	settle(t, err)
	return path
}

// Suite returns the path of a file or folder of the GitHub repository
// "owner/repo", which must be pinned or lie in a pinned folder. A file with a
// pin of its own is downloaded if need be. If it cannot be had the test is
// skipped, saying how to get it; if it has the wrong checksum the test fails.
func Suite(t testing.TB, repo, path string) string {
	t.Helper()
	local, err := suites.FromEnv().Get(t.Context(), repo, path)
	settle(t, err)
	return local
}

func settle(t testing.TB, err error) {
	t.Helper()
	switch {
	case errors.Is(err, suites.ErrAbsent):
		t.Skip(err)
	case err != nil:
		t.Fatal(err)
	}
}
