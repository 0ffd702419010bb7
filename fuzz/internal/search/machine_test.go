package search

import (
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

func TestAProgramLosesWhatItsMachineLacks(t *testing.T) {
	const seed = `@g = global i8 0, section ".mine"
@h = global i8 0, section "__DATA,__mine"
define void @f() sanitize_memtag {
  ret void
}
`
	for options, want := range map[string][3]bool{
		"-mtriple=aarch64-linux -mattr=+mte": {true, true, true},
		"-mtriple=aarch64-linux":             {false, true, true},
		"-mtriple=arm64-apple-ios":           {false, false, true},
	} {
		m, err := llvm.Parse("", []byte(seed))
		if err != nil {
			t.Fatal(err)
		}
		machine{}.under(toolcmd.New("llc", strings.Fields(options)...), Settings{}).stamp(m)
		text := string(llvm.Print(m))
		for i, part := range []string{"sanitize_memtag", ".mine", "__DATA"} {
			if strings.Contains(text, part) != want[i] {
				t.Errorf("under %s, %s is wrong in\n%s", options, part, text)
			}
		}
	}
}
