// Package skill holds the file that teaches an agent to use vblank.
package skill

import _ "embed"

// Text is in the Agent Skills format, and belongs in a folder named vblank as SKILL.md.
//
//go:embed SKILL.md
var Text string
