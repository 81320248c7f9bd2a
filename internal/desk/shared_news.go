package desk

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A deed is a kind of thing that the person did, in words.
type deed struct {
	words string
	times int
}

const mostDeeds = 12

// news is a take or a hand-back that the agent has yet to hear of.
type news struct {
	loan  *Loan
	left  string // "paused" or "running"; empty while the person has the machine
	deeds []deed // of the times that it was handed back
}

// noted is a command that the agent will hear of.
type noted struct {
	Command
	shared *Shared
}

func (c noted) do(ctx context.Context, s *seat) error {
	err := c.Command.do(ctx, s)
	if words := inWords(c.Command); err == nil && s.taken && words != "" {
		c.shared.mu.Lock()
		defer c.shared.mu.Unlock()
		if l := c.shared.find(s.ID); l != nil {
			l.deeds = tally(l.deeds, deed{words, 1})
		}
	}
	return err
}

// inWords is empty for what is not worth telling. What was typed is left for the screen to say.
func inWords(c Command) string {
	when := func(worth bool, words string) string {
		if worth {
			return words
		}
		return ""
	}
	switch c := c.(type) {
	case Key:
		return when(c.Down, "pressed a key")
	case Type:
		return "typed text"
	case Stick:
		return when(c.Held != 0, "used a joystick")
	case Pad:
		return when(len(c.Held) > 0, "used a pad")
	case Mouse:
		return "used the mouse"
	case Run:
		return when(c.On, "ran it") + when(!c.On, "paused it")
	case Reset:
		return "reset it"
	case Rewind:
		return when(c.On, "went back in time")
	case Seek:
		return when(c.Done, "went back in time")
	case Step:
		return "stepped" + when(c.Mode == "back", " back")
	case Load:
		return "loaded a saved state"
	case Open:
		return "opened " + when(c.Path == "", "a file") + when(c.Path != "", shorten(filepath.Base(c.Path)))
	case Break:
		return "set a breakpoint"
	case Unbreak:
		return fmt.Sprintf("cleared breakpoint %d", c.ID)
	case Enable:
		return fmt.Sprintf("turned breakpoint %d %s", c.ID, when(c.On, "on")+when(!c.On, "off"))
	case Poke:
		return fmt.Sprintf("wrote to $%04X", c.Address) + when(c.Space != "", " in "+shorten(c.Space))
	case SetRegister:
		return "set register " + shorten(c.Name)
	case Address:
		return "chose to debug processor " + shorten(c.Processor)
	}
	return ""
}

func tally(deeds []deed, more ...deed) []deed {
	for _, d := range more {
		is := func(other deed) bool { return other.words == d.words }
		if len(deeds) >= mostDeeds && !slices.ContainsFunc(deeds, is) {
			d.words = "did something else"
		}
		if i := slices.IndexFunc(deeds, is); i >= 0 {
			deeds[i].times += d.times
		} else {
			deeds = append(deeds, d)
		}
	}
	return deeds
}

func (l *Loan) standing() string {
	if l.running {
		return "running"
	}
	return "paused"
}

// report needs the Shared's mu. A throwaway is nothing to the agent.
func (o *Lender) report(l *Loan, left string) {
	if l.name == "" {
		return
	}
	i := slices.IndexFunc(o.news, func(n news) bool { return n.loan == l })
	if i < 0 {
		i, o.news = len(o.news), append(o.news, news{loan: l})
	}
	n := &o.news[i]
	n.left, n.deeds, l.deeds = left, tally(n.deeds, l.deeds...), nil
}

// News tells, once, of the takes and hand-backs since it was last asked. Mostly it is empty.
func (o *Lender) News() string {
	if o == nil {
		return ""
	}
	o.shared.mu.Lock()
	defer o.shared.mu.Unlock()
	var sentences []string
	for _, n := range o.news {
		sentences = append(sentences, n.String())
	}
	o.news = nil
	return strings.Join(sentences, " ")
}

func (n news) String() string {
	text := fmt.Sprintf("A person had the controls of %s in the window, and has handed them back with nothing held; it is %s.", n.loan.name, n.left)
	if n.left == "" {
		text = fmt.Sprintf("A person has taken the controls of %s in the window: you can look at it, but not change it.", n.loan.name)
	}
	var did []string
	for _, d := range tally(slices.Clone(n.deeds), n.loan.deeds...) {
		if d.times > 1 {
			d.words += fmt.Sprintf(" (%d times)", d.times)
		}
		did = append(did, d.words)
	}
	if did != nil {
		text += " What they did: " + strings.Join(did, ", ") + "."
	}
	return text
}
