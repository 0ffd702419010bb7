// Package kv is the store's folder: a Pebble database that one process holds and others reach through a
// socket. It knows keys and values, and nothing of what they mean.
//
//	FORMAT       the format's number, read before anything else is touched
//	pebble/      the database
//	CHECKPOINT   how much the database holds at least
//	store.lock   locked by the holder
//	store.sock   where the holder answers
package kv

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cockroachdb/pebble/vfs"
)

// format changes when an older Fixpoint would misread the store.
const format = 1

const (
	formatFile = "FORMAT"
	formatLine = "fixpoint store format %d\n"
	pebbleDir  = "pebble"
	lockFile   = "store.lock"
	socketFile = "store.sock"

	checkpointFile = "CHECKPOINT"
	draftSuffix    = ".new"
)

// IsStore reports whether dir is a store, of whatever format.
func IsStore(dir string) bool {
	_, noFormat := os.Stat(filepath.Join(dir, formatFile))
	_, noPebble := os.Stat(filepath.Join(dir, pebbleDir))
	return noFormat == nil && noPebble == nil
}

// checkFormat refuses a store that this version cannot read. It returns fs.ErrNotExist if dir holds none.
func checkFormat(disk vfs.FS, dir string) error {
	file, err := disk.Open(filepath.Join(dir, formatFile))
	if err != nil {
		return err
	}
	defer file.Close()
	var found int
	_, err = fmt.Fscanf(io.LimitReader(file, 256), formatLine, &found)
	if err != nil || found < 1 {
		return fmt.Errorf("its %s file is not that of a Fixpoint store", formatFile)
	}
	if found > format {
		return fmt.Errorf("it has format %d and this Fixpoint reads format %d: use a newer Fixpoint or another --db", found, format)
	}
	return nil
}

// prepare makes dir, an absolute path, a store if it is none, in a way that survives the loss of power.
func prepare(disk vfs.FS, dir string) error {
	err := checkFormat(disk, dir)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err = makeDir(disk, filepath.Join(dir, pebbleDir))
	if err != nil {
		return err
	}
	err = replaceFile(disk, filepath.Join(dir, formatFile), fmt.Appendf(nil, formatLine, format))
	if err != nil {
		return err
	}
	return syncDir(disk, dir)
}

// foreignEntry names something in a folder that neither an unfinished store nor the system has put there.
func foreignEntry(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	harmless := []string{lockFile, socketFile, formatFile + draftSuffix, "lost+found", ".DS_Store", ".gitignore", ".gitkeep"}
	for _, entry := range entries {
		if entry.Name() == pebbleDir {
			inside, err := os.ReadDir(filepath.Join(dir, pebbleDir))
			if err == nil && len(inside) == 0 {
				continue
			}
		}
		if !slices.Contains(harmless, entry.Name()) {
			return entry.Name(), nil
		}
	}
	return "", err
}

func readFile(disk vfs.FS, path string) ([]byte, error) {
	file, err := disk.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// replaceFile leaves the old text or the new one, whenever the power fails.
func replaceFile(disk vfs.FS, path string, text []byte) error {
	file, err := disk.Create(path + draftSuffix)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(text)
	if err != nil {
		return err
	}
	err = file.Sync()
	if err != nil {
		return err
	}
	return disk.Rename(path+draftSuffix, path)
}

// makeDir is MkdirAll that also syncs the parent of each folder it makes.
func makeDir(disk vfs.FS, dir string) error {
	_, err := disk.Stat(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err = makeDir(disk, filepath.Dir(dir))
	if err != nil {
		return err
	}
	err = disk.MkdirAll(dir, 0o777)
	if err != nil {
		return err
	}
	return syncDir(disk, filepath.Dir(dir))
}

func syncDir(disk vfs.FS, dir string) error {
	file, err := disk.OpenDir(dir)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}
