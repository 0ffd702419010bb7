package narrow

import (
	"slices"
	"testing"
)

const printed = "verify,forceattrs,function<eager-inv>(simplifycfg<bonus=1;keep-loops>,early-cse<>,loop-mssa(licm<allowspeculation>)," +
	"correlated-propagation,instsimplify),require<globals-aa>,cgscc(devirt<4>(inline,function(instcombine<max-iterations=1>))),print\n"

func TestPipelineSurvivesParsing(t *testing.T) {
	if got := "verify," + spell(parsePipeline(printed)) + ",print\n"; got != printed {
		t.Errorf("got %s", got)
	}
}

func TestLoggedNamesFindTheirPass(t *testing.T) {
	for logged, want := range map[string][]string{
		"InstCombinePass":                {"instcombine", "instcombine<max-iterations=1>"},
		"instcombine":                    {"instcombine", "instcombine<max-iterations=1>"},
		"LICMPass":                       {"licm", "licm<allowspeculation>", "function<eager-inv>(loop-mssa(licm<allowspeculation>))"},
		"CorrelatedValuePropagationPass": {"correlated-propagation"},
		"InlinerPass":                    {"inline"},
	} {
		if got := pipelinesFor(logged, parsePipeline(printed)); !slices.Equal(got[:len(want)], want) {
			t.Errorf("%s: tries %q", logged, got)
		}
	}
}

func TestThinKeepsWhatIsNeeded(t *testing.T) {
	var last []int
	err := thin([]int{1, 2, 3, 4, 5, 6, 7}, func(kept []int) (bool, error) {
		enough := slices.Contains(kept, 2) && slices.Contains(kept, 7)
		if enough {
			last = kept
		}
		return enough, nil
	})
	if err != nil || !slices.Equal(last, []int{2, 7}) {
		t.Errorf("kept %v, %v", last, err)
	}
}
