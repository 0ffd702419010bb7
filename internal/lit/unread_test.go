package lit

import (
	"maps"
	"testing"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

func TestUnreadPartsGetTheirOwnErrors(t *testing.T) {
	w := Whole{toolcmd.New("mlir-opt", "-split-input-file"), Part{Text: []byte("good\n// -----\nexpected\n// -----\n\nbad\n// -----\ngood\n")}}
	const stdout = "module {}\n// -----\n// -----\n\n// -----\nmodule {}\n"
	want := map[string]string{"part 2": "", "part 3": "6:1: no such operation"}
	for _, stderr := range []string{
		"<stdin>:6:1: error: unexpected error: no such operation\n<stdin>:8:1: error: expected error \"x\" was not produced\n",
		"within split at <stdin>:4 offset :3:1: error: no such operation\n",
	} {
		got := w.Unread([]byte(stdout), []byte(stderr))
		if !maps.Equal(got, want) {
			t.Errorf("%q gives %q", stderr, got)
		}
	}
	got := w.Unread([]byte("module {}\n// -----\n"), nil)
	if got != nil {
		t.Errorf("an output that lacks parts gives %q", got)
	}
}
