package c64tools

import (
	"os"
	"testing"
)

// VICE does not say whether the guest has written, so its disk is compared.
func TestC64bridgeKeepsAFileThatWasRebuiltUnderVICE(t *testing.T) {
	c := newClientOf(t, "c64bridge")
	c.op("select_backend.select", `"backend":"vice"`, "vice")
	c.op("disk.create_image", `"format":"d64","path":"work.d64"`, "Created")
	c.op("disk.mount", `"drive":"8","image":"work.d64","attachmentMode":"readwrite"`, "Mounted")
	if err := os.WriteFile("work.d64", []byte("new"), 0o666); err != nil {
		t.Fatal(err)
	}
	c.op("disk.unmount", `"drive":"8"`, "Removed")
	if now, err := os.ReadFile("work.d64"); string(now) != "new" {
		t.Errorf("the file has %d bytes: %v", len(now), err)
	}
}
