package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/child"
	"github.com/vblank-emu/vblank/internal/clients"
	"github.com/vblank-emu/vblank/internal/home"
	"github.com/vblank-emu/vblank/internal/roms"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/remote/amiberry"
	"github.com/vblank-emu/vblank/machines/remote/bizhawk"
	"github.com/vblank-emu/vblank/machines/remote/libretro"
	"github.com/vblank-emu/vblank/machines/remote/ultimate"
	"github.com/vblank-emu/vblank/machines/remote/vice"
	"github.com/vblank-emu/vblank/machines/session"
)

func brokenBy(name string, err error) finding {
	return finding{Name: name, Status: broken, Advice: err.Error()}
}

func examineSelf(ctx context.Context) []finding {
	found := []finding{{Name: "self-test", Status: inOrder, Detail: "a C64 booted, and ran a line of BASIC"}, examineHome()}
	if err := selfTest(ctx); err != nil {
		found[0] = brokenBy("self-test", err)
	}
	for _, helper := range [][2]string{{"vblank-view", "the window"}, {"vblank-libretro", "runs libretro cores"}} {
		f := finding{Name: helper[0], Status: inOrder, Detail: helper[1]}
		var err error
		if f.Path, err = child.Helper(f.Name); err != nil {
			f.Status, f.Advice = absent, "put a release's beside vblank, or run: go install github.com/vblank-emu/vblank/cmd/"+f.Name+"@latest"
		}
		found = append(found, f)
	}
	return found
}

func selfTest(ctx context.Context) error {
	s, err := session.New(ctx, "c64", catalog.AutoFirmware("c64", nil))
	if err != nil {
		return err
	}
	defer s.Close()
	if _, err := s.Start(ctx, session.Listing("10 PRINT 6*7")); err != nil {
		return err
	}
	stop, err := s.Run(ctx, session.Until{Prompt: true})
	if err == nil && strings.TrimSpace(stop.Output) != "42" {
		err = fmt.Errorf("a C64 answered PRINT 6*7 with %q: install vblank again", stop.Output)
	}
	return err
}

func examineHome() finding {
	dir, err := home.Dir()
	if err != nil {
		return brokenBy("data folder", err)
	}
	f := finding{Name: "data folder", Status: inOrder, Path: dir}
	if info, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
		f.Detail = "made when it is needed"
	} else if err != nil || !info.IsDir() {
		f.Status, f.Advice = broken, "it is not a folder that can be used: set VBLANK_HOME to one"
	}
	return f
}

func examineROMs(context.Context) (found []finding) {
	const own = "copy yours, or an emulator's, with: vblank roms import PATH"
	known := roms.List()
	// A set is the ROMs whose IDs begin alike.
	for _, set := range []struct {
		name, use, advice string
		prefixes          []string
	}{
		{"c64", "in place of the built-in firmware", own, []string{"c64-"}},
		{"1541", "for fast loaders", own, []string{"1541-"}},
		{"open-roms", "a free firmware for the C64", "on Debian or Ubuntu, run: apt install open-roms", []string{"open-roms-"}},
		{"acorn", "for the BBC Micro, Master and Atom", "run: vblank roms install bbc", []string{"bbc-", "master-", "tube-", "atom-"}},
		{"aros", "a free system for the Amiga", "run: vblank roms install aros", []string{"aros-"}},
		{"kickstart", "the Amiga's own system", own, []string{"kickstart-"}},
	} {
		var have, lack, folders []string
		for _, rom := range known {
			id := string(rom.ID)
			if !slices.ContainsFunc(set.prefixes, func(prefix string) bool { return strings.HasPrefix(id, prefix) }) || slices.Contains(have, id) {
				continue
			}
			if lack = slices.DeleteFunc(lack, func(other string) bool { return other == id }); rom.Path == "" {
				lack = append(lack, id)
			} else {
				have, folders = append(have, id), append(folders, filepath.Dir(rom.Path))
			}
		}
		f := finding{Name: set.name, Status: inOrder, Path: strings.Join(outermost(folders), string(filepath.ListSeparator))}
		switch {
		case have == nil:
			f.Status, f.Detail, f.Advice = absent, set.use, set.advice
		case set.name == "kickstart": // any one will do
			f.Detail = strings.Join(have, ", ")
		case len(lack) > 0:
			f.Status, f.Detail, f.Advice = absent, "lacks "+strings.Join(lack, ", "), set.advice
		}
		found = append(found, f)
	}
	for _, dir := range filepath.SplitList(os.Getenv("VBLANK_ROM_DIR")) {
		if _, err := os.Stat(dir); dir != "" && err != nil {
			found = append(found, finding{Name: "VBLANK_ROM_DIR", Status: absent, Path: dir, Advice: "there is no such folder"})
		}
	}
	return found
}

// outermost leaves out the folders that are in another.
func outermost(folders []string) []string {
	slices.Sort(folders)
	all := slices.Compact(folders)
	return slices.DeleteFunc(slices.Clone(all), func(dir string) bool {
		return slices.ContainsFunc(all, func(outer string) bool { return strings.HasPrefix(dir, outer+string(filepath.Separator)) })
	})
}

func examineFirmware(context.Context) (found []finding) {
	for _, model := range catalog.Models() {
		m, err := catalog.New(model.Name, catalog.AutoFirmware(model.Name, nil))
		switch {
		case errors.Is(err, roms.ErrMissing):
			found = append(found, finding{Name: model.Name, Status: absent, Advice: "run: vblank roms install bbc"})
		case err != nil:
			found = append(found, brokenBy(model.Name, err))
		default:
			if firmware := m.Info().Firmware; firmware != "" {
				found = append(found, finding{Name: model.Name, Status: inOrder, Detail: firmware})
			}
			m.Close()
		}
	}
	return found
}

func examineCores(ctx context.Context) (found []finding) {
	options, cores, err := installedCores(ctx)
	if err != nil {
		return []finding{brokenBy("libretro", err)}
	}
	var systems []string
	for _, core := range cores {
		f := finding{Name: core.Name, Status: inOrder, Detail: strings.Join(core.Systems, ", ")}
		for _, folder := range slices.Backward(options.Folders) { // the first is the one that is used
			for _, extension := range []string{".so", ".dylib", ".dll"} {
				if path := filepath.Join(folder, core.Name+"_libretro"+extension); exists(path) {
					f.Path = path
				}
			}
		}
		found, systems = append(found, f), append(systems, core.Systems...)
	}
	for _, usual := range [][2]string{{"NES", "nestopia"}, {"SNES", "bsnes_mercury_performance"}, {"Game Boy", "gambatte"}, {"Game Boy Advance", "mgba"}} {
		if system, core := usual[0], usual[1]; !slices.Contains(systems, system) {
			advice := "get it with RetroArch's core downloader, or put it in a folder of VBLANK_LIBRETRO_DIR"
			if runtime.GOOS == "linux" {
				advice = "get it with RetroArch, or on Debian or Ubuntu run: apt install libretro-" + strings.ReplaceAll(core, "_", "-")
			}
			found = append(found, finding{Name: core, Status: absent, Detail: system, Advice: advice})
		}
	}
	return found
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

type installedCore struct {
	Name    string
	Systems []string
}

// installedCores asks an empty console, which loads none of them.
func installedCores(ctx context.Context) (libretro.Options, []installedCore, error) {
	options, err := libretro.Settings()
	if err != nil {
		return options, nil, err
	}
	m, err := libretro.New(options)
	if err != nil {
		return options, nil, err
	}
	defer m.Close()
	var list struct{ Cores []installedCore }
	outcome, err := m.Operate(ctx, "cores", nil, nil)
	if err == nil {
		err = json.Unmarshal(outcome.JSON, &list)
	}
	return options, list.Cores, err
}

func examineEmulators(context.Context) []finding {
	v, badVICE := vice.Settings()
	a, badAmiberry := amiberry.Settings()
	b, badBizHawk := bizhawk.Settings()
	findBizHawk := func() (string, error) {
		path, err := exec.LookPath(b.Binary)
		if err != nil {
			err = fmt.Errorf("BIZHAWK_BINARY names no program that can be run (%w): set it to EmuHawk.exe or EmuHawkMono.sh", err)
		}
		return path, err
	}
	return []finding{
		examineEmulator("vice", badVICE, v.Binary, v.Executable, "get it from https://vice-emu.sourceforge.io (apt or brew install vice), or set VICE_BINARY to its x64sc"),
		examineEmulator("amiberry", badAmiberry, a.Binary, a.Executable, "get it from https://amiberry.com, or set AMIBERRY_BINARY to its path"),
		examineEmulator("bizhawk", badBizHawk, b.Binary, findBizHawk, "get it from https://tasvideos.org/BizHawk, and set BIZHAWK_BINARY to EmuHawk.exe or EmuHawkMono.sh"),
		examineUltimate(ultimate.C64U),
		examineUltimate(ultimate.U2),
	}
}

// examineEmulator counts one that is not there as broken only if the user chose it.
func examineEmulator(name string, settings error, chosen string, find func() (string, error), advice string) finding {
	if settings != nil {
		return brokenBy(name, settings)
	}
	switch path, err := find(); {
	case err == nil:
		return finding{Name: name, Status: inOrder, Path: path}
	case chosen != "":
		return brokenBy(name, err)
	}
	return finding{Name: name, Status: absent, Advice: advice}
}

func examineUltimate(model ultimate.Model) finding {
	name := string(model)
	o, err := ultimate.Settings(model)
	switch {
	case err != nil:
		return brokenBy(name, err)
	case o.Host == "" || o.Host == name && o.Password == "" && os.Getenv("C64U_HOST") == "": // the default
		return finding{Name: name, Status: absent, Advice: "if you have one, set " + strings.ToUpper(name) + "_HOST to its address"}
	}
	detail := "set to " + net.JoinHostPort(o.Host, strconv.Itoa(o.Port))
	if o.Password != "" {
		detail += ", with a password"
	}
	return finding{Name: name, Status: inOrder, Detail: detail + "; try it with: vblank device " + name + " info"}
}

func examineClients(context.Context) (found []finding) {
	for _, client := range clients.All() {
		var entries []finding
		user, err := client.User()
		if err == nil {
			entries = examineSettings(client, user.Config, "vblank install "+client.Name)
		}
		if project, err := client.Project(); err == nil && project.Config != user.Config {
			entries = append(entries, examineSettings(client, project.Config, "vblank install --project "+client.Name)...)
		}
		if entries == nil {
			entries = []finding{{Name: client.Name, Status: absent, Advice: "run: vblank install " + client.Name}}
		}
		found = append(found, entries...)
	}
	return found
}

// examineSettings shows nothing of the file but the names and programs of vblank's entries.
func examineSettings(client clients.Client, file, install string) (found []finding) {
	servers, err := client.Servers(file)
	if e, ok := errors.AsType[clients.SyntaxError](err); ok {
		advice := fmt.Sprintf("line %d cannot be parsed; for the cause, run: %s --dry-run", e.Line, install)
		return []finding{{Name: client.Name, Status: broken, Path: file, Advice: advice}}
	} else if err != nil {
		return []finding{brokenBy(client.Name, err)}
	}
	for _, s := range servers {
		if !s.IsVblank() {
			continue
		}
		f := finding{Name: client.Name, Status: inOrder, Detail: s.Name + " runs " + s.Command, Path: file}
		_, err := exec.LookPath(s.Command)
		again := "run: " + install
		if s.Name != "vblank" {
			again += " --name " + s.Name
		}
		switch fault := argumentsFault(s); {
		case s.Command == "":
			f.Detail = s.Name + " starts no program, as for a server that is reached over HTTP"
		case err != nil && !strings.Contains(s.Command, "${"): // the client would fill that in
			f.Status, f.Detail, f.Advice = broken, f.Detail+", which is not there", again
		case fault != nil:
			f.Status, f.Detail, f.Advice = broken, f.Detail+", but "+fault.Error(), again+" -- [FLAG...]"
		}
		found = append(found, f)
	}
	return found
}

// argumentsFault says why an entry's server would not start. It cannot judge a wrapper's
// arguments, nor those that depend on the client's variables or working directory.
func argumentsFault(s clients.Server) error {
	if strings.TrimSuffix(filepath.Base(s.Command), ".exe") != "vblank" || strings.Contains(strings.Join(s.Args, " "), "$") {
		return nil
	}
	if !slices.Contains(s.Args, "mcp") {
		return errors.New(`its arguments lack "mcp"`)
	}
	_, err := serverArguments(s.Args)
	if m, ok := errors.AsType[missingPath](err); ok && !filepath.IsAbs(m.path) {
		return nil
	}
	return errors.Unwrap(err)
}
