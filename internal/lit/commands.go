package lit

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// command follows one command and returns what it prints. unclear says why its words may not be what a shell would see.
func (s *shell) command(words []string, in stream, expected Expectation, unclear error) stream {
	program := toolcmd.New(words[0])
	arguments, output := cutOutput(words[1:])
	if unclear != nil {
		in = stream{err: unclear}
	}
	if program.Tool.Standard || program.Tool.InProcess || words[0] == "fixpoint" {
		return s.write(output, s.compiler(words[0], arguments, in, expected, unclear))
	}
	other := fmt.Errorf("%q is not opt, llc or mlir-opt from PATH", words[0])
	s.firstOther = cmp.Or(s.firstOther, other.Error())
	if unclear != nil {
		return s.write(output, in)
	}
	switch name := program.Unversioned(); name {
	case "cat", "llvm-as", "llvm-dis": // a compiler reads text and bitcode alike
		return s.write(output, s.concatenate(operands(arguments), in))
	case "sed":
		return s.filter(parseSed, arguments, in)
	case "grep":
		return s.filter(parseGrep, arguments, in)
	case "echo":
		return constant("", []byte(unescape(strings.Join(arguments, " "))+"\n"))
	case "tee":
		for _, file := range operands(arguments) {
			s.write(file, in)
		}
		return in
	case "cd", "cp", "mv", "split-file":
		s.arrange(name, operands(arguments))
		return constant("", nil)
	case "FileCheck", "diff", "cmp", "rm", "mkdir":
		return constant("", nil)
	}
	// Most other commands only look at what a compiler made.
	if slices.Contains(arguments, "%s") {
		s.skip(other)
	}
	return s.write(output, unknowable("its input comes from "+words[0]+", which Fixpoint does not run"))
}

func unescape(word string) string { return strings.ReplaceAll(word, percent, "%") }

// cutOutput takes out -o and its file.
func cutOutput(words []string) (rest []string, output string) {
	for i := 0; i < len(words); i++ {
		switch word := strings.Replace(words[i], "--o", "-o", 1); {
		case word == "-o" && i+1 < len(words):
			i++
			output = words[i]
		case word == "-o-" || strings.HasPrefix(word, "-o=") || strings.HasPrefix(word, "-o%") || strings.HasPrefix(word, "-o/"):
			output = strings.TrimPrefix(word[2:], "=")
		default:
			rest = append(rest, words[i])
		}
	}
	return rest, output
}

func operands(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word != "-" && strings.HasPrefix(word, "-") })
}

// concatenate reads the files, or else standard input.
func (s *shell) concatenate(files []string, in stream) stream {
	all := in
	for i, file := range files {
		next := in
		if file != "-" {
			next = s.open(file)
		}
		if i > 0 {
			next = all.followedBy(next)
		}
		all = next
	}
	return all
}

func (s *shell) filter(parse func([]string) (edits, []string, error), arguments []string, in stream) stream {
	script, files, err := parse(arguments)
	if err != nil {
		return stream{err: err}
	}
	return s.concatenate(files, in).through(func(_ Compile, text []byte) ([]byte, error) { return script.apply(text) })
}

// arrange follows the commands that only put files in place.
func (s *shell) arrange(command string, files []string) {
	switch {
	case command == "cd" && len(files) == 1:
		s.cwd = s.resolve(files[0])
	case len(files) != 2:
	case command != "split-file":
		s.write(files[1], s.open(files[0]))
	default:
		whole := s.open(files[0])
		if whole.err != nil || whole.steps > 0 {
			return // the names of its parts are not known yet
		}
		text, _ := whole.read(nil) // an unreadable file has no parts, which the lines that read them report
		for _, part := range namedParts(text) {
			s.write(path.Join(files[1], part.Name), constant(part.Name, part.Text))
		}
	}
}
