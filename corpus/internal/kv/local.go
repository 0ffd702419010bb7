package kv

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/cockroachdb/pebble"
	"github.com/cockroachdb/pebble/vfs"
)

// syncInterval bounds how much of a campaign's bookkeeping a crash can undo.
const syncInterval = time.Second

// pageBytes bounds what one Scan returns.
const pageBytes = 256 << 10

// Pair is a key with its value.
type Pair struct {
	Key   string
	Value []byte
}

// Local is the database in the process that holds it.
type Local struct {
	db   *pebble.DB
	disk vfs.FS
	dir  string
	// unwritable says why the database is open only for reading.
	unwritable error
	// broken ends when Pebble has failed to write. From then on it is not called again, not even to close.
	broken context.Context
	fail   context.CancelCauseFunc

	writing  sync.Mutex
	lastSync time.Time
	commits  uint64
}

// OpenLocal opens the database in dir, an absolute path, and creates it if there is none.
func OpenLocal(disk vfs.FS, dir string) (*Local, error) {
	err := prepare(disk, dir)
	if err != nil {
		return nil, err
	}
	err = verify(disk, dir)
	if err != nil {
		return nil, asDamage(err)
	}
	l, err := openPebble(disk, dir, false)
	if err != nil {
		return nil, err
	}
	err = l.writeCheckpoint(false)
	if err != nil {
		return nil, errors.Join(err, l.guard(l.db.Close))
	}
	return l, nil
}

// lockless keeps Pebble from writing its lock file. The store has a lock of its own.
type lockless struct{ vfs.FS }

func (lockless) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

func openPebble(disk vfs.FS, dir string, readOnly bool) (*Local, error) {
	l := &Local{disk: disk, dir: dir}
	if readOnly {
		disk, l.unwritable = lockless{disk}, pebble.ErrReadOnly
	}
	l.broken, l.fail = context.WithCancelCause(context.Background())
	options := &pebble.Options{
		FS:                 disk,
		ReadOnly:           readOnly,
		FormatMajorVersion: pebble.FormatVirtualSSTables, // the newest that Pebble 2 also opens
		MaxOpenFiles:       100,
		Logger:             fatalLogger{l.fail},
		// Pebble would retry a failed flush for ever.
		EventListener: &pebble.EventListener{BackgroundError: l.fail},
	}
	var err error
	l.db, err = guarded(l, func() (*pebble.DB, error) { return pebble.Open(filepath.Join(dir, pebbleDir), options) })
	if err != nil {
		return nil, err
	}
	l.commits, err = l.storedCommits()
	if err != nil {
		return nil, cmp.Or(err, l.guard(l.db.Close))
	}
	return l, nil
}

// fatalLogger turns Pebble's fatal errors into ordinary ones.
type fatalLogger struct{ fail func(error) }

func (fatalLogger) Infof(string, ...any) {}

// Fatalf parks its goroutine. If it returned, a write that was lost would report success.
func (l fatalLogger) Fatalf(message string, args ...any) {
	l.fail(causeOf(message, args...))
	select {}
}

func causeOf(message string, args ...any) error {
	for _, arg := range args {
		err, ok := arg.(error)
		if ok {
			return err
		}
	}
	return fmt.Errorf(message, args...)
}

// guarded calls into Pebble, which on a full disk may panic or never return.
func guarded[T any](l *Local, call func() (T, error)) (T, error) {
	var result, none T
	if l.broken.Err() != nil {
		return none, context.Cause(l.broken)
	}
	done := make(chan error, 1)
	go func() {
		defer func() {
			p := recover()
			if p != nil {
				l.fail(causeOf("%v", p))
			}
		}()
		var err error
		result, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-l.broken.Done():
		return none, context.Cause(l.broken)
	}
}

func (l *Local) guard(call func() error) error {
	_, err := guarded(l, func() (struct{}, error) { return struct{}{}, call() })
	return err
}

// Close moves everything written into tables, so that a closed store does not depend on its log.
func (l *Local) Close() error {
	if l.unwritable != nil {
		return l.guard(l.db.Close)
	}
	err := cmp.Or(l.guard(l.db.Flush), l.guard(l.db.Close))
	if err != nil {
		return err
	}
	return l.writeCheckpoint(true)
}

// Get returns the value of a key, or nil.
func (l *Local) Get(key string) ([]byte, error) { return l.get(l.db, key) }

// Scan returns the first few pairs whose keys start with prefix and sort after the key after.
func (l *Local) Scan(prefix, after string) ([]Pair, error) { return l.scan(l.db, prefix, after) }

// Swap durably replaces a value, unless it is no longer old.
func (l *Local) Swap(key string, old, value []byte) (swapped bool, err error) {
	err = l.Update(func(b *Batch) error {
		current, err := b.Get(key)
		swapped = err == nil && bytes.Equal(current, old)
		if !swapped {
			return err
		}
		b.Durable = true
		return b.Set(key, value)
	})
	return swapped, err
}

func (l *Local) get(from pebble.Reader, key string) ([]byte, error) {
	return guarded(l, func() ([]byte, error) {
		value, closer, err := from.Get([]byte(key))
		if errors.Is(err, pebble.ErrNotFound) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		defer closer.Close()
		return bytes.Clone(value), nil
	})
}

func (l *Local) scan(from pebble.Reader, prefix, after string) ([]Pair, error) {
	return guarded(l, func() ([]Pair, error) {
		it, err := from.NewIter(&pebble.IterOptions{LowerBound: []byte(max(prefix, after+"\x00")), UpperBound: end(prefix)})
		if err != nil {
			return nil, err
		}
		var page []Pair
		for ok, size := it.First(), 0; ok && size < pageBytes; ok = it.Next() {
			page = append(page, Pair{string(it.Key()), bytes.Clone(it.Value())})
			size += len(it.Key()) + len(it.Value())
		}
		return page, it.Close()
	})
}

// end bounds the keys with a prefix. Keys are UTF-8, which has no byte 0xff.
func end(prefix string) []byte { return []byte(prefix + "\xff") }

// Batch is a set of changes that happen together or not at all. It reads its own writes.
type Batch struct {
	// Durable asks that the changes, and all before them, be on disk when Update returns.
	Durable bool
	local   *Local
	batch   *pebble.Batch
}

// Update commits what change writes, unless it fails. One update runs at a time.
func (l *Local) Update(change func(*Batch) error) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	b := &Batch{Durable: time.Since(l.lastSync) > syncInterval, local: l, batch: l.db.NewIndexedBatch()}
	err := change(b)
	if err != nil {
		return err
	}
	if b.batch.Empty() {
		return b.batch.Close()
	}
	if l.unwritable != nil {
		return l.unwritable
	}
	if b.Durable {
		l.lastSync = time.Now()
		err := b.Set(commitsKey, strconv.AppendUint(nil, l.commits+1, 10))
		if err != nil {
			return err
		}
	}
	err = l.guard(func() error {
		return errors.Join(b.batch.Commit(&pebble.WriteOptions{Sync: b.Durable}), b.batch.Close())
	})
	if err != nil || !b.Durable {
		return err
	}
	l.commits++
	return l.writeCheckpoint(false)
}

// Get is Local.Get.
func (b *Batch) Get(key string) ([]byte, error) { return b.local.get(b.batch, key) }

// Scan is Local.Scan.
func (b *Batch) Scan(prefix, after string) ([]Pair, error) {
	return b.local.scan(b.batch, prefix, after)
}

// Set writes a value.
func (b *Batch) Set(key string, value []byte) error { return b.batch.Set([]byte(key), value, nil) }

// Delete removes a key.
func (b *Batch) Delete(key string) error { return b.batch.Delete([]byte(key), nil) }

// DeleteAll removes every key that starts with prefix.
func (b *Batch) DeleteAll(prefix string) error {
	return b.batch.DeleteRange([]byte(prefix), end(prefix), nil)
}
