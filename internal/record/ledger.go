package record

import "io"

// Ledger is the store as campaigns and replays write to it. sealed.Open gives the one in a corpus.Store.
type Ledger interface {
	// Dir is the store's folder.
	Dir() string
	// Update makes all of the changes or none. If they add or alter a finding or a job, they are on disk when
	// it returns. Only the process that holds the store may call it.
	Update(change func(Tx)) error
	// Coverage returns what has been added to a scope, or to all if it is empty, the oldest of each first.
	Coverage(scope string) ([]Coverage, error)
	// Amend durably changes one finding's status or flags. It may call change more than once.
	Amend(id string, change func(*Finding)) (Finding, error)
	// WriteLivePage writes the report for a server, as a page that follows the campaign which ran last.
	WriteLivePage(w io.Writer, h Health) error
}

// Job is a reduction that has not ended. It outlives its campaign.
type Job struct {
	Key string `json:"key"`
	// Owner is the target of the campaign that made the job. Only a campaign on that target runs it.
	Owner string `json:"owner"`
	// Finding is the ID of the finding to reduce. It is empty for an occurrence that may turn out to be a known bug.
	Finding string `json:"finding,omitempty"`
	// Suspect says that the failure has yet to be confirmed.
	Suspect bool `json:"suspect,omitempty"`
	// Kind names the occurrences that it was picked from.
	Kind string `json:"kind,omitempty"`
	// Rank is low for an occurrence that is likely to be a new bug.
	Rank int  `json:"rank,omitempty"`
	Case Case `json:"case"`
}

// Tx is one update. Its methods return no error: after one, they do nothing, and Update returns it.
type Tx interface {
	// Finding follows an ID to the finding that now stands for it.
	Finding(id string) Finding
	Case(id string) Case
	// InGroup lists the findings that are not fixed and that an occurrence in this [verdict.Group] has led to.
	InGroup(group string) []Finding
	// Add counts a case for the finding with its signature, which it makes if there is none.
	Add(c Case) Met
	// Credit counts more occurrences for a finding.
	Credit(id string, on Build, occurrences int)
	// AddVariant keeps a case inside a finding, if it is the first of its [verdict.Variant].
	AddVariant(id string, c Case)
	// Revise gives a finding a better case. If its signature is another finding's, the two become that one,
	// and the result says what that one was. Otherwise it says New.
	Revise(id string, c Case) Met

	Jobs() []Job
	PutJob(j Job)
	DeleteJob(key string)

	Campaign(name string) (Campaign, bool)
	PutCampaign(c Campaign)
	// Seed returns what a campaign has put under a key to remember its seed pool, or nil.
	Seed(campaign, key string) []byte
	PutSeed(campaign, key string, value []byte)
	DeleteSeed(campaign, key string)
	// AddCoverage forgets the scope that has gone longest without an addition, if there are many.
	AddCoverage(c Coverage)
	// StartCampaign forgets an earlier campaign of that name, and the oldest of the others if there are many.
	StartCampaign(c Campaign)
}
