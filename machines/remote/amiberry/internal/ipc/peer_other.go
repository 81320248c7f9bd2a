//go:build unix && !linux && !darwin

package ipc

func peerOfSocket(int) int { return 0 }
