package ultimate

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

// A setting is a choice, a number if it has a max, or else text.
type setting struct {
	value    string
	choices  []string
	min, max int
}

type config map[string]map[string]setting

func defaults(password string) config {
	drive := func(on, id string) map[string]setting {
		return map[string]setting{
			"Drive":        {value: on, choices: []string{"Disabled", "Enabled"}},
			"Drive Type":   {value: "1541", choices: []string{"1541", "1571", "1581"}},
			"Drive Bus ID": {value: id, min: 8, max: 11},
		}
	}
	return config{
		"Audio Mixer":      {"Vol UltiSid 1": {value: " 0 dB", choices: []string{"OFF", "-6 dB", " 0 dB", "+6 dB"}}},
		"Drive A Settings": drive("Enabled", "8"),
		"Drive B Settings": drive("Disabled", "9"),
		"Clock Settings":   {"Seconds": {value: "0", max: 59}},
		"Network Settings": {"Host Name": {value: "stand-in"}, "Network Password": {value: password}},
		"Data Streams":     {"Stream VIC to": {value: ""}},
	}
}

func (d *Device) password() string { return d.config["Network Settings"]["Network Password"].value }

func matching[V any](pattern string, in map[string]V) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(in)) {
		if ok, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name)); ok {
			names = append(names, name)
		}
	}
	return names
}

func (s setting) json() any {
	if s.max > 0 {
		return json.Number(s.value)
	}
	return s.value
}

func (d *Device) getConfig(r request) reply {
	if len(r.path) == 0 {
		return reply{fields: fields{"categories": matching("*", d.config)}}
	}
	answer := fields{}
	for _, category := range matching(r.path[0], d.config) {
		items := fields{}
		for name, s := range d.config[category] {
			if len(r.path) == 1 {
				items[name] = s.json()
			} else if slices.Contains(matching(r.path[1], d.config[category]), name) {
				item := fields{"current": s.json(), "default": defaults("")[category][name].json()}
				if items[name] = item; s.choices != nil {
					item["values"] = s.choices
				} else if s.max > 0 {
					item["min"], item["max"], item["format"] = s.min, s.max, "%d"
				}
			}
		}
		answer[category] = items
	}
	return reply{fields: answer}
}

func (d *Device) set(category, item, value string) reply {
	s, ok := d.config[category][item]
	if !ok {
		return refuse(http.StatusNotFound, "No item %s in %s", item, category)
	}
	if n := parse(value, 10); s.choices != nil && !slices.Contains(s.choices, value) || s.max > 0 && (n < s.min || n > s.max) {
		return refuse(http.StatusBadRequest, "Value '%s' is not valid for %s", value, item)
	}
	s.value = value
	d.config[category][item] = s
	return reply{}
}

func (d *Device) putConfig(r request) reply {
	if len(r.path) == 2 {
		for _, category := range matching(r.path[0], d.config) {
			for _, item := range matching(r.path[1], d.config[category]) {
				return d.set(category, item, r.query["value"])
			}
		}
	}
	return refuse(http.StatusNotFound, "No such item")
}

// postConfig keeps the good values of a batch that has bad ones too.
func (d *Device) postConfig(r request) (answer reply) {
	var batch map[string]map[string]any
	if r.contentType != "application/json" || json.Unmarshal(r.files[0].data, &batch) != nil {
		return refuse(http.StatusBadRequest, "Invalid JSON")
	}
	for category, items := range batch {
		for item, value := range items {
			if _, boolean := value.(bool); boolean {
				answer.errors = append(answer.errors, "Give a string or an integer for "+item)
			} else {
				answer.errors = append(answer.errors, d.set(category, item, fmt.Sprint(value)).errors...)
			}
		}
	}
	if answer.errors != nil {
		answer.status = http.StatusBadRequest
	}
	return answer
}

func (d *Device) copyConfig(r request) reply {
	from, to, key := d.flash, d.config, "loaded"
	switch r.command {
	case "save_to_flash":
		from, to, key = d.config, d.flash, "written"
	case "reset_to_default":
		from, key = defaults(""), "reset"
	}
	names := matching(append(r.path, "*")[0], from)
	for _, name := range names {
		to[name] = maps.Clone(from[name])
	}
	return reply{fields: fields{key: names}}
}
