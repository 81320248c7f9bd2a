package amiberry

// Executable returns the path of the program that a launch would start. It starts nothing.
func (o Options) Executable() (string, error) { return findBinary(o.Binary) }
