package main

import (
	"bytes"
	"os"
	"testing"
)

func TestDashIsCurrent(t *testing.T) {
	want, err := generate("../..")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../" + output); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is missing or out of date: run go generate ./cpu6502", output)
	}
}
