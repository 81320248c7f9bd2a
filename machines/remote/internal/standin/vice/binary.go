package vice

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const variable = "VBLANK_STANDIN_VICE"

// Binary returns a program that acts as x64sc while the test lasts. It is the test's own
// binary, whose TestMain must call [Main]. Its flags choose the video standard and warp.
func Binary(t testing.TB, o Options) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	options, _ := json.Marshal(o) // it cannot fail
	t.Setenv(variable, string(options))
	return path
}

// ROMs returns a folder that passes for VICE's own.
func ROMs(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "C64"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "C64", kernal), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	return folder
}

const kernal = "kernal-901227-03.bin"

// Main acts as x64sc and exits, if the process was started as a [Binary]. Otherwise it returns.
func Main() {
	var o Options
	if json.Unmarshal([]byte(os.Getenv(variable)), &o) != nil {
		return
	}
	if err := launch(o, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// flags returns each flag that is in force, with its parameter if it has one.
func flags(o Options, args []string) (map[string]string, error) {
	switches := strings.Fields("default console silent pal ntsc warp sound binarymonitor logcolorize logtofile logtostdout autostart-delay-random")
	if !o.Headless {
		switches = append(switches, "minimized", "saveres", "confirmonexit")
	}
	parameters := strings.Fields("-binarymonitoraddress -directory -jamaction -sounddev -logfile -model -drive8type -controlport1device -controlport2device -autostartprgmode")
	given := map[string]string{}
	for i := 0; i < len(args); i++ {
		switch flag := args[i]; {
		case slices.Contains(parameters, flag) && i+1 < len(args):
			i++
			given[flag] = args[i]
		case !slices.Contains(switches, strings.TrimLeft(flag, "+-")):
			return nil, fmt.Errorf("%s '%s'.\n%s", "Unknown option", flag, "Error parsing command-line options, bailing out.")
		case flag == "-default":
			clear(given)
		case flag[0] == '+':
			delete(given, "-"+flag[1:])
		default:
			given[flag] = "on"
		}
	}
	return given, nil
}

func launch(o Options, args []string) error {
	given, err := flags(o, args)
	if err != nil {
		return err
	}
	log := os.Stdout
	if given["-logfile"] != "" {
		if log, err = os.Create(given["-logfile"]); err != nil {
			return err
		}
	}
	fmt.Fprintln(log, "Main: command line was:", strings.Join(os.Args, " "))
	fmt.Fprintln(log, "Main: display:", os.Getenv("DISPLAY"))
	if !o.Headless && given["-console"] == "" && os.Getenv("DISPLAY") == "" {
		return fmt.Errorf("%s cannot open display", "Gtk-WARNING **:")
	}
	if folder := given["-directory"]; folder != "" {
		if _, err := os.Stat(filepath.Join(folder, "C64", kernal)); err != nil {
			return fmt.Errorf("C64MEM: Error - Couldn't load kernal ROM `%s'", kernal)
		}
	}
	o.NTSC, o.RealTime, o.IgnoresJams = given["-ntsc"] != "", given["-warp"] == "", given["-jamaction"] != "0"
	_, address, found := strings.Cut(given["-binarymonitoraddress"], "://")
	if !found {
		address = given["-binarymonitoraddress"]
	}
	if host, _, _ := net.SplitHostPort(address); given["-binarymonitor"] != "" && !o.Deaf && net.ParseIP(host).IsLoopback() {
		s, err := listen(address, o)
		if err == nil {
			<-s.Done()
			return nil
		}
		fmt.Fprintln(log, "Error - monitor_binary_activate(): could not initialize listening socket:", err)
	}
	time.Sleep(time.Hour) // VICE runs on without a monitor
	return nil
}
