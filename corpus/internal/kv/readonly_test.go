package kv

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestReadOnlyStoreCanBeRead(t *testing.T) {
	for _, withLock := range []bool{true, false} {
		dir := t.TempDir()
		db := must(Hold(dir))
		must(db.Swap("key", nil, []byte("value")))
		check(t, db.Close())
		if !withLock {
			check(t, os.Remove(filepath.Join(dir, lockFile)))
		}
		chmodAll := func(mode fs.FileMode) {
			check(t, filepath.WalkDir(filepath.Dir(dir), func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, mode) }))
		}
		chmodAll(0o555)
		// Root may write anywhere, so it reads as nobody.
		const nobody = 65534
		if os.Getuid() == 0 {
			check(t, syscall.Seteuid(nobody))
		}
		db, err := Open(dir)
		if err == nil {
			got, readErr := db.Get("key")
			if string(got) != "value" {
				t.Errorf("read %q, %v", got, readErr)
			}
			_, err = db.Swap("other", nil, []byte("value"))
			if err == nil || !strings.Contains(err.Error(), "can only be read") {
				t.Errorf("a write gives %v", err)
			}
			err = db.Close()
		}
		check(t, syscall.Seteuid(os.Getuid()))
		chmodAll(0o755)
		check(t, err)
	}
}
