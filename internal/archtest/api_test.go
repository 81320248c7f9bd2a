package archtest

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/vblank-emu/vblank/internal/promise"
)

func TestExportedNamesAreKept(t *testing.T) {
	var offered []string
	for _, pkg := range publicPackages(t) {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, line := range describe(object) {
					offered = append(offered, strings.TrimPrefix(pkg.Path(), module)+": "+line)
				}
			}
		}
	}
	for _, line := range offered {
		if strings.Contains(line, "internal/") {
			t.Errorf("users cannot name a type in %s", line)
		}
	}
	promise.Keep(t, "testdata/api.txt", offered)
}

// publicPackages reads the compiler's own account of each package that users can import.
func publicPackages(t *testing.T) (public []*types.Package) {
	list := func(arguments ...string) []string {
		cmd := exec.Command("go", append([]string{"list"}, arguments...)...)
		cmd.Dir, cmd.Stderr = "../..", os.Stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
	}
	var paths []string
	for _, path := range list("-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...") {
		if !strings.Contains(path, "/internal") {
			paths = append(paths, path)
		}
	}
	files := map[string]string{}
	for _, line := range list(append([]string{"-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...) {
		path, file, _ := strings.Cut(line, " ")
		files[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	for _, path := range paths {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		public = append(public, pkg)
	}
	return public
}

// describe gives a line for each thing that can be added alone. So an interface is one line:
// another method would break those who implement it.
func describe(object types.Object) []string {
	name := object.Name()
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", name, spell(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{"var " + name + " " + spell(object.Type())}
	case *types.Func:
		return []string{"func " + name + strings.TrimPrefix(spell(object.Type()), "func")}
	}
	declared := types.Unalias(object.Type())
	lines := []string{"type " + name + " " + spell(declared.Underlying())}
	if fields, ok := declared.Underlying().(*types.Struct); ok {
		lines[0] = "type " + name + " struct"
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, "field "+name+"."+field.Name()+" "+spell(field.Type()))
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(declared)).Methods() {
		if f := method.Obj(); f.Exported() {
			lines = append(lines, "method "+name+"."+f.Name()+strings.TrimPrefix(spell(f.Type()), "func"))
		}
	}
	return lines
}

// Names of parameters may change. In a type as go/types prints it, only they follow an
// opening bracket or a comma and come before a space.
var parameter = regexp.MustCompile(`(\(|, )\w+ `)

var synonyms = strings.NewReplacer("uint8", "byte", module+"internal/asmtext.", "asm.", module, "")

func spell(t types.Type) string {
	return synonyms.Replace(parameter.ReplaceAllString(types.TypeString(t, nil), "$1"))
}
