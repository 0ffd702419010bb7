package kv

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble"
	"github.com/cockroachdb/pebble/vfs"
)

var errDamaged = errors.New("it is damaged, and was left as it is")

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", errDamaged, fmt.Sprintf(format, args...))
}

// asDamage blames the store for any error but a refusal to let it be read.
func asDamage(err error) error {
	if err == nil || errors.Is(err, errDamaged) || errors.Is(err, fs.ErrPermission) {
		return err
	}
	return damaged("%v", err)
}

// verify looks for damage, and writes nothing. Pebble itself takes a bad record in a log or the manifest for the
// end of the file, and a missing manifest for a new database, and then deletes what it did not reach.
func verify(disk vfs.FS, dir string) error {
	saved, err := readCheckpoint(disk, dir)
	if err != nil {
		return err
	}
	folder := filepath.Join(dir, pebbleDir)
	names, err := disk.List(folder)
	if err != nil {
		return err
	}
	db, err := pebble.Peek(folder, disk)
	switch {
	case err != nil:
		return err
	case db.Exists:
		err := verifyLogs(disk, db.ManifestFilename, names, saved)
		if err != nil {
			return err
		}
		return verifyContents(disk, dir, saved)
	case saved != checkpoint{} || len(numbered(names, "", ".sst"))+len(numbered(names, "", ".log")) > 0:
		return damaged("%s/ names no manifest", pebbleDir)
	}
	return nil
}

// numbered returns the numbers in the file names that have this prefix and suffix.
func numbered(names []string, prefix, suffix string) (numbers []uint64) {
	for _, name := range names {
		digits := strings.TrimSuffix(strings.TrimPrefix(name, prefix), suffix)
		n, err := strconv.ParseUint(digits, 10, 64)
		if err == nil && prefix+digits+suffix == name {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// verifyLogs checks the manifest, and the write-ahead logs that it still needs.
func verifyLogs(disk vfs.FS, manifestPath string, names []string, saved checkpoint) error {
	folder, name := filepath.Split(manifestPath)
	data, err := readFile(disk, manifestPath)
	if err != nil {
		return err
	}
	manifest, current := logFile{data: data}, saved.Manifest == name
	closed := current && saved.ClosedSize > 0
	starts, end := manifest.records()
	if len(starts) == 0 || manifest.continuesAfter(end) || closed && int64(end) != saved.ClosedSize {
		return damaged("%s/%s cannot be read past byte %d", pebbleDir, name, end)
	}
	if closed {
		return nil
	}
	oldest, logs := oldestLiveLog(starts), numbered(names, "", ".log")
	// As it opens, Pebble names a log in a new manifest, then creates the log, and last writes its options.
	opened := slices.Max(append(numbered(names, "OPTIONS-", ""), 0)) > slices.Max(append(numbered([]string{name}, "MANIFEST-", ""), 0))
	if opened && !slices.Contains(logs, oldest) {
		return damaged("%s/%s is missing, or %s has lost its end", pebbleDir, logName(oldest), name)
	}
	if current {
		return nil // the count of commits is exact, where a scan could take a write torn by a power cut for damage
	}
	for _, number := range logs {
		if number < oldest {
			continue
		}
		log := logFile{number: uint32(number)}
		log.data, err = readFile(disk, filepath.Join(folder, logName(number)))
		if err != nil {
			return err
		}
		_, end := log.records()
		if log.continuesAfter(end) {
			return damaged("%s/%s cannot be read past byte %d", pebbleDir, logName(number), end)
		}
	}
	return nil
}

func logName(number uint64) string { return fmt.Sprintf("%06d.log", number) }

// verifyContents reads every key, which has Pebble check the tables' checksums, and counts the commits.
func verifyContents(disk vfs.FS, dir string, saved checkpoint) error {
	l, err := openPebble(disk, dir, true)
	if err != nil {
		return err
	}
	defer l.Close()
	if l.commits < saved.Commits {
		return damaged("the log in %s/ has lost the last %d of %d commits", pebbleDir, saved.Commits-l.commits, saved.Commits)
	}
	return l.guard(func() error {
		it, err := l.db.NewIter(nil)
		if err != nil {
			return err
		}
		for ok := it.First(); ok; {
			ok = it.Next()
		}
		return it.Close()
	})
}
