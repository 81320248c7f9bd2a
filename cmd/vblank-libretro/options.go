package main

import (
	"slices"
	"strings"

	"github.com/vblank-emu/vblank/internal/retrowire"
)

// The three versions of libretro.h's options.
type (
	variable struct{ key, value *byte }
	choices  struct {
		values   [128]struct{ value, _ *byte }
		standard *byte
	}
	optionV1 struct {
		key, description, _ *byte
		choices
	}
	optionV2 struct {
		key, description, _, _, _, _ *byte
		choices
	}
	optionsV2 struct {
		_     *byte
		first *optionV2
	}
)

// options are those that a core has declared, and the values that were chosen. A core is only
// ever given a value that it has listed.
type options struct {
	declared []retrowire.Option
	chosen   map[string]string
	updated  bool // since the core last asked
}

func (o *options) value(option retrowire.Option) string {
	if value, ok := o.chosen[option.Key]; ok && slices.Contains(option.Values, value) {
		return value
	}
	return option.Default
}

func (o *options) list() []retrowire.Option {
	for i, option := range o.declared {
		o.declared[i].Value = o.value(option)
	}
	return o.declared
}

func (h *host) answerOptions(command uint32, data *byte) bool {
	switch command {
	case getOptionsVersion:
		*as[uint32](data) = 2
	case getVariableUpdate:
		*as[bool](data), h.updated = h.updated, false
	case getVariable:
		v := as[variable](data)
		key := goString(v.key)
		i := slices.IndexFunc(h.declared, func(o retrowire.Option) bool { return o.Key == key })
		if v.value = nil; i < 0 {
			return false
		}
		v.value = cString(h.value(h.declared[i]))
	case setOptionsIntl: // the English ones come first
		return h.answerOptions(setOptions, *as[*byte](data))
	case setOptionsV2Intl:
		return *as[*byte](data) != nil && h.answerOptions(setOptionsV2, *as[*byte](data))
	case setVariables:
		h.declared, h.changed = nil, true
		for v := range until(as[variable](data), func(v *variable) bool { return v.key == nil }) {
			description, list, _ := strings.Cut(goString(v.value), ";")
			values := strings.Split(strings.TrimLeft(list, " "), "|")
			h.declared = append(h.declared, retrowire.Option{Key: goString(v.key), Description: description, Default: values[0], Values: values})
		}
	case setOptions:
		h.declared, h.changed = nil, true
		for o := range until(as[optionV1](data), func(o *optionV1) bool { return o.key == nil }) {
			h.declare(o.key, o.description, &o.choices)
		}
	case setOptionsV2:
		h.declared, h.changed = nil, true
		for o := range until(as[optionsV2](data).first, func(o *optionV2) bool { return o.key == nil }) {
			h.declare(o.key, o.description, &o.choices)
		}
	default:
		return false
	}
	return true
}

func (o *options) declare(key, description *byte, c *choices) {
	option := retrowire.Option{Key: goString(key), Description: goString(description), Default: goString(c.standard)}
	for _, v := range c.values {
		if v.value == nil {
			break
		}
		option.Values = append(option.Values, goString(v.value))
	}
	if len(option.Values) == 0 {
		return
	}
	if !slices.Contains(option.Values, option.Default) {
		option.Default = option.Values[0]
	}
	o.declared = append(o.declared, option)
}
