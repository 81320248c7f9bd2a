// Package sampling holds what every [machines.Speaker] refuses.
package sampling

import (
	"errors"
	"fmt"
)

// ErrNone is for a machine that is asked for sound that it has not kept.
var ErrNone = errors.New("no sound is being recorded: start a recording first")

// CheckRate refuses a number of samples a second that is too low or high.
func CheckRate(rate int) error {
	const lowest, highest = 8_000, 192_000
	if rate < lowest || rate > highest {
		return fmt.Errorf("cannot record at %d samples a second: choose from %d to %d", rate, lowest, highest)
	}
	return nil
}
