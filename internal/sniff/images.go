package sniff

// AmiberryName reports whether a name is that of an Amiga's hard disk, a WHDLoad archive,
// or a configuration or state of UAE's.
func AmiberryName(name string) bool {
	switch Ext(name) {
	case "hdf", "hdz", "lha", "lzx", "uae", "uss":
		return true
	}
	return false
}

// CDName reports whether a name is that of a CD's image, or of a list of its tracks or discs.
func CDName(name string) bool {
	switch Ext(name) {
	case "iso", "cue", "ccd", "toc", "chd", "pbp", "m3u":
		return true
	}
	return false
}

// PassedOn reports whether a name is that of a file which only another emulator reads.
func PassedOn(name string) bool { return AmiberryName(name) || CDName(name) }
