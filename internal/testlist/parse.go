package testlist

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/vblank-emu/vblank/machines/catalog"
	"github.com/vblank-emu/vblank/machines/session"
)

// The fields of a list. Users store them, so none is ever removed or given another meaning.
var (
	listFields    = []string{"version", "defaults", "tests"}
	programFields = []string{"path", "source", "address", "entry", "dialect", "define", "include", "symbols", "arguments", "song", "start"}
	setupFields   = slices.Concat(programFields, []string{"model", "options", "state", "tags", "skip"})
	testFields    = slices.Concat([]string{"name"}, setupFields, stepFields, []string{"steps"})
	defaultFields = slices.Concat(setupFields, lengthFields, []string{"until", "timeout_secs", "drives", "expect"})
)

const (
	version  = 1
	smallest = "the smallest is  tests: [{name: hello, path: hello.bas, expect: {output: HELLO}}]"
)

// A parser reads one list.
type parser struct {
	*Runner
	document
	fitter *fitter
	folder string
	models map[string]string // of the programs that have been looked at

	defaults       fields
	defaultOptions wishes
}

func (p *parser) list(file []byte) (tests []*Test) {
	root := p.decode(file)
	if root == nil {
		return nil
	}
	top := fields{"tests": root}
	if root.Kind != yaml.SequenceNode {
		if !p.isOurVersion(root) {
			return nil
		}
		top = p.fields(root, "a list", listFields)
	}
	p.defaults = p.fields(top["defaults"], "defaults", defaultFields)
	p.defaultOptions = newWishes(p.options(p.defaults["options"]))
	if n := top["tests"]; n == nil || isNull(n) || n.Kind == yaml.SequenceNode && len(n.Content) == 0 {
		if len(p.mistakes) == 0 {
			p.fail(cmp.Or(n, root), "the list has no tests: %s", smallest)
		}
		return nil
	}
	if !p.is(top["tests"], yaml.SequenceNode, "tests", `a list, with "- " before each test`) {
		return nil
	}
	lines := map[string]int{}
	for _, n := range top["tests"].Content {
		if p.hopeless() {
			return nil
		}
		t := p.test(n)
		if first, ok := lines[t.Name]; ok && t.Name != "" {
			p.fail(n, "the test in line %d is also called %.60q: give each a name of its own", first, t.Name)
		}
		lines[t.Name], tests = t.Line, append(tests, t)
	}
	for _, e := range p.entries(p.defaults["options"], "options", "a map") {
		if err := p.defaultOptions.refusals[optionName(e.key.Value)]; err != nil {
			p.fail(e.key, "%v", err)
		}
	}
	return tests
}

// isOurVersion comes first, since a later version's fields would be unknown.
func (p *parser) isOurVersion(root *yaml.Node) bool {
	for _, e := range p.entries(root, "a list", "a map with tests") {
		if e.key.Value == "version" && p.whole(e.value, "version", 1, most) > version {
			p.fail(e.value, "the list has version %s, and this vblank reads %d: use a newer vblank", e.value.Value, version)
			return false
		}
	}
	return true
}

func (p *parser) test(written *yaml.Node) *Test {
	before, n := len(p.mistakes), resolve(written)
	own := p.fields(n, "a test", testFields)
	sound := len(p.mistakes) == before // or else what seems to be missing may be misspelt
	f := own.over(p.inherited(own))
	t := &Test{List: p.file, Line: written.Line, column: written.Column, skip: p.skip(f["skip"])}
	t.Name = p.text(cmp.Or(own["name"], own["path"]), "name")
	if t.Name == "" && sound {
		p.fail(n, "the test has no name: give it one")
	} else if strings.ContainsFunc(t.Name, unicode.IsControl) {
		p.fail(cmp.Or(own["name"], n), "the name %.60q has a control character: write it as one line of text", t.Name)
	}
	t.Tags = slices.Concat(p.texts(p.defaults["tags"], "tags"), p.texts(own["tags"], "tags"))
	if _, given := f.first("path", "source", "state", "type", "call", "steps"); given == nil && sound {
		p.fail(n, "the test has nothing to run: give it a path or source")
	}
	t.drives = p.drives(f["drives"])
	p.program(t, f)
	p.steps(t, f, own)
	if len(p.mistakes) == before {
		p.machine(t, f, p.options(own["options"]))
	}
	return t
}

// inherited returns the defaults that do not contradict what a test says.
func (p *parser) inherited(own fields) fields {
	base := p.defaults.over(nil)
	drop := func(names ...string) {
		for _, name := range names {
			delete(base, name)
		}
	}
	if _, n := own.first("path", "source"); n != nil {
		drop("path", "source")
	}
	if _, n := own.first(append([]string{"steps", "call", "until"}, lengthFields...)...); n != nil {
		drop(append([]string{"until"}, lengthFields...)...)
	}
	return base
}

// skip reads a reason, or true or false.
func (p *parser) skip(n *yaml.Node) string {
	switch reason := p.text(n, "skip"); strings.ToLower(reason) {
	case "false", "no", "off":
		return ""
	case "true", "yes", "on":
		return "the list says so"
	default:
		return reason
	}
}

// path returns where a file is, given as from the list's folder with either kind of slash.
func (p *parser) path(name string) string {
	if name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.folder, name)
}

// existing reads the path of a file that must be there.
func (p *parser) existing(n *yaml.Node, what string) string {
	name := p.text(n, what)
	if name == "" {
		return ""
	}
	if err := p.readable(p.path(name)); errors.Is(err, fs.ErrNotExist) {
		p.fail(n, "%v: name a file that is there, as from the list's folder", err)
	} else if err != nil {
		p.fail(n, "%v", err)
	}
	return p.path(name)
}

func (p *parser) program(t *Test, f fields) {
	p.only(f, "path", "source")
	t.state, t.symbols = p.existing(f["state"], "state"), p.existing(f["symbols"], "symbols")
	var program session.Program
	switch _, forCode := f.first("address", "entry", "dialect"); {
	case f["path"] != nil:
		program.Path = p.existing(f["path"], "path")
	case f["source"] != nil:
		if program.Data = []byte(p.listing(f["source"], "source")); forCode != nil {
			program = session.Source(string(program.Data))
		}
		program.Path = p.path("source") // for its includes
	default:
		if name, n := f.first("address", "entry", "dialect", "define", "include", "arguments", "song", "start"); n != nil && n != p.defaults[name] {
			p.fail(n, "%s is for a program, and the test has none: give it a path or source", name)
		}
		return
	}
	program.Address, program.Entry = p.expression(f["address"], "address"), p.expression(f["entry"], "entry")
	program.Dialect, program.Song = p.text(f["dialect"], "dialect"), int(p.whole(f["song"], "song", 1, 256))
	for _, n := range oneOrMore(f["arguments"]) {
		program.Arguments = append(program.Arguments, p.anyText(n, "arguments"))
	}
	for _, folder := range p.texts(f["include"], "include") {
		program.IncludeDirs = append(program.IncludeDirs, p.path(folder))
	}
	program.Define = map[string]int64{}
	for _, n := range []*yaml.Node{p.defaults["define"], f["define"]} {
		for _, e := range p.entries(n, "define", "a map of symbols to numbers") {
			program.Define[e.key.Value] = p.whole(e.value, e.key.Value, -1<<31, 1<<32-1)
		}
	}
	t.program = new(p.limited(program))
}

func (p *parser) options(n *yaml.Node) catalog.Options {
	options := catalog.Options{}
	for _, e := range p.entries(n, "options", "a map such as {sid: 8580}") {
		options[optionName(e.key.Value)] = p.anyText(e.value, e.key.Value)
	}
	return options
}

// machine settles a test's model and options.
func (p *parser) machine(t *Test, f fields, own catalog.Options) {
	t.model = p.text(f["model"], "model")
	var err error
	_, cause := f.first("model", "path", "source")
	switch {
	case t.state != "":
		var state *session.State
		if state, err = p.readState(t.state); err != nil {
			cause = f["state"]
			break
		}
		if f["model"] == p.defaults["model"] {
			t.model, cause = state.Model, f["state"]
		}
		if firmware := (catalog.Options{"firmware": state.Firmware}); !own.Has("firmware") && p.fitter.check(t.model, firmware) == nil {
			own["firmware"] = state.Firmware
		}
	case t.model == "" && t.program != nil:
		t.model, err = p.modelOf(*t.program)
	}
	if t.model = cmp.Or(t.model, catalog.Default); err == nil {
		_, err = catalog.Lookup(t.model)
	}
	if err != nil {
		p.fail(cause, "%v", err)
		return
	}
	t.options = p.fitter.fit(t.model, own, p.defaultOptions)
	if err := p.fitter.check(t.model, t.options); err != nil && f["options"] != nil {
		p.fail(f["options"], "%v", err)
	} else if err != nil {
		p.failAt(position{t.Line, t.column}, "%v", err)
	}
}

func (p *parser) modelOf(program session.Program) (model string, err error) {
	key := fmt.Sprintf("%q", []string{program.Path, program.Address, program.Dialect})
	if model = p.models[key]; model != "" && program.Data == nil {
		return model, nil
	}
	if model, err = program.Model(); err == nil {
		p.models[key] = model
	}
	return model, err
}

func (r *Runner) readState(path string) (*session.State, error) {
	file, err := r.readFile(path, r.maxSize())
	if err != nil {
		return nil, err
	}
	state, err := session.ReadState(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return state, nil
}

// drives reads a file, a list of them, or a map from drives to files.
func (p *parser) drives(n *yaml.Node) (media []medium) {
	add := func(drive string, n *yaml.Node) {
		m := medium{drive: drive}
		if format, ok := strings.CutPrefix(p.text(n, "drives"), "blank:"); ok {
			m.blank = format
		} else if n.Value != "none" {
			m.path = p.existing(n, "drives")
		}
		media = append(media, m)
	}
	if n != nil && n.Kind == yaml.MappingNode {
		for _, e := range p.entries(n, "drives", "a map") {
			add(e.key.Value, e.value)
		}
		return media
	}
	for _, item := range oneOrMore(n) {
		add("", item)
	}
	return media
}
