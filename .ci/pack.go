//go:build ignore

// Pack is the last step of .ci/release. Of each folder, which is named
// vblank_VERSION_SYSTEM_ARCH, it makes an archive and an MCP bundle that owe nothing to
// the time, the user or the umask; and then server.json and checksums.txt.
//
//	go run .ci/pack.go OUT FOLDER...
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// server is the MCP registry's record. In the repository it has no packages, since only
// a release has their addresses and hashes.
type server struct {
	Schema      string `json:"$schema"`
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Version     string `json:"version"`
	WebsiteURL  string `json:"websiteUrl"`
	Repository  struct {
		URL    string `json:"url"`
		Source string `json:"source"`
	} `json:"repository"`
	Packages []bundle `json:"packages"`
}

type bundle struct {
	RegistryType string          `json:"registryType"`
	Identifier   string          `json:"identifier"`
	Version      string          `json:"version"`
	FileSHA256   string          `json:"fileSha256"`
	Transport    json.RawMessage `json:"transport"`
}

// A desktop client starts its servers in no useful folder, so the user is asked for one.
const manifest = `{
  "manifest_version": "0.3",
  "name": "vblank",
  "version": %q,
  "description": %q,
  "author": {"name": "The vblank authors"},
  "homepage": %q,
  "license": "MIT",
  "server": {
    "type": "binary",
    "entry_point": "%[4]s",
    "mcp_config": {"command": "${__dirname}/%[4]s", "args": ["mcp", "--root", "${user_config.folder}"]}
  },
  "tools_generated": true,
  "prompts_generated": true,
  "compatibility": {"platforms": [%[5]q]},
  "user_config": {
    "folder": {"type": "directory", "title": "Folder", "description": "Where vblank may read and write files", "required": true}
  }
}
`

// An entry is a file, with a path that has slashes.
type entry struct {
	path string
	mode fs.FileMode
	data []byte
}

var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func main() {
	log.SetFlags(0)
	out, folders := os.Args[1], os.Args[2:]
	var record server
	decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile("server.json"))))
	decoder.DisallowUnknownFields() // they would be lost
	check(decoder.Decode(&record))

	var checksums bytes.Buffer
	write := func(name string, data []byte) (sum string) {
		check(os.WriteFile(filepath.Join(out, name), data, 0o666))
		fmt.Println(filepath.Join(out, name))
		sum = fmt.Sprintf("%x", sha256.Sum256(data))
		fmt.Fprintf(&checksums, "%s  %s\n", sum, name)
		return sum
	}
	for _, folder := range folders {
		name, files := filepath.Base(folder), entries(folder)
		parts := strings.Split(name, "_")
		version, platform, program := parts[1], parts[2], "vblank"
		if platform == "windows" {
			platform, program = "win32", "vblank.exe"
			write(name+".zip", zipped(name+"/", files))
		} else {
			write(name+".tar.gz", tarred(name+"/", files))
		}
		about := entry{"manifest.json", 0o644, fmt.Appendf(nil, manifest, version, record.Description, record.WebsiteURL, program, platform)}
		record.Version = version
		record.Packages = append(record.Packages, bundle{
			RegistryType: "mcpb",
			Identifier:   fmt.Sprintf("%s/releases/download/v%s/%s.mcpb", record.Repository.URL, version, name),
			Version:      version,
			FileSHA256:   write(name+".mcpb", zipped("", append([]entry{about}, files...))),
			Transport:    json.RawMessage(`{"type": "stdio"}`),
		})
	}
	write("server.json", append(must(json.MarshalIndent(record, "", "  ")), '\n'))
	write("checksums.txt", checksums.Bytes())
}

// entries reads a folder's files, in order of their names.
func entries(folder string) (all []entry) {
	tree := os.DirFS(folder)
	check(fs.WalkDir(tree, ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && d.Name()[0] != '.' {
			e := entry{path, 0o644, must(fs.ReadFile(tree, path))}
			if strings.HasPrefix(path, "vblank") {
				e.mode = 0o755
			}
			all = append(all, e)
		}
		return err
	}))
	return all
}

func zipped(prefix string, files []entry) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, f := range files {
		header := &zip.FileHeader{Name: prefix + f.path, Method: zip.Deflate, Modified: stamp}
		header.SetMode(f.mode)
		must(must(w.CreateHeader(header)).Write(f.data))
	}
	check(w.Close())
	return b.Bytes()
}

func tarred(prefix string, files []entry) []byte {
	var b bytes.Buffer
	compressed := gzip.NewWriter(&b)
	w := tar.NewWriter(compressed)
	for _, f := range files {
		check(w.WriteHeader(&tar.Header{Name: prefix + f.path, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: stamp}))
		must(w.Write(f.data))
	}
	check(w.Close())
	check(compressed.Close())
	return b.Bytes()
}

func check(err error) {
	if err != nil {
		log.Fatal("release: ", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
