package search

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// maxParentBytes is the size of about 3,500 instructions. A larger seed is only run as it stands: each job would hold
// a dozen copies of it, to try a few mutants a second.
const maxParentBytes = 128 << 10

// parents returns the seeds that are small enough to mutate.
func parents(texts []string) []string {
	isLarge := func(text string) bool { return len(text) > maxParentBytes }
	if !slices.ContainsFunc(texts, isLarge) {
		return texts
	}
	return slices.DeleteFunc(slices.Clone(texts), isLarge)
}

// Seeds are the programs that a user gave, one for each function. They never change, and nil is none.
type Seeds struct {
	// groups is sorted by command.
	groups []seedGroup
	count  int
}

// seedGroup holds the seeds that are compiled under one command.
type seedGroup struct {
	// Command is that of a RUN line, or empty for the target's own.
	Command string `json:"command,omitempty"`
	// Texts is sorted by machine. It is text because that is a tenth the size of IR, and nothing for the
	// garbage collector to walk.
	Texts []string `json:"texts"`
}

// NewSeeds returns seeds that take the target's own command.
func NewSeeds(texts []string) *Seeds {
	return seedsByCommand(map[string][]string{"": slices.Clone(texts)})
}

func seedsByCommand(programs map[string][]string) *Seeds {
	var groups []seedGroup
	for _, command := range slices.Sorted(maps.Keys(programs)) {
		texts := programs[command]
		slices.SortFunc(texts, func(a, b string) int { return cmp.Or(compareMachines(a, b), strings.Compare(a, b)) })
		groups = append(groups, seedGroup{command, slices.Compact(texts)})
	}
	return seedsIn(groups...)
}

func seedsIn(groups ...seedGroup) *Seeds {
	s := &Seeds{groups: groups}
	for _, g := range groups {
		s.count += len(g.Texts)
	}
	return s
}

// Marshal returns the seeds for another machine.
func (s *Seeds) Marshal() ([]byte, error) { return json.Marshal(s.groups) }

// UnmarshalSeeds reads what Marshal wrote.
func UnmarshalSeeds(data []byte) (*Seeds, error) {
	var groups []seedGroup
	err := json.Unmarshal(data, &groups)
	if err != nil {
		return nil, err
	}
	return seedsIn(groups...), nil
}

// Texts returns the seeds of the first command, which is the only one within a shard. The caller must not change the list.
func (s *Seeds) Texts() []string {
	if s.Len() == 0 {
		return nil
	}
	return s.groups[0].Texts
}

// Len returns the number of seeds.
func (s *Seeds) Len() int {
	if s == nil {
		return 0
	}
	return s.count
}

// AreFew reports whether there are seeds, and so few that one shard runs them all as they stand.
func (s *Seeds) AreFew() bool { return s.Len() > 0 && s.Len() <= fewSeeds }
