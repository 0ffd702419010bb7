package store

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/fixpoint/fixpoint/corpus/internal/kv"
	"github.com/fixpoint/fixpoint/internal/record"
)

// keptCampaigns bounds the disk that campaigns and their seeds take: a month of nights.
const keptCampaigns = 32

// tx implements record.Tx. It keeps its first error, which voids the batch.
type tx struct {
	batch *kv.Batch
	err   error
}

// Update implements record.Ledger.
func (s Store) Update(change func(record.Tx)) error {
	return s.update(func(t *tx) { change(t) })
}

func (s Store) update(change func(*tx)) error {
	return s.DB.Update(func(b *kv.Batch) error {
		t := &tx{batch: b}
		change(t)
		return t.err
	})
}

func (t *tx) check(err error) { t.err = cmp.Or(t.err, err) }

func get[T any](t *tx, key string) (T, bool) {
	value, found, err := load[T](t.batch, key)
	t.check(err)
	return value, found
}

func put[T any](t *tx, key string, value T) {
	data, err := json.Marshal(value)
	t.check(err)
	t.check(t.batch.Set(key, data))
}

func (t *tx) delete(key string) { t.check(t.batch.Delete(key)) }

func (t *tx) Jobs() []record.Job {
	jobs, err := loadAll[record.Job](t.batch, jobKey)
	t.check(err)
	return jobs
}

func (t *tx) PutJob(j record.Job) {
	t.batch.Durable = true
	put(t, jobKey+j.Key, j)
}

func (t *tx) DeleteJob(key string) { t.delete(jobKey + key) }

func (t *tx) Campaign(name string) (record.Campaign, bool) {
	return get[record.Campaign](t, campaignKey+name)
}

func (t *tx) PutCampaign(c record.Campaign) {
	c.Updated = time.Now().UTC()
	put(t, campaignKey+c.Name, c)
}

func (t *tx) StartCampaign(c record.Campaign) {
	earlier, err := campaigns(t.batch)
	t.check(err)
	for i, old := range earlier {
		if old.Name == c.Name || i >= keptCampaigns-1 {
			t.delete(campaignKey + old.Name)
			t.check(t.batch.DeleteAll(seedsOf(old.Name)))
		}
		// An earlier run of the same command stays in the list, under a name that nothing resumes.
		if old.Name == c.Name && i < keptCampaigns-1 && old.Finished {
			old.Name += old.Started.Format("-20060102150405.000")
			put(t, campaignKey+old.Name, old)
		}
	}
	t.PutCampaign(c)
}

func seedsOf(campaign string) string { return seedKey + campaign + "/" }

func (t *tx) Seed(campaign, key string) []byte {
	value, err := t.batch.Get(seedsOf(campaign) + key)
	t.check(err)
	return value
}

func (t *tx) PutSeed(campaign, key string, value []byte) {
	t.check(t.batch.Set(seedsOf(campaign)+key, value))
}

func (t *tx) DeleteSeed(campaign, key string) { t.delete(seedsOf(campaign) + key) }
