package lit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// compiler notes a run, or why there is none, and returns what the compiler prints.
func (s *shell) compiler(program string, arguments []string, in stream, expected Expectation, unclear error) stream {
	options, in, err := s.options(arguments, in)
	// Only a build with assertions has the options that are dropped here, and they change no output.
	c := runline.Command{Command: toolcmd.New(program, options...).WithoutFiles().Without("debug", "debug-only")}
	if program == "fixpoint" && err == nil {
		c, err = parseCheck(options)
	}
	c.Command = c.Where(func(o toolcmd.Option) bool { return !isDiscarded(o) || !namesFolder.MatchString(o.Name()) })
	err = cmp.Or(unclear, vet(c.Command), err, missingInput(c.Command), in.err)
	if err != nil {
		s.skip(err)
		return unknowable("its input comes from a line that was skipped")
	}
	s.Runs = append(s.Runs, Run{Command: c, Line: s.line, Expectation: expected, input: in})
	return in.through(func(compile Compile, text []byte) ([]byte, error) { return compile(c.Command, text) })
}

var (
	temporaryPattern    = regexp.MustCompile(`%t[^\s,;)}>'"]*`)
	substitutionPattern = regexp.MustCompile(`%[{a-zA-Z][\w}-]*`)
	// namesFolder matches the options under whose path a compiler makes files, which it cannot do under /dev/null.
	namesFolder = regexp.MustCompile(`(?:dir|directory|folder|prefix)$`)
	// namesInput matches the options whose file a compiler reads. An option of an earlier compiler has written it.
	namesInput = regexp.MustCompile(`(?:^|-)(?:read|input|import|use|replay|profile-file)(?:-|$)`)
)

// isDiscarded reports whether an option named a temporary file, which [shell.options] has replaced.
func isDiscarded(o toolcmd.Option) bool { return o.Value() == os.DevNull }

func missingInput(c toolcmd.Command) error {
	for _, o := range c.Options {
		if isDiscarded(o) && namesInput.MatchString(o.Name()) {
			return fmt.Errorf("-%s needs a file that Fixpoint does not keep", o.Name())
		}
	}
	return nil
}

// options separates the input from the options, and gives those the paths that they mean.
func (s *shell) options(arguments []string, in stream) (options []string, _ stream, err error) {
	inputs := 0
	for _, word := range arguments {
		if word != os.DevNull && s.exists(word) || strings.HasPrefix(word, "%t") && isProgram(word) {
			in, inputs = s.open(word), inputs+1
			if inputs > 1 {
				err = cmp.Or(err, errors.New("the compiler reads several files"))
			}
			continue
		}
		word = temporaryPattern.ReplaceAllStringFunc(word, func(file string) string {
			if s.exists(file) {
				err = cmp.Or(err, fmt.Errorf("an option needs the file %s", file))
			}
			return os.DevNull // the compiler would write it
		})
		unknown := substitutionPattern.FindString(strings.ReplaceAll(word, "%S", ""))
		if unknown != "" {
			err = cmp.Or(err, fmt.Errorf("it uses the substitution %s", unknown))
		}
		options = append(options, unescape(strings.ReplaceAll(word, "%S", s.folder)))
	}
	return options, in, err
}

// vet says why a command from an untrusted file must not be run even when it is confined, or returns nil.
func vet(c toolcmd.Command) error {
	switch {
	case c.Tool.InProcess || c.Program == "":
		return nil // its options only choose among rules and passes, which are data
	case c.Unversioned() != c.Tool.Name || !c.Tool.Standard || strings.Contains(c.Program, "/"):
		return fmt.Errorf("%q is not opt, llc or mlir-opt from PATH", c.Program)
	}
	return c.LoadsCode()
}

// parseCheck reads the `fixpoint check` that package runline writes.
func parseCheck(words []string) (c runline.Command, err error) {
	if len(words) == 0 || words[0] != "check" {
		return c, errors.New("of fixpoint's own commands, only check is followed")
	}
	c.Command = toolcmd.New(toolcmd.Builtin)
	for flags := words[1:]; len(flags) > 0; flags = flags[2:] {
		switch {
		case len(flags) > 1 && flags[0] == "--target":
			c.Command, err = toolcmd.Split(flags[1])
			if err != nil {
				return c, err
			}
		case len(flags) > 1 && flags[0] == "--orders":
			c.Order = flags[1]
		case len(flags) > 1 && flags[0] == "--fail-on":
			c.FailOn = flags[1]
		default:
			return c, fmt.Errorf("%q is not --target, --orders or --fail-on with a value", flags[0])
		}
	}
	return c, nil
}
