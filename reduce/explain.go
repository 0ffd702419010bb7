package reduce

import (
	"context"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce/internal/explain"
)

// An Explanation says where and how a compiler fails.
type Explanation struct {
	// Result holds the pass, the function and the frames, and the steps of a loop or the witness of a miscompile.
	oracle.Result
	Target string `json:"target,omitempty"`
	// Notes are sentences on what further runs showed, such as whether memory grows.
	Notes []string `json:"notes,omitempty"`
	// Exhibits holds what the compiler prints as it crashes or miscompiles.
	Exhibits oracle.Exhibits `json:"exhibits,omitzero"`
	// Versions says of each version of the tool whether the bug shows there, the oldest first.
	Versions []Attempt `json:"versions,omitempty"`
	// Workaround holds words to add to the command that was given, with which it has been seen to get through.
	Workaround []string `json:"workaround,omitempty"`
}

// Explain explains the failure of a program as it stands.
func Explain(ctx context.Context, target *oracle.Target, program []byte, o Options) (*Explanation, error) {
	c, err := readFailure(ctx, sealed.Open(target), program, o)
	if err != nil {
		return nil, err
	}
	c, family, err := explainBlowup(ctx, c)
	if err != nil {
		return nil, err
	}
	e, err := explainFailure(ctx, c, func() ([]Attempt, error) { return tryVersions(ctx, c, family, o) })
	if err != nil {
		return nil, err
	}
	e.Workaround, err = findWorkaround(ctx, c, o)
	return e, err
}

func explainFailure(ctx context.Context, c judge.Case, versions func() ([]Attempt, error)) (*Explanation, error) {
	e := &Explanation{Target: c.Target.Profile().String()}
	var err error
	e.Result, e.Notes, err = explain.Failure(ctx, c)
	if err != nil {
		return nil, err
	}
	e.Notes = append(e.Notes, growthNotes(e.Result)...)
	e.Exhibits, err = explain.Exhibits(ctx, c)
	if err != nil {
		return nil, err
	}
	if c.Target.Profile().Tool.Standard {
		e.Versions, err = versions()
		if err != nil {
			return nil, err
		}
	}
	return e, nil
}
