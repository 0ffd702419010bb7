package kv

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strconv"

	"github.com/cockroachdb/pebble"
	"github.com/cockroachdb/pebble/vfs"
)

// commitsKey counts the durable commits.
const commitsKey = "commits"

// checkpoint says, outside Pebble, how much the database holds at least. Pebble cannot tell a log that has lost
// its end from one that a crash cut short.
type checkpoint struct {
	// Manifest changes whenever Pebble is opened for writing, so it shows whether a version that keeps no
	// checkpoint has written since.
	Manifest string `json:"manifest"`
	Commits  uint64 `json:"commits"`
	// ClosedSize is the size of the manifest after a clean close, which leaves nothing in the logs.
	ClosedSize int64 `json:"closed_size,omitempty"`
}

// readCheckpoint returns the zero checkpoint for a store that has none.
func readCheckpoint(disk vfs.FS, dir string) (c checkpoint, err error) {
	text, err := readFile(disk, filepath.Join(dir, checkpointFile))
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	if err == nil && json.Unmarshal(text, &c) != nil {
		err = damaged("%s cannot be parsed", checkpointFile)
	}
	return c, err
}

func (l *Local) writeCheckpoint(closed bool) error {
	db, err := pebble.Peek(filepath.Join(l.dir, pebbleDir), l.disk)
	if err != nil {
		return err
	}
	c := checkpoint{Manifest: filepath.Base(db.ManifestFilename), Commits: l.commits}
	if closed {
		info, err := l.disk.Stat(db.ManifestFilename)
		if err != nil {
			return err
		}
		c.ClosedSize = info.Size()
	}
	text, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return replaceFile(l.disk, filepath.Join(l.dir, checkpointFile), text)
}

func (l *Local) storedCommits() (uint64, error) {
	value, err := l.Get(commitsKey)
	if value == nil {
		return 0, err
	}
	return strconv.ParseUint(string(value), 10, 64)
}
