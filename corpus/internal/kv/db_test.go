package kv

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestOthersReachTheHolderAndThenTakeOver(t *testing.T) {
	dir := t.TempDir()
	if runtime.GOOS == "linux" {
		dir = filepath.Join(dir, strings.Repeat("too long for a socket ", 6))
	}
	holder := must(Hold(dir))
	other := must(Open(dir))
	defer other.Close()

	if !must(other.Swap("key", nil, []byte("one"))) || must(other.Swap("key", []byte("stale"), []byte("two"))) {
		t.Error("Swap must succeed exactly when the old value is right")
	}
	got := must(holder.Get("key"))
	if string(got) != "one" {
		t.Errorf("the holder reads %q", got)
	}
	got = must(other.Get("no such key"))
	if got != nil {
		t.Errorf("a missing key reads as %q", got)
	}
	_, err := Hold(dir)
	if err == nil || !strings.Contains(err.Error(), "another campaign") {
		t.Errorf("a second campaign got %v", err)
	}

	err = holder.Close()
	if err != nil {
		t.Fatal(err)
	}
	page := must(other.Scan("k", ""))
	if len(page) != 1 || string(page[0].Value) != "one" {
		t.Errorf("after the holder left, Scan gives %q", page)
	}
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	err := os.WriteFile(filepath.Join(dir, formatFile), fmt.Appendf(nil, formatLine, format+1), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	for _, open := range []func(string) (*DB, error){Open, Hold} {
		_, err := open(dir)
		if err == nil || !strings.Contains(err.Error(), "newer Fixpoint") {
			t.Errorf("got %v", err)
		}
	}
	entries := must(os.ReadDir(dir))
	if len(entries) != 1 {
		t.Errorf("the folder now holds %v", entries)
	}
}
