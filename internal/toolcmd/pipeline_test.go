package toolcmd

import (
	"fmt"
	"strings"
	"testing"
)

func TestPipelinesAreSpelledBack(t *testing.T) {
	for pipeline, names := range map[string]string{
		"instcombine": "instcombine",
		"function<eager-inv>(sroa<a;b>,loop-mssa(licm,loop-rotate),gvn),print<x(y)>":  "sroa licm loop-rotate gvn print",
		"builtin.module(func.func(canonicalize{a=1,2 top-down=true},cse),symbol-dce)": "canonicalize cse symbol-dce",
	} {
		passes := ParsePipeline(pipeline)
		var got []string
		for _, p := range passes {
			got = append(got, p.Name())
		}
		if strings.Join(got, " ") != names || SpellPipeline(passes) != pipeline {
			t.Errorf("%s: read %q, spelled %s", pipeline, got, SpellPipeline(passes))
		}
	}
	got := fmt.Sprint(ParsePipeline("function(loop(a,b<c>))")[1].Forms())
	if got != "[{[] b} {[] b<c>} {[function loop] b<c>}]" {
		t.Errorf("the forms are %s", got)
	}
}

func TestPassNames(t *testing.T) {
	for printed, want := range map[string]string{
		"InstCombinePass": "instcombine", "instcombine": "instcombine", "JumpThreadingPass": "jump-threading",
		"SLPVectorizerPass": "slp-vectorizer", "EarlyCSEPass": "early-cse", "GVNPass": "gvn", "Legalizer": "legalizer",
		"RISC-V DAG->DAG Pattern Instruction Selection": "isel", "AArch64 Instruction Selection": "isel", "x86-isel": "isel",
		"SelectionDAGISelPass": "isel", "finalize-isel": "finalize-isel", "Some Downstream Pass": "Some Downstream Pass", "": "",
	} {
		got := PassName(printed)
		if got != want {
			t.Errorf("%q is named %q, want %q", printed, got, want)
		}
	}
}

func TestALevelDoesNotMakeAPassAPipeline(t *testing.T) {
	for passes, want := range map[string]string{"loop-unroll<O2>": "loop-unroll", "default<O2>": "", "fatlto-pre-link<O2;thinlto>": ""} {
		got := New("opt", "-passes="+passes).OnlyPass()
		if got != want {
			t.Errorf("%s is the pass %q", passes, got)
		}
	}
}
