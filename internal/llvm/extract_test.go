package llvm

import (
	"slices"
	"testing"
)

func TestExtractKeepsWhatTheFunctionReaches(t *testing.T) {
	m, err := Parse("", []byte(`
@table = internal constant ptr @indirect
@other = global ptr @caller
define internal void @indirect() { ret void }
define internal ptr @root() {
  %p = load ptr, ptr @table
  ret ptr %p
}
define void @caller() {
  call ptr @root()
  ret void
}`))
	if err != nil {
		t.Fatal(err)
	}
	part := Extract(m, "root")
	var names []string
	for _, it := range itemsOf(part) {
		names = append(names, it.name)
	}
	if !slices.Equal(names, []string{"@table", "@indirect", "@root"}) || part.Func("root").Attrs.Lead.Has("internal") {
		t.Errorf("the part is\n%s", Print(part))
	}
	if len(m.Funcs) != 3 || !m.Func("root").Attrs.Lead.Has("internal") || Extract(m, "missing") != nil {
		t.Errorf("the module has become\n%s", Print(m))
	}
}
