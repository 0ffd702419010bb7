// Package rawinput turns the bytes of a coverage-guided fuzzer into programs.
package rawinput

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// maxSize is far above what go-fuzz or go test would write.
const maxSize = 16 << 20

// Check judges the program that an input stands for. It returns the program's text only if it fails.
func Check(ctx context.Context, target judge.Target, input []byte) (judge.Outcome, []byte, error) {
	abilities := target.Abilities()
	if abilities.Tool.IsFilter() {
		// An input must mean the same for a Go function and for the command that wraps it.
		abilities = judge.Abilities{Profile: judge.Profile{Command: toolcmd.New(toolcmd.Filter)}}
	}
	program := gen.FromBytes(input, abilities)
	outcome, err := judge.CheckOrRefuse(ctx, target, judge.Program{Name: "the input", Module: program}, judge.Options{Effort: judge.Quick})
	if err != nil || !outcome.Verdict.IsFailure() {
		return outcome, nil, err
	}
	return outcome, llvm.Print(program), nil
}

// Read returns the inputs in files and folders, as `go test -fuzz` and go-fuzz write them.
func Read(paths []string) (inputs [][]byte, err error) {
	for _, root := range paths {
		info, err := os.Stat(root)
		if err == nil && info.IsDir() {
			root += string(filepath.Separator) // or WalkDir would take a link to a folder for a file
		}
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			// go-fuzz puts two notes beside each crasher.
			if err != nil || entry.IsDir() || strings.HasSuffix(path, ".output") || strings.HasSuffix(path, ".quoted") {
				return err
			}
			input, err := readFile(path)
			inputs = append(inputs, input)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(inputs) == 0 {
		return nil, fmt.Errorf("there is no input in %s", strings.Join(paths, ", "))
	}
	return inputs, nil
}

var goInput = regexp.MustCompile(`^go test fuzz v1\r?\n\[\]byte\((.*)\)\s*$`)

func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSize {
		return nil, fmt.Errorf("%s is not a fuzzer's input, which is a file of at most %d MiB", path, maxSize>>20)
	}
	extension := filepath.Ext(path)
	if extension == ".ll" || extension == ".mlir" {
		return nil, fmt.Errorf("%s is a program and not a fuzzer's input: give it to `fixpoint reduce`", path)
	}
	data, err := os.ReadFile(path)
	if err != nil || !strings.HasPrefix(string(data), "go test fuzz ") {
		return data, err
	}
	match := goInput.FindSubmatch(data)
	if match != nil {
		text, err := strconv.Unquote(string(match[1]))
		if err == nil {
			return []byte(text), nil
		}
	}
	return nil, fmt.Errorf("%s is the input of a fuzz test that does not take one []byte", path)
}
