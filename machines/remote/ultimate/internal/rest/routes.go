package rest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Info is what a device says of itself.
type Info struct {
	Product  string `json:"product"`
	Firmware string `json:"firmware_version"`
	FPGA     string `json:"fpga_version,omitempty"`
	Core     string `json:"core_version,omitempty"`
	Hostname string `json:"hostname,omitempty"`
	ID       string `json:"unique_id,omitempty"`
}

// Read fills buf by DMA.
func (c *Client) Read(ctx context.Context, address uint32, buf []byte) error {
	if len(buf) == 0 {
		return nil
	}
	data, err := c.Bytes(ctx, Get("machine", "readmem", "address", fmt.Sprintf("%04X", address), "length", strconv.Itoa(len(buf))), len(buf))
	copy(buf, data)
	return err
}

// Write stores data by DMA.
func (c *Client) Write(ctx context.Context, address uint32, data []byte) error {
	const mostInQuery = 128
	r := Put("machine", "writemem", "address", fmt.Sprintf("%04X", address))
	switch {
	case len(data) == 0:
		return nil
	case len(data) <= mostInQuery:
		r.Query = append(r.Query, "data", fmt.Sprintf("%X", data))
	default:
		r = r.post("application/octet-stream", data)
	}
	return c.Do(ctx, r, nil)
}

// A Drive is one of the devices on the serial bus.
type Drive struct {
	Name       string `json:"drive"` // "a", "b", "softiec"
	Enabled    bool   `json:"enabled"`
	BusID      int    `json:"bus_id"`
	Type       string `json:"type"`
	ROM        string `json:"rom,omitempty"`
	ImageFile  string `json:"image_file,omitempty"`
	ImagePath  string `json:"image_path,omitempty"`
	LastError  string `json:"last_error,omitempty"`
	Partitions []struct {
		ID   int    `json:"id"`
		Path string `json:"path"`
	} `json:"partitions,omitempty"`
}

// Drives lists the drives.
func (c *Client) Drives(ctx context.Context) (drives []Drive, err error) {
	var reply struct{ Drives []map[string]Drive }
	err = c.Do(ctx, Get("drives", ""), &reply)
	for _, named := range reply.Drives {
		for _, name := range slices.Sorted(maps.Keys(named)) {
			d := named[name]
			d.Name = name
			drives = append(drives, d)
		}
	}
	return drives, err
}

// An Event is a change of keys or of a joystick.
type Event struct {
	Kind       string   `json:"kind"` // "keyboard", "joystick", "release_all"
	Port       int      `json:"port,omitempty"`
	Inputs     []string `json:"inputs,omitempty"`
	Transition string   `json:"transition,omitempty"` // "press", "release", "tap"
}

// Held is the input that has been injected.
type Held struct {
	Keyboard  struct{ Inputs []string }
	Joysticks []struct {
		Port   int
		Inputs []string
	}
}

// Input applies the events, if there are any, and returns what is then held.
func (c *Client) Input(ctx context.Context, events ...Event) (held Held, err error) {
	r := Get("machine", "input")
	if len(events) > 0 {
		r = r.postJSON(map[string][]Event{"events": events})
	}
	err = c.Do(ctx, r, &held)
	return held, err
}

func (r Request) postJSON(value any) Request {
	body, _ := json.Marshal(value)          // only plain values come here
	return r.post("application/json", body) // a charset would be refused
}

// A Value is that of a setting: text, or a whole number.
type Value struct {
	Text     string
	IsNumber bool
}

// MarshalJSON implements [json.Marshaler].
func (v Value) MarshalJSON() ([]byte, error) {
	if v.IsNumber {
		return []byte(v.Text), nil
	}
	return json.Marshal(v.Text)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (v *Value) UnmarshalJSON(data []byte) error {
	if n, err := strconv.Atoi(string(data)); err == nil {
		*v = Value{strconv.Itoa(n), true}
		return nil
	}
	*v = Value{}
	return json.Unmarshal(data, &v.Text)
}

// An Item is a setting, with the values that it can take.
type Item struct {
	Current Value    `json:"current"`
	Default *Value   `json:"default,omitempty"`
	Values  []string `json:"values,omitempty"`
	Presets []string `json:"presets,omitempty"`
	Min     *int     `json:"min,omitempty"`
	Max     *int     `json:"max,omitempty"`
}

// Config is values by category and item.
type Config map[string]map[string]Value

// Categories lists the categories of settings.
func (c *Client) Categories(ctx context.Context) ([]string, error) {
	var reply struct{ Categories []string }
	err := c.Do(ctx, Get("configs", ""), &reply)
	return reply.Categories, err
}

// Items returns the settings of a category, which must be named exactly.
func (c *Client) Items(ctx context.Context, category string) (items map[string]Item, err error) {
	var reply map[string]json.RawMessage
	r := Get("configs", "").At(category, "*")
	if err := c.Do(ctx, r, &reply); err != nil {
		return nil, err
	}
	if reply[category] != nil && json.Unmarshal(reply[category], &items) != nil {
		return nil, c.garbled(r)
	}
	return items, nil
}

// Set changes settings.
func (c *Client) Set(ctx context.Context, values Config) error {
	return c.Do(ctx, Put("configs", "").postJSON(values), nil)
}
