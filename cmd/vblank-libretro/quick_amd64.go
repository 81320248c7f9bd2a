//go:build unix

package main

// assembled is filled in by quick_amd64.s. A call into Go takes half a microsecond, and
// gambatte makes enough of them to lose a third of its speed.
var assembled quick

func quickCallbacks() quick { return assembled }
