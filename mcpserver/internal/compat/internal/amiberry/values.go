package amiberry

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// values are a JSON object whose keys a table names: arguments, a reply, or a template's blanks.
// What is absent reads as zero.
type values map[string]any

func show(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func (v values) has(key string) bool    { return v[key] != nil }
func (v values) text(key string) string { return show(v[key]) }
func (v values) flag(key string) bool   { return v.text(key) == "true" || v.text(key) == "1" }

func (v values) number(key string) int {
	n, _ := strconv.Atoi(v.text(key))
	return n
}

// as converts between two forms of the same JSON.
func as[T any](value any) (result T) {
	data, _ := json.Marshal(value)    // it is made of plain values
	_ = json.Unmarshal(data, &result) // what has another form is zero
	return result
}

func (v values) object(key string) values    { return as[values](v[key]) }
func (v values) list(key string) []values    { return as[[]values](v[key]) }
func (v values) strings(key string) []string { return as[[]string](v[key]) }
func (v values) keys() []string              { return slices.Sorted(maps.Keys(v)) }
func (v values) take(more values)            { maps.Copy(v, more) }

// pick makes an object from words such as "drive" or "image=name", which takes name as image.
func (v values) pick(fields string) values {
	picked := values{}
	for field := range strings.FieldsSeq(fields) {
		to, from, renamed := strings.Cut(field, "=")
		if !renamed {
			from = to
		}
		if value, ok := v[from]; ok {
			picked[to] = value
		}
	}
	return picked
}

var blank = regexp.MustCompile(`\{\w+\}`)

// fill replaces each {key} of a template.
func (v values) fill(template string) string {
	return blank.ReplaceAllStringFunc(template, func(b string) string { return v.text(b[1 : len(b)-1]) })
}

// each fills a template for every item of a list.
func each(list []values, template string) string {
	var text strings.Builder
	for _, item := range list {
		text.WriteString(item.fill(template))
	}
	return text.String()
}

// lines has one for each key, in order.
func (v values) lines(format string) string {
	var text strings.Builder
	for _, key := range v.keys() {
		fmt.Fprintf(&text, format, key, v.text(key))
	}
	return text.String()
}

func either[T any](which bool, yes, no T) T {
	if which {
		return yes
	}
	return no
}

func bit(on bool) int { return either(on, 1, 0) }

func compact(value any) string {
	data, _ := json.Marshal(value) // it is made of plain values
	return string(data)
}
