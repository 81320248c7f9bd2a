package exec

import (
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines"
)

// Process and CommandLineInterface.
const (
	ntProcess = 13

	prSegList      = 128
	prCLI          = 172
	cliCommandName = 16
	cliModule      = 60
)

func (s System) cli(task uint32) uint32 {
	if !s.sound(task) || s.Byte(task+lnType) != ntProcess {
		return 0
	}
	return s.bptr(task + prCLI)
}

// IsShell reports whether a task is a shell, or a command that one is running.
func (s System) IsShell(task uint32) bool { return s.cli(task) != 0 }

// Module returns the segment list of the command that a shell is running, or 0.
func (s System) Module(task uint32) uint32 {
	if cli := s.cli(task); cli != 0 {
		return s.Long(cli + cliModule)
	}
	return 0
}

// CommandFile returns the name of a shell's command, without its path.
func (s System) CommandFile(task uint32) string {
	path := s.bstr(s.cli(task) + cliCommandName)
	return path[strings.LastIndexAny(path, ":/")+1:]
}

// Unflushed returns how many bytes wait in the buffer of a process's output.
func (s System) Unflushed(process uint32) int {
	const prCOS, fhPos = 160, 16
	return max(0, int(int32(s.Long(s.bptr(process+prCOS)+fhPos))))
}

// A segment has its size and a BPTR to the next before its content.
const segmentHead = 8

// MaxHunks is the most that are read of a segment list.
const MaxHunks = maxNodes

// Entry returns the first instruction of a segment list, which is given as a BPTR.
func Entry(list uint32) uint32 { return list<<2 + 4 }

// Segments returns where the hunks of a segment list are.
func (s System) Segments(list uint32) (hunks []machines.Extent) {
	for ; s.sound(list<<2) && len(hunks) < MaxHunks; list = s.Long(list << 2) {
		hunk := machines.Extent{Address: Entry(list)}
		// Code in ROM has no size before it.
		if size := s.Long(list<<2 - 4); size >= segmentHead && size <= s.Mask {
			hunk.Size = size - segmentHead
		}
		if slices.Contains(hunks, hunk) {
			break
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}

// The actions of packets.
const (
	ActionWaitChar = 20
	ActionRead     = 'R'
	ActionWrite    = 'W'
)

// A Packet is a request from DOS to a handler.
type Packet struct {
	Action         uint32
	Buffer, Length uint32 // of a read or write
}

// ConsolePacket returns the packet in a message, if it is one and the port is that of a
// console's handler.
func (s System) ConsolePacket(port, message uint32) (Packet, bool) {
	const mpSigTask, dpType, dpArg2, dpArg3 = 16, 8, 24, 28
	packet, handler := s.Long(message+lnName), s.Long(port+mpSigTask)
	if !s.sound(packet) || s.Long(packet) != message || !s.named(handler, "CON") && !s.named(handler, "RAW") {
		return Packet{}, false
	}
	return Packet{s.Long(packet + dpType), s.Long(packet + dpArg2), s.Long(packet + dpArg3)}, true
}

// Requesting reports whether the active window is one of the system's requesters: DOS's, as
// for a missing volume, that of AROS's file system, or the one that follows a crash.
func (s System) Requesting() bool {
	const activeWindow, windowTitle, longest = 52, 32, 16
	intuition := s.Library("intuition.library")
	window := s.Long(intuition + activeWindow)
	if intuition == 0 || !s.sound(window) {
		return false
	}
	title := strings.ToLower(s.text(s.Long(window+windowTitle), longest))
	return strings.HasPrefix(title, "system request") || title == "affs" || title == "software failure"
}

// HasVolume reports whether DOS knows a volume, be it in a drive or not.
func (s System) HasVolume(volume string) bool {
	const dlRoot, rnInfo, diDevInfo, dolType, dolName, dltVolume = 34, 24, 4, 4, 40, 2
	dos := s.Library("dos.library")
	if dos == 0 {
		return false
	}
	entry := s.bptr(s.bptr(s.Long(dos+dlRoot)+rnInfo) + diDevInfo)
	for n := 0; s.sound(entry) && n < maxNodes; n, entry = n+1, s.bptr(entry) {
		if s.Long(entry+dolType) == dltVolume && s.bstr(entry+dolName) == volume {
			return true
		}
	}
	return false
}
