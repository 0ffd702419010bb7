package machine

import (
	"path/filepath"
	"slices"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Standalone is a harness that shows one miscompile without Fixpoint.
type Standalone struct {
	// Text is a module whose main calls the function on its witness. It prints what it gets beside what the source
	// gives, and fails if they differ.
	Text string
	// link and run are commands.
	link, run string
}

const printThroughLibc = `@harness.format = private constant [29 x i8] c"got 0x%llx, expected 0x%llx\0A\00"
declare i32 @printf(ptr, ...)

define internal void @harness.print(i64 %got, i64 %expected) {
  call i32 (ptr, ...) @printf(ptr @harness.format, i64 %got, i64 %expected)
  ret void
}
`

const printWithoutLibc = `; The rest stands in for libc.
@harness.line = internal global [52 x i8] c"got 0x................, expected 0x................\0A"
@harness.digits = private constant [16 x i8] c"0123456789abcdef"

define internal void @harness.spell(i64 %value, i32 %first) nounwind {
start:
  %last = add i32 %first, 15
  br label %next
next:
  %at = phi i32 [ %last, %start ], [ %before, %next ]
  %rest = phi i64 [ %value, %start ], [ %higher, %next ]
  %low = and i64 %rest, 15
  %from = getelementptr i8, ptr @harness.digits, i64 %low
  %digit = load i8, ptr %from
  %to = getelementptr i8, ptr @harness.line, i32 %at
  store i8 %digit, ptr %to
  %higher = lshr i64 %rest, 4
  %before = sub i32 %at, 1
  %done = icmp eq i32 %at, %first
  br i1 %done, label %end, label %next
end:
  ret void
}

define internal void @harness.print(i64 %got, i64 %expected) nounwind {
  call void @harness.spell(i64 %got, i32 6)
  call void @harness.spell(i64 %expected, i32 35)
  call iword @fixpoint.system(iword WRITE, iword 1, iword ptrtoint (ptr @harness.line to iword), iword 52, iword 0)
  ret void
}

define void @harness.start() nounwind "stackrealign" {
  %status = call i32 @main()
  %failed = trunc i32 %status to i1
  %code = zext i1 %failed to iword
  call iword @fixpoint.system(iword EXIT, iword %code, iword 0, iword 0, iword 0)
  unreachable
}

`

// Standalone returns the harness for a miscompile of m, which was compiled to the given object. Its text is empty if no
// other module can make the call.
func (r *Runner) Standalone(m *ir.Module, object []byte, failure verdict.Result) (s Standalone) {
	f, p := m.Func(failure.Function), &r.platform
	called, err := p.undefinedIn(object)
	if f == nil || err != nil {
		return s
	}
	flags := sharedFlags([]*ir.Module{m})
	processor, err := r.processorFor(flags, f)
	laidOut := *m
	laidOut.DataLayout = r.config.DataLayout
	calling := p.callOnWitness(&laidOut, f, failure.Witness)
	if err != nil || calling == "" {
		return s
	}
	words := p.command("./a.out", processor.cpu)
	if p.emulator != "" {
		words[0] = filepath.Base(words[0])
	}
	s.run = toolcmd.Quote(words...)
	needsLibraries := slices.ContainsFunc(called, func(name string) bool { return helper(name) == "" && !linkerSymbol.MatchString(name) })
	switch hasLibraries := p.libc != "" && processor.fitsLibraries; {
	case hasLibraries && p.emulator == "":
		s.Text, s.link = calling+printThroughLibc, "cc -no-pie test.o harness.o -lm"
	case hasLibraries && needsLibraries:
		clang := append(installed.Versions("clang"), "clang")[0]
		s.Text, s.link = calling+printThroughLibc, clang+" --target="+p.name+"-linux-gnu -fuse-ld=lld -static test.o harness.o -lm"
	default:
		if copiesArguments(f) {
			called = append(called, "memcpy")
		}
		s.Text = calling + p.specialize(printWithoutLibc+p.systemFunction(false)+helpersFor(called))
		s.link = filepath.Base(p.linker) + " -e harness.start --unresolved-symbols=ignore-all test.o harness.o"
	}
	s.Text += spellFlags(flags)
	return s
}

// Commands returns what builds and runs the harness, given the commands that compile the program and the harness.
func (s Standalone) Commands(program, harness toolcmd.Command) []string {
	compile := func(c toolcmd.Command, file, object string) string {
		return c.WithoutFiles().Without("filetype").Plus("-filetype=obj").String() + " " + file + " -o " + object
	}
	return []string{compile(program, verdict.ProgramFile, "test.o"), compile(harness, verdict.HarnessFile, "harness.o"), s.link, s.run}
}
