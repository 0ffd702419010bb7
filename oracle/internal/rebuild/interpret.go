package rebuild

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// interpret runs main in the interpreter, if the program is one file. The interpreter makes up whatever comes from
// outside, so its run is the real one only while the program has done nothing but print.
func (s *session) interpret(ctx context.Context) error {
	c, isClang := s.compiler.(*clang)
	if !isClang || len(c.files) != 1 {
		return nil
	}
	text, err := s.listing(ctx, c.files[0], variant{compiling: []string{"-O1", "-gline-tables-only", "-Xclang", "-disable-llvm-passes"}}, irText)
	if err != nil {
		return unlessNotBuilt(err)
	}
	found := undefinedIn(text, argumentsOf(s.options.Run, c.output()))
	if found != nil {
		s.blameProgram(found)
	}
	return nil
}

var plainLine = regexp.MustCompile(`^[-\w./=,:+ ]+$`)

// argumentsOf returns the arguments of main as a witness spells them, if a line does nothing but start the program.
func argumentsOf(line, program string) []string {
	words := strings.Fields(line)
	if len(words) > 1 && strings.HasPrefix(filepath.Base(words[0]), "qemu-") {
		words = words[1:]
	}
	if !plainLine.MatchString(line) || len(words) == 0 || filepath.Clean(words[0]) != filepath.Clean(program) {
		return nil
	}
	const widestPointer = 8
	argv := fmt.Sprintf("buf0:%d=", widestPointer*(len(words)+1))
	for i, word := range words {
		argv += fmt.Sprintf("(buf%d:%d=%x)", i+1, len(word)+1, word)
	}
	return []string{strconv.Itoa(len(words)), argv}
}

// undefinedIn takes the arguments of main as far as they are known.
func undefinedIn(text []byte, known []string) *Undefined {
	m, err := llvm.ParseOpaque("", text)
	if err != nil || !isClosed(m) {
		return nil
	}
	main := m.Func("main")
	args := slices.Repeat([]string{"zeroinitializer"}, len(main.Params))
	if slices.ContainsFunc(main.Params[copy(args, known):], isRead) {
		return nil
	}
	run, _, err := refine.Replay(m, main, &verdict.Witness{Args: args})
	if err != nil || run.Ending != interp.Undefined || slices.ContainsFunc(run.Events, func(e interp.Event) bool { return !e.Prints }) {
		return nil
	}
	found := &Undefined{What: run.Reason, FoundBy: "the interpreter"}
	if run.At != nil {
		found.File, found.Line = placeOf(m, run.At)
	}
	return found
}

// isClosed reports whether main depends on nothing that the interpreter would make up: variables that are defined
// elsewhere, or constructors that run before it.
func isClosed(m *ir.Module) bool {
	main := m.Func("main")
	if main == nil || main.IsDeclaration() {
		return false
	}
	return !slices.ContainsFunc(m.Globals, func(g *ir.Global) bool {
		return g.Name == "llvm.global_ctors" || g.Init == nil && g.Name != "stdout" && g.Name != "stderr"
	})
}

// isRead reports whether a parameter is used, other than by the store to its variable that clang always makes.
func isRead(param *ir.Value) bool {
	return slices.ContainsFunc(param.Uses(), func(u ir.Use) bool {
		return u.Op.Code != ir.Store || u.Op.Args[1].Kind != ir.Result || len(u.Op.Args[1].Uses()) > 1
	})
}

// placeOf follows an operation's debug location to its file.
func placeOf(m *ir.Module, op *ir.Op) (file string, line int) {
	field := func(node, name string) string {
		i := slices.IndexFunc(m.Metadata, func(n ir.Metadata) bool { return n.Name == node })
		if i < 0 {
			return ""
		}
		match := regexp.MustCompile(`\b` + name + `: ("[^"]*"|!?\d+)`).FindStringSubmatch(m.Metadata[i].Text)
		if match == nil {
			return ""
		}
		return strings.Trim(match[1], `"`)
	}
	location, _ := op.Meta.Get("dbg")
	line, _ = strconv.Atoi(field(location, "line")) // 0 if there is none
	return field(field(field(location, "scope"), "file"), "filename"), line
}
