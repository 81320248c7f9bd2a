package main

import (
	"io/fs"
	"math"
	"os"
	"path"
	"runtime/debug"
	"strconv"
	"strings"
)

// keepUnderMemoryCap tells the garbage collector of any cap on the process, which it would
// otherwise run into with a heap that is half garbage. The server refuses machines and
// states by the same figure. GOMEMLIMIT overrides it.
func keepUnderMemoryCap() {
	if most := memoryCap(os.DirFS("/")); most < math.MaxInt64 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(most / 4 * 3) // the rest is for code, threads and gaps in the heap
	}
}

// memoryCap returns the least of Linux's limits on data and on the process's control
// groups, in bytes, or math.MaxInt64.
func memoryCap(system fs.FS) int64 {
	least := int64(math.MaxInt64)
	read := func(name string) string {
		text, _ := fs.ReadFile(system, name) // no file, no limit
		return string(text)
	}
	lower := func(text string) {
		word, _, _ := strings.Cut(strings.TrimSpace(text), " ")
		if n, err := strconv.ParseInt(word, 10, 64); err == nil && n > 0 {
			least = min(least, n)
		}
	}
	_, limit, _ := strings.Cut(read("proc/self/limits"), "Max data size")
	lower(limit)
	for line := range strings.Lines(read("proc/self/cgroup")) {
		top, file := "sys/fs/cgroup", "memory.max"
		group, ok := strings.CutPrefix(line, "0::")
		if !ok { // the first version of control groups
			top, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
			_, group, ok = strings.Cut(line, ":memory:")
		}
		for dir := path.Join(top, strings.TrimSpace(group)); ok && strings.HasPrefix(dir, top); dir = path.Dir(dir) {
			lower(read(path.Join(dir, file)))
		}
	}
	return least
}
