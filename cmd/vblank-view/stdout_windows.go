package main

import "os"

// takeStdout returns standard output for the link alone.
func takeStdout() *os.File {
	link := os.Stdout
	os.Stdout = os.Stderr
	return link
}
