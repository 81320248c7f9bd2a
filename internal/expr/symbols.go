package expr

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Symbols is a scope of constants, with no memory.
type Symbols map[string]int64

// Bind forgives the wrong case where only one symbol can be meant.
func (known Symbols) Bind(name string) (Expr, error) {
	if value, ok := known[name]; ok {
		return Const(value), nil
	}
	var same, similar []string
	for _, symbol := range slices.Sorted(maps.Keys(known)) {
		if strings.EqualFold(symbol, name) {
			same = append(same, symbol)
		}
		if strings.Contains(strings.ToLower(symbol), strings.ToLower(name)) && len(similar) < 5 {
			similar = append(similar, symbol)
		}
	}
	_, notHex := strconv.ParseUint(name, 16, 32)
	switch {
	case len(same) == 1:
		return Const(known[same[0]]), nil
	case notHex == nil && len(name) > 1:
		return nil, fmt.Errorf("there is no symbol %s: for a hexadecimal number write $%[1]s", name)
	case len(similar) > 0:
		return nil, fmt.Errorf("there is no symbol %s: the nearest are %s", name, strings.Join(similar, ", "))
	case len(known) == 0:
		return nil, fmt.Errorf("there is no symbol %s: symbols come from source, and none has been loaded", name)
	}
	return nil, fmt.Errorf("there is no symbol %s in the program", name)
}

// Peek always fails.
func (Symbols) Peek(int64, int) (int64, error) {
	return 0, errors.New("memory cannot be read before the program is loaded")
}
