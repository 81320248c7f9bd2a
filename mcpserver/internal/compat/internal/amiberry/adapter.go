package amiberry

import (
	"errors"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// An adapter is one machine of the model amiberry, which reaches every instance.
type adapter struct {
	id string
	// wanted is an instance that was chosen, and that the machine has yet to go over to.
	wanted *int
}

func (a *adapter) choose(instance *int) { a.wanted = instance }

func (a *adapter) device(c *kit.Call, op string, arguments values) (values, error) {
	if a.id == "" {
		made, err := kit.Ask[values](c, "create_machine", kit.Args{"model": "amiberry", "options": values{"launch": "later"}})
		if err != nil {
			return nil, err
		}
		a.id = made.text("session_id")
	}
	return kit.Ask[values](c, "device", kit.Args{"session_id": a.id, "op": op, "arguments": arguments})
}

func (a *adapter) operate(c *kit.Call, op string, arguments values) (values, error) {
	if a.wanted != nil {
		switch _, err := a.device(c, "use_instance", values{"instance": *a.wanted}); {
		case err == nil:
		case op == "launch":
			arguments["beside"] = true
		case op == "process":
			return values{}, c.Context.Err()
		default:
			return nil, err
		}
		a.wanted = nil
	}
	return a.device(c, op, arguments)
}

// machine asks first whether Amiberry is there, as an ordinary tool would launch one that has crashed.
func (a *adapter) machine(c *kit.Call) (string, error) {
	_, err := a.operate(c, "get", values{"name": "status"})
	return a.id, err
}

// stop leaves alone the Amiberrys of others, but for the active one, which it asks to end.
func (a *adapter) stop(c *kit.Call) (stopped bool, err error) {
	kill := func() {
		_, failure := a.operate(c, "kill", nil)
		stopped, err = stopped || failure == nil, errors.Join(err, failure)
	}
	if process, _ := a.operate(c, "process", nil); process.flag("alive") {
		kill()
	}
	all, failure := a.device(c, "instances", nil)
	for _, instance := range all.list("instances") {
		if instance.flag("launched") {
			a.wanted = new(instance.number("instance"))
			kill()
		}
	}
	return stopped, errors.Join(err, failure)
}
