package c64bridge

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

func graphicsOps() []op {
	return []op{
		define("capture_frame", captureFrames, "Frames as colour numbers, and the last as a PNG. With includePixels false, just the PNG.").
			only(notU2, "it has no picture to send, so use c64_memory's read_screen"),
		define("get_display_state", displayState, "The VIC-II's mode, addresses and colours."),
		define("render_petscii_text", renderText, "Clear the screen and print text, by a BASIC program.").formerly("render_petscii"),
		define("render_petscii_art", renderArt, "Show text, or the words of prompt, in large letters, or bitmap in blocks.").formerly("create_petscii"),
		define("render_sprite", renderSprite, "Show a sprite.").formerly("generate_sprite"),
		define("render_bitmap", renderBitmap, "Convert an image file and show it."),
	}
}

// showChanges runs until a whole frame has been drawn of what is in memory now.
func (b *bridge) showChanges() error {
	_, err := b.pass(40)
	return err
}

type encodingArgs struct {
	Encoding string `json:"encoding,omitempty" enum:"base64,hex" default:"base64"`
}

func (a encodingArgs) payload(data []byte) fields {
	if a.Encoding == "hex" {
		return fields{"encoding": a.Encoding, "data": hex.EncodeToString(data)}
	}
	return fields{"encoding": a.Encoding, "data": base64.StdEncoding.EncodeToString(data)}
}

type captureArgs struct {
	Count         int  `json:"count,omitempty" min:"1" max:"32" default:"1"`
	IncludePixels bool `json:"includePixels,omitempty" default:"true"`
	encodingArgs
}

// captureFrames leaves the pixels out of its text, where they would be of no use to a reader.
func captureFrames(b *bridge, a captureArgs) (reply, error) {
	var frames, outlines []fields
	shown := slices.Clip(b.PNGs)
	for i := range a.Count {
		if _, err := b.pass(map[bool]float64{true: 40, false: 1}[i == 0]); err != nil {
			return reply{}, err
		}
		b.PNGs = shown
		shot, err := ask[record](b, "screenshot", nil)
		if err != nil {
			return reply{}, err
		}
		picture, err := png.Decode(bytes.NewReader(b.PNGs[len(shown)]))
		numbered, ok := picture.(*image.Paletted)
		if !ok {
			return reply{}, cmp.Or(err, errors.New("the picture has no colour numbers"))
		}
		size := numbered.Rect.Size()
		describe := func() fields {
			return fields{"index": i, "frameNumber": shot.FrameCount, "width": size.X, "height": size.Y, "bitsPerPixel": 8, "byteLength": len(numbered.Pix), "complete": true}
		}
		if frames, outlines = append(frames, describe()), append(outlines, describe()); a.IncludePixels {
			frames[i]["pixels"] = a.payload(numbered.Pix)
		}
	}
	return reply{
		string(encode(fields{"backend": b.backend, "count": a.Count, "frames": outlines}, "  ")),
		fields{"backend": b.backend, "count": a.Count, "frames": frames},
		fields{"backend": b.backend, "count": a.Count, "includePixels": a.IncludePixels, "encoding": a.Encoding},
	}, nil
}

// The registers that choose what the VIC-II shows.
const (
	control1   = 0xD011
	control2   = 0xD016
	pointers   = 0xD018
	border     = 0xD020
	background = 0xD021
	bankPort   = 0xDD00
	colourRAM  = 0xD800
)

func displayState(b *bridge, _ none) (reply, error) {
	d, err := ask[struct {
		Bank, Screen, Bitmap, Charset string
		Blanked                       bool
		Columns, Rows                 int
		ScrollX                       int `json:"scroll_x"`
		ScrollY                       int `json:"scroll_y"`
	}](b, "graphics", kit.Args{"op": "display"})
	chip, chipErr := b.peek("io", control1, background-control1+1)
	port, portErr := b.peek("io", bankPort, 1)
	if err = cmp.Or(err, chipErr, portErr); err != nil {
		return reply{}, err
	}
	at := func(register int) byte { return chip[register-control1] }
	bitmap, extended, multicolour := at(control1)&0x20 != 0, at(control1)&0x40 != 0, at(control2)&0x10 != 0
	mode := map[[2]bool]string{{true, true}: "multicolor_bitmap", {true, false}: "hires_bitmap", {false, true}: "multicolor_text", {}: "standard_text"}[[2]bool{bitmap, multicolour}]
	if extended && !bitmap {
		mode = "extended_color_text"
	}
	raw := fields{"dd00": hexBytes(port)}
	for _, register := range []int{control1, control2, pointers, border, background} {
		raw[fmt.Sprintf("%x", register)] = hexBytes([]byte{at(register)})
	}
	bank, err := b.address(d.Bank)
	return give(fields{
		"backend": b.backend, "mode": mode, "bank": bank >> 14, "bankBase": d.Bank, "screenRamAddress": d.Screen, "charOrBitmapAddress": cmp.Or(d.Bitmap, d.Charset),
		"screenVisible": !d.Blanked, "bitmapMode": bitmap, "extendedColor": extended, "multicolor": multicolour, "rows25": d.Rows == 25, "columns40": d.Columns == 40,
		"vertScroll": d.ScrollY, "horizScroll": d.ScrollX, "raster8": at(control1) >= 0x80, "borderColor": at(border) & 15, "backgroundColor": at(background) & 15, "registers": raw,
	}, fields{"mode": mode, "backend": b.backend}), err
}

// character matches one, or a code in braces.
var character = regexp.MustCompile(`(?s)\{[^{}"]+\}|.`)

// printing returns a listing that clears the screen and prints text, after some statements.
func printing(text string, first ...string) string {
	statements := append(first, `PRINT "{CLR}";`)
	for line := range strings.Lines(strings.ToUpper(text)) {
		for part := range slices.Chunk(character.FindAllString(strings.TrimRight(line, "\r\n"), -1), 20) {
			statements = append(statements, `PRINT "`+strings.ReplaceAll(strings.Join(part, ""), `"`, `"CHR$(34)CHR$(34)CHR$(20)"`)+`";`) // the pair leaves quote mode off
		}
		statements = append(statements, "PRINT")
	}
	var listing strings.Builder
	for i, statement := range statements {
		fmt.Fprintln(&listing, i+1, statement)
	}
	return listing.String()
}

type colourArgs struct {
	BorderColor     *int `json:"borderColor,omitempty" min:"0" max:"15"`
	BackgroundColor *int `json:"backgroundColor,omitempty" min:"0" max:"15"`
}

func renderText(b *bridge, a struct {
	Text string `json:"text"`
	colourArgs
}) (reply, error) {
	var pokes []string
	for i, colour := range []*int{a.BorderColor, a.BackgroundColor} {
		if colour != nil {
			pokes = append(pokes, fmt.Sprintf("POKE %d,%d", border+i, *colour))
		}
	}
	_, err := b.start("run_basic", kit.Args{"source": printing(a.Text, pokes...)}, verifiedMs)
	return say(fields{"textLength": len(a.Text), "borderColor": a.BorderColor, "backgroundColor": a.BackgroundColor}, "PETSCII screen rendered successfully."), err
}

type dots struct {
	Width  int   `json:"width" min:"1" max:"320"`
	Height int   `json:"height" min:"1" max:"200"`
	Pixels []int `json:"pixels" jsonschema:"0 or 1, row by row"`
}

// blocks draws the dots in quarters of characters, shrunk to fit the screen if need be.
func (d dots) blocks() string {
	quarters := []rune(" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█")
	scale := max((d.Width+79)/80, (d.Height+49)/50)
	var rows []string
	for y := 0; y < d.Height; y += 2 * scale {
		var row []rune
		for x := 0; x < d.Width; x += 2 * scale {
			shape := 0
			for i := range 4 {
				if x, y := x+i%2*scale, y+i/2*scale; x < d.Width && y < d.Height && d.Pixels[y*d.Width+x] != 0 {
					shape |= 1 << i
				}
			}
			row = append(row, quarters[shape])
		}
		rows = append(rows, string(row))
	}
	return strings.Join(rows, "\n")
}

type artArgs struct {
	Text   string `json:"text,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	Bitmap *dots  `json:"bitmap,omitempty"`
	colourArgs
	ForegroundColor *int `json:"foregroundColor,omitempty" min:"0" max:"15"`
	DryRun          bool `json:"dryRun,omitempty"`
}

func renderArt(b *bridge, a artArgs) (_ reply, err error) {
	words := cmp.Or(a.Text, a.Prompt)
	args := kit.Args{"op": "banner", "text": words, "options": kit.Args{"colour": a.ForegroundColor, "background": a.BackgroundColor, "border": a.BorderColor}}
	switch d := a.Bitmap; {
	case d != nil && len(d.Pixels) != d.Width*d.Height:
		return reply{}, invalid("a bitmap of %d by %d needs %d pixels, not %d", d.Width, d.Height, d.Width*d.Height, len(d.Pixels))
	case d != nil:
		args["op"], args["text"], words = "text", d.blocks(), ""
	case words == "":
		return reply{}, invalid("there is nothing to draw: give text, prompt or bitmap")
	}
	draw := func(b *bridge) error { return b.do("graphics", args) }
	if a.DryRun {
		err = b.aside(draw)
	} else {
		err = draw(b)
	}
	outcome := fields{"success": true, "ranOnC64": !a.DryRun, "dryRun": a.DryRun, "sourceText": words, "width": 320, "height": 200, "charColumns": 40, "charRows": 25}
	return give(outcome, outcome), err
}

type spriteArgs struct {
	Sprite      any  `json:"sprite" jsonschema:"63 bytes: hex, base64 or an array"`
	Index       int  `json:"index,omitempty" min:"0" max:"7"`
	X           int  `json:"x,omitempty" min:"0" max:"511" default:"100"`
	Y           int  `json:"y,omitempty" min:"0" max:"255" default:"100"`
	Color       int  `json:"color,omitempty" min:"0" max:"15" default:"1"`
	Multicolour bool `json:"multicolour,omitempty"`
}

func (a spriteArgs) shape() (shape []byte) {
	switch given := a.Sprite.(type) {
	case string:
		if shape, _ = parseBytes("sprite", given); len(shape) != spriteBytes {
			shape, _ = base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(given), ""), "="))
		}
	case []any:
		for _, v := range given {
			n, ok := v.(float64)
			if !ok || n != float64(byte(n)) {
				return nil
			}
			shape = append(shape, byte(n))
		}
	}
	return shape
}

func renderSprite(b *bridge, a spriteArgs) (reply, error) {
	shape := a.shape()
	if len(shape) != spriteBytes {
		return reply{}, invalid("sprite must be %d bytes: in hex, in base64, or as an array of numbers from 0 to 255", spriteBytes)
	}
	shown, err := ask[struct{ Sprite struct{ Address string } }](b, "graphics", kit.Args{"op": "sprite", "options": kit.Args{
		"hex": hex.EncodeToString(shape), "number": a.Index, "x": a.X, "y": a.Y, "colour": a.Color, "multicolour": a.Multicolour,
	}})
	metadata := fields{"index": a.Index, "x": a.X, "y": a.Y, "color": a.Color, "multicolour": a.Multicolour, "spriteByteLength": spriteBytes, "spriteAddress": shown.Sprite.Address}
	return say(metadata, "Sprite %d is shown, from its bytes at %s.", a.Index, shown.Sprite.Address), err
}

type bitmapArgs struct {
	ImagePath     string `json:"imagePath"`
	Format        string `json:"format" enum:"hires,multicolor"`
	BitmapAddress any    `json:"bitmapAddress,omitempty" jsonschema:"default $2000"`
	ScreenAddress any    `json:"screenAddress,omitempty" jsonschema:"default $0400"`
	colourArgs
	PreserveAspect bool `json:"preserveAspect,omitempty" default:"true"`
}

func (a bitmapArgs) layout(b *bridge) (bitmap, screen int, err error) {
	place := func(given any, usual int) (int, error) {
		if given == nil {
			return usual, nil
		}
		return b.address(fmt.Sprint(given))
	}
	bitmap, bitmapErr := place(a.BitmapAddress, 0x2000)
	screen, err = place(a.ScreenAddress, 0x0400)
	underCharacters := func(address int) bool { return address&0x7000 == 0x1000 }
	if err = cmp.Or(bitmapErr, err); err == nil && (bitmap%0x2000 != 0 || screen%0x400 != 0 || bitmap>>14 != screen>>14 || bitmap>>13 == screen>>13 ||
		underCharacters(bitmap+0x1000) || underCharacters(screen) || screen == 0) {
		err = invalid("the VIC-II cannot show a bitmap at %s with a screen at %s: use multiples of $2000 and $0400 that lie apart in one 16 KB bank, and not at $0000, $1000-$1FFF or $9000-$9FFF",
			hexAddress(bitmap), hexAddress(screen))
	}
	return bitmap, screen, err
}

// renderBitmap converts on another machine, since vblank's tool chooses its own addresses.
func renderBitmap(b *bridge, a bitmapArgs) (reply, error) {
	bitmap, screen, err := a.layout(b)
	if err != nil {
		return reply{}, err
	}
	options := kit.Args{"mode": "hires", "fit": "stretch", "background": a.BackgroundColor, "border": a.BorderColor}
	if a.Format == "multicolor" {
		options["mode"] = "multicolour"
	}
	if a.PreserveAspect {
		options["fit"] = "contain"
	}
	err = b.aside(func(spare *bridge) error {
		made, err := ask[struct{ Bitmap, Screen string }](spare, "graphics", kit.Args{"op": "picture", "path": a.ImagePath, "options": options})
		move := func(space, from string, to, length int) {
			var read struct{ Hex string }
			if err == nil {
				read, err = ask[struct{ Hex string }](spare, "read_memory", kit.Args{"space": space, "address": from, "length": length})
			}
			if err == nil {
				err = b.do("write_memory", kit.Args{"space": space, "address": to, "hex": read.Hex})
			}
		}
		move("ram", made.Bitmap, bitmap, 8000)
		move("ram", made.Screen, screen, 1000)
		move("io", hexAddress(colourRAM), colourRAM, 1000)
		move("io", hexAddress(border), border, 2)
		move("io", hexAddress(control2), control2, 1)
		return err
	})
	if err != nil {
		return reply{}, err
	}
	port, err := b.peek("io", bankPort, 1)
	if err != nil {
		return reply{}, err
	}
	const bitmapOn = 0x3B
	for register, value := range map[int]int{bankPort: int(port[0])&^3 | (3 - bitmap>>14), pointers: screen>>6&0xF0 | bitmap>>10&8, control1: bitmapOn} {
		err = errors.Join(err, b.do("write_memory", kit.Args{"space": "io", "address": register, "bytes": []int{value}}))
	}
	outcome := fields{"mode": a.Format, "imagePath": a.ImagePath, "bank": bitmap >> 14, "bitmapAddress": hexAddress(bitmap), "screenAddress": hexAddress(screen), "colorRamAddress": hexAddress(colourRAM)}
	return give(outcome, outcome), err
}
