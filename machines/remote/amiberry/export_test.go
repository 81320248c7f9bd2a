package amiberry

import "time"

// Hurry makes a frame as short as the stand-in's.
func (m *Machine) Hurry() *Machine {
	m.tick = 2 * time.Millisecond
	return m
}
