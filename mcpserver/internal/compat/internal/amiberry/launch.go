package amiberry

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
)

const models = "A500 A500P A600 A1000 A2000 A3000 A1200 A4000 CD32 CDTV"

var (
	autostart   = boolean("autostart").or(true).is("false leaves it paused")
	modelParam  = words("model", models).optional()
	configParam = text("config").optional().is("a .uae file, if no model is given")
	launchWith  = takes(configParam, modelParam, text("disk_image").optional().is("a floppy for DF0"), text("lha_file").optional().is("a WHDLoad archive"), autostart)
	timeout     = between("timeout", 1, 600).or(30).is("seconds")
)

var launchRows = []row{
	{"launch_amiberry", "POST /launch", destroys, "Start an Amiga from a model, a configuration or an archive, in place of the active instance.", launchWith, launchAsTold, reply{}},
	{"", "POST /launch-lha", destroys, "Start a WHDLoad archive.", takes(text("lha_file"), autostart), launchAsTold, reply{}},
	{"", "POST /quick-launch/{model_or_config}", destroys, "Start a model or a configuration.", takes(text("model_or_config"), autostart), action(launchAsTold).after(func(c *call) error {
		name := c.v.text("model_or_config")
		if slices.Contains(strings.Fields(models), strings.ToUpper(name)) {
			c.v["model"] = strings.ToUpper(name)
		} else {
			c.v["config"] = withExtension(name, ".uae")
		}
		return nil
	}), reply{}},
	{"launch_with_logging", "POST /launch-with-logging", destroys, "As launch_amiberry, and name the log for get_log_content and tail_log.", append(slices.Clip(launchWith), text("log_name").optional()),
		launchChosen, reply{"Launched Amiberry with logging enabled\nPID: {pid}\nLog file: {log_file}\nCommand: {command}", "", "log_file command"}},
	{"launch_and_wait_for_ipc", "POST /launch-and-wait", destroys, "As launch_amiberry, which also returns only when the runtime tools work.", append(slices.Clip(launchWith), timeout), func(c *call) error {
		_, err := c.poll(func() (bool, error) { return true, launchChosen(c) })
		return err
	}, reply{"Amiberry launched and IPC ready!\n  PID: {pid}\n  Log: {log_file}\n  Command: {command}\n  IPC connected after {elapsed}s",
		"Amiberry launched and IPC ready after {elapsed}s", "pid log_file command elapsed"}},
	{"launch_whdload", "POST /launch-whdload", destroys, "Find a WHDLoad archive and start it.", takes(searchTerm, text("exact_path").optional(), words("model", models).or("A1200"), autostart),
		launchFound("whdload", "whdload", "exact_path"), reply{"Launched WHDLoad game: {name}\nModel: {model}\nPID: {pid}", "", "game=name model"}},
	{"launch_cd", "POST /launch-cd", destroys, "Find a CD image and start it.", takes(text("cd_image").optional(), searchTerm, words("model", "CD32 CDTV").or("CD32"), autostart),
		launchFound("cds", "cd", "cd_image"), reply{"Launched CD image: {name}\nModel: {model}\nPID: {pid}", "", "cd_image=name model"}},
	{"set_disk_swapper", "POST /disk-swapper", destroys, "Start an Amiga with a list of floppies for runtime_disk_swap, the first in DF0.", takes(listOfText("disk_images"), modelParam, configParam, autostart),
		launchSwapper, reply{"Launched with disk swapper ({count} disks):\n  PID: {pid}\n{lines}", "Launched with disk swapper ({count} disks)", "disks"}},
}

func listOfText(name string) param {
	p := typed(name, "array")
	p.Items = new(text("").Schema)
	return p
}

// launch adds the model or the configuration to the operation's arguments. As under the other
// server, an Amiberry writes to the disks' own files.
func (c *call) launch(arguments values) error {
	if c.v.text("model") != "" {
		arguments["quickstart"] = c.v["model"]
	} else if c.v.text("config") != "" {
		arguments["config"] = withExtension(c.v.text("config"), ".uae")
	}
	arguments["write"] = true
	process, err := c.operate("launch", arguments)
	if err != nil {
		return err
	}
	c.tell(process)
	c.mu.Lock()
	if c.active != nil {
		c.active = new(process.number("instance")) // an Amiberry takes the first that is free
	}
	if name := c.v.text("log_name"); name != "" {
		c.logNames[withExtension(name, ".log")] = filepath.Base(process.text("log"))
	}
	c.mu.Unlock()
	if !c.v.flag("autostart") {
		_, err = c.operate("pause", nil)
	}
	return err
}

func launchChosen(c *call) error {
	if c.v.text("model")+c.v.text("config")+c.v.text("lha_file") == "" {
		return invalid("there is nothing to launch: give 'model', 'config' or 'lha_file'")
	}
	arguments := c.v.pick("whdload=lha_file")
	if disk := c.v.text("disk_image"); disk != "" {
		arguments["floppies"] = []string{disk}
	}
	return c.launch(arguments)
}

func launchAsTold(c *call) error {
	given := func(key, text string) string { return either(c.v.text(key) == "", "", text) }
	c.v.take(values{"disk": filepath.Base(c.v.text("disk_image")), "lha": filepath.Base(c.v.text("lha_file"))})
	with, more := "LHA: {lha}", ""
	if c.v.text("model")+c.v.text("config") != "" {
		with, more = either(c.v.text("model") == "", "config: {config}", "model: {model}"), given("lha_file", "\n  LHA: {lha}")
	}
	c.say("Launched Amiberry with " + with + "\n  PID: {pid}" + given("disk_image", "\n  Disk in DF0: {disk}") + more)
	return launchChosen(c)
}

// launchFound starts the file that an argument names, or the only one that the search finds.
func launchFound(kind, as, exact string) action {
	const mostShown = 10
	return func(c *call) error {
		path, term := c.v.text(exact), c.v.text("search_term")
		if path+term == "" {
			return invalid("there is nothing to launch: give 'search_term' or '%s'", exact)
		}
		if path == "" {
			files, err := findFiles(c.Call, kind, term)
			switch {
			case err != nil:
				return err
			case len(files) == 0:
				return refuse(http.StatusNotFound, "No %s found matching '%.80s'", either(kind == "cds", "CD images", "WHDLoad games"), term)
			case len(files) > 1:
				shown, matches := files[:min(len(files), mostShown)], []values{}
				for _, f := range shown {
					matches = append(matches, f.pick("name path"))
				}
				c.v.take(values{"count": len(files), "lines": each(shown, "- {name}\n  {path}\n"), "matches": matches})
				found := either(kind == "cds", "CD images matching", "matches for")
				c.reply, c.declined = reply{"Found {count} " + found + " '{search_term}':\n\n{lines}\nGive one as " + exact + ".", "Found {count} matches. Give one as " + exact + ".", "matches"}, true
				return nil
			}
			path = files[0].text("path")
		}
		c.v["name"] = filepath.Base(path)
		return c.launch(values{as: path})
	}
}

func launchSwapper(c *call) error {
	images := c.v.strings("disk_images")
	if len(images) < 2 || len(images) > swapperSlots {
		return invalid("the swapper takes 2 to %d disks: for one, use launch_amiberry", swapperSlots)
	}
	var names []string
	var lines string
	for i, image := range images {
		names = append(names, filepath.Base(image))
		lines += values{"n": i + 1, "name": names[i]}.fill("  Disk {n}: {name}\n")
	}
	c.v.take(values{"count": len(images), "disks": names, "lines": lines})
	return c.launch(values{"swapper": images})
}
