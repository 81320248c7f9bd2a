// Package statetest checks a chip's field list against its struct.
package statetest

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"
)

// Covers fails unless T is free of pointers and floats, and a change to any of
// its fields changes what encode returns. Fields that are worked out from the
// others are named in derived, by their path from T (".voices.cache").
func Covers[T any](t *testing.T, v *T, encode func() []byte, derived ...string) {
	t.Helper()
	want := encode()
	var walk func(path string, f reflect.Value)
	walk = func(path string, f reflect.Value) {
		if slices.Contains(derived, path) {
			return
		}
		f = reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem() // unexported fields too
		switch f.Kind() {
		case reflect.Struct:
			for i := range f.NumField() {
				walk(path+"."+f.Type().Field(i).Name, f.Field(i))
			}
		case reflect.Array:
			walk(path, f.Index(0))
			walk(path, f.Index(f.Len()-1))
		default:
			if err := flip(f); err != nil {
				t.Errorf("%s: %v", path, err)
				return
			}
			if bytes.Equal(encode(), want) {
				t.Errorf("%s is missing from the field list", path)
			}
			_ = flip(f)
		}
	}
	walk("", reflect.ValueOf(v).Elem())
}

func flip(f reflect.Value) error {
	switch {
	case f.Kind() == reflect.Bool:
		f.SetBool(!f.Bool())
	case f.CanInt():
		f.SetInt(f.Int() ^ 1)
	case f.CanUint():
		f.SetUint(f.Uint() ^ 1)
	default:
		return fmt.Errorf("a state may not hold a %s", f.Kind())
	}
	return nil
}
