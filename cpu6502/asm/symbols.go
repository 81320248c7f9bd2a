package asm

import (
	"maps"
	"slices"
	"strings"
)

// A symbol outlives its pass: a forward reference reads the value that the
// pass before left in it.
type symbol struct {
	value    value
	pass     int // the last that defined it
	where    place
	variable bool
	used     bool
	weak     bool   // it gives way to another definition
	sticky   hints  // added to every value it takes
	shifts   *shift // the pseudo-PC blocks around its definition
	inner    *scope // the scope that it names
	guarding int    // open conditionals that found it undefined
	isGuard  bool   // defined under such a conditional
}

// A scope holds symbols. Scopes too outlive the pass, and unnamed ones are
// found again by their order.
type scope struct {
	parent   *scope
	prefix   string // of its symbols in Program.Symbols
	hidden   bool   // from Program.Symbols
	symbols  map[string]*symbol
	children sequence[scope]
	unnamed  map[string]*sequence[symbol]
}

// A sequence hands out the same things in the same order in every pass.
type sequence[T any] struct {
	items      []*T
	used, pass int
}

// relative returns the nth item after the last one handed out; 0 is that one.
func (s *sequence[T]) relative(pass, n int) *T {
	if s.pass != pass {
		s.pass, s.used = pass, 0
	}
	i := s.used + n - 1
	if i < 0 {
		return nil
	}
	for len(s.items) <= i {
		s.items = append(s.items, new(T))
	}
	return s.items[i]
}

func (s *sequence[T]) next(pass int) *T {
	item := s.relative(pass, 1)
	s.used++
	return item
}

// scopes says where each sort of name lives just now.
type scopes struct {
	scope *scope // ordinary names, searched outwards
	zone  *scope // .names, in ACME and DASM
	cheap *scope // names that last until the next ordinary label; made on demand
	label string // that label
}

func (a *assembler) newScope(parent *scope) *scope {
	a.spend(64)
	s := parent.children.next(a.pass)
	s.parent, s.hidden = parent, true
	return s
}

// openScope enters a new scope, reachable by name if there is one.
func (a *assembler) openScope(name string) (leave func()) {
	outer := a.scopes
	if name == "" {
		a.scope = a.newScope(a.scope)
	} else {
		a.scope = a.scopeOf(a.home(name).slot(a.fold(name)), name)
	}
	a.cheap = nil
	return func() { a.scopes = outer }
}

func (a *assembler) scopeOf(s *symbol, name string) *scope {
	if s.inner == nil {
		s.inner = &scope{parent: a.scope, prefix: a.scope.prefix + name + ".", hidden: a.scope.hidden}
		a.spend(len(s.inner.prefix))
		a.changed = true
	}
	return s.inner
}

func (a *assembler) openZone(title string) {
	a.zone = a.newScope(a.root)
	a.zone.prefix, a.zone.hidden = title, a.inMacro()
}

func (s *scope) slot(name string) *symbol {
	sym := s.symbols[name]
	if sym == nil {
		if s.symbols == nil {
			s.symbols = map[string]*symbol{}
		}
		sym = new(symbol)
		s.symbols[name] = sym
	}
	return sym
}

func (a *assembler) fold(name string) string {
	if a.d.foldsCase {
		return strings.ToLower(name)
	}
	return name
}

func (a *assembler) isCheap(name string) bool {
	return strings.IndexByte(a.d.cheapPrefixes, name[0]) >= 0 || a.d.zones && name[len(name)-1] == '$'
}

// home is the scope that a definition of name goes in.
func (a *assembler) home(name string) *scope {
	for f := a.frame; f != nil; f = f.parent {
		if f.locals != nil && f.locals.symbols[name] != nil {
			return f.locals
		}
	}
	switch {
	case a.isCheap(name):
		if a.cheap == nil {
			a.cheap = a.newScope(a.scope)
			a.cheap.prefix, a.cheap.hidden = a.scope.prefix+a.label, a.scope.hidden || a.inMacro()
		}
		return a.cheap
	case name[0] == '.' && a.d.zones:
		return a.zone
	}
	return a.scope
}

// live reports whether s is defined by this pass or the one before.
func (a *assembler) live(s *symbol) bool { return s != nil && s.pass > 0 && s.pass >= a.pass-1 }

// find returns the symbol that name means here, defined or not.
func (a *assembler) find(name string) *symbol {
	home, key := a.home(name), a.fold(name)
	if home != a.scope || home.parent == nil {
		return home.slot(key)
	}
	for s := home; s != nil; s = s.parent {
		if sym := s.symbols[key]; a.live(sym) || sym != nil && sym.inner != nil {
			return sym
		}
		a.spend(1)
		a.guessed = true // an inner definition may yet follow
	}
	return new(symbol)
}

// path follows name and any scope operators after it.
func (a *assembler) path(s *symbol) *symbol {
	for sep := a.d.scopeOperator; sep != "" && strings.HasPrefix(a.rest(), sep) && class[a.at(len(sep))] == letter; {
		a.use(s)
		start := a.pos
		a.pos += len(sep)
		name := a.name()
		if a.d.method != nil && a.at(0) == '(' {
			a.pos = start
			break
		}
		if s.inner == nil {
			s = new(symbol)
		} else {
			s = s.inner.slot(a.fold(name))
		}
	}
	return s
}

// use notes that something refers to s, which 64tass's .proc asks about.
func (a *assembler) use(s *symbol) {
	a.changed = a.changed || !s.used && s.inner != nil
	s.used = true
}

// reference evaluates the symbol whose name has just been read.
func (a *assembler) reference(at int, name string) value {
	s := a.path(a.find(name))
	if a.use(s); !a.live(s) {
		if v, ok := a.d.constants[a.fold(name)]; ok {
			a.guessed = true
			return v
		}
	}
	return a.valueOf(at, s)
}

// valueOf reads s, whose name runs from at to the cursor.
func (a *assembler) valueOf(at int, s *symbol) value {
	if s == nil {
		s = new(symbol)
	}
	v := s.value
	if s.pass != a.pass {
		a.guessed = true
		v.hints |= late
		if !a.live(s) {
			v = value{hints: late}
			if a.d.width == widthACME {
				s.sticky |= late
			}
			a.undefined(at, strings.TrimSpace(a.file.text[at:a.pos]))
			return v
		}
	}
	if v.kind == unknown && a.unresolved.file == nil && a.muted == 0 {
		a.unresolved = place{a.file, at}
	}
	v.hints |= s.sticky
	return v
}

func (a *assembler) undefined(at int, name string) {
	if len(a.errors) > maxErrors {
		return
	}
	if strings.ContainsAny(name, "“”‘’„") {
		a.errorAt(at, `%s has typographic quotes; write " or '`, name)
	}
	if a.pass > 1 {
		for _, other := range a.similar(name) {
			a.errorAt(at, "%s is not defined (%s is: case matters)", name, other)
		}
	}
	a.errorAt(at, "%s is not defined", name)
}

// similar returns the global names that differ from name only in case.
func (a *assembler) similar(name string) (names []string) {
	if len(a.root.symbols) > 5000 || a.muted > 0 {
		return nil
	}
	a.spend(len(a.root.symbols) / 4)
	for other, s := range a.root.symbols {
		if other != name && a.live(s) && strings.EqualFold(name, other) {
			names = append(names, other)
		}
	}
	slices.Sort(names)
	return names
}

// define gives a constant its value.
func (a *assembler) define(at int, name string, v value) *symbol {
	s := a.home(name).slot(a.fold(name))
	if a.d.foldsCase && name != a.fold(name) {
		a.spellings[s] = name
	}
	a.defineSymbol(at, name, s, v)
	return s
}

func (a *assembler) defineSymbol(at int, name string, s *symbol, v value) {
	if s.weak {
		s.weak, s.variable, s.pass, a.guessed = false, false, 0, true
	}
	if s.pass == a.pass && s.value.kind != unknown {
		switch {
		case v.kind == unknown || a.equal(s.value, v):
		case s.where.file == nil:
			a.errorAt(at, "%s is predefined with another value", name)
		default:
			a.errorAt(at, "%s is already defined, at %s:%d", name, s.where.file.name, s.where.line())
		}
		return
	}
	if s.pass != a.pass && (!a.live(s) || !a.equal(s.value, v)) {
		a.changed, a.unsettled = true, place{a.file, at}
	}
	s.where = place{a.file, at}
	a.store(s, v)
}

// assign gives a variable a value, which may change again.
func (a *assembler) assign(s *symbol, v value) {
	a.changed = a.changed || !a.live(s)
	s.variable, s.where = true, a.statementAt
	a.store(s, v)
}

// bind makes a variable in the innermost scope.
func (a *assembler) bind(name string, v value) { a.assign(a.home(name).slot(a.fold(name)), v) }

// update assigns to the variable that name already means, or else makes one.
func (a *assembler) update(name string, v value) {
	if s := a.find(name); s.pass == a.pass {
		a.assign(s, v)
	} else {
		a.bind(name, v)
	}
}

func (a *assembler) store(s *symbol, v value) {
	if a.d.width == widthACME {
		// ACME keeps the first size that a symbol is given, or is assumed to have.
		if s.sticky&late != 0 && s.value.hints&narrow == 0 {
			v.hints &^= narrow
		}
		if s.sticky&(forced|wide) == 0 {
			s.sticky |= v.hints &^ narrow
		}
		s.sticky |= v.hints & late
		v.hints &= narrow
	}
	s.value, s.pass = v, a.pass
	s.isGuard = s.isGuard || s.guarding > 0
}

func (a *assembler) defineLabel(at int, name string) {
	s := a.define(at, name, a.here())
	s.shifts = a.shifts
	if a.home(name) == a.scope {
		a.cheap, a.label = nil, name
	}
}

// isDefined answers a conditional. A definition further down counts where the
// dialect lets it, unless this very test guards that definition.
func (a *assembler) isDefined(name string) bool {
	s := a.path(a.find(name))
	if s.pass == a.pass {
		return true
	}
	if a.d.definedLooksAhead && a.live(s) && !s.isGuard {
		return true
	}
	s.guarding++
	a.guards = append(a.guards, s)
	return false
}

func (a *assembler) dropGuards(keep int) {
	for _, s := range a.guards[keep:] {
		s.guarding--
	}
	a.guards = a.guards[:keep]
}

func (s *scope) unnamedLabels(group string) *sequence[symbol] {
	if s.unnamed[group] == nil {
		if s.unnamed == nil {
			s.unnamed = map[string]*sequence[symbol]{}
		}
		s.unnamed[group] = new(sequence[symbol])
	}
	return s.unnamed[group]
}

// defineUnnamed adds an anonymous label to a group, such as "-" or "!loop".
func (a *assembler) defineUnnamed(in *scope, group string) {
	a.defineSymbol(a.statementAt.pos, group, in.unnamedLabels(group).next(a.pass), a.here())
}

// unnamed evaluates a reference to an anonymous label. The number of signs
// is the distance.
func (a *assembler) unnamed(at int, in *scope, outwards bool, group, signs string) value {
	n := len(signs)
	if signs[0] == '-' {
		n = 1 - n
	}
	a.spend(16 * len(signs))
	for {
		s := in.unnamedLabels(group).relative(a.pass, n)
		if in = in.parent; a.live(s) || !outwards || in == nil {
			return a.valueOf(at, s)
		}
		a.spend(16)
	}
}

// export adds the symbols of s and its scopes; of two alike, the first stays.
func (a *assembler) export(s *scope, to map[string]int) {
	if s.hidden || len(s.prefix) > 256 {
		return
	}
	var named []string
	for name, sym := range s.symbols {
		if sym.inner != nil {
			named = append(named, name)
		}
		if spelling, ok := a.spellings[sym]; ok {
			name = spelling
		}
		name = s.prefix + name
		whole := sym.value.isNumber() && float64(sym.value.int()) == sym.value.float()
		if _, taken := to[name]; !taken && whole && sym.pass == a.pass && !sym.variable {
			to[name] = int(sym.value.int())
		}
	}
	slices.Sort(named)
	for _, name := range named {
		a.export(s.symbols[name].inner, to)
	}
	for _, child := range s.children.items {
		a.export(child, to)
	}
}

func (a *assembler) predefine() {
	for _, name := range slices.Sorted(maps.Keys(a.Symbols)) {
		if name != "" {
			a.define(0, name, intValue(a.Symbols[name])).where = place{}
		}
	}
}
