package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

var (
	assignment = regexp.MustCompile(`^[A-Za-z_]\w*=`)
	// operator matches a word that a user has kept from their own shell, for it to be read as part of the line.
	operator = regexp.MustCompile(`^(&&|;|\||\d?>>?(&\d)?|&>)$`)
	// progress is what ninja and cargo print in front of a command.
	progress = regexp.MustCompile("^\\s*(\\[\\d+/\\d+\\] |Running `)")
)

// lineOf joins words that a shell has already split.
func lineOf(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !operator.MatchString(word) {
			quoted[i] = toolcmd.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

// asTyped returns the command that runs some arguments whole. A shell reads them if they are one line, or have its operators.
func asTyped(args []string) Command {
	_, missing := os.Stat(args[0])
	switch {
	case len(args) == 1 && missing != nil && toolcmd.Quote(args[0]) != args[0]:
		return Command{Words: []string{"sh", "-c", args[0]}}
	case assignment.MatchString(args[0]):
		return Command{Words: append([]string{"env"}, args...)}
	case args[0] == "cd" || slices.Contains(args, "&&"):
		return Command{Words: []string{"sh", "-c", lineOf(args)}}
	}
	return Command{Words: args}
}

// readLine finds the compiler in a line such as `cd lib && CCACHE_DIR=x ccache clang -c a.c && mv a.Tpo a.Po`.
// Nothing else of the line is run.
func readLine(dir, line string) ([]Command, error) {
	prefix := progress.FindString(line)
	if strings.HasSuffix(prefix, "`") {
		line = strings.TrimSuffix(strings.TrimSpace(line[len(prefix):]), "`")
	} else {
		line = line[len(prefix):]
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, fmt.Errorf("cannot split the command into words: %w", err)
	}
	c := Command{Dir: dir}
	for node := range syntax.Preorder(script) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		words, err := c.wordsOf(call)
		if err != nil {
			return nil, fmt.Errorf("cannot split the command into words: %w", err)
		}
		c.Env, words = withoutLaunchers(words)
		switch {
		case len(words) == 2 && words[0] == "cd":
			c.Dir = c.Path(words[1])
		case len(words) > 0 && !slices.Contains([]string{":", "true", "rm", "mkdir", "echo", "set"}, words[0]):
			c.Words = words
			return []Command{c}, nil
		}
	}
	return nil, errors.New("the command names no compiler")
}

// wordsOf expands variables and patterns as a shell in the command's folder would. A command within it is an error.
func (c Command) wordsOf(call *syntax.CallExpr) (words []string, _ error) {
	config := &expand.Config{Env: expand.ListEnviron(append(os.Environ(), "PWD="+c.absolute("."))...), ReadDir2: os.ReadDir}
	for _, variable := range call.Assigns {
		value, err := expand.Literal(config, variable.Value)
		if err != nil {
			return nil, err
		}
		words = append(words, variable.Name.Value+"="+value)
	}
	fields, err := expand.Fields(config, call.Args...)
	return append(words, fields...), err
}

// withoutLaunchers splits off the variables in front of a command, and drops the programs that only start it.
func withoutLaunchers(words []string) (env, command []string) {
	launchers := []string{"ccache", "sccache", "distcc", "icecc", "buildcache", "env", "time", "nice"}
	for i, word := range words {
		if assignment.MatchString(word) {
			env = append(env, word)
		} else if !slices.Contains(launchers, filepath.Base(word)) && !launcherOption.MatchString(word) {
			return env, words[i:]
		}
	}
	return env, nil
}

// launcherOption matches the options of nice and time.
var launcherOption = regexp.MustCompile(`^(-[npv]|(-n?|--adjustment=)?-?\d+)$`)
