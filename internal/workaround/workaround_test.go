package workaround

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	help = `OPTIONS:
  --amdgpu-unroll-threshold=<uint>   - Not for this machine
  --disable-lsr                      - Turn a pass off
  --disable-verify                   - Do not verify
  --enable-misched                   - Run the machine instruction scheduling pass
  --lsr-complexity-limit=<uint>      - A bound
  --lsr-insns-cost                   - A part
  --opt-disable=<string>             - Passes to leave out
  --scalar-evolution-max-depth=<uint> - A bound
  --unroll-threshold=<uint>          - A bound
`
	values = `  --enable-misched = 1 (default: 1)
  --lsr-complexity-limit = 65535 (default: 65535)
  --lsr-insns-cost = 1 (default: 1)
  --scalar-evolution-max-depth = 32 (default: 32)
`
	clangHelp = "  -fslp-vectorize   Enable\n  -fno-unroll-loops  Turn off\n  -fvectorize  Enable\n"
	rustcHelp = "    -C   no-vectorize-slp=val -- disable\n"
)

func TestFindTakesTheNarrowestThatWorks(t *testing.T) {
	for name, c := range map[string]struct {
		search Search
		works  []string
		want   string
	}{
		"a limit before a switch": {
			Search{Compiler: Clang, Passes: []string{"loop-reduce"}},
			[]string{"-O0", "-mllvm -disable-lsr", "-mllvm -lsr-complexity-limit=64"}, "-mllvm -lsr-complexity-limit=64",
		},
		"a switch by initials":     {Search{Compiler: Tool, Passes: []string{"loop-reduce"}}, []string{"-O0", "-O1", "-disable-lsr"}, "-disable-lsr"},
		"a switch by description":  {Search{Compiler: Lld, Passes: []string{"machine-scheduler"}}, []string{"-mllvm -enable-misched=false"}, "-mllvm -enable-misched=false"},
		"clang's own switch":       {Search{Compiler: Clang, Passes: []string{"slp-vectorizer"}}, []string{"-fno-slp-vectorize", "-mllvm -opt-disable=slp-vectorizer"}, "-fno-slp-vectorize"},
		"rustc's own switch":       {Search{Compiler: Rustc, Passes: []string{"slp-vectorizer"}}, []string{"-C no-vectorize-slp"}, "-C no-vectorize-slp"},
		"any pass can be disabled": {Search{Compiler: ClangLink, Passes: []string{"gvn"}}, []string{"-Wl,-mllvm,-opt-disable=gvn"}, "-Wl,-mllvm,-opt-disable=gvn"},
		"the pass that fed it":     {Search{Compiler: Clang, Passes: []string{"indvars", "loop-unroll-full"}}, []string{"-O1", "-fno-unroll-loops"}, "-fno-unroll-loops"},
		"an analysis": {
			Search{Compiler: Tool, Passes: []string{"indvars"}, Frames: []string{"ScalarEvolution::getAddExpr"}},
			[]string{"-scalar-evolution-max-depth=4", "-opt-disable=indvars"}, "-scalar-evolution-max-depth=4",
		},
		"only a lower level": {
			Search{Compiler: Tool, Passes: []string{"loop-unroll", "verify"}},
			[]string{"-O0", "-O1", "-amdgpu-unroll-threshold=2", "-disable-verify"}, "-O1",
		},
		"nothing works": {Search{Compiler: Clang, Passes: []string{"isel"}}, nil, ""},
	} {
		c.search.Jobs, c.search.Limit = 2, time.Second
		c.search.Ask = func(_ context.Context, words []string) string {
			switch line := strings.Join(words, " "); {
			case strings.HasSuffix(line, "-print-all-options"):
				return values
			case line == "-C help":
				return rustcHelp
			case line == "--help-hidden" && c.search.Compiler == Clang:
				return clangHelp
			}
			return help
		}
		c.search.Try = func(_ context.Context, words []string, _ time.Duration) (time.Duration, bool, error) {
			return 0, slices.Contains(c.works, strings.Join(words, " ")), nil
		}
		words, err := c.search.Find(t.Context())
		got := strings.Join(words, " ")
		if err != nil || got != c.want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
	}
}
