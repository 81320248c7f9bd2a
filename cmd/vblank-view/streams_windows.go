package main

import "os"

// takeStdout returns standard output for the link alone.
func takeStdout() *os.File {
	link := os.Stdout
	os.Stdout = os.Stderr
	return link
}

var messages = os.Stderr

// hush has nothing to do, as no sound library here prints.
func hush() (undo func()) { return func() {} }
