package roms

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"github.com/vblank-emu/vblank/internal/kickstart"
	"github.com/vblank-emu/vblank/internal/reference"
)

func madeUpKick(size int, version byte) []byte {
	image := make([]byte, size)
	copy(image, []byte{0x11, 0x11, 0x4E, 0xF9, 13: version, 15: 5})
	return image
}

var (
	kick, kickAGA    = madeUpKick(smallKick, 34), madeUpKick(largeKick, 39)
	arosROM, arosExt = madeUpKick(largeKick, 46), madeUpKick(largeKick, 47)
	romKey           = []byte("a made-up key")
	keyedKick        = slices.Concat([]byte(kickstart.LicenceMark), kickstart.Unlock(slices.Concat([]byte(kickstart.LicenceMark), kick), romKey))
)

func isolateAmiga(t *testing.T) string {
	dir := isolate(t)
	t.Cleanup(func() { modelsOf = kickstart.Models })
	modelsOf = func(image []byte) string {
		if bytes.Equal(image, kickAGA) {
			return "A1200"
		}
		return ""
	}
	known = append(known, Revision{Kickstart13, "34.5", smallKick, crc(kick)},
		Revision{AROS, "1", largeKick, sum(arosROM)}, Revision{AROSExt, "1", largeKick, sum(arosExt)})
	return dir
}

func TestKickstartDumps(t *testing.T) {
	swapped := slices.Clone(kick)
	for pair := range slices.Chunk(swapped, 2) {
		slices.Reverse(pair)
	}
	for name, data := range map[string][]byte{
		"plain": kick, "doubled": bytes.Repeat(kick, 2), "swapped": swapped, "both": bytes.Repeat(swapped, 4), "keyed": keyedKick,
	} {
		dir := isolateAmiga(t)
		put(t, dir, "ROM.KEY", romKey)
		path := put(t, dir, name, data)
		if rom, err := Find(Kickstart13); !bytes.Equal(rom.Data, kick) {
			t.Errorf("%s: %v", name, err)
		}
		if got, err := Import(path); len(got) != 1 || !bytes.Equal(got[0].Data, kick) {
			t.Errorf("%s: imported %d, error %v", name, len(got), err)
		}
	}
}

func namedZip(names []string, files ...[]byte) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i, data := range files {
		f, _ := w.Create(names[i])
		f.Write(data)
	}
	w.Close()
	return b.Bytes()
}

func TestKeyInAZip(t *testing.T) {
	isolateAmiga(t)
	got, err := Import(put(t, t.TempDir(), "a.zip", namedZip([]string{"rom/a.rom", "rom/rom.key"}, keyedKick, romKey)))
	if len(got) != 1 || !bytes.Equal(got[0].Data, kick) {
		t.Errorf("imported %d, error %v", len(got), err)
	}
}

func TestWrongKickstarts(t *testing.T) {
	for _, c := range []struct {
		data, key []byte
		says      string
	}{
		{kickAGA, nil, "AGA and a 68020"},
		{kick[:100000], nil, "cut short"},
		{keyedKick[:100000], romKey, "cut short"},
		{keyedKick, nil, "put the rom.key"},
		{keyedKick, []byte("other"), "does not fit"},
		{madeUpKick(smallKick, 35), nil, "version 35.5"},
		{make([]byte, smallKick), nil, "known ROM"},
	} {
		dir := isolateAmiga(t)
		path := put(t, dir, "kick.rom", c.data)
		if c.key != nil {
			put(t, dir, keyFile, c.key)
		}
		_, found := Find(Kickstart13)
		_, file := Import(path)
		_, folder := Import(dir)
		for _, err := range []error{found, file, folder} {
			if !strings.Contains(fmt.Sprint(err), c.says) {
				t.Errorf("error %v, want it to say %q", err, c.says)
			}
		}
	}
}

func TestInstallAROS(t *testing.T) {
	dat := namedZip([]string{"rom.bin", "ext.bin"}, arosROM, arosExt)
	var files bytes.Buffer
	packer, _ := xz.WriterConfig{DictCap: 1 << 12}.NewWriter(&files)
	w := tar.NewWriter(packer)
	w.WriteHeader(&tar.Header{Name: "./usr/share/fs-uae/fs-uae.dat", Size: int64(len(dat))})
	w.Write(dat)
	w.Close()
	packer.Close()
	deb := fmt.Appendf(nil, "%s%-48s%-10d`\n2.0\n%-48s%-10d`\n%s", debMagic, "debian-binary", 3, "data.tar.xz", files.Len(), &files)

	for name, data := range map[string][]byte{"fs-uae.dat": dat, "a.deb": deb, "joined": slices.Concat(arosExt, arosROM)} {
		isolateAmiga(t)
		if got, err := Import(put(t, t.TempDir(), name, data)); len(got) != 2 {
			t.Errorf("%s: imported %d, error %v", name, len(got), err)
		}
	}
	for _, n := range []int{20, 140, len(deb) / 2} {
		if _, err := Import(put(t, t.TempDir(), "a.deb", deb[:n])); !strings.Contains(fmt.Sprint(err), "cut short") {
			t.Errorf("%d bytes of a package: %v", n, err)
		}
	}

	isolateAmiga(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Write(deb) }))
	defer server.Close()
	share := t.TempDir()
	t.Setenv("XDG_DATA_DIRS", share)
	t.Setenv("VBLANK_DEBIAN_MIRROR", server.URL)
	t.Setenv("VBLANK_OFFLINE", "")
	source := arosSource()
	if !strings.HasPrefix(source.URL, server.URL) {
		t.Fatalf("the URL is %s", source.URL)
	}
	if got, err := source.InstallLocal(); got != nil || err != nil {
		t.Errorf("with no package: installed %d, error %v", len(got), err)
	}
	archive, err := reference.Downloader{AllowPrivate: source.Chosen}.GetUncached(t.Context(), source.URL)
	if err != nil {
		t.Fatal(err)
	}
	source.SHA256 = sum(deb)
	if _, err := source.Install(archive); !source.Complete() {
		t.Errorf("from the server: %v", err)
	}

	isolateAmiga(t)
	put(t, share, filepath.Join("fs-uae", fsUAEData), dat)
	if _, err := source.InstallLocal(); !source.Complete() {
		t.Errorf("from the package: %v", err)
	}
}
