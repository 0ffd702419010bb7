package cluster

import (
	"context"
	"sync"

	"github.com/nats-io/nats.go"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
)

// object is compressed data, named by its digest.
type object struct {
	name string
	data []byte
	// users counts the tasks that wait and need it.
	users int
}

func newObject(data []byte) *object { return &object{name: digest(data), data: compress(data)} }

// shared holds the objects that waiting tasks need.
type shared struct {
	seeds *object
	pools map[*search.Pool]*object
}

// acquire returns the names of the objects that a task needs. A campaign's seeds never change.
func (s *shared) acquire(t shard.Task) (seeds, pool string, err error) {
	if t.Seeds != nil && s.seeds == nil {
		data, err := t.Seeds.Marshal()
		if err != nil {
			return "", "", err
		}
		s.seeds = newObject(data)
	}
	if t.Seeds != nil {
		seeds = s.seeds.name
	}
	if t.Pool == nil {
		return seeds, "", nil
	}
	if s.pools[t.Pool] == nil {
		data, err := t.Pool.Marshal()
		if err != nil {
			return "", "", err
		}
		if s.pools == nil {
			s.pools = map[*search.Pool]*object{}
		}
		s.pools[t.Pool] = newObject(data)
	}
	s.pools[t.Pool].users++
	return seeds, s.pools[t.Pool].name, nil
}

func (s *shared) release(pool *search.Pool) {
	o := s.pools[pool]
	if o != nil {
		o.users--
		if o.users == 0 {
			delete(s.pools, pool)
		}
	}
}

// data returns nil if there is no such object.
func (s *shared) data(name string) []byte {
	if s.seeds != nil && s.seeds.name == name {
		return s.seeds.data
	}
	for _, o := range s.pools {
		if o.name == name {
			return o.data
		}
	}
	return nil
}

// cache is a worker's copy of the objects that it fetched last.
type cache[T any] struct {
	size   int
	decode func([]byte) (T, error)

	mu     sync.Mutex
	names  []string
	values map[string]T
}

// get returns the zero value for no name.
func (c *cache[T]) get(ctx context.Context, conn *nats.Conn, name string) (value T, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, ok := c.values[name]
	if ok || name == "" {
		return value, nil
	}
	data, err := download(ctx, conn, name)
	if err != nil {
		return value, err
	}
	value, err = c.decode(data)
	if err != nil {
		return value, err
	}
	if c.values == nil {
		c.values = map[string]T{}
	}
	c.values[name] = value
	c.names = append(c.names, name)
	if len(c.names) > c.size {
		delete(c.values, c.names[0])
		c.names = c.names[1:]
	}
	return value, nil
}
