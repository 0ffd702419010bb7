package search

import (
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

func TestARewriteIsNovelUntilItIsFamiliar(t *testing.T) {
	program := func(operation string) *ir.Module {
		m, err := llvm.Parse("", []byte("define i8 @f(i8 %x) {\n  %y = "+operation+" i8 %x, 2\n  ret i8 %y\n}\n"))
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	source, shifted := program("mul"), program("shl")
	first := newNovelty(&Pool{})
	if first.isNovel(source, source) {
		t.Error("an unchanged program is novel")
	}
	for range familiarAfter - 1 {
		first.isNovel(source, shifted)
	}
	next := newNovelty((*Pool)(nil).Merge(Result{Feedback: Feedback{Written: first.counted}}))
	if !next.isNovel(source, shifted) || next.isNovel(source, shifted) {
		t.Error("the next shard does not go on counting")
	}
	if !next.isNovel(source, program("shl nsw")) {
		t.Error("a new flag is not novel")
	}
}
