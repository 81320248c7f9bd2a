package console

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/vblank-emu/vblank/internal/sniff"
)

// IsSheet reports whether a name is that of a text which stands for other files: a cue
// sheet, a playlist, CloneCD's control file or cdrdao's table of contents.
func IsSheet(name string) bool {
	ext := sniff.Ext(name)
	return ext == "cue" || ext == "m3u" || ext == "ccd" || ext == "toc"
}

var (
	fileLine = regexp.MustCompile(`(?i)^(?:AUDIO|DATA)?FILE\s*(.*)`)
	fileType = regexp.MustCompile(`(?i)\s+(BINARY|MOTOROLA|AIFF|WAVE?|MP3|OGG|VORBIS|FLAC|MPC|PCM)$`)
)

// Parts lists the files that a sheet names, as it spells them.
func Parts(name string, sheet []byte) (parts []string) {
	ext := sniff.Ext(name)
	if ext == "ccd" {
		stem := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
		return []string{stem + ".img", stem + ".sub"}
	}
	for line := range strings.FieldsFuncSeq(sniff.Text(sheet), func(r rune) bool { return r == '\n' || r == '\r' || r == 0 }) {
		line = strings.TrimSpace(line)
		if ext == "m3u" {
			if strings.HasPrefix(line, "#") {
				continue
			}
			line, _, _ = strings.Cut(line, "|") // a label follows
		} else if m := fileLine.FindStringSubmatch(line); m != nil {
			line = fileType.ReplaceAllString(m[1], "")
		} else {
			continue
		}
		if quoted, ok := strings.CutPrefix(line, `"`); ok {
			line, _, _ = strings.Cut(quoted, `"`)
		}
		if line != "" {
			parts = append(parts, line)
		}
	}
	return parts
}
