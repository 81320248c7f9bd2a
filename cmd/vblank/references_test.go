package main

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReferences(t *testing.T) {
	const includer = "!source \"part.asm\"\nrts"
	inFolder(t, "part.asm", "lda #'A'\njsr $ffd2", "main.asm", includer, "list.bas", "10 PRINT 6*7", "names.lbl", "al C:ffd2 .chrout")
	t.Setenv("VBLANK_OFFLINE", "")
	dir, _ := os.Getwd()
	files := http.NewServeMux()
	files.Handle("/", http.FileServer(http.Dir(dir)))
	files.HandleFunc("/all.zip", func(w http.ResponseWriter, _ *http.Request) {
		z := zip.NewWriter(w)
		defer z.Close()
		for name, text := range map[string]string{"main.asm": includer, "part.asm": "lda #'Z'\njsr $ffd2"} {
			f, _ := z.Create(name)
			fmt.Fprint(f, text)
		}
	})
	server := httptest.NewServer(files)
	defer server.Close()

	check := func(command string, status int, phrase string) {
		t.Helper()
		r := vblank(t.Context(), strings.ReplaceAll(command, "URL", strings.Replace(server.URL, "//", "//me:secret@", 1)))
		if said := r.stdout + r.stderr; r.status != status || !strings.Contains(said, phrase) || strings.Contains(said, "secret") {
			t.Errorf("vblank %s: %+v; want status %d and %q", command, r, status, phrase)
		}
	}
	succeed(t, "asm file:main.asm -o main.prg")
	check("run 'file:"+filepath.ToSlash(dir)+"/main.prg' --entry 1", statusBadInput, "main.prg starts where")
	check("asm file:main.asm -o main.asm", statusBadInput, "is the input")
	check("run URL/list.bas", statusBadInput, "--allow-private")
	check("run --allow-private URL/list.bas", statusOK, "42")
	check("run --allow-private URL/all.zip", statusOK, "Z")
	check("disasm --allow-private URL/main.prg --symbols URL/names.lbl", statusOK, "chrout")
	check("run --allow-private URL/main.asm -I .", statusBadInput, "may not include")
	check("asm --allow-private URL/main.asm -o out.prg", statusBadInput, "may not include")
	check("run --allow-private URL/none.prg", statusBadInput, "no such file")
	check("run --allow-private URL/list.bas --max-file 5", statusBadInput, "--max-file")
	check("run --allow-private URL/list.bas --download-timeout 0", statusBadInput, "more than zero")
	check("run URL/list.bas URL/list.bas", statusBadInput, "too many")
	t.Setenv("VBLANK_OFFLINE", "1")
	check("run --allow-private URL/list.bas", statusOK, "42")
	check("run --allow-private URL/part.asm", statusBadInput, "VBLANK_OFFLINE")
}
