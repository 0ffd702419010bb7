package command_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/llvm"
)

var sourcesFlag = flag.String("sources", "", "a folder of C files for BenchmarkCommands; by default zstd's, from the module cache")

// inputs are the files of one size that the benchmark's commands are given.
type inputs struct {
	dir string
	// source is real code as clang emits it, and optimized is that after -O2. The other three are source with a
	// function that opt 22 gets wrong.
	source, optimized, hang, crash, miscompile string
	// build compiles the C files that source was made of.
	build []string
	store string
}

func mustRun(b *testing.B, words ...string) string {
	b.Helper()
	out, err := exec.CommandContext(b.Context(), words[0], words[1:]...).Output()
	if err != nil {
		b.Fatalf("%q: %v", words, err)
	}
	return string(out)
}

func mustRead(b *testing.B, path string) []byte {
	b.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	return text
}

// A unit is a C file with its IR.
type unit struct {
	source, ir   string
	instructions int
}

// compileSources returns the C files that compile, until they have so many instructions.
func compileSources(b *testing.B, instructions int) (units []unit) {
	b.Helper()
	folder := *sourcesFlag
	if folder == "" {
		var module struct{ Dir string }
		err := json.Unmarshal([]byte(mustRun(b, "go", "mod", "download", "-json", "github.com/DataDog/zstd")), &module)
		if err != nil {
			b.Fatal(err)
		}
		folder = module.Dir
	}
	sources, _ := filepath.Glob(filepath.Join(folder, "*.c")) // a folder with an odd name has none
	dir := b.TempDir()
	for i := 0; i < len(sources) && instructions > 0; i++ {
		u := unit{source: sources[i], ir: filepath.Join(dir, fmt.Sprint(i, ".ll"))}
		clang := exec.CommandContext(b.Context(), "clang-22", "-w", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", u.source, "-o", u.ir)
		if clang.Run() != nil {
			continue
		}
		m, err := llvm.Parse(u.ir, mustRead(b, u.ir))
		if err != nil {
			b.Fatal(err)
		}
		u.instructions = m.Size()
		instructions -= u.instructions
		units = append(units, u)
	}
	return units
}

// makeInputs links the units that fit into so many instructions.
func makeInputs(b *testing.B, units []unit, instructions int) inputs {
	b.Helper()
	in := inputs{dir: b.TempDir(), build: []string{"clang-22", "-w", "-O2", "-c"}}
	path := func(name string) string { return filepath.Join(in.dir, name) }
	in.source, in.optimized, in.store = path("source.ll"), path("optimized.ll"), path("store")
	link := []string{"llvm-link-22", "-S", "-o", in.source}
	for _, u := range units {
		if u.instructions > 0 && u.instructions <= instructions {
			instructions -= u.instructions
			link, in.build = append(link, u.ir), append(in.build, u.source)
		}
	}
	mustRun(b, link...)
	mustRun(b, "opt-22", "-O2", "-S", in.source, "-o", in.optimized)
	withBug := func(name string) string {
		mustRun(b, "llvm-link-22", "-S", in.source, filepath.Join(foundFolder, name), "-o", path(name))
		return path(name)
	}
	in.hang, in.crash, in.miscompile = withBug("freeze-of-invoke.ll"), withBug("fptrunc-of-address-sum.ll"), withBug("ceil-log2-odd-width.ll")
	return in
}

const foundFolder = "../../../fuzz/testdata/found"

func fields(line string, more ...string) []string { return append(strings.Fields(line), more...) }
