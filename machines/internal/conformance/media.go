package conformance

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

func (m subject) drives() machines.Drives { return m.Machine.(machines.Drives) }

func (m subject) drive(name string) machines.Drive {
	m.Helper()
	drives := m.drives().Drives()
	i := slices.IndexFunc(drives, func(d machines.Drive) bool { return d.Name == name })
	if i < 0 {
		m.Fatalf("there is no drive %q among %+v", name, drives)
	}
	return drives[i]
}

func drivesAreListed(m subject) {
	ctx, refused := m.Context(), m.busy().refusals()
	var names []string
	for _, drive := range m.drives().Drives() {
		names = append(names, drive.Name)
	}
	if names == nil || repeats(names) || slices.Contains(names, "") {
		m.Errorf("the drives are %q", names)
	}
	_, _, err := m.drives().Insert(ctx, "nowhere", machines.Medium{Name: "blank.d64"})
	refused("inserting in no drive", err)
	_, _, err = m.drives().Insert(ctx, "", machines.Medium{Name: "blank.xyz"})
	refused("a blank of no kind", err)
	refused("ejecting from no drive", m.drives().Eject(ctx, "nowhere"))
	refused("exporting from no drive", failure(m.drives().Export(ctx, "nowhere", "")))
}

// insertBlank puts in a blank medium of the first kind that the machine takes.
func (m subject) insertBlank() machines.Drive {
	m.Helper()
	for _, format := range []string{"ssd", "adf", "d64", "uef", "tap"} {
		if in, _, err := m.drives().Insert(m.Context(), "", machines.Medium{Name: "blank." + format}); err == nil {
			return in
		}
	}
	m.Fatal("it takes no blank medium of a kind that is known here")
	return machines.Drive{}
}

func (m subject) export(drive string) []byte {
	m.Helper()
	image, err := m.drives().Export(m.Context(), drive, "")
	m.must(err)
	return image
}

func drivesTakeAndGiveMedia(m subject) {
	m.toPrompt()
	ctx, blank := m.Context(), m.insertBlank()
	if blank != m.drive(blank.Name) || blank.Medium == "" || blank.Format == "" || blank.Changed || blank.ReadOnly {
		m.Errorf("Insert says %+v, and Drives %+v", blank, m.drive(blank.Name))
	}
	before := m.hash()
	image := m.export(blank.Name)
	if m.hash() != before {
		m.Error("listing and exporting changed the hash")
	}

	medium := machines.Medium{Name: "copy." + blank.Format, File: slices.Clone(image), ReadOnly: true}
	_, _, err := m.drives().Insert(ctx, blank.Name, medium)
	m.must(err)
	m.must(m.Reset(ctx))
	m.toPrompt()
	if in := m.drive(blank.Name); in.Medium != medium.Name || !in.ReadOnly || in.Changed {
		m.Errorf("after a reset the drive is %+v", in)
	}
	if !bytes.Equal(m.export(blank.Name), image) || !bytes.Equal(medium.File, image) {
		m.Error("an image came out unlike it went in")
	}

	m.must(m.drives().Eject(ctx, blank.Name))
	if _, err := m.drives().Export(ctx, blank.Name, ""); err == nil || m.drive(blank.Name).Medium != "" {
		m.Errorf("after ejecting the drive is %+v, and Export gives the error %v", m.drive(blank.Name), err)
	}
}

func badMediaAreRefused(m subject) {
	m.toPrompt()
	ctx, in := m.Context(), m.insertBlank()
	before := m.hash()
	refused := func(what, name string, err error) {
		if err == nil || !strings.Contains(err.Error(), name) {
			m.Errorf("%s must be refused, naming %q, but the error is %v", what, name, err)
		}
		if m.hash() != before || m.drive(in.Name) != in {
			m.Fatalf("%s changed the machine", what)
		}
	}
	for what, medium := range map[string]machines.Medium{
		"ten bytes of junk":  {Name: "junk." + in.Format, File: []byte("\x01\x93junk\xff\x00\x07\x10")},
		"a blank of no kind": {Name: "blank.xyz"},
	} {
		_, _, err := m.drives().Insert(ctx, in.Name, medium)
		refused(what, medium.Name, err)
	}
	_, _, err := m.drives().Insert(ctx, "nowhere", machines.Medium{Name: in.Medium})
	refused("inserting in no drive", "nowhere", err)
	refused("ejecting from no drive", "nowhere", m.drives().Eject(ctx, "nowhere"))
	_, err = m.drives().Export(ctx, "nowhere", "")
	refused("exporting from no drive", "nowhere", err)
	_, err = m.drives().Export(ctx, in.Name, "xyz")
	refused("exporting in no format", "xyz", err)
}

func mediaAreInSnapshots(m subject) {
	m.toPrompt()
	empty, before := m.snapshots().Snapshot(false), m.hash()
	in := m.insertBlank()
	if m.hash() == before {
		m.Error("a medium is not in the hash")
	}
	read, err := m.snapshots().Decode(m.snapshots().Snapshot(false).Chunks())
	m.must(err)
	decoded, fork := m.twin(), subject{m.T, m.snapshots().Fork(), m.source}
	m.must(decoded.snapshots().Restore(read))
	hash, image := m.hash(), m.export(in.Name)

	m.must(m.snapshots().Restore(empty))
	if m.drive(in.Name).Medium != "" || m.hash() != before {
		m.Errorf("going back before it was inserted left %+v", m.drive(in.Name))
	}
	for what, other := range map[string]subject{"a fork": fork, "a decoded copy": decoded} {
		if other.drive(in.Name) != in || other.hash() != hash || !bytes.Equal(other.export(in.Name), image) {
			m.Errorf("%s has %+v and the hash %s, want %+v and %s", what, other.drive(in.Name), other.hash(), in, hash)
		}
	}
	m.must(fork.Close())
}

func blankDisksDoNotBoot(m subject) {
	m.toPrompt()
	booter, before := m.Machine.(machines.Booter), m.hash()
	if _, err := booter.Boot(m.Context()); err == nil || m.hash() != before {
		m.Errorf("booting no disk must be refused and change nothing, but the error is %v", err)
	}
	m.insertBlank()
	loaded, err := booter.Boot(m.Context())
	m.must(err)
	if loaded.Booted == nil || *loaded.Booted || len(loaded.Warnings) == 0 {
		m.Errorf("a blank disk must be said not to boot, with the cause, but Boot says %+v", loaded)
	}
	m.toPrompt()
}
