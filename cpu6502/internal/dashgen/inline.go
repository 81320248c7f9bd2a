package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

const giveUp = "break dash\n"

// An instruction has copies of the registers that it uses, named in lower case. The busy
// ones come from locals in upper case, and the others from the CPU: any more locals, and
// the compiler spills them all at every instruction.
var (
	busy      = []string{"PC", "Cycle", "A", "nz"}
	registers = append(slices.Clip(busy), "X", "Y", "carry", "S", "overflow", "decimal", "masked")
)

func home(register string) string {
	if slices.Contains(busy, register) {
		return strings.ToUpper(register)
	}
	return "c." + register
}

// An inliner writes out one instruction. It knows only as much Go as the opcodes use.
type inliner struct {
	*source
	code          strings.Builder
	names         int
	used, changed map[string]bool // registers
	depth         int             // of conditions
	hopeless      bool            // it always gives up
}

// A scope says what stands for each of a function's names.
type scope map[string]string

// instruction returns the code for an entry of an opcode table.
func (s *source) instruction(entry ast.Expr) string {
	in := &inliner{source: s, used: map[string]bool{}, changed: map[string]bool{"PC": true, "Cycle": true}}
	switch entry := entry.(type) {
	case *ast.FuncLit:
		in.block(entry.Body.List, scope{"c": "c"}, "")
	case *ast.SelectorExpr:
		in.method(entry.Sel.Name, nil, nil)
	default:
		return giveUp
	}
	if in.hopeless {
		return giveUp
	}
	var copies, values, homes, results []string
	for _, r := range registers {
		if value := home(r); in.used[r] || in.changed[r] {
			if r == "PC" || r == "Cycle" {
				value += " + 1" // for the opcode
			}
			copies, values = append(copies, strings.ToLower(r)), append(values, value)
		}
		if in.changed[r] {
			homes, results = append(homes, home(r)), append(results, strings.ToLower(r))
		}
	}
	return fmt.Sprintf("%s := %s\n%s%s = %s\n", list(copies), list(values), &in.code, list(homes), list(results))
}

func list(items []string) string { return strings.Join(items, ", ") }

func (in *inliner) emit(format string, args ...any) { fmt.Fprintf(&in.code, format+"\n", args...) }

func (in *inliner) fresh(name string) string {
	in.names++
	return fmt.Sprint(name, in.names)
}

// keep returns a name for the value that an expression has now.
func (in *inliner) keep(name, value string) string {
	if token.IsIdentifier(value) && strings.ContainsAny(value, "0123456789") {
		return value
	}
	name = in.fresh(name)
	in.emit("%s := %s", name, value)
	return name
}

// page gives up unless an address is in one of the CPU's tables, and returns its byte.
func (in *inliner) page(table, address, orIf string) string {
	page := in.fresh("page")
	in.emit("%[1]s := c.%[2]s[uint(%[3]s)>>8]\nif %[1]s == nil%[4]s {\n%[5]s}\ncycle++", page, table, address, orIf, giveUp)
	return fmt.Sprintf("%s[byte(%s)]", page, address)
}

// method writes a call, and returns an expression for its result. A bus cycle becomes
// an access to plain memory. An instruction must not give up after it has written, and none does:
// only JSR goes on from a write, to the same page and to its own bytes.
func (in *inliner) method(name string, args []ast.Expr, from scope) string {
	arg := func(i int) string { return in.expr(args[i], from) }
	switch name {
	case "fetch":
		v := in.keep("v", "code[byte("+arg(0)+")]")
		in.emit("cycle++")
		return v
	case "idle":
		in.emit("cycle++")
	case "read":
		return in.keep("v", in.page("ReadPages", in.keep("at", arg(0)), ""))
	case "touch":
		in.emit("if c.ReadPages[uint(%s)>>8] == nil {\n%s}\ncycle++", arg(0), giveUp)
	case "hold":
		v := arg(1)
		in.emit("cycle++")
		return v
	case "write":
		at, v := in.keep("at", arg(0)), arg(1)
		in.emit("%s = %s", in.page("WritePages", at, " || "+at+" <= 1"), v)
	case "pollAt": // which finds nothing, unless a masked IRQ is waiting
		in.emit("if _ = %s; c.irq {\n%s}", arg(0), giveUp)
	default:
		if f := in.methods[name]; f != nil {
			return in.inline(f, args, from)
		}
		in.hopeless = in.hopeless || in.depth == 0
		in.code.WriteString(giveUp)
	}
	return ""
}

func (in *inliner) inline(f *ast.FuncDecl, args []ast.Expr, from scope) string {
	names := scope{f.Recv.List[0].Names[0].Name: "c"}
	for _, field := range f.Type.Params.List {
		for _, name := range field.Names {
			if _, isFunc := field.Type.(*ast.FuncType); isFunc {
				names[name.Name] = args[0].(*ast.SelectorExpr).Sel.Name
			} else {
				names[name.Name] = in.keep(name.Name, in.expr(args[0], from))
			}
			args = args[1:]
		}
	}
	body, last := f.Body.List, len(f.Body.List)-1
	switch {
	case f.Type.Results == nil:
		in.block(body, names, "")
		return ""
	case slices.ContainsFunc(body, returnsEarly):
		result := in.fresh(f.Name.Name)
		in.emit("var %s %s", result, types.ExprString(f.Type.Results.List[0].Type))
		in.block(body, names, result)
		return result
	}
	in.block(body[:last], names, "")
	return in.expr(body[last].(*ast.ReturnStmt).Results[0], names)
}

func returnsEarly(s ast.Stmt) bool {
	branch, ok := s.(*ast.IfStmt)
	if ok {
		_, ok = branch.Body.List[len(branch.Body.List)-1].(*ast.ReturnStmt)
	}
	return ok
}

// block writes statements. What they return goes to the variable result.
func (in *inliner) block(statements []ast.Stmt, names scope, result string) {
	nested := func(head string, body []ast.Stmt) {
		in.emit("%s", head)
		in.depth++
		in.block(body, maps.Clone(names), result)
		in.depth--
	}
	for i, s := range statements {
		switch s := s.(type) {
		case *ast.ExprStmt:
			if v := in.expr(s.X, names); v != "" {
				in.emit("_ = %s", v)
			}
		case *ast.IncDecStmt:
			in.emit("%s%s", in.target(s.X, names), s.Tok)
		case *ast.AssignStmt:
			in.assign(s, names)
		case *ast.ReturnStmt:
			if result != "" {
				in.emit("%s = %s", result, in.expr(s.Results[0], names))
			}
		case *ast.IfStmt:
			if s.Init != nil {
				in.block([]ast.Stmt{s.Init}, names, result)
			}
			nested("if "+in.expr(s.Cond, names)+" {", s.Body.List)
			if returnsEarly(s) {
				nested("} else {", statements[i+1:])
				in.emit("}")
				return
			}
			if s.Else != nil {
				nested("} else {", s.Else.(*ast.BlockStmt).List)
			}
			in.emit("}")
		case *ast.SwitchStmt:
			in.emit("switch {")
			for _, clause := range s.Body.List {
				if clause := clause.(*ast.CaseClause); clause.List == nil {
					nested("default:", clause.Body)
				} else {
					nested("case "+in.expr(clause.List[0], names)+":", clause.Body)
				}
			}
			in.emit("}")
		default:
			panic(fmt.Sprintf("cannot inline a %T", s))
		}
	}
}

func (in *inliner) assign(s *ast.AssignStmt, names scope) {
	var targets, values []string
	for _, e := range s.Rhs {
		values = append(values, in.expr(e, names))
	}
	for _, e := range s.Lhs {
		if s.Tok == token.DEFINE {
			name := e.(*ast.Ident).Name
			names[name] = in.fresh(name)
		}
		targets = append(targets, in.target(e, names))
	}
	in.emit("%s %s %s", list(targets), s.Tok, list(values))
}

func (in *inliner) target(e ast.Expr, names scope) string {
	if field, ok := e.(*ast.SelectorExpr); ok {
		in.changed[field.Sel.Name] = true
	}
	return in.expr(e, names)
}

// expr writes the calls in an expression, and returns what is left of it.
func (in *inliner) expr(e ast.Expr, names scope) string {
	operand := func(e ast.Expr) string {
		v := in.expr(e, names)
		if _, isCall := e.(*ast.CallExpr); isCall && strings.Contains(v, " ") {
			return "(" + v + ")"
		}
		return v
	}
	switch e := e.(type) {
	case *ast.BasicLit:
		return e.Value
	case *ast.Ident:
		if name, ok := names[e.Name]; ok {
			return name
		}
		return e.Name
	case *ast.ParenExpr:
		return "(" + in.expr(e.X, names) + ")"
	case *ast.UnaryExpr:
		return e.Op.String() + operand(e.X)
	case *ast.BinaryExpr:
		return operand(e.X) + " " + e.Op.String() + " " + operand(e.Y)
	case *ast.SelectorExpr:
		field := e.Sel.Name
		if field == "horizon" {
			return "1" // which is to say, not 0
		}
		if in.used[field] = true; slices.Contains(registers, field) {
			return strings.ToLower(field)
		}
		return "c." + field
	case *ast.CallExpr:
		if method, ok := e.Fun.(*ast.SelectorExpr); ok {
			return in.method(method.Sel.Name, e.Args, names)
		}
		name := e.Fun.(*ast.Ident).Name
		if method, ok := names[name]; ok {
			return in.method(method, e.Args[1:], names)
		}
		var args []string // of a conversion, or a function that is small enough for the compiler
		for _, arg := range e.Args {
			args = append(args, in.expr(arg, names))
		}
		return name + "(" + list(args) + ")"
	}
	panic(fmt.Sprintf("cannot inline a %T", e))
}
