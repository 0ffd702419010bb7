package command

import (
	"io"
	"os"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/reduce"
)

func TestEarlierOtherBugIsMovedAside(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"f.ll", "f.reduced.other1.ll"} {
		err := os.WriteFile(name, []byte("earlier"), 0o666)
		if err != nil {
			t.Fatal(err)
		}
	}
	out, err := newReduceOutput(cli.NewContext(&cli.App{ErrWriter: io.Discard}, nil, nil), "f.ll", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	_, err = out.finish(reduce.Reduction{Others: []reduce.Case{{Text: []byte("later")}}})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"f.reduced.other1.ll": "later", "f.reduced.other1.old1.ll": "earlier"} {
		got, err := os.ReadFile(name)
		if string(got) != want {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}
}
