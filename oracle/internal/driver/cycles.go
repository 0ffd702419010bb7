package driver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

func (filter) Cycles(context.Context, []byte, [][]string) ([]int, error) {
	return nil, errors.ErrUnsupported
}

var totalCycles = regexp.MustCompile(`Total Cycles: +(\d+)`)

// Cycles has llvm-mca run each sequence once, from top to bottom.
func (t llc) Cycles(ctx context.Context, text []byte, sequences [][]string) (cycles []int, _ error) {
	path, err := t.Sibling("llvm-mca")
	if err != nil {
		return nil, err
	}
	var input bytes.Buffer
	if t.command.Value("x86-asm-syntax") == "intel" {
		input.WriteString(".intel_syntax noprefix\n")
	}
	for _, instructions := range sequences {
		fmt.Fprintf(&input, "/*LLVM-MCA-BEGIN*/\n%s\n/*LLVM-MCA-END*/\n", strings.Join(instructions, "\n"))
	}
	triple := t.machine(text)
	cpu := t.command.Value("mcpu")
	if cpu == "" || cpu == "generic" {
		cpu = toolcmd.ModelCPU(triple)
	}
	c := t.process(path, input.Bytes())
	c.CPU = max(c.CPU, time.Minute)
	c.Args = append(t.command.Only("mattr").Arguments(), "-mtriple="+strings.Replace(triple, "x86-64", "x86_64", 1), "-mcpu="+cpu,
		"-iterations=1", "-instruction-info=false", "-resource-pressure=false")
	result, err := t.processes.Run(ctx, c)
	for _, match := range totalCycles.FindAllSubmatch(result.Stdout, -1) {
		n, _ := strconv.Atoi(string(match[1])) // the pattern has matched digits
		cycles = append(cycles, n)
	}
	// It goes on after a line that it cannot read, and would time the rest.
	_, complaint, failed := strings.Cut(string(result.Stderr), "error: ")
	complaint, _, _ = strings.Cut(complaint, "\n")
	switch {
	case err != nil || result.Succeeded() && !failed && len(cycles) == len(sequences):
		return cycles, err
	case strings.HasPrefix(complaint, "unable to") || bytes.Contains(result.Stderr, []byte("not a recognized processor")):
		return nil, fmt.Errorf("llvm-mca has no model of %s for %s", cpu, triple)
	}
	return nil, judge.Reject(errors.New("llvm-mca: " + cmp.Or(complaint, "it failed")))
}
