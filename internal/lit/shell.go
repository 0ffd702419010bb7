package lit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/fixpoint/fixpoint/internal/irfile"
)

// shell follows RUN lines on files that exist only in memory. Paths keep lit's %s, %S and %t.
type shell struct {
	Test
	// folder is where the test lies, and cwd where its commands run.
	folder, cwd string
	files       map[string]stream
	line        int
	// firstOther says why the first command that is no compiler was not followed.
	firstOther string
}

func newShell(name string, text []byte) *shell {
	return &shell{folder: filepath.Dir(name), files: map[string]stream{"%s": constant("", text), os.DevNull: constant("", nil)}}
}

// skip keeps the first reason for each line.
func (s *shell) skip(reason error) {
	n := len(s.Skipped)
	if n == 0 || s.Skipped[n-1].Line != s.line {
		s.Skipped = append(s.Skipped, Skip{s.line, reason.Error()})
	}
}

func (s *shell) follow(l line) {
	s.line = l.number
	if l.err != nil {
		s.skip(l.err)
		return
	}
	if l.unmet != "" {
		s.skip(errors.New("it needs " + l.unmet))
	}
	text := strings.NewReplacer("%/s", "%s", "%/S", "%S", "%/p", "%S", "%/t", "%t", "%/T", "%t.dir", "%T", "%t.dir", "%p/", "%S/").Replace(l.text)
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		s.skip(fmt.Errorf("it cannot be split into words (%w)", err))
		return
	}
	s.sequence(file.Stmts, unknowable("the compiler is given no input"))
}

// sequence returns what the statements print.
func (s *shell) sequence(statements []*syntax.Stmt, in stream) stream {
	out := constant("", nil)
	for i, statement := range statements {
		printed := s.statement(statement, in)
		if i == 0 {
			out = printed
		} else {
			out = out.followedBy(printed)
		}
	}
	return out
}

func (s *shell) statement(statement *syntax.Stmt, in stream) (out stream) {
	for _, r := range statement.Redirs {
		if r.Op == syntax.RdrIn {
			name, _ := literal(r.Word)
			in = s.open(name)
		}
	}
	switch c := statement.Cmd.(type) {
	case nil:
		out = constant("", nil)
	case *syntax.CallExpr:
		out = s.call(c, in, Expectation{Fails: statement.Negated})
	case *syntax.BinaryCmd:
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			out = s.statement(c.Y, s.statement(c.X, in))
		} else {
			out = s.sequence([]*syntax.Stmt{c.X, c.Y}, in)
		}
	case *syntax.Subshell:
		out = s.sequence(c.Stmts, in)
	case *syntax.Block:
		out = s.sequence(c.Stmts, in)
	case *syntax.DeclClause:
		out = constant("", nil)
	default:
		out = unknowable("it needs a shell's control flow")
		s.skip(out.err)
	}
	for _, r := range statement.Redirs {
		switch name, _ := literal(r.Word); {
		case r.N != nil && r.N.Value != "1":
		case r.Op == syntax.RdrOut || r.Op == syntax.RdrAll:
			out = s.write(name, out)
		case r.Op == syntax.AppOut && s.exists(name):
			out = s.write(name, s.open(name).followedBy(out))
		case r.Op == syntax.AppOut:
			out = s.write(name, out)
		}
	}
	return out
}

func (s *shell) call(c *syntax.CallExpr, in stream, expected Expectation) stream {
	var words []string
	var unclear error
	for _, assignment := range c.Assigns {
		if assignment.Name != nil {
			words = append(words, assignment.Name.Value+"=")
		}
	}
	for _, word := range c.Args {
		text, err := literal(word)
		words, unclear = append(words, text), cmp.Or(unclear, err)
	}
	for ; len(words) > 0; words = words[1:] {
		variable, _, assigns := strings.Cut(words[0], "=")
		if assigns && loadsCode.MatchString(variable) {
			unclear = fmt.Errorf("%s loads code", variable)
		}
		expected.Fails = expected.Fails || words[0] == "not"
		expected.Crashes = expected.Crashes || words[0] == "--crash"
		if !assigns && !slices.Contains([]string{"not", "--crash", "env"}, words[0]) {
			return s.command(words, in, expected, unclear)
		}
	}
	return constant("", nil)
}

// loadsCode matches the variables that choose what code runs. No variable is passed on to a compiler.
var loadsCode = regexp.MustCompile(`^(?:LD_.*|DYLD_.*|PATH)$`)

var (
	escaped       = regexp.MustCompile(`\\(.)`)
	escapedQuoted = regexp.MustCompile(`\\(["\\$` + "`" + `])`)
	errExpansion  = errors.New("it needs a shell to expand a word")
)

// literal returns a word without its quotes.
func literal(word *syntax.Word) (string, error) { return unquote(word.Parts, escaped) }

func unquote(parts []syntax.WordPart, escapes *regexp.Regexp) (text string, err error) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += escapes.ReplaceAllString(part.Value, "$1")
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			inner, failed := unquote(part.Parts, escapedQuoted)
			text, err = text+inner, cmp.Or(err, failed)
		default:
			err = errExpansion
		}
	}
	return text, err
}

func (s *shell) resolve(name string) string {
	switch {
	case strings.HasPrefix(name, "%S/"):
		return name // cleaning would cancel %S against ".."
	case strings.HasPrefix(name, "%") || path.IsAbs(name):
		return path.Clean(name)
	}
	return path.Join(s.cwd, name)
}

func (s *shell) exists(name string) bool {
	_, ok := s.files[s.resolve(name)]
	return ok || isBesideTest(s.resolve(name))
}

// isBesideTest reports whether a name is that of another program in the test suite. No other file on disk is read.
func isBesideTest(name string) bool {
	return strings.HasPrefix(name, "%S/") && isProgram(name)
}

func isProgram(name string) bool {
	return slices.Contains([]string{".ll", ".mlir", ".mir", ".bc"}, path.Ext(name))
}

func (s *shell) open(name string) stream {
	resolved := s.resolve(name)
	content, ok := s.files[resolved]
	if ok {
		return content
	}
	if !isBesideTest(resolved) {
		return unknowable("it reads " + name + ", which no line that was followed makes")
	}
	relative := strings.TrimPrefix(resolved, "%S/")
	file := filepath.Join(s.folder, relative)
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return unknowable("it reads " + file + ", which is not there")
	}
	return stream{part: relative, read: func(Compile) ([]byte, error) { return irfile.Read(file) }}
}

// write returns what is left on standard output.
func (s *shell) write(name string, content stream) stream {
	if name == "-" || name == "" {
		return content
	}
	if name != os.DevNull {
		s.files[s.resolve(name)] = content
	}
	return constant("", nil)
}
