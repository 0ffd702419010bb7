package build

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// A trial is one command for a stage's tool, on one form of the IR.
type trial struct {
	stage   string
	options []string
	program []byte
}

// trials lists the commands that may fail as the compiler did, the likeliest first.
func (sus suspect) trials() (all []trial) {
	programs := sus.seen.Programs()
	if len(programs) == 0 {
		return nil
	}
	for _, stage := range sus.seen.Tools {
		add := func(programs [][]byte, options ...[]string) {
			for _, program := range programs {
				for _, words := range options {
					all = append(all, trial{stage, words, program})
				}
			}
		}
		own := toolcmd.New(sus.command.Words[0])
		if own.Tool.Name == stage && !sus.isForeign() {
			add(programs, sus.ownOptions())
		}
		switch stage {
		case Opt:
			pipelines := sus.pipelines()
			if sus.seen.Given != nil && sus.seen.Passes != "" {
				add(programs[:1], pipelines[0])
			}
			if isPassName.MatchString(sus.known.Pass) {
				add(sus.seen.Midway, slices.Concat(option("passes", sus.known.Pass), sus.processor(), sus.llvmOptions()))
			}
			add(programs[:1], pipelines...)
			add(programs[1:], pipelines[0])
		case Llc:
			commands := sus.generators()
			add(programs, commands[0])
			add(programs[:1], commands[1:]...)
		case MLIROpt:
			if sus.seen.Passes != "" {
				add(programs, []string{"--pass-pipeline=" + sus.seen.Passes})
			}
			add(programs, []string{"--canonicalize"})
		}
	}
	return withoutRepeats(all)
}

var isPassName = regexp.MustCompile(`^[a-z][-a-z0-9]*$`)

func withoutRepeats(all []trial) (kept []trial) {
	for _, t := range all {
		same := func(k trial) bool {
			return k.stage == t.stage && slices.Equal(k.options, t.options) && bytes.Equal(k.program, t.program)
		}
		if !slices.ContainsFunc(kept, same) {
			kept = append(kept, t)
		}
	}
	return kept
}

// ownOptions returns those of a compiler that is itself the tool, without its input and its output.
func (sus suspect) ownOptions() []string {
	return slices.DeleteFunc(sus.args.without("-o ", "--o ", "-o=*", "-S"), func(word string) bool {
		return word == "-" || !strings.HasPrefix(word, "-") && sourceExtension.MatchString(word)
	})
}

// llvmOptions returns those that the compiler hands on to LLVM, in the spellings of clang, lld and rustc.
func (sus suspect) llvmOptions() []string {
	options := sus.args.values("-mllvm ", "--mllvm ", "-mllvm=*", "--mllvm=*")
	for _, value := range sus.args.values("-plugin-opt=-*") {
		options = append(options, "-"+value)
	}
	options = append(options, strings.Fields(strings.Join(joinCodegenOptions(sus.args).values("-Cllvm-args=*"), " "))...)
	return slices.DeleteFunc(options, func(o string) bool { return strings.HasPrefix(o, "-crash-diagnostics-dir") })
}

var pipelineLevel = regexp.MustCompile(`<(O[0-3sz])>`)

// level returns that of the pipeline that was seen, or else that on the command line, or else O2.
func (sus suspect) level() string {
	match := pipelineLevel.FindStringSubmatch(sus.seen.Passes)
	if match != nil {
		return match[1]
	}
	switch level := joinCodegenOptions(sus.args).value("-O*", "--lto-O*", "-plugin-opt=O*", "-Copt-level=*"); level {
	case "0", "1", "3", "s", "z":
		return "O" + level
	case "fast":
		return "O3"
	case "g":
		return "O1"
	}
	return "O2"
}

// pipelines returns the options for the pipeline that was seen, and then for the usual ones.
func (sus suspect) pipelines() (options [][]string) {
	level := sus.level()
	names := []string{sus.seen.Passes, "default<" + level + ">", "default<O3>", "default<O2>", "thinlto<" + level + ">", "lto<" + level + ">"}
	for _, name := range names {
		if name != "" {
			options = append(options, slices.Concat(option("passes", name), sus.processor(), sus.llvmOptions()))
		}
	}
	return options
}

// processor returns the options that name the machine, as far as the IR itself does not. A JIT often leaves it all out.
func (sus suspect) processor() (options []string) {
	program, m := sus.seen.Programs()[0], sus.seen.Machine
	if !bytes.Contains(program, []byte("\ntarget triple = ")) || bytes.Contains(program, []byte(`target triple = "unknown-unknown-unknown"`)) {
		options = option("mtriple", m.Triple)
	}
	if !bytes.Contains(program, []byte(`"target-cpu"=`)) {
		options = slices.Concat(options, option("mcpu", m.CPU), option("mattr", m.Features))
	}
	return options
}

// generators returns the options for llc at the compiler's level, and then at the others. Only some failures need an object
// file, or the code model of a JIT.
func (sus suspect) generators() (options [][]string) {
	m, a := sus.seen.Machine, sus.args
	machine := slices.Concat(
		option("mtriple", m.Triple), option("mcpu", m.CPU), option("mattr", m.Features), option("target-abi", m.ABI),
		option("float-abi", strings.TrimSuffix(a.value("-mfloat-abi ", "-mfloat-abi=*"), "fp")), option("relocation-model", m.Relocation),
		option("code-model", a.value("-mcmodel=*")), sus.llvmOptions())
	level := sus.level()
	if level == "Os" || level == "Oz" {
		level = "O2"
	}
	own := append([]string{"-" + level}, machine...)
	options = [][]string{own, append(slices.Clip(own), "-filetype=obj")}
	for _, other := range []string{"-O2", "-O3", "-O0", "-O1"} {
		options = append(options, append([]string{other}, machine...))
	}
	return append(options, append(slices.Clip(own), "-code-model=large"))
}
