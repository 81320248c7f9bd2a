// Package clients registers an MCP server in the settings of the programs that use one,
// and takes it out again.
//
// Those files are the user's. They are edited as text, at the positions that a parser
// gives, and parsed again afterwards to prove that nothing else has changed. Planning
// a [Change] only reads; applying it makes a backup and replaces the file atomically.
package clients

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A Client is a program that uses MCP servers.
type Client struct {
	Name, Title string

	syntax syntax
	// key holds the servers, at the top of the file.
	key string
	// typed says that an entry begins with "type": "stdio".
	typed   bool
	user    func(system) Place
	project Place
}

// A Place is where a client keeps its settings, for a user or for one project.
type Place struct {
	Config string
	// Skills is the folder of agent skills. It is empty if the client has none.
	Skills string
	// Shared says that the files are a project's, so that a new one need not be private.
	Shared bool
}

// All lists the clients.
func All() []Client {
	return []Client{
		{
			Name: "claude-code", Title: "Claude Code", syntax: jsonc{}, key: "mcpServers", typed: true,
			user: func(s system) Place {
				dir := s.getenv("CLAUDE_CONFIG_DIR")
				return Place{
					Config: filepath.Join(cmp.Or(dir, s.home), ".claude.json"),
					Skills: filepath.Join(cmp.Or(dir, filepath.Join(s.home, ".claude")), "skills"),
				}
			},
			project: Place{Config: ".mcp.json", Skills: ".claude/skills"},
		},
		{
			Name: "claude-desktop", Title: "Claude Desktop", syntax: jsonc{}, key: "mcpServers",
			user: func(s system) Place {
				return Place{Config: filepath.Join(s.claudeDesktop(), "claude_desktop_config.json")}
			},
		},
		{
			Name: "codex", Title: "Codex", syntax: tomlSyntax{}, key: "mcp_servers",
			user: func(s system) Place {
				return within(cmp.Or(s.getenv("CODEX_HOME"), filepath.Join(s.home, ".codex")), "config.toml")
			},
			project: Place{Config: ".codex/config.toml", Skills: ".agents/skills"},
		},
		{
			Name: "cursor", Title: "Cursor", syntax: jsonc{}, key: "mcpServers", typed: true,
			user:    func(s system) Place { return within(filepath.Join(s.home, ".cursor"), "mcp.json") },
			project: within(".cursor", "mcp.json"),
		},
		{
			Name: "vscode", Title: "VS Code", syntax: jsonc{}, key: "servers", typed: true,
			user: func(s system) Place {
				return Place{
					Config: filepath.Join(s.settings(), "Code", "User", "mcp.json"),
					Skills: filepath.Join(s.home, ".copilot", "skills"),
				}
			},
			project: Place{Config: ".vscode/mcp.json", Skills: ".github/skills"},
		},
		{
			Name: "gemini", Title: "Gemini CLI", syntax: jsonc{}, key: "mcpServers",
			user: func(s system) Place {
				return within(filepath.Join(cmp.Or(s.getenv("GEMINI_CLI_HOME"), s.home), ".gemini"), "settings.json")
			},
			project: within(".gemini", "settings.json"),
		},
	}
}

func within(dir, config string) Place {
	return Place{Config: filepath.Join(dir, config), Skills: filepath.Join(dir, "skills")}
}

// Names lists the clients' names.
func Names() (names []string) {
	for _, c := range All() {
		names = append(names, c.Name)
	}
	return names
}

// Lookup finds a client by its name, in either case.
func Lookup(name string) (Client, error) {
	for _, c := range All() {
		if strings.EqualFold(c.Name, name) {
			return c, nil
		}
	}
	return Client{}, fmt.Errorf("there is no client %q: choose from %s", name, strings.Join(Names(), ", "))
}

// User returns the place of the settings that hold in all of the user's projects.
func (c Client) User() (Place, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Place{}, fmt.Errorf("cannot find the settings of %s: %w", c.Title, err)
	}
	return c.user(system{runtime.GOOS, home, os.Getenv}), nil
}

// Project returns the place of the settings of the project in the working directory.
func (c Client) Project() (Place, error) {
	if c.project.Config == "" {
		return Place{}, fmt.Errorf("%s has no settings for a project: leave out --project", c.Title)
	}
	dir, err := os.Getwd()
	return Place{filepath.Join(dir, c.project.Config), filepath.Join(dir, c.project.Skills), true}, err
}

// A system is what decides where a user's settings are.
type system struct {
	os, home string
	getenv   func(string) string
}

// settings is where desktop programs keep theirs.
func (s system) settings() string {
	switch s.os {
	case "windows":
		return cmp.Or(s.getenv("APPDATA"), filepath.Join(s.home, "AppData", "Roaming"))
	case "darwin":
		return filepath.Join(s.home, "Library", "Application Support")
	}
	if dir := s.getenv("XDG_CONFIG_HOME"); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(s.home, ".config")
}

// claudeDesktop prefers the folder of an MSIX package, for which Windows redirects APPDATA.
func (s system) claudeDesktop() string {
	if s.os == "windows" {
		packages := filepath.Join(cmp.Or(s.getenv("LOCALAPPDATA"), filepath.Join(s.home, "AppData", "Local")), "Packages")
		entries, _ := os.ReadDir(packages) // without it, there is no package
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "Claude_") {
				dir := filepath.Join(packages, entry.Name(), "LocalCache", "Roaming", "Claude")
				if _, err := os.Stat(dir); err == nil {
					return dir
				}
			}
		}
	}
	return filepath.Join(s.settings(), "Claude")
}
