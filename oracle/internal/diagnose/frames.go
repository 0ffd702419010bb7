package diagnose

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// frame is one function on a stack.
type frame struct {
	// name is qualified, and has no parameters or template arguments. It is empty if the tool printed none.
	name string
	// source is file:line, or empty.
	source string
	// inC says that it is a C function, as those of the C library are.
	inC bool
}

var (
	plainFrame = regexp.MustCompile(`^\d+ +\S+ +0x[0-9a-f]+(?: (.*) \+ \d+)?$`)
	// LLVM 14 and rustc print the C library's form, with mangled names.
	mangledFrame = regexp.MustCompile(`^\S+\((\w*)\+0x[0-9a-f]+\) ?\[0x[0-9a-f]+\]$`)
	// Sanitizers print nearly what LLVM does with a symbolizer.
	symbolizedFrame = regexp.MustCompile(`^ *#\d+ (?:0x[0-9a-f]+ *)?(?:in )?`)
	sourceSuffix    = regexp.MustCompile(`^ ?(/.*?|\S+?):(\d+)(?::\d+)?$`)
	rustFrame       = regexp.MustCompile(`^ +\d+: +(?:0x[0-9a-f]+ - )?(.*)`)
	cxxSource       = regexp.MustCompile(`\.(cpp|cc|h|inc|def):\d+$`)
	plumbing        = regexp.MustCompile(`^(sys::|report_?[fF]atal|report_bad_alloc|llvm_unreachable|install_out_of|` +
		`legacy::|detail::Pass|mlir::detail::OpToOp|mlir::MlirOpt|mlir::splitAnd|mlir::PassManager|mlir::ParallelDiag|std::|operator (new|delete)|` +
		`runPassPipeline|optMain|compileModule|MachineFunctionPass::|function_ref::|callback_fn$|operator\(\)$|CrashRecovery|main$|_|` +
		`core::|alloc::|isa_impl|Cast(Info|IsPossible)::|cast_convert_val|(isa|(dyn_)?cast)(_or_null|_if_present)?$)|` +
		`SignalHandlers?$|Pass(Manager|Adaptor)::|^(Devirt\w+|ModuleInlinerWrapperPass)::run`)
)

func readFrame(text string) (f frame, ok bool) {
	prefix := symbolizedFrame.FindString(text)
	if prefix != "" {
		return named(splitSource(text[len(prefix):])), true
	}
	for _, form := range []*regexp.Regexp{plainFrame, mangledFrame} {
		match := form.FindStringSubmatch(text)
		if match != nil {
			return named(match[1], ""), true
		}
	}
	return f, false
}

func named(signature, source string) frame {
	name, hasParameters := qualifiedName(demangle.Filter(signature))
	// With line tables only, an inlined C++ function has its bare name.
	return frame{name: strings.TrimPrefix(name, "llvm::"), source: source, inC: !hasParameters && !cxxSource.MatchString(source)}
}

// splitSource takes apart "function file:line:column (library+offset) (BuildId: id)", of which each part may be missing.
func splitSource(text string) (signature, source string) {
	text, _, _ = strings.Cut(text, " (BuildId: ")
	at := strings.LastIndexByte(text, '(')
	if at >= 0 && strings.Contains(text[at:], "+0x") && strings.HasSuffix(text, ")") {
		text = text[:at]
	}
	text = strings.TrimSuffix(strings.TrimSpace(text), " <null>")
	at = strings.Index(text, " /") // an absolute path may have spaces
	if at < 0 {
		at = max(0, strings.LastIndexByte(text, ' '))
	}
	match := sourceSuffix.FindStringSubmatch(text[at:])
	switch {
	case match == nil:
		return text, ""
	case match[2] == "0":
		return text[:at], ""
	}
	return text[:at], path.Clean(match[1]) + ":" + match[2]
}

// firstStack reads the frames of the first stack in a tool's output.
func firstStack(output string) (stack []frame) {
	for text := range strings.Lines(output) {
		text = strings.TrimSuffix(text, "\n")
		f, ok := readFrame(text)
		if len(stack) > 0 && (strings.HasPrefix(strings.TrimLeft(text, " "), "#0 ") || strings.HasPrefix(text, "Stack dump")) {
			break
		}
		if ok {
			stack = append(stack, f)
		}
	}
	return stack
}

// rustStack reads the backtrace of a panic.
func rustStack(output string) (stack []frame) {
	_, output, _ = strings.Cut(output, "stack backtrace:\n")
	for text := range strings.Lines(output) {
		match := rustFrame.FindStringSubmatch(text)
		if match != nil {
			// "<Type as Trait>::method" is named for its type.
			name, _, _ := strings.Cut(withoutBrackets(strings.TrimPrefix(match[1], "<")), "::{")
			name = strings.Trim(asTrait.ReplaceAllString(name, ""), ":")
			stack = append(stack, frame{name: strings.ReplaceAll(name, "::::", "::")})
		} else if !strings.HasPrefix(text, " ") {
			break
		}
	}
	return stack
}

var asTrait = regexp.MustCompile(`( as [^>]*)?>|\[[0-9a-f]+\]`)

// ownFrames drops the frames without a name, those of libraries and plumbing, and repetitions.
func ownFrames(stack []frame) []frame {
	return compact(slices.DeleteFunc(slices.Clone(stack), func(f frame) bool {
		return f.name == "" || f.inC || plumbing.MatchString(f.name) || strings.Contains(f.source, "/include/c++/")
	}))
}

func compact(stack []frame) []frame {
	return slices.CompactFunc(stack, func(a, b frame) bool { return a.name == b.name })
}

// recursing returns the functions that fill a stack, sorted. Where a recursion overflows is chance; what recurses is not.
func recursing(stack []frame) []frame {
	frames := ownFrames(stack[len(stack)/2:])
	slices.SortFunc(frames, func(a, b frame) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.source, b.source)) })
	return compact(frames)
}

var (
	unnamedScopes = strings.NewReplacer("(anonymous namespace)::", "", "{anonymous}::", "")
	decltype      = regexp.MustCompile(`^(?:static )?decltype ?\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`)
	operatorName  = regexp.MustCompile(`^operator(\(\)|\[\]|<=>|<<=?|[<>]=|>>=?|[<>]|->|[-+*/%^&|~!=,]+| [\w:]+)`)
)

// qualifiedName returns the name in a C++ function's signature. A lambda has that of the function around it.
func qualifiedName(signature string) (name string, hasParameters bool) {
	signature = unnamedScopes.Replace(signature)
	signature = signature[len(decltype.FindString(signature)):]
	var b strings.Builder
	depth := 0
	for i := range len(signature) {
		switch c := signature[i]; {
		case c == '<' || c == '[':
			depth++
		case (c == '>' || c == ']') && depth > 0:
			depth--
		case depth > 0:
		case c == '(':
			return b.String(), true
		case c == ' ' || c == '*' || c == '&':
			b.Reset() // that was the return type
		default:
			if c == 'o' && (b.Len() == 0 || signature[i-1] == ':') {
				operator := operatorName.FindString(signature[i:])
				if operator != "" {
					return b.String() + operator, strings.Contains(signature[i+len(operator):], "(")
				}
			}
			b.WriteByte(c)
		}
	}
	return b.String(), false
}
