package sealed_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/fixpoint/fixpoint/"

// listedFields matches the names that start an item of a list in a comment.
var listedFields = regexp.MustCompile(`(?m)^  - (\w+(?:, \w+)*)`)

// declaration is a type with its comment and the imports of its file.
type declaration struct {
	*ast.TypeSpec
	comment string
	imports []*ast.ImportSpec
}

// `go doc` does not follow an alias into an internal package, so the alias's comment must list the fields.
func TestPublicAliasesListTheirFields(t *testing.T) {
	checked := 0
	for _, public := range []string{"compiler", "corpus", "fuzz", "fuzz/fuzztest", "oracle", "reduce"} {
		for name, alias := range exportedTypes(t, public) {
			target, ok := alias.Type.(*ast.SelectorExpr)
			if !ok {
				continue
			}
			fields := fieldNames(exportedTypes(t, alias.folderOf(target.X))[target.Sel.Name].Type)
			var listed []string
			for _, match := range listedFields.FindAllStringSubmatch(alias.comment, -1) {
				listed = append(listed, strings.Split(match[1], ", ")...)
			}
			slices.Sort(listed)
			if !slices.Equal(listed, fields) {
				t.Errorf("the comment on %s.%s lists\n%v, but its fields are\n%v", public, name, listed, fields)
			}
			checked += len(fields)
		}
	}
	if checked == 0 {
		t.Error("found no alias of a struct")
	}
}

func exportedTypes(t *testing.T, folder string) map[string]declaration {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("../..", folder, "*.go"))
	if len(paths) == 0 {
		t.Fatalf("%q has no Go files", folder)
	}
	found := map[string]declaration{}
	for _, name := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range file.Decls {
			group, ok := d.(*ast.GenDecl)
			if !ok {
				continue
			}
			for _, spec := range group.Specs {
				s, ok := spec.(*ast.TypeSpec)
				if ok && s.Name.IsExported() {
					found[s.Name.Name] = declaration{s, group.Doc.Text() + s.Doc.Text(), file.Imports}
				}
			}
		}
	}
	return found
}

// folderOf returns the folder of a package that the declaration's file imports.
func (d declaration) folderOf(qualifier ast.Expr) string {
	for _, spec := range d.imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		if path.Base(imported) == types.ExprString(qualifier) {
			return strings.TrimPrefix(imported, module)
		}
	}
	return ""
}

// fieldNames returns the exported fields of a type, sorted.
func fieldNames(t ast.Expr) (names []string) {
	s, ok := t.(*ast.StructType)
	if !ok {
		return nil
	}
	for _, field := range s.Fields.List {
		if field.Names == nil {
			embedded := types.ExprString(field.Type)
			names = append(names, embedded[strings.LastIndexAny(embedded, ".*")+1:])
		}
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) })
}
