package search

import (
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
)

func TestVariedOptionsReplaceOnlyTheirOwn(t *testing.T) {
	opt := judge.Profile{Command: toolcmd.New("opt", "-O2", "-passes", "instcombine", "-keep")}
	llc := judge.Profile{Command: toolcmd.New("llc", "-mtriple=aarch64", "--mattr=+mine", "-keep"), Machine: "aarch64"}
	for _, test := range []struct {
		profile      judge.Profile
		vary, prefix string
	}{
		{opt, "passes", "-keep -passes=function("},
		{opt, "pipelines", "-keep -passes="},
		{llc, "cpus", "-mtriple=aarch64 -keep -mattr=+"},
		{llc, "triples", "-keep -mtriple="},
	} {
		c, drawn := choose.Seeded(1, 0), map[string]bool{}
		for range 50 {
			options := strings.Join(drawCommand(c, test.profile, []string{test.vary}).Arguments(), " ")
			if drawn[options] = true; !strings.HasPrefix(options, test.prefix) || strings.Contains(options, "mine") {
				t.Fatalf("varying %s gave %s", test.vary, options)
			}
		}
		if len(drawn) < 4 {
			t.Errorf("varying %s gave only %v", test.vary, drawn)
		}
	}
	for _, vary := range []string{"cpus", "colours"} {
		if (Settings{Vary: []string{vary}}).Check(opt) == nil {
			t.Errorf("opt agreed to vary its %s", vary)
		}
	}
}

func TestOptKnowsEverySinglePass(t *testing.T) {
	testenv.Need(t, "opt-22")
	target, err := oracle.NewTarget(t.Context(), "opt-22 -passes=function("+strings.Join(singlePasses, ",")+")", oracle.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	defer target.Close()
	variant, err := varied(t.Context(), sealed.Open(target), Shard{Settings: Settings{Vary: []string{"passes"}}})
	if err != nil || strings.Contains(variant.Profile().String(), ",") {
		t.Errorf("got %v, %v; want a single pass", variant, err)
	}
}
