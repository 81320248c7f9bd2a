package roms

// An ID names the part that a ROM plays, whatever its revision.
type ID string

const (
	C64Kernal   ID = "c64-kernal"
	C64Basic    ID = "c64-basic"
	C64Chargen  ID = "c64-chargen"
	OpenKernal  ID = "open-roms-kernal"
	OpenBasic   ID = "open-roms-basic"
	OpenChargen ID = "open-roms-chargen"
)

// A Revision is one known image.
type Revision struct {
	ID     ID
	Name   string // the maker's part number or version
	Size   int
	SHA256 string
}

// known lists the revisions of each ROM in order of preference.
var known = []Revision{
	{C64Kernal, "901227-03", 8192, "83c60d47047d7beab8e5b7bf6f67f80daa088b7a6a27de0d7e016f6484042721"},
	{C64Kernal, "901227-02", 8192, "675cf19a3e04bf68e41cc7a9010b353e51845ed9069db65496c52b79f1e1385f"},
	{C64Kernal, "901227-01", 8192, "f585600a2e47d0224459e878184d3f4cce2665bfcce65e61732530c6d89c4269"},
	{C64Kernal, "251104-04 (SX-64)", 8192, "81ad3a08920f2782ab031bb3ae02789d1f5f216c3d24d262e752a2b13e9faf73"},
	{C64Kernal, "901246-01 (4064)", 8192, "b2b430a134514af11f3ed64c0929fc5241d8436ba7b12514ec02d1b2cb2fd533"},
	{C64Basic, "901226-01", 8192, "89878cea0a268734696de11c4bae593eaaa506465d2029d619c0e0cbccdfa62d"},
	{C64Chargen, "901225-01", 4096, "fd0d53b8480e86163ac98998976c72cc58d5dd8eb824ed7b829774e74213b420"},

	// Debian's open-roms package, version 0.0~git20210824.e4e324c-1.
	{OpenKernal, "2021-08-24", 8192, "7ec641bd1faa8b974aaf56edc6b698a03222ce879684708bd0ce2ffa5650f68e"},
	{OpenBasic, "2021-08-24", 8192, "c0bc458338e72a795abcc0f02aa84734864985b6d0e17f514a326bae6566d3b9"},
	{OpenChargen, "2021-08-24", 4096, "5e3451466841b93df7e01e4b635b07b8d8633351bae483b1961d96b3131186e7"},
}

// wayOut says how to come by a ROM.
func (id ID) wayOut() string {
	const own = `run "vblank roms import PATH" on a file, folder or zip that holds it, or add its folder to VBLANK_ROM_DIR`
	switch id {
	case OpenKernal, OpenBasic, OpenChargen:
		return `install Debian's package ("apt install open-roms"), or ` + own
	}
	return own
}

// A layout is the sizes of the ROMs that one file holds, end to end.
type layout []int

// joined lists the chips that hold several ROMs.
var joined = []layout{
	{8192, 8192}, // the C64C's 251913: BASIC, then KERNAL
}

// loadAddress is the length of the header on a ROM saved from a running machine.
const loadAddress = 2

// layouts returns the ways in which a file of this size could hold known ROMs.
// Most files have none, and need not be read.
func layouts(size int64) []layout {
	var fits []layout
	holds := func(n int) bool { return size == int64(n) || size == int64(n+loadAddress) }
	for _, r := range known {
		if holds(r.Size) {
			fits = append(fits, layout{r.Size})
			break
		}
	}
	for _, l := range joined {
		if holds(l.size()) {
			fits = append(fits, l)
		}
	}
	return fits
}

func (l layout) size() (n int) {
	for _, part := range l {
		n += part
	}
	return n
}
