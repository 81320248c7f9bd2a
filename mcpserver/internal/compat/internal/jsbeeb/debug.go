package jsbeeb

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

type breakpointArgs struct {
	addressArgs
	Type string `json:"type,omitempty" default:"execute" enum:"execute,read,write"`
	bankArgs
}

type breakpointSet struct {
	ID         int    `json:"breakpoint_id"`
	Type       string `json:"type"`
	Address    int    `json:"address"`
	AddressHex string `json:"addressHex"`
	bankArgs
}

func setBreakpoint(t turn, a breakpointArgs) (breakpointSet, error) {
	set, err := ask[breakpointSet](t, "set_breakpoint", kit.Args{"address": a.Address, "type": a.Type, "space": a.space()})
	if err == nil {
		t.banks[set.ID] = a.Bank
	}
	return breakpointSet{set.ID, a.Type, a.Address, fmt.Sprintf("0x%04x", a.Address), a.bankArgs}, err
}

type clearBreakpointArgs struct {
	onArgs
	ID int `json:"id" jsonschema:"0 for all"`
}

func clearBreakpoint(t turn, a clearBreakpointArgs) (kit.Text, error) {
	args, text := kit.Args{"id": a.ID}, kit.Textf("Breakpoint %d removed", a.ID)
	if a.ID == 0 {
		args, text = kit.Args{}, "All breakpoints cleared"
	}
	gone, err := ask[struct{ Cleared []int }](t, "clear_breakpoint", args)
	for _, id := range gone.Cleared {
		if delete(t.banks, id); t.untold != nil && t.untold.Breakpoint.ID == id {
			t.untold = nil
		}
	}
	return text, err
}

type coverageStarted struct {
	Started bool `json:"started"`
}

func startCoverage(t turn, _ onArgs) (coverageStarted, error) {
	return ask[coverageStarted](t, "coverage", kit.Args{"op": "start"})
}

type stopCoverageArgs struct {
	onArgs
	MaxRanges   int `json:"max_ranges,omitempty" default:"100" min:"0"`
	MaxHotSpots int `json:"max_hot_spots,omitempty" default:"20" min:"0"`
}

// A bank is vblank's name for one. jsbeeb names only those at &8000: by number, or "andy".
type bank string

func (b bank) IsZero() bool { return b != "andy" && !strings.HasPrefix(string(b), "bank") }

func (b bank) MarshalJSON() ([]byte, error) {
	if number, ok := strings.CutPrefix(string(b), "bank"); ok {
		return []byte(number), nil
	}
	return strconv.AppendQuote(nil, string(b)), nil
}

type codeRange struct {
	Start     int64 `json:"start"`
	End       int64 `json:"end"`
	Bank      bank  `json:"bank,omitzero"`
	Addresses int   `json:"addresses"`
	Count     int64 `json:"count"`
}

type hotSpot struct {
	Address int64 `json:"address"`
	Bank    bank  `json:"bank,omitzero"`
	Count   int64 `json:"count"`
}

type covered struct {
	Executed    int64       `json:"instructions_executed"`
	Unique      int         `json:"unique_addresses"`
	Ranges      []codeRange `json:"ranges"`
	RangesTotal int         `json:"ranges_total"`
	HotSpots    []hotSpot   `json:"hot_spots"`
}

func stopCoverage(t turn, a stopCoverageArgs) (covered, error) {
	const longestInstruction = 3
	all, err := ask[struct{ Counts map[bank][][2]int64 }](t, "coverage", kit.Args{"op": "stop", "counts": true})
	ranges, spots, executed := []codeRange{}, []hotSpot{}, int64(0)
	for _, name := range slices.Sorted(maps.Keys(all.Counts)) {
		for i, pair := range all.Counts[name] {
			address, count := pair[0], pair[1]
			if i == 0 || address-ranges[len(ranges)-1].End > longestInstruction {
				ranges = append(ranges, codeRange{Start: address, Bank: name})
			}
			r := &ranges[len(ranges)-1]
			r.End, r.Addresses, r.Count = address, r.Addresses+1, r.Count+count
			spots, executed = append(spots, hotSpot{address, name, count}), executed+count
		}
	}
	slices.SortStableFunc(ranges, func(a, b codeRange) int { return cmp.Compare(a.Start, b.Start) })
	slices.SortStableFunc(spots, func(a, b hotSpot) int { return cmp.Compare(b.Count, a.Count) })
	return covered{executed, len(spots), ranges[:min(a.MaxRanges, len(ranges))], len(ranges), spots[:min(a.MaxHotSpots, len(spots))]}, err
}
