package kv

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/rpc"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/vfs"
)

const (
	// holderTimeout is how long to wait for a holder that is starting, ending or suspended.
	holderTimeout = 20 * time.Second
	retryInterval = 20 * time.Millisecond
)

// DB is a store as one process sees it: held here, or reached through the process that holds it. When that
// process ends, this one takes over.
type DB struct {
	name, dir string
	campaign  bool

	mu     sync.Mutex
	local  *Local
	client *rpc.Client
	lock   *os.File
	stop   func()
}

// Open opens the store in a folder that exists. An empty folder is an empty store, and stays empty.
func Open(dir string) (*DB, error) { return open(dir, false) }

// Hold opens the store for a campaign, which must hold it itself. It creates one in a new or empty folder.
func Hold(dir string) (*DB, error) { return open(dir, true) }

func open(name string, campaign bool) (*DB, error) {
	dir, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	db := &DB{name: name, dir: dir, campaign: campaign}
	// Listed first, so that the files of a store that another process is just creating are not taken for foreign.
	foreign, unlisted := foreignEntry(dir)
	switch err = checkFormat(vfs.Default, dir); {
	case !errors.Is(err, fs.ErrNotExist):
	case !campaign && (foreign != "" || unlisted != nil):
		return nil, fmt.Errorf("there is no store in %s: `fixpoint fuzz` makes one, and --db names another folder", name)
	case !campaign:
		db.local, err = OpenLocal(vfs.NewMem(), dir)
		return db, db.explain(err)
	case foreign != "":
		return nil, fmt.Errorf("%s is neither empty nor a store (it holds %q and no %s file): give --db a folder of its own", name, foreign, formatFile)
	default:
		err = makeDir(vfs.Default, dir)
	}
	if err != nil {
		return nil, db.explain(err)
	}
	return db, db.explain(db.connect())
}

// Over wraps a database that no other process needs to reach.
func Over(local *Local, name string) *DB { return &DB{name: name, local: local} }

// Dir returns the folder as an absolute path.
func (db *DB) Dir() string { return db.dir }

// Name returns the folder as the user named it.
func (db *DB) Name() string { return db.name }

// explain names the store in an error.
func (db *DB) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case isFull(err):
		return fmt.Errorf("the disk of the store %s is full: no finding is lost, so make room and run the same command again", db.name)
	}
	return fmt.Errorf("store %s: %w", db.name, err)
}

// connect holds the store, or else reaches its holder.
func (db *DB) connect() error {
	for start := time.Now(); time.Since(start) < holderTimeout; time.Sleep(retryInterval) {
		err := db.hold()
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return err
		}
		client, err := dial(db.dir)
		if err != nil {
			continue
		}
		if !db.campaign {
			db.client = client
			return nil
		}
		var campaign bool
		err = call(client, "IsCampaign", Request{}, &campaign)
		client.Close()
		if err == nil && campaign {
			return errors.New("another campaign is running on it: stop that one, or give this one its own --db")
		}
	}
	return errors.New("another process is using it")
}

// isUnwritable reports whether an error leaves the store readable.
func isUnwritable(err error) bool {
	return isFull(err) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

func isFull(err error) bool { return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) }

func (db *DB) hold() error {
	lock, err := os.OpenFile(filepath.Join(db.dir, lockFile), os.O_CREATE|os.O_RDONLY, 0o666)
	if err == nil {
		err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	}
	var local *Local
	if err == nil {
		local, err = OpenLocal(vfs.Default, db.dir)
	} else if isUnwritable(err) && !db.campaign {
		err = cmp.Or(asDamage(verify(vfs.Default, db.dir)), err)
	}
	// Pebble writes as it opens, but findings should be readable where nothing can be written.
	cause := err
	if isUnwritable(cause) && !db.campaign {
		reading, failed := openPebble(vfs.Default, db.dir, true)
		if failed == nil {
			local, err = reading, nil
			local.unwritable = fmt.Errorf("it can only be read: %w", cause)
		}
	}
	if err != nil {
		lock.Close()
		return err
	}
	db.local, db.lock = local, lock
	// A file system without sockets only costs other commands their turn.
	db.stop, _ = serve(db.dir, service{local, db.campaign})
	return nil
}

var errSilent = errors.New("the process that holds it does not answer; is it suspended?")

func call[T any](client *rpc.Client, method string, r Request, reply *T) error {
	select {
	case done := <-client.Go(serviceName+"."+method, r, reply, nil).Done:
		return done.Error
	case <-time.After(holderTimeout):
		return errSilent
	}
}

// dispatch does one thing to the database, wherever it is.
func dispatch[T any](db *DB, method string, r Request, direct func(*Local) (T, error)) (T, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	for db.local == nil {
		var reply, none T
		err := call(db.client, method, r, &reply)
		if err == nil {
			return reply, nil
		}
		_, refused := errors.AsType[rpc.ServerError](err)
		if refused || errors.Is(err, errSilent) {
			return none, db.explain(err)
		}
		db.client.Close()
		err = db.connect()
		if err != nil {
			return none, db.explain(err)
		}
	}
	reply, err := direct(db.local)
	return reply, db.explain(err)
}

// Get is Local.Get.
func (db *DB) Get(key string) ([]byte, error) {
	return dispatch(db, "Get", Request{Key: key}, func(l *Local) ([]byte, error) { return l.Get(key) })
}

// Scan is Local.Scan.
func (db *DB) Scan(prefix, after string) ([]Pair, error) {
	return dispatch(db, "Scan", Request{Key: prefix, After: after}, func(l *Local) ([]Pair, error) { return l.Scan(prefix, after) })
}

// Swap is Local.Swap.
func (db *DB) Swap(key string, old, value []byte) (bool, error) {
	return dispatch(db, "Swap", Request{Key: key, Old: old, Value: value}, func(l *Local) (bool, error) { return l.Swap(key, old, value) })
}

// Update is Local.Update. It needs a store that was opened with Hold.
func (db *DB) Update(change func(*Batch) error) error {
	if db.local == nil {
		return db.explain(errors.New("another process is using it"))
	}
	return db.explain(db.local.Update(change))
}

// Close lets go of the store.
func (db *DB) Close() error {
	if db.local == nil {
		db.client.Close()
		return nil
	}
	if db.stop != nil {
		db.stop()
	}
	defer db.lock.Close()
	return db.explain(db.local.Close())
}
