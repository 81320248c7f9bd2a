//go:build unix && !aix && !solaris

package atomicfile

import (
	"os"
	"syscall"
)

// claim takes a lock, which ends with the process however that ends. Where there are no
// locks, no draft is taken for abandoned either.
func claim(root *os.Root, name string) (release func()) {
	f, err := root.Open(name)
	if err != nil {
		return func() {}
	}
	for syscall.Flock(int(f.Fd()), syscall.LOCK_SH) == syscall.EINTR {
	}
	return func() { f.Close() }
}

func removeIfAbandoned(root *os.Root, name string) {
	f, err := root.Open(name)
	if err != nil {
		return
	}
	defer f.Close()
	if syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
		_ = root.Remove(name)
	}
}
