package desk

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	mostCalls = 40
	// Of a call's JSON, so many bytes are searched for secrets, and so many characters shown.
	searched, excerpted = 2048, 200
)

// A Record is a call in the window's list. The call only notes it, and the window tidies it.
type Record struct {
	shared *Shared
	raw    Call // guarded by the Shared's mu
	// tidy is what the window last made of seen.
	seen, tidy Call
}

// Begin lists a call.
func (o *Lender) Begin(tool string, arguments []byte) *Record {
	if o == nil {
		return nil
	}
	sh := o.shared
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.closed {
		return nil
	}
	r := &Record{shared: sh, raw: Call{Began: time.Now(), Tool: tool, Arguments: opening(arguments)}}
	sh.calls = append(sh.calls[max(0, len(sh.calls)+1-mostCalls):], r)
	return r
}

func opening(json []byte) string { return string(json[:min(len(json), searched)]) }

func (r *Record) on(l *Loan) {
	if r != nil {
		r.shared.mu.Lock()
		defer r.shared.mu.Unlock()
		r.raw.Machine = l.ID
	}
}

// End notes the call's result, or its error.
func (r *Record) End(result []byte, err error) {
	if r == nil {
		return
	}
	if err != nil {
		result = []byte(err.Error())
	}
	r.shared.mu.Lock()
	defer r.shared.mu.Unlock()
	r.raw.Result, r.raw.Failed, r.raw.Took = opening(result), err != nil, max(time.Since(r.raw.Began), 1)
}

// A password may be an option, a device's setting or part of a command, so any text that
// speaks of one is hidden whole.
func secret(text string) bool {
	text = strings.ToLower(strings.ReplaceAll(text, "* ", "*"))
	return slices.ContainsFunc([]string{"passw", "passphrase", "secret", `token"`, "*i am", "*pass"},
		func(word string) bool { return strings.Contains(text, word) })
}

// So are a URL's user and query.
var (
	urlUser  = regexp.MustCompile(`(://)[^/"\s]*@`)
	urlQuery = regexp.MustCompile(`(://[^?"\s]*\?)[^"\s]*`)
)

const hidden = "(hidden, as it may hold a password)"

// call needs the Shared's window lock.
func (r *Record) call() Call {
	r.shared.mu.Lock()
	c := r.raw
	r.shared.mu.Unlock()
	if c == r.seen {
		return r.tidy
	}
	r.seen = c
	c.Tool, c.Arguments, c.Result = shorten(c.Tool), shorten(c.Arguments), shorten(c.Result)
	if secret(r.seen.Arguments) {
		c.Arguments = hidden
	}
	// A result may repeat an argument.
	if c.Result != "" && (c.Arguments == hidden || secret(c.Result)) {
		c.Result = hidden
	}
	r.tidy = c
	return c
}

func shorten(text string) string {
	if text = strings.ReplaceAll(text, `\/`, "/"); strings.Contains(text, "://") {
		text = urlQuery.ReplaceAllString(urlUser.ReplaceAllString(text, "$1…@"), "$1…")
	}
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > excerpted {
		return string(runes[:excerpted]) + "…"
	}
	return string(runes)
}
