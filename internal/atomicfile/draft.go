package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"
)

// A draft is a hidden file that takes its real name once it is whole.
type draft struct {
	root *os.Root
	name string
	file *os.File
	// release ends the claim that tells other processes that its writer is alive.
	release func()
}

const draftPrefix = ".vblank-"

var draftName = regexp.MustCompile(`^` + regexp.QuoteMeta(draftPrefix) + `[A-Z2-7]{26,}$`)

func newDraft(root *os.Root, folder string, mode fs.FileMode) (*draft, error) {
	sweep(root, folder)
	for {
		// Not os.CreateTemp, whose files are private whatever the umask says.
		name := filepath.Join(folder, draftPrefix+rand.Text())
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return nil, err
		}
		d := &draft{root, name, file, claim(root, name)}
		if _, err := root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			return d, nil
		}
		d.discard() // another process swept it away before it was claimed
	}
}

func (d *draft) Write(p []byte) (int, error) {
	n, err := d.file.Write(p)
	return n, cause(err)
}

// publish gives the draft its name, and with spare never that of another file.
func (d *draft) publish(name string, spare bool) error {
	if err := errors.Join(d.file.Sync(), d.file.Close()); err != nil {
		return err
	}
	if err := d.root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if spare {
		// Unlike a rename, a link spares a file that appears meanwhile. Not every file
		// system has links.
		if d.root.Link(d.name, name) == nil {
			return nil
		}
		if _, err := d.root.Lstat(name); err == nil {
			return fs.ErrExist
		}
	}
	return d.root.Rename(d.name, name)
}

// discard removes whatever publish has left.
func (d *draft) discard() {
	d.file.Close()
	_ = d.root.Remove(d.name)
	d.release()
}

// swept has the folders that this process has swept. Once is enough, as a writer that is
// killed is followed by a new process, and it keeps many writes to one folder linear.
var swept sync.Map

// sweep removes the drafts that killed writers left in a folder, as far as it can.
func sweep(root *os.Root, folder string) {
	path, _ := filepath.Abs(filepath.Join(root.Name(), folder))
	if _, done := swept.LoadOrStore(path, true); done {
		return
	}
	entries, _ := fs.ReadDir(root.FS(), filepath.ToSlash(folder))
	for _, entry := range entries {
		if entry.Type().IsRegular() && draftName.MatchString(entry.Name()) {
			removeIfAbandoned(root, filepath.Join(folder, entry.Name()))
		}
	}
}
