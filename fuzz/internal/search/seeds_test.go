package search

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLoadSkipsWhatItCannotRead(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"good.ll": smallSeed, "sub/same.ll": smallSeed, "sub/bad.ll": "define oops", "notes.txt": "no IR",
		"sub/typed.ll": "define i8 @g(i8* %p) {\n  %v = load i8, i8* %p\n  ret i8 %v\n}",
	} {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err != nil {
			t.Fatal(err)
		}
		err = os.WriteFile(path, []byte(text), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
	var skipped []error
	skip := func(err error) { skipped = append(skipped, err) }
	seeds, err := LoadSeeds(t.Context(), []string{dir}, nil, skip)
	if err != nil || seeds.Len() != 2 || len(skipped) != 1 || !strings.Contains(skipped[0].Error(), "bad.ll:1:") {
		t.Fatalf("got %q, %v, and skipped %v", seeds.Texts(), err, skipped)
	}
	if !strings.Contains(seeds.Texts()[0], "(ptr %p)") {
		t.Errorf("typed pointers should become opaque:\n%s", seeds.Texts()[0])
	}
	for _, path := range []string{"missing", "sub/bad.ll"} {
		_, err := LoadSeeds(t.Context(), []string{filepath.Join(dir, path)}, nil, skip)
		if err == nil {
			t.Errorf("%s gave no error", path)
		}
	}
}

func TestASeedHoldsJustWhatItsFunctionNeeds(t *testing.T) {
	texts := seedsOf(t, `%pair = type { i8, i8 }
$a = comdat any
@table = constant ptr @leaf
@other = global i8 0
declare void @leaf()
define ptr @a() comdat {
  %v = load ptr, ptr @table, !tbaa !0, !nonnull !2
  ret ptr %v
}
define %pair @b() {
  ret %pair zeroinitializer
}
!0 = !{!1, !1, i64 0}
!1 = !{!"any"}
!2 = !{}`).Texts()
	for i, want := range []struct{ has, lacks []string }{
		{[]string{"%pair = type"}, []string{"@table", "@a"}},
		{[]string{"@table =", "declare void @leaf", "!nonnull"}, []string{"@other", "%pair", "comdat", "tbaa"}},
	} {
		for _, part := range want.has {
			if !strings.Contains(texts[i], part) {
				t.Errorf("no %s in\n%s", part, texts[i])
			}
		}
		for _, part := range want.lacks {
			if strings.Contains(texts[i], part) {
				t.Errorf("%s is left in\n%s", part, texts[i])
			}
		}
	}
}

func TestAShardKeepsToOneMachine(t *testing.T) {
	seeds := seedsOf(t, "target datalayout = \"E\"\n"+smallSeed, "target triple = \"riscv64\"\n"+smallSeed)
	machines := map[string]bool{}
	for index := 1; index < 12; index++ {
		target := &recorder{}
		_, err := Run(t.Context(), target, Shard{Index: index, Count: 20, Seeds: seeds})
		if err != nil {
			t.Fatal(err)
		}
		first := target.programs[0]
		machines[first.DataLayout+first.Triple] = true
		for _, m := range target.programs {
			if m.DataLayout != first.DataLayout || m.Triple != first.Triple {
				t.Fatalf("shard %d mixes machines", index)
			}
		}
	}
	if len(machines) != 2 || !machines["E"] || !machines["riscv64"] {
		t.Errorf("the shards were for %v", machines)
	}
}

func TestManyUnreadableSeedsTakeOneLine(t *testing.T) {
	var skipped []error
	texts := append(slices.Repeat([]string{"define oops"}, 20), smallSeed)
	_, err := LoadSeeds(t.Context(), nil, texts, func(err error) { skipped = append(skipped, err) })
	if err != nil || len(skipped) != 1 || !strings.HasPrefix(skipped[0].Error(), "20 of 21 seed files could not be used") {
		t.Errorf("got %v, and skipped %v", err, skipped)
	}
}
