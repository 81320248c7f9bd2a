package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vblank-emu/vblank/machines"
	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

type deviceFlags struct {
	programFlags
	screenshot string
}

func newDeviceCommand() *cobra.Command {
	var f deviceFlags
	cmd := &cobra.Command{
		Use:   "device MODEL [OP [name=value]...]",
		Short: "Do one of an adapter's own operations, or list them",
		Example: "  vblank device c64u info\n" +
			"  vblank device amiberry list_files kind=floppies search=turrican\n" +
			"  vblank device vice help op=resource_set",
		Args: arguments(1, 1000),
		RunE: f.run,
	}
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "fit the machine with `option=value`; may be repeated")
	cmd.Flags().StringVar(&f.screenshot, "screenshot", "", "write the operation's picture to this PNG `file`")
	return cmd
}

func (f *deviceFlags) run(cmd *cobra.Command, args []string) (err error) {
	if f.model = args[0]; len(args) == 1 {
		args = append(args, "help")
	}
	model, options, err := f.machine(session.Program{})
	if err != nil {
		return err
	}
	m, err := catalog.New(model, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	given, err := operationArguments(m, args[1], args[2:])
	if err != nil {
		return err
	}
	outcome, err := session.Attach(m).Operate(cmd.Context(), args[1], given, nil)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := json.Indent(&text, outcome.JSON, "", "  "); err != nil {
		return err
	}
	if _, err := fmt.Fprintln(cmd.OutOrStdout(), text.String()); err != nil || f.screenshot == "" {
		return err
	}
	if len(outcome.Pictures) == 0 {
		return fmt.Errorf("%s gave no picture for --screenshot", args[1])
	}
	var png bytes.Buffer
	if err := outcome.Pictures[len(outcome.Pictures)-1].WritePNG(&png); err != nil {
		return err
	}
	return writeOutput(cmd, f.screenshot, png.Bytes())
}

// operationArguments makes a JSON object of name=value pairs. A value is JSON if it can be,
// unless the operation wants text there.
func operationArguments(m machines.Machine, op string, pairs []string) (json.RawMessage, error) {
	var known []machines.Argument
	if operator, ok := m.(machines.Operator); ok {
		for _, o := range operator.Operations() {
			if o.Name == op {
				known = o.Arguments
			}
		}
	}
	object := map[string]json.RawMessage{}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("%s has no value: write name=value", pair)
		}
		object[name] = []byte(value)
		isText := slices.ContainsFunc(known, func(a machines.Argument) bool { return a.Name == name && a.Type == "string" })
		if isText || !json.Valid(object[name]) {
			object[name], _ = json.Marshal(value) // text always encodes
		}
	}
	return json.Marshal(object)
}
