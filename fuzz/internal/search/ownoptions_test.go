package search

import (
	"fmt"
	"testing"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

func TestEachSeedOfEachCommandIsRunInARound(t *testing.T) {
	p := judge.Profile{Command: toolcmd.New("llc"), ShardSize: 10 * replayEvery}
	programs := map[string][]string{"opt -O2": {"another tool's"}}
	for command, count := range map[string]int{"llc -O0": 1, "llc -O1": 10, "llc -O2": 95, "": 11} {
		for i := range count {
			programs[command] = append(programs[command], fmt.Sprint(command, i))
		}
	}
	const round = 1 + 1 + 10 + 2
	runs := map[string]int{}
	for index := range 2 * round {
		shard := Shard{Seed: 3, Index: index, Seeds: seedsByCommand(programs)}
		group, turn := shard.groupOf(p)
		shard.turn = turn
		for _, text := range shard.replays(p, group.Texts) {
			runs[text]++
			if index >= round || runs[text] > 1 {
				t.Errorf("shard %d runs %q as it stands", index, text)
			}
		}
	}
	if len(runs) != 1+10+95+11 {
		t.Errorf("%d seeds were run", len(runs))
	}
}

func TestACommandGetsTheTripleOfItsProgram(t *testing.T) {
	program := []byte("target triple = \"aarch64\"\n")
	got := ownCommand(toolcmd.New("llc", "-mattr=+sve"), program)
	if got != "llc -mattr=+sve -mtriple=aarch64" {
		t.Errorf("got %q", got)
	}
}
