package main

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// takePipes moves the standard input and output out of the reach of a core, whose C library
// asks for them as it is loaded. What it prints goes to the standard error.
func takePipes() (in, out *os.File, err error) {
	return os.Stdin, os.Stdout, errors.Join(
		windows.SetStdHandle(windows.STD_INPUT_HANDLE, 0),
		windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Handle(os.Stderr.Fd())))
}

// awaitHangUp never returns. The job that this process is in ends with its parent.
func awaitHangUp(*os.File) { windows.SleepEx(windows.INFINITE, false) }

// startThread runs a function on one thread, which Windows makes. Cores such as bsnes call
// back from the stacks of their coroutines, and only on such a thread does Go allow for that.
func startThread(run func()) error {
	create := windows.NewLazySystemDLL("kernel32.dll").NewProc("CreateThread")
	if thread, _, err := create.Call(0, stackSize, windows.NewCallback(func(uintptr) uintptr { run(); return 0 }), 0, 0, 0); thread == 0 {
		return err
	}
	return nil
}

func openLibrary(path string) (uintptr, error) {
	library, err := windows.LoadLibraryEx(path, 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH)
	return uintptr(library), err
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}
