package fuzz

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/campaign"
	"github.com/fixpoint/fixpoint/fuzz/internal/rawinput"
	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
	"github.com/fixpoint/fixpoint/internal/sealed"
)

// Import is Run on the programs that a fuzzer's inputs stand for: the files that `go test -fuzz` or go-fuzz saved
// when package fuzztest failed, or the folders that hold them. The settings must name one target.
func Import(ctx context.Context, store *corpus.Store, s Settings, paths []string) (Summary, error) {
	if len(s.Targets) != 1 {
		return Summary{}, errors.New("a fuzzer's inputs belong to one target")
	}
	all, err := rawinput.Read(paths)
	if err != nil {
		return Summary{}, err
	}
	s.Count = len(all)
	target := sealed.Open(s.Targets[0])
	profile := target.Profile()
	run := func(ctx context.Context, t shard.Task) (shard.Report, error) {
		report := shard.Report{Version: profile.Version}
		for _, input := range all[t.Index*profile.ShardSize:][:t.Count] {
			outcome, program, err := rawinput.Check(ctx, target, input)
			if err != nil {
				return report, err
			}
			report.Result.Count(outcome)
			if program != nil {
				report.Result.Findings = append(report.Result.Findings, search.NewFinding(program, outcome, profile))
			}
		}
		return report, nil
	}
	name := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", all)))
	return campaign.Run(ctx, store, s, campaign.Source{Run: run, Failures: true, Name: name})
}
