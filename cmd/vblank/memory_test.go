package main

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestMemoryCap(t *testing.T) {
	for want, files := range map[int64][]string{
		math.MaxInt64: {"proc/self/limits", "Max data size  unlimited  unlimited  bytes\nMax stack size  8  8  bytes\n", "proc/self/cgroup", "0::/\n", "sys/fs/cgroup/memory.max", "max\n"},
		100:           {"proc/self/limits", "Max data size  100  unlimited  bytes\n"},
		200:           {"proc/self/cgroup", "0::/a/b\n", "sys/fs/cgroup/a/b/memory.max", "900\n", "sys/fs/cgroup/a/memory.max", "200\n"},
		300:           {"proc/self/cgroup", "4:memory:/unseen\n1:cpu:/\n", "sys/fs/cgroup/memory/memory.limit_in_bytes", "300\n"},
	} {
		system := fstest.MapFS{}
		for i := 0; i < len(files); i += 2 {
			system[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
		}
		if got := memoryCap(system); got != want {
			t.Errorf("%q: got %d, want %d", files, got, want)
		}
	}
}
