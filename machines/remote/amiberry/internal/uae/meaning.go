package uae

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Summary is the machine that a configuration describes. Sizes are in KiB.
type Summary struct {
	Description string   `json:"description,omitempty"`
	Quickstart  string   `json:"quickstart,omitempty"`
	CPU         string   `json:"cpu,omitempty"`
	CPUSpeed    string   `json:"cpu_speed,omitempty"`
	Chipset     string   `json:"chipset,omitempty"`
	NTSC        bool     `json:"ntsc,omitempty"`
	ChipKB      int      `json:"chip_kb,omitempty"`
	SlowKB      int      `json:"slow_kb,omitempty"`
	FastKB      int      `json:"fast_kb,omitempty"`
	Z3KB        int      `json:"z3_kb,omitempty"`
	Kickstart   string   `json:"kickstart,omitempty"`
	Floppies    []string `json:"floppies,omitempty"`
	HardDrives  []string `json:"hard_drives,omitempty"`
	CD          string   `json:"cd,omitempty"`
}

// Summary puts the main settings in plain units.
func (f *File) Summary() Summary {
	size := func(key string, unit int) int {
		n, _ := strconv.ParseInt(f.Get(key), 10, 16) // an absent one is 0
		return int(n) * unit
	}
	s := Summary{
		Description: f.Get("config_description"), Quickstart: f.Get("quickstart"),
		CPU: f.Get("cpu_model"), CPUSpeed: f.Get("cpu_speed"), Chipset: f.Get("chipset"), NTSC: isTrue(f.Get("ntsc")),
		ChipKB: size("chipmem_size", 512), SlowKB: size("bogomem_size", 256), FastKB: size("fastmem_size", 1024), Z3KB: size("z3mem_size", 1024),
		Kickstart: f.Get("kickstart_rom_file"), CD: f.Get("cdimage0"),
	}
	switch f.Get("chipmem_size") {
	case "0":
		s.ChipKB = 256
	case "-1":
		s.ChipKB = 128
	}
	for _, setting := range f.Settings() {
		switch key := strings.ToLower(setting.Key); {
		case setting.Value == "":
		case floppyKey.MatchString(key):
			s.Floppies = append(s.Floppies, "DF"+key[len(key)-1:]+": "+setting.Value)
		case key == "filesystem2", key == "hardfile2":
			s.HardDrives = append(s.HardDrives, setting.Value)
		}
	}
	return s
}

func isTrue(value string) bool {
	return slices.Contains([]string{"true", "yes", "t", "y", "1"}, strings.ToLower(value))
}

var (
	floppyKey = regexp.MustCompile(`^floppy[0-3]$`)
	// hostKey matches the settings that let a guest run the host's programs or reach its
	// devices and network, and those that read more settings.
	hostKey = regexp.MustCompile(`(^|\.)(native_code|bsdsocket_emu|sana2|scsi|a2065|debugging_features|gdb_port|(serial|parallel)_port|config_(host|hardware|all)_path|ghostscript_\w+|lua|whdload_custom)$`)
	// volume is what stands before the path in the value of a hard drive.
	volume = regexp.MustCompile(`^[^:/\\]{2,}:([^:/\\]{2,}:|:)?`)
)

// ReachesHost reports whether a setting opens more of the host to a guest than single files.
// A mounted folder does: the guest may read and write its hidden files too.
func (s Setting) ReachesHost() bool {
	off := slices.Contains([]string{"", "false", "no", "f", "n", "0", "none"}, strings.ToLower(s.Value))
	key := strings.ToLower(s.Key)
	folder := strings.HasPrefix(key, "filesystem") && strings.Contains(s.Value, ",") || strings.HasPrefix(key, "uaehf") && strings.HasPrefix(strings.ToLower(s.Value), "dir")
	return folder || !off && hostKey.MatchString(key)
}

// Paths returns whatever in a setting leads to a place on the host, other than a bare name,
// which Amiberry looks for in its own folders. The keys that take paths are too many to list.
func (s Setting) Paths() (paths []string) {
	key, fields := strings.ToLower(s.Key), []string{s.Value}
	switch {
	case key == "config_description", key == "config_info", key == "ide": // as in a600/a1200
		return nil
	case strings.HasPrefix(key, "filesystem"), strings.HasPrefix(key, "hardfile"), strings.HasPrefix(key, "uaehf"), strings.HasPrefix(key, "cdimage"):
		fields = strings.Split(s.Value, ",")
		for i := range fields {
			fields[i] = volume.ReplaceAllString(fields[i], "")
		}
	}
	for _, field := range fields {
		if field = strings.Trim(field, `" `); strings.ContainsAny(field, `/\`) || field == ".." || field == "." || strings.HasPrefix(field, "~") || strings.HasPrefix(field, "$") {
			paths = append(paths, field)
		}
	}
	return paths
}
