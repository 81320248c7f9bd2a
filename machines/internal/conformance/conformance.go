// Package conformance holds any machine to the contracts in package machines.
//
// Each check runs on a new machine, and only if that has what the check needs. The log
// lists the others.
package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/machines"
)

// An Option tells the suite something that a machine's Info does not.
type Option func(*source)

// Scratch names 16 bytes of RAM that the guest leaves alone. Without it they are those at
// Info.Origin, and if that is zero no check writes to memory.
func Scratch(space string, address uint32) Option {
	return func(s *source) { s.scratch = &place{space, address} }
}

// OneAtATime says that a machine must be closed before the next is built.
func OneAtATime() Option { return func(s *source) { s.single = true } }

// RunsByItself says that the machine goes on between calls. That is taken for granted of
// a [machines.Live] that is running once it has connected.
func RunsByItself() Option { return func(s *source) { s.restless = true } }

// Except leaves out a check that the other side makes impossible, and logs why.
func Except(check, why string) Option { return func(s *source) { s.excepted[check] = why } }

// A need is an ability, or one of these.
type need = machines.Ability

const (
	adapter need = "a connection"
	counts  need = "a count of frames"
	scratch need = "scratch RAM"
	samples need = "the sample program" // which is loaded at the prompt, and seen in memory
	stops   need = "stops at addresses"
	still   need = "to stand still"
	twins   need = "a second machine"
)

type check struct {
	name  string
	needs []need
	run   func(subject)
}

func checks() []check {
	needs := func(n ...need) []need { return n }
	stopping := func(more ...need) []need { return append(more, samples, stops, still) }
	exact := func(more ...need) []need { return append(stopping(more...), machines.CanClock, machines.CanHash) }
	return []check{
		{"InfoIsTrue", nil, infoIsTrue},
		{"UnclaimedIsUnsupported", nil, unclaimedIsUnsupported},
		{"ClosesTwice", nil, closesTwice},
		{"ConnectsTwice", needs(adapter), connectsTwice},
		{"RunsForFrames", nil, runsForFrames},
		{"Cancels", nil, cancels},
		{"CancellingLeavesNoTrace", exact(twins), cancellingLeavesNoTrace},
		{"ResetKeepsCounting", nil, resetKeepsCounting},
		{"PromptAtOnce", needs(machines.CanPrompt), promptAtOnce},
		{"PromptAfterEachProgram", needs(samples), promptAfterEachProgram},
		{"LengthsAreExact", stopping(machines.CanClock), lengthsAreExact},
		{"PiecesEqualOneRun", exact(twins), piecesEqualOneRun},
		{"StopsAtAddresses", stopping(), stopsAtAddresses},
		{"HaltsAndIsFreed", stopping(), haltsAndIsFreed},
		{"SurvivesJunk", exact(), survivesJunk},
		{"MachinesShareNothing", exact(twins), machinesShareNothing},
		{"MachinesShareNoMemory", needs(scratch, twins), machinesShareNoMemory},
		{"LookingChangesNothing", needs(still), lookingChangesNothing},
		{"LookingLeavesNoTrace", exact(twins), lookingLeavesNoTrace},
		{"SpacesCanBeRead", needs(machines.CanMemory), spacesCanBeRead},
		{"MemoryHoldsWrites", needs(scratch), memoryHoldsWrites},
		{"BadAddressesAreRefused", needs(machines.CanMemory), badAddressesAreRefused},
		{"RegistersHaveNames", needs(machines.CanRegisters), registersHaveNames},
		{"BadRegistersAreRefused", needs(machines.CanRegisters), badRegistersAreRefused},
		{"WritesAreInForce", stopping(), writesAreInForce},
		{"LoadDoesNotRun", needs(samples), loadDoesNotRun},
		{"BadProgramsAreRefused", needs(machines.CanLoad), badProgramsAreRefused},
		{"BanksHaveNames", exact(), banksHaveNames},
		{"FramesAreOwned", needs(machines.CanPicture), framesAreOwned},
		{"FramesAreEqual", exact(machines.CanPicture, twins), framesAreEqual},
		{"BeamFollowsTime", stopping(machines.CanBeam, machines.CanClock), beamFollowsTime},
		{"Types", needs(machines.CanKeyboard), types},
		{"TypingIsCutShort", exact(machines.CanKeyboard, machines.CanScreenText), typingIsCutShort},
		{"BadTextIsRefused", needs(machines.CanKeyboard), badTextIsRefused},
		{"KeysAreKnown", needs(machines.CanKeyboard), keysAreKnown},
		{"KeysHavePlaces", needs(machines.CanKeyboard, machines.CanKeyMatrix), keysHavePlaces},
		{"PrintingIsLogged", needs(machines.CanKeyboard, machines.CanPrintLog, machines.CanPrompt, machines.CanClock), printingIsLogged},
		{"JoysticksAreHeld", needs(machines.CanJoystick), joysticksAreHeld},
		{"PadsAreHeld", needs(machines.CanPads), padsAreHeld},
		{"DrivesAreListed", needs(machines.CanDrives), drivesAreListed},
		{"DrivesTakeAndGiveMedia", exact(machines.CanDrives), drivesTakeAndGiveMedia},
		{"BadMediaAreRefused", exact(machines.CanDrives), badMediaAreRefused},
		{"MediaAreInSnapshots", exact(machines.CanDrives, machines.CanSnapshot, twins), mediaAreInSnapshots},
		{"BlankDisksDoNotBoot", exact(machines.CanDrives, machines.CanBoot), blankDisksDoNotBoot},
		{"Records", needs(machines.CanAudio), records},
		{"RecordsInTime", exact(machines.CanAudio, twins), recordsInTime},
		{"WatchesStop", stopping(machines.CanDebug), watchesStop},
		{"WatchesSeeEachAccessOnce", exact(machines.CanDebug), watchesSeeEachAccessOnce},
		{"BadWatchesAreRefused", needs(machines.CanDebug), badWatchesAreRefused},
		{"StepsJoinUp", needs(machines.CanDebug, machines.CanRegisters, still), stepsJoinUp},
		{"StepsAccountForAllTime", exact(machines.CanDebug, twins), stepsAccountForAllTime},
		{"CallsComeBack", stopping(machines.CanDebug), callsComeBack},
		{"CopiesRunOnAlike", needs(machines.CanSnapshot, counts, still), copiesRunOnAlike},
		{"DamagedSnapshotsAreRefused", needs(machines.CanSnapshot), damagedSnapshotsAreRefused},
		{"WatchesAreNotInSnapshots", stopping(machines.CanDebug, machines.CanSnapshot, twins), watchesAreNotInSnapshots},
		{"StatesComeBack", needs(machines.CanSave), statesComeBack},
		{"RunsLive", needs(machines.CanLive), runsLive},
		{"OperationsAreDescribed", needs(machines.CanOperate), operationsAreDescribed},
		{"BadOperationsAreRefused", needs(machines.CanOperate), badOperationsAreRefused},
		{"OperationsOnlyLook", needs(machines.CanOperate), operationsOnlyLook},
	}
}

// Run runs every check on machines from build, whose exit ports must be off. An adapter
// is connected first. A console must come with a game that runs.
func Run(t *testing.T, build func() (machines.Machine, error), options ...Option) {
	source := &source{build: build, excepted: map[string]string{}}
	for _, option := range options {
		option(source)
	}
	source.survey(t)
	var left []string
	for _, check := range checks() {
		why, excepted := source.excepted[check.name]
		delete(source.excepted, check.name)
		if i := slices.IndexFunc(check.needs, func(n need) bool { return !source.has[n] }); i >= 0 {
			left = append(left, check.name+" needs "+string(check.needs[i]))
		} else if excepted {
			left = append(left, check.name+": "+why)
		} else {
			t.Run(check.name, func(t *testing.T) { check.run(newSubject(t, source)) })
		}
	}
	for name := range source.excepted {
		t.Errorf("there is no check %q to leave out", name)
	}
	if left != nil {
		t.Logf("%d checks did not apply:\n%s", len(left), strings.Join(left, "\n"))
	}
}

// A source makes the machines of one model.
type source struct {
	build            func() (machines.Machine, error)
	scratch          *place
	single, restless bool
	excepted         map[string]string
	has              map[need]bool
	// booted is the first machine at its prompt, which saves the others the wait.
	booted  machines.Snapshot
	newHash string // of one that has yet to run
}

type place struct {
	space   string
	address uint32
}

// survey learns from a first machine what they all have.
func (s *source) survey(t *testing.T) {
	m := newSubject(t, s)
	info, has := m.Info(), map[need]bool{}
	for _, ability := range info.Abilities {
		has[ability] = true
	}
	if s.scratch == nil && info.Origin != 0 {
		s.scratch = &place{address: info.Origin}
	}
	live, _ := m.Machine.(machines.Live)
	_, known := sampleFor(info)
	has[adapter] = implements[machines.Adapter](m.Machine)
	has[counts] = has[machines.CanClock] || has[machines.CanCountFrames]
	has[scratch] = has[machines.CanMemory] && s.scratch != nil
	has[samples] = known && has[machines.CanPrompt] && has[machines.CanLoad] && has[machines.CanMemory]
	has[stops] = has[machines.CanRegisters] && (has[machines.CanDebug] || has[machines.CanClock])
	has[still] = !s.restless && (live == nil || !live.Running())
	has[twins] = !s.single
	s.has = has
	if m.can(machines.CanSnapshot, machines.CanHash, machines.CanPrompt) {
		s.newHash = m.hash()
		m.runToPrompt()
		s.booted = m.snapshots().Snapshot(true)
	}
	m.must(m.Close())
}
