package mcpserver_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/mcpserver/internal/face"
	"github.com/vblank-emu/vblank/mcpserver/internal/tools"
)

var rewrite = flag.Bool("rewrite", false, "write docs/tools.md afresh")

func ownFace(t *testing.T) face.Face {
	f, err := face.Own(nil)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestToolReferenceIsTheServers(t *testing.T) {
	const path, command = "../docs/tools.md", "go test ./mcpserver -run ToolReference -rewrite"
	text := "# Tool reference\n\nWhat `tools/list` says, made by `" + command + "`. Arguments in bold are required.\n[The MCP server](mcp.md) has the conventions and results.\n"
	escape := strings.NewReplacer("|", `\|`, "$", `\$`, "*", `\*`, "<", `\<`).Replace
	for _, tool := range ownFace(t).Tools {
		text += fmt.Sprintf("\n## %s\n\n%s\n", tool.Name, escape(tool.Description))
		for i, name := range tool.Arguments.PropertyOrder {
			argument, shown := tool.Arguments.Properties[name], "`"+name+"`"
			if slices.Contains(tool.Arguments.Required, name) {
				shown = "**" + shown + "**"
			}
			if i == 0 {
				text += "\n"
			}
			text += strings.TrimSuffix(fmt.Sprintf("- %s (%s): %s", shown, typeOf(argument), escape(argument.Description)), ": ") + "\n"
		}
	}
	if *rewrite {
		write(t, ".", path, text)
	}
	old, _ := os.ReadFile(path)
	equal(t, "docs/tools.md, which is mended by "+command, strings.ReplaceAll(string(old), "\r\n", "\n"), text)
}

func typeOf(s *jsonschema.Schema) string {
	switch {
	case s.Items != nil:
		return "list of " + typeOf(s.Items)
	case s.Properties != nil:
		return "{" + strings.Join(s.PropertyOrder, ", ") + "}"
	}
	return s.Type + strings.Join(s.Types, " or ")
}

// In code marks, a word is a tool, or an argument of one on the same line; a word after a tool is its op.
func TestGuidesNameWhatTheServerHas(t *testing.T) {
	own := ownFace(t)
	texts := map[string]string{}
	for _, path := range []string{"../docs/migrating.md", "../internal/skill/SKILL.md"} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(data)
	}
	for _, prompt := range own.Prompts {
		texts[prompt.Name], _ = prompt.Write(nil)
	}
	c, deviceOps := connect(t), ""
	for _, adapter := range catalog.Adapters() {
		deviceOps += c.try("device", args{"model": adapter.Name, "op": "help"}).json // which connects to nothing
	}
	fields := strings.Fields("stopped_reason output error") // of the stop record
	named := regexp.MustCompile("`([a-z_]+)(?: ([a-z_]+))?`")
	for where, text := range texts {
		arguments, found := slices.Clone(fields), 0
		for line := range strings.Lines(text) {
			if strings.HasSuffix(where, "migrating.md") {
				arguments = nil
			}
			for _, match := range named.FindAllStringSubmatch(line, -1) {
				name, op := match[1], match[2]
				i := slices.IndexFunc(own.Tools, func(t tools.Tool) bool { return t.Name == name })
				if i < 0 {
					if name != "vblank" && !slices.Contains(arguments, name) {
						t.Errorf("%s names %s, which is no tool, nor an argument of one just named", where, match[0])
					}
					continue
				}
				found++
				arguments = append(arguments, own.Tools[i].Arguments.PropertyOrder...)
				schema, _ := json.Marshal(own.Tools[i].Arguments.Properties["op"])
				ops, pattern := own.Tools[i].Description+string(schema), `\b`+op+`\b`
				if name == "device" {
					ops, pattern = deviceOps, `"`+op+`[ :]`
				}
				if op != "" && !regexp.MustCompile(pattern).MatchString(ops) {
					t.Errorf("%s names %s, which has no such op", where, match[0])
				}
			}
		}
		if found == 0 {
			t.Errorf("%s names no tool", where)
		}
	}
}
