package testlist

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/machines/session"
)

// resolve works out a block's address and bytes.
func (b block) resolve(ctx context.Context, s *session.Session) (address uint32, data []byte, err error) {
	if address, err = s.Address(ctx, b.address); err != nil || b.values == nil {
		return address, b.data, err
	}
	values := make([]int64, len(b.values))
	for i, text := range b.values {
		if values[i], err = s.Eval(ctx, text); err != nil {
			return 0, nil, err
		}
	}
	data, err = s.EncodeValues(b.bits, values...)
	return address, data, err
}

func (b block) write(ctx context.Context, s *session.Session) error {
	address, data, err := b.resolve(ctx, s)
	if err != nil {
		return err
	}
	return s.WriteSpace(ctx, b.space, address, data)
}

func (b block) check(ctx context.Context, s *session.Session, mask []byte) error {
	address, data, err := b.resolve(ctx, s)
	if err == nil {
		err = s.Expect(ctx, b.space, address, data, mask)
	}
	if err != nil {
		return fmt.Errorf("at %s, %w", b.address, err)
	}
	return nil
}

// checkRegister goes by the registers with which a program came back, if it has just done so.
func (r named) checkRegister(ctx context.Context, o *outcome) error {
	registers, err := o.Registers(ctx)
	if err != nil {
		return err
	}
	maps.Copy(registers, o.stop.Returned)
	got, ok := registers[strings.ToLower(r.name)]
	if !ok {
		return fmt.Errorf("there is no register %q: choose from %s", r.name, strings.Join(slices.Sorted(maps.Keys(registers)), ", "))
	}
	return r.compare(ctx, o, int64(got))
}

func (r named) compare(ctx context.Context, o *outcome, got int64) error {
	want, err := o.Eval(ctx, r.value)
	if want < 0 && want >= -1<<31 && got >= 1<<31 { // a 68000's register, or a long in its memory
		got = int64(int32(got))
	}
	if err == nil && got != want {
		err = fmt.Errorf("%s is %s, not %s", r.name, both(got), both(want))
	}
	return err
}

func both(n int64) string {
	if n < 10 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%d ($%02[1]X)", n)
}

var leftSide = regexp.MustCompile(`^(.+?)\s*(?:[=!<>]=| [<>] )`)

func checkCondition(ctx context.Context, o *outcome, condition string) error {
	if value, err := o.Eval(ctx, condition); err != nil || value != 0 {
		return err
	}
	if m := leftSide.FindStringSubmatch(condition); m != nil {
		if value, err := o.Eval(ctx, m[1]); err == nil {
			return fmt.Errorf("%s is false: %s is %s", condition, m[1], both(value))
		}
	}
	return fmt.Errorf("%s is false", condition)
}
