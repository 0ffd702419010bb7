package kv

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble"
	"github.com/cockroachdb/pebble/vfs"
)

const (
	testDir  = "/store"
	testKeys = 4
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// image is the files of a store, by path.
type image map[string]string

func imageOf(disk vfs.FS) image {
	files := image{}
	for _, dir := range []string{testDir, filepath.Join(testDir, pebbleDir)} {
		for _, name := range must(disk.List(dir)) {
			path := filepath.Join(dir, name)
			if name != pebbleDir {
				files[path] = string(must(readFile(disk, path)))
			}
		}
	}
	return files
}

func (files image) mount(t *testing.T) vfs.FS {
	disk := vfs.NewMem()
	check(t, makeDir(disk, filepath.Join(testDir, pebbleDir)))
	for path, text := range files {
		check(t, replaceFile(disk, path, []byte(text)))
	}
	return disk
}

// written returns a store with keys in a table and in the log, as it is while open and once closed.
func written(t *testing.T) (killed, closed image) {
	disk := vfs.NewMem()
	l := must(OpenLocal(disk, testDir))
	for i := range testKeys {
		must(l.Swap(fmt.Sprint("key", i), nil, []byte("value")))
		if i == 0 {
			check(t, l.Close())
			l = must(OpenLocal(disk, testDir))
		}
	}
	killed = imageOf(disk)
	check(t, l.Close())
	return killed, imageOf(disk)
}

// writtenWithoutCheckpoint writes as the first release did, and leaves the last keys in the log.
func writtenWithoutCheckpoint(t *testing.T) image {
	disk := vfs.NewMem()
	check(t, prepare(disk, testDir))
	for _, keys := range [][]string{{"key0"}, {"key1", "key2", "key3"}} {
		l := must(openPebble(disk, testDir, false))
		for _, key := range keys {
			check(t, l.db.Set([]byte(key), []byte("value"), pebble.Sync))
		}
		check(t, l.db.Close())
	}
	return imageOf(disk)
}

// opensWhole fails the test unless the store has all its keys, or is refused as damaged and left alone.
func opensWhole(t *testing.T, files image, harm string) bool {
	t.Helper()
	disk := files.mount(t)
	l, err := OpenLocal(disk, testDir)
	if err != nil {
		if !errors.Is(err, errDamaged) || !maps.Equal(files, imageOf(disk)) {
			t.Errorf("%s: the store was changed, or the error is not about damage: %v", harm, err)
		}
		return false
	}
	defer l.Close()
	page, err := l.Scan("key", "")
	if len(page) != testKeys {
		t.Errorf("%s: the store opens with %d keys: %v", harm, len(page), err)
	}
	return true
}

func TestDamageLosesNothingSilently(t *testing.T) {
	killed, closed := written(t)
	for state, files := range map[string]image{"killed": killed, "closed": closed, "first release": writtenWithoutCheckpoint(t)} {
		if !opensWhole(t, files, state) {
			t.Fatalf("the undamaged %s store is refused", state)
		}
		for path, text := range files {
			if filepath.Base(path) == formatFile || strings.Contains(path, "OPTIONS") {
				continue
			}
			isLog := strings.HasSuffix(path, ".log")
			try := func(harm string, change func(image)) {
				harmed := maps.Clone(files)
				change(harmed)
				harm = state + ", " + path + " " + harm
				if !opensWhole(t, harmed, harm) && isLog && state == "closed" {
					t.Errorf("%s: a closed store depends on its log", harm)
				}
			}
			try("deleted", func(files image) { delete(files, path) })
			for i := 0; i < len(text); i += 1 + len(text)/150*3 {
				try(fmt.Sprint("changed at ", i), func(files image) { files[path] = text[:i] + string([]byte{text[i] ^ 0x41}) + text[i+1:] })
				// Without a checkpoint, a short log is what a crash leaves.
				if i%4 == 0 && (!isLog || state != "first release") {
					try(fmt.Sprint("cut at ", i), func(files image) { files[path] = text[:i] })
				}
			}
		}
	}
}

func TestLongRecordsAreNoDamage(t *testing.T) {
	disk := vfs.NewMem()
	check(t, prepare(disk, testDir))
	l := must(openPebble(disk, testDir, false))
	// The sizes make records end at every distance from the end of a block.
	for i := range 400 {
		check(t, l.db.Set([]byte("key"), make([]byte, blockSize-60+i%40), pebble.Sync))
		if i%20 == 0 {
			check(t, l.db.Flush())
		}
	}
	check(t, l.db.Close())
	check(t, verify(disk, testDir))
}

func TestOnlyAnEmptyFolderBecomesAStore(t *testing.T) {
	dir := t.TempDir()
	check(t, must(Open(dir)).Close())
	check(t, os.WriteFile(filepath.Join(dir, "mine.ll"), nil, 0o666))
	_, err := Hold(dir)
	if err == nil || !strings.Contains(err.Error(), "neither empty nor a store") {
		t.Errorf("Hold gives %v", err)
	}
	_, err = Open(dir)
	if err == nil || !strings.Contains(err.Error(), "there is no store") {
		t.Errorf("Open gives %v", err)
	}
	names := must(fs.Glob(os.DirFS(dir), "*"))
	if len(names) != 1 {
		t.Errorf("the folder now holds %v", names)
	}
}
