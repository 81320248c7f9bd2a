package c64bridge

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"image"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

func extractOps() []op {
	return []op{
		define("sprites", extractSprites, "Cut a range into sprites, leaving out the nearly empty."),
		define("charset", extractCharset, "Take the character set at address, or find one in RAM."),
		define("memory_dump", dumpMemory, "Write a range to a file, with a manifest beside it."),
		define("fs_stats", countFiles, "Count a folder's files by extension, those on disk images too."),
		define("firmware_health", checkHealth, "Try the back end, and time it."),
	}
}

const (
	spriteBytes  = 63
	charsetBytes = 2048
)

type spritesArgs struct {
	Address string `json:"address"`
	lengthArgs
	Stride         int    `json:"stride,omitempty" min:"1" default:"64"`
	MaxSprites     int    `json:"maxSprites,omitempty" min:"1" max:"256" default:"16"`
	MinNonZeroRows int    `json:"minNonZeroRows,omitempty" min:"1" max:"21" default:"4"`
	MinSetBits     int    `json:"minSetBits,omitempty" min:"1" max:"504" default:"12"`
	IncludeBase64  bool   `json:"includeBase64,omitempty" default:"true"`
	OutputDir      string `json:"outputDir,omitempty" jsonschema:"gets .spr files"`
}

// measure returns a shape's set bits, its rows that have any, and the box around them.
func measure(shape []byte, rowBytes int) (set, rows int, box image.Rectangle) {
	for y := 0; y*rowBytes < len(shape); y++ {
		before := set
		for x, v := range shape[y*rowBytes:][:rowBytes] {
			if v != 0 {
				set += bits.OnesCount8(v)
				box = box.Union(image.Rect(8*x+bits.LeadingZeros8(v), y, 8*x+8-bits.TrailingZeros8(v), y+1))
			}
		}
		rows += min(set-before, 1)
	}
	return set, rows, box
}

func extractSprites(b *bridge, a spritesArgs) (reply, error) {
	start, data, err := b.read(a.Address, a.Length)
	if err != nil {
		return reply{}, err
	}
	sprites, files, candidates := []fields{}, []string{}, 0
	for offset := 0; offset <= len(data)-spriteBytes && len(sprites) < a.MaxSprites; offset += min(a.Stride, len(data)) {
		shape := data[offset:][:spriteBytes]
		set, rows, box := measure(shape, 3)
		if candidates++; set < a.MinSetBits || rows < a.MinNonZeroRows {
			continue
		}
		sprite := fields{
			"address": hexAddress(start + offset), "offset": offset, "bytesHex": hexBytes(shape), "nonZeroRows": rows, "totalSetBits": set,
			"boundingBox": fields{"minX": box.Min.X, "maxX": box.Max.X - 1, "minY": box.Min.Y, "maxY": box.Max.Y - 1, "width": box.Dx(), "height": box.Dy()},
		}
		if a.IncludeBase64 {
			sprite["base64"] = base64.StdEncoding.EncodeToString(shape)
		}
		if a.OutputDir != "" {
			path, err := b.save(shape, a.OutputDir, fmt.Sprintf("sprite_%04x.spr", start+offset))
			if err != nil {
				return reply{}, err
			}
			sprite["filePath"], files = path, append(files, path)
		}
		sprites = append(sprites, sprite)
	}
	scanned := fields{"address": hexAddress(start), "length": a.Length, "stride": a.Stride, "candidates": candidates}
	return give(fields{"scanned": scanned, "sprites": sprites, "outputFiles": files}, nil), nil
}

type charsetArgs struct {
	Address          string `json:"address,omitempty"`
	OutputPath       string `json:"outputPath,omitempty"`
	MinNonEmptyChars int    `json:"minNonEmptyChars,omitempty" min:"1" max:"256" default:"32"`
}

func extractCharset(b *bridge, a charsetArgs) (reply, error) {
	candidates, space := []string{a.Address}, ""
	if a.Address == "" {
		sets, err := ask[struct{ Found []string }](b, "graphics", kit.Args{"op": "charsets"})
		if err != nil {
			return reply{}, err
		}
		candidates, space = sets.Found, "ram"
	}
	for _, candidate := range candidates {
		if a.Address == "" {
			candidate, _, _ = strings.Cut(candidate, " ")
		}
		address, err := b.address(candidate)
		if err != nil {
			return reply{}, err
		}
		data, err := b.peek(space, address, charsetBytes)
		if err != nil {
			return reply{}, err
		}
		set, characters, _ := measure(data, 8)
		if characters < a.MinNonEmptyChars {
			continue
		}
		var file *string
		if a.OutputPath != "" {
			file = new(string)
			*file, err = b.save(data, a.OutputPath)
		}
		charset := fields{"address": hexAddress(address), "sizeBytes": charsetBytes, "nonEmptyChars": characters, "averageSetBits": float64(set) / 256}
		return give(fields{"found": true, "charset": charset, "candidates": len(candidates), "outputFile": file}, nil), err
	}
	return give(fields{"found": false, "scanned": len(candidates), "message": "Nothing there looks like a character set."}, nil), nil
}

func dumpMemory(b *bridge, a struct {
	Address string `json:"address"`
	lengthArgs
	OutputPath string `json:"outputPath"`
	Format     string `json:"format,omitempty" enum:"hex,binary" default:"hex"`
}) (reply, error) {
	address, data, err := b.read(a.Address, a.Length)
	if err != nil {
		return reply{}, err
	}
	file := data
	if a.Format == "hex" {
		file = fmt.Appendf(nil, "%X", data)
	}
	path, err := b.save(file, a.OutputPath)
	if err != nil {
		return reply{}, err
	}
	manifest := fields{
		"address": hexAddress(address), "length": a.Length, "format": a.Format,
		"checksum": fmt.Sprintf("%X", sha256.Sum256(data)), "outputPath": path, "createdAt": timestamp(),
	}
	_, err = b.save(encode(manifest, "  "), path+".json")
	return give(fields{"manifest": manifest}, nil), err
}

type healthStep struct {
	Name      string `json:"name"`
	LatencyMs int64  `json:"latencyMs"`
	OK        bool   `json:"ok"`
	Error     string `json:"error,omitempty"`
}

func checkHealth(b *bridge, _ none) (reply, error) {
	var steps []healthStep
	began := time.Now()
	try := func(name string, step func() (reply, error)) any {
		started := time.Now()
		r, err := step()
		if steps = append(steps, healthStep{name, since(started), err == nil, ""}); err != nil {
			steps[len(steps)-1].Error = err.Error()
			return nil
		}
		return r.data
	}
	report := fields{
		"version": try("version", func() (reply, error) { return version(b, none{}) }),
		"info":    try("info", func() (reply, error) { return info(b, none{}) }),
	}
	try("readmem", func() (reply, error) { return readMemory(b, readArgs{Address: "2", Length: 1}) })
	healthy := !slices.ContainsFunc(steps, func(s healthStep) bool { return !s.OK })
	report["isHealthy"], report["totalLatencyMs"], report["steps"] = healthy, since(began), steps
	return give(report, fields{"success": healthy}), nil
}
