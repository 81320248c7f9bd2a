package clients

import "testing"

func FuzzEdit(f *testing.F) {
	f.Add("\uFEFF{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {}, // mine\r\n\t},\r\n\"servers\": null}")
	f.Add(`{"mcpServers": {"vblank": {"env": {"A": "1"}, "command": /* old */ "x", "args": [1,]}}}`)
	f.Add("a = '''\n[x]''' # mine\n[mcp_servers.vblank]\ncommand = \"x\"\nargs = [\n'a',\n]\n[mcp_servers.vblank.env]\nA = 1\n[[b]]\n")
	f.Add("mcp_servers = {a = {command = 'x'}}\n")
	f.Add("[mcp_servers]\n\"vblank\".command = 'x'\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range []Client{client("gemini"), client("vscode"), client("codex")} {
			d, err := c.parse(text)
			if err != nil {
				continue
			}
			if gone, err := d.without(ours.Name); err == nil && removed(t, c, gone, ours.Name) != gone {
				t.Errorf("%s: removing twice from %q is not removing once", c.Name, text)
			}
			d, _ = c.parse(text)
			if after, err := d.with(ours); err == nil && added(t, c, after, ours) != after {
				t.Errorf("%s: adding twice to %q is not adding once", c.Name, text)
			}
		}
	})
}
