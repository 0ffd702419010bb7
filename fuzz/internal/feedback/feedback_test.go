package feedback

import (
	"slices"
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

func TestOnlyTheFirstProgramToRunABlockIsKept(t *testing.T) {
	program := func(text string, blocks ...judge.Block) Program { return Program{record.Kept{Text: text}, blocks} }
	c := NewCollection("build", nil)
	first := c.Add(Gain{Programs: []Program{program("first", 1, 2)}, Uncredited: []judge.Block{3}})
	before := c.Corpus()
	second := c.Add(Gain{Programs: []Program{program("late", 2, 3), program("second", 3, 4)}})
	if len(second.Programs) != 1 || second.Programs[0].Text != "second" || !slices.Equal(second.Blocks, []judge.Block{4}) {
		t.Errorf("the second gain added %+v", second)
	}
	if len(before.Blocks) != 3 || len(before.Parents) != 1 {
		t.Errorf("a corpus that was handed out became %+v", before)
	}
	stored := NewCollection("build", []record.Coverage{first, second}).Corpus()
	if !slices.Equal(stored.Blocks, c.Corpus().Blocks) || !slices.Equal(stored.Parents, c.Corpus().Parents) {
		t.Errorf("the store gives back %+v", stored)
	}
}

func TestParentsAreWeighed(t *testing.T) {
	const own, other = "llc -mtriple=riscv64", "llc -mtriple=x86_64"
	corpus := &Corpus{Parents: []record.Kept{
		{Text: "plain", Target: own, Size: 10},
		{Text: "large", Target: own, Size: 40},
		{Text: "from elsewhere", Target: other, Size: 10},
		{Text: "call @llvm.x86.rdtsc", Target: other, Size: 10},
	}}
	parents, c, picks := corpus.ParentsFor(toolcmd.New("llc", "-mtriple=riscv64")), choose.Seeded(1, 0), map[string]int{}
	for range 5000 {
		picks[parents.Pick(c)]++
	}
	plain := picks["plain"]
	if 2*picks["large"] > plain || 2*picks["from elsewhere"] > plain || picks["from elsewhere"] == 0 || len(picks) != 3 {
		t.Errorf("the picks were %v", picks)
	}
}
