package cluster

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
)

// object is named by the digest of its data.
type object struct {
	name string
	data []byte
	// users counts the tasks that wait and need it.
	users int
}

// shared is the dispatcher's record of the object store. A write that fails is repaired by Dispatcher.watch.
type shared struct {
	seeds object
	pools map[*search.Pool]*object
}

func publish(ctx context.Context, bucket jetstream.ObjectStore, data []byte) object {
	_, _ = bucket.PutBytes(ctx, digest(data), data)
	return object{name: digest(data), data: data}
}

// acquire returns the names of the objects that a task needs. A campaign's seeds never change.
func (s *shared) acquire(ctx context.Context, bucket jetstream.ObjectStore, t shard.Task) (seeds, pool string, err error) {
	if t.Seeds != nil && s.seeds.name == "" {
		data, err := json.Marshal(t.Seeds.Texts())
		if err != nil {
			return "", "", err
		}
		s.seeds = publish(ctx, bucket, data)
	}
	if t.Pool == nil {
		return s.seeds.name, "", nil
	}
	if s.pools[t.Pool] == nil {
		data, err := t.Pool.Marshal()
		if err != nil {
			return "", "", err
		}
		if s.pools == nil {
			s.pools = map[*search.Pool]*object{}
		}
		s.pools[t.Pool] = new(publish(ctx, bucket, data))
	}
	s.pools[t.Pool].users++
	return s.seeds.name, s.pools[t.Pool].name, nil
}

func (s *shared) release(ctx context.Context, bucket jetstream.ObjectStore, pool *search.Pool) {
	o := s.pools[pool]
	if o == nil {
		return
	}
	if o.users--; o.users > 0 {
		return
	}
	delete(s.pools, pool)
	for _, other := range s.pools {
		if other.name == o.name {
			return // a round that taught nothing
		}
	}
	_ = bucket.Delete(ctx, o.name)
}

func (s *shared) upload(ctx context.Context, bucket jetstream.ObjectStore) error {
	objects := []*object{&s.seeds}
	for _, o := range s.pools {
		objects = append(objects, o)
	}
	for _, o := range objects {
		if o.name == "" {
			continue
		}
		if _, err := bucket.PutBytes(ctx, o.name, o.data); err != nil {
			return err
		}
	}
	return nil
}

// cache is a worker's copy of the objects that it used last.
type cache[T any] struct {
	size   int
	decode func([]byte) (T, error)

	mu     sync.Mutex
	names  []string
	values map[string]T
}

// get returns the zero value for no name.
func (c *cache[T]) get(ctx context.Context, js jetstream.JetStream, name string) (value T, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if value, ok := c.values[name]; ok || name == "" {
		return value, nil
	}
	bucket, err := js.ObjectStore(ctx, bucketName)
	if err != nil {
		return value, err
	}
	data, err := bucket.GetBytes(ctx, name)
	if err != nil {
		return value, err
	}
	if value, err = c.decode(data); err != nil {
		return value, err
	}
	if c.values == nil {
		c.values = map[string]T{}
	}
	c.values[name] = value
	if c.names = append(c.names, name); len(c.names) > c.size {
		delete(c.values, c.names[0])
		c.names = c.names[1:]
	}
	return value, nil
}

func decodeSeeds(data []byte) (*search.Seeds, error) {
	var texts []string
	if err := json.Unmarshal(data, &texts); err != nil {
		return nil, err
	}
	return search.NewSeeds(texts), nil
}
