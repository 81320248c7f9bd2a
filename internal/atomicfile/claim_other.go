//go:build !unix || aix || solaris

package atomicfile

import (
	"os"
	"time"
)

// claim does nothing: here a draft's age tells whether its writer is alive.
func claim(*os.Root, string) (release func()) { return func() {} }

func removeIfAbandoned(root *os.Root, name string) {
	if info, err := root.Lstat(name); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
		_ = root.Remove(name)
	}
}
