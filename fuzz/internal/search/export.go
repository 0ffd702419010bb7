package search

import (
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/pack"
)

// Packed renames kept programs and puts up to most of them into each module.
func Packed(texts []string, most int) (modules [][]byte, err error) {
	var programs []*ir.Module
	var queue []int
	taken := names{}
	for i, text := range texts {
		m, err := llvm.Parse("a kept program", []byte(text))
		if err != nil {
			return nil, err
		}
		taken.claim(m, "f"+strconv.Itoa(i))
		programs, queue = append(programs, m), append(queue, i)
	}
	for len(queue) > 0 {
		var p *pack.Pack
		p, queue = pack.First(programs, queue, most)
		modules = append(modules, irtext.Print(p.Module))
	}
	return modules, nil
}
