package oracle

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/compiler"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle/internal/rulecheck"
)

// RuleReport is the verdict on one rewrite rule of the built-in compiler. Its fields are:
//
//   - Name string
//   - Place string: the file, line and column of the rule
//   - Result (embedded): a miscompile for an unsound rule, a hang for one that loops, and unknown for one that
//     applied to nothing
//   - Program string: a program that shows the finding
//   - Instances int: how many functions were compared before and after the rule
//   - Programs int: how many were compiled in search of a loop
type RuleReport = rulecheck.Report

// CheckRules tests the rules in the given files, or with no file the built-in rules. It tries each rule on every
// input at small widths and on samples at 8 to 64 bits, then looks for loops with all the other rules in several
// worklist orders. A malformed file is an error that gives line and column.
func CheckRules(ctx context.Context, files ...string) ([]RuleReport, error) {
	c, err := compiler.New(compiler.Options{RuleFiles: files})
	if err != nil {
		return nil, err
	}
	checker := rulecheck.Checker{Rules: sealed.Open(c).Rules(len(files) > 0)}
	if len(checker.Rules) == 0 {
		return nil, fmt.Errorf("%s has no rules", files[0])
	}
	reports := make([]RuleReport, len(checker.Rules))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range reports {
		group.Go(func() (err error) {
			reports[i], err = checker.Check(ctx, i)
			return err
		})
	}
	err = group.Wait()
	if err != nil {
		return nil, err
	}
	return reports, nil
}
