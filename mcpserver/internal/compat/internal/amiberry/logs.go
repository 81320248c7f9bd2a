package amiberry

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var logName = text("log_name").is("from list_logs, or as given to launch_with_logging")

// trouble matches the lines that tell of a crash, of the emulator or of its guest.
var trouble = regexp.MustCompile(`(?i)segmentation fault|\bSIG(SEGV|BUS|ILL|FPE|ABRT)\b|\baborted|assertion|\bfatal\b|core dumped|sanitizer|\bhalted\b|guru meditation`)

var logRows = []row{
	{"list_logs", "GET /logs", looks, "List the logs of launches, the newest first.", nil, listLogs, reply{}},
	{"get_log_content", "GET /logs/{log_name}", looks, "Read a log, or its end.", takes(logName, integer("tail_lines").optional()), func(c *call) error {
		lines, _, err := c.readLog(c.v.text("log_name"), 0)
		if n := c.v.number("tail_lines"); n > 0 {
			lines, c.text = lines[max(0, len(lines)-n):], "Last {lines} lines of {log_name}:\n\n{content}"
		}
		c.v.take(values{"content": strings.Join(lines, "\n"), "lines": len(lines)})
		return err
	}, reply{"Log file: {log_name}\n\n{content}", "Log file: {log_name}", "content lines"}},
	{"tail_log", "POST /logs/tail", looks, "Read what a log has gained since it was last tailed or waited on.", takes(logName), func(c *call) error {
		lines, err := c.tail(c.v.text("log_name"))
		if c.v.take(values{"content": strings.Join(lines, "\n"), "lines": len(lines)}); len(lines) == 0 {
			c.say("No new log output since last read.")
		}
		return err
	}, reply{"New log output ({lines} lines):\n\n{content}", "New log output ({lines} lines)", "content lines"}},
	{"wait_for_log_pattern", "POST /logs/wait-for-pattern", looks, "Wait for a line of a log, among those not yet tailed.", takes(logName, text("pattern").is("a regular expression"), timeout),
		waitForPattern, reply{"Pattern '{pattern}' found after {elapsed}s:\n{line}", "Pattern found after {elapsed}s", "line elapsed"}},
}

func listLogs(c *call) error {
	found, err := offline[struct{ Logs []values }](c.Call, "list_logs", nil)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.amigas != nil {
		found.Logs = append(c.amigas.listLogs(c.Call), found.Logs...)
	}
	for _, log := range found.Logs {
		for _, given := range slices.Sorted(maps.Keys(c.logNames)) {
			if c.logNames[given] == log["name"] {
				log["name"] = given
			}
		}
		size := log.number("size")
		log.take(values{"modified": clockTime(log.text("modified")), "length": either(size < 1024, fmt.Sprint(size, " bytes"), fmt.Sprintf("%.1f KB", float64(size)/1024))})
	}
	c.list(found.Logs, "log file(s)", "No log files found", "- {name}\n  Modified: {modified} ({length})\n", "name modified size")
	return err
}

// realName takes a log's name, its path, or what a launch called it.
func (c *call) realName(name string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	name = withExtension(filepath.Base(name), ".log")
	return cmp.Or(c.logNames[name], name)
}

// readLog returns the lines from an offset on, and the offset after them.
func (c *call) readLog(name string, from int) (lines []string, next int, err error) {
	name = c.realName(name)
	if c.amigas != nil {
		c.mu.Lock()
		lines, next, found := c.amigas.readLog(c.Call, name, from)
		if c.mu.Unlock(); found {
			return lines, next, nil
		}
	}
	const most = 100_000
	for next = from; ; {
		part, err := offline[values](c.Call, "read_log", values{"name": name, "from": next, "lines": 1000})
		lines, next = append(lines, part.strings("lines")...), part.number("next")
		if lines = lines[max(0, len(lines)-most):]; err != nil || !part.flag("more") {
			return lines, next, err
		}
	}
}

func (c *call) tail(name string) ([]string, error) {
	name = c.realName(name)
	c.mu.Lock()
	from := c.logRead[name]
	c.mu.Unlock()
	lines, next, err := c.readLog(name, from)
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.logRead[name] = next
	}
	return lines, err
}

func waitForPattern(c *call) error {
	pattern, err := regexp.Compile(c.v.text("pattern"))
	if err != nil {
		return invalid("the pattern is not a regular expression: %v", err)
	}
	name := c.realName(c.v.text("log_name"))
	c.mu.Lock()
	from := c.logRead[name]
	c.mu.Unlock()
	// Each look starts at the same place, as the last line may have been only half written.
	found, err := c.poll(func() (bool, error) {
		lines, next, err := c.readLog(name, from)
		i := slices.IndexFunc(lines, pattern.MatchString)
		if i >= 0 {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.v["line"], c.logRead[name] = lines[i], next
		}
		return i >= 0, err
	})
	if !found && err == nil {
		return c.decline("Timeout after {timeout}s. Pattern '{pattern}' not found in {log_name}.")
	}
	return err
}
