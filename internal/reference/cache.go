package reference

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/internal/atomicfile"
	"github.com/vblank-emu/vblank/internal/home"
)

// CacheFolder is the folder of VBLANK_HOME that holds downloads.
const CacheFolder = "downloads"

const cacheSize = 512 << 20

// An entry is a download. Its file is the exported fields as a line of JSON, then the data.
type entry struct {
	Name           string
	ETag, Modified string
	Expires        time.Time
	Private        bool // a non-public address had a part in it
	Sum            string

	data []byte
}

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// cachePath names a file by a hash, which the user and password do not enter.
func cachePath(u *url.URL) (string, error) {
	dir, err := home.Dir()
	return filepath.Join(dir, CacheFolder, sum([]byte(shown(u)+"?"+u.RawQuery))), err
}

// cached returns the copy of a URL, or nil if there is none that is whole.
func cached(u *url.URL) *entry {
	path, err := cachePath(u)
	if err != nil {
		return nil
	}
	content, err := os.ReadFile(path)
	head, data, _ := bytes.Cut(content, []byte("\n"))
	e := &entry{data: data}
	if err != nil || json.Unmarshal(head, e) != nil || e.Sum != sum(data) {
		return nil
	}
	return e
}

func (e *entry) store(u *url.URL) error {
	path, err := cachePath(u)
	if err != nil {
		return err
	}
	e.Sum = sum(e.data)
	head, err := json.Marshal(e)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	trim(filepath.Dir(path), cacheSize-int64(len(e.data)))
	return atomicfile.Write(path, slices.Concat(head, []byte("\n"), e.data))
}

// trim removes the oldest entries until the rest fit in room bytes. Another process
// may be doing the same, so errors are passed over.
func trim(dir string, room int64) {
	names, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, name := range names {
		if info, err := name.Info(); err == nil && len(name.Name()) == 2*sha256.Size {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, f := range files {
		if room -= f.Size(); room < 0 {
			os.Remove(filepath.Join(dir, f.Name()))
		}
	}
}
