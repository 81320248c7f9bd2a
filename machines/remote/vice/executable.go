package vice

import "github.com/vblank-emu/vblank/machines/remote/vice/internal/launch"

// Executable returns the path of the program that a launch would start. It starts nothing.
func (o Options) Executable() (string, error) { return launch.FindBinary(o.Binary) }
