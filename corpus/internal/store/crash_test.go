package store

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/vfs"
	"github.com/cockroachdb/pebble/vfs/errorfs"

	"github.com/fixpoint/fixpoint/internal/record"
)

// night finds and reduces bugs until the store fails or stop says so, and returns the IDs it could announce.
// Its programs are large, so that Pebble also flushes and changes logs.
func night(s Store, stop func() bool) (announced []string, err error) {
	padding := strings.Repeat("x", 100<<10)
	for i := range 12 {
		var id string
		found, reduced := miscompile(fmt.Sprint("pass", i)), miscompile(fmt.Sprint("pass", i%5), "add")
		found.Original = padding
		err := s.Update(func(tx record.Tx) { id = tx.Add(found).ID })
		if err != nil || stop() {
			return announced, err
		}
		announced = append(announced, id)
		err = s.Update(func(tx record.Tx) { tx.Revise(id, reduced) })
		if err != nil {
			return announced, err
		}
	}
	return announced, nil
}

func wantWhole(t *testing.T, disk vfs.FS, announced []string) {
	t.Helper()
	s := mustOpen(t, disk)
	all, err := s.Findings()
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range all {
		announced = append(announced, f.ID)
	}
	for _, id := range announced {
		f, errFinding := s.Finding(id)
		c, errCase := s.Case(id)
		err := errors.Join(errFinding, errCase)
		if err != nil || f.Signature != c.Result.Signature {
			t.Fatalf("finding %s is signed %q and its case %q: %v", id, f.Signature, c.Result.Signature, err)
		}
	}
	add(t, s, miscompile("next night"))
}

// atEveryWrite runs a test with a fault at the first write, at the second, and so on until there is none left.
func atEveryWrite(t *testing.T, test func(t *testing.T, faulty func(errorfs.Op) bool, struck *atomic.Bool)) {
	for n, more := int64(0), true; more && !t.Failed(); n++ {
		var writes atomic.Int64
		var struck atomic.Bool
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			test(t, func(op errorfs.Op) bool {
				if op.OpKind() != errorfs.OpKindWrite || op == errorfs.OpFileClose || writes.Add(1) <= n {
					return false
				}
				struck.Store(true)
				return true
			}, &struck)
		})
		more = struck.Load()
		if !more && n < 50 {
			t.Fatalf("a night took only %d writes", n)
		}
	}
}

func TestPowerLoss(t *testing.T) {
	atEveryWrite(t, func(t *testing.T, faulty func(errorfs.Op) bool, struck *atomic.Bool) {
		disk := vfs.NewStrictMem()
		s, local, err := openOn(errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op, _ string) error {
			if faulty(op) {
				disk.SetIgnoreSyncs(true)
			}
			return nil
		})))
		if err != nil {
			t.Fatal(err)
		}
		announced, err := night(s, struck.Load)
		err = errors.Join(err, local.Close())
		if err != nil {
			t.Fatal(err)
		}
		disk.ResetToSyncedState()
		disk.SetIgnoreSyncs(false)
		wantWhole(t, disk, announced)
	})
}

func TestFullDisk(t *testing.T) {
	atEveryWrite(t, func(t *testing.T, faulty func(errorfs.Op) bool, _ *atomic.Bool) {
		disk := vfs.NewMem()
		var ended atomic.Bool
		s, local, err := openOn(errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op, _ string) error {
			if ended.Load() {
				select {} // as if the process were gone
			}
			if faulty(op) {
				return syscall.ENOSPC
			}
			return nil
		})))
		var announced []string
		if err == nil {
			announced, err = night(s, func() bool { return false })
			if err != nil && !strings.Contains(err.Error(), "is full") {
				t.Errorf("the error does not say that the disk is full: %v", err)
			}
			local.Close()
		} else if !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("the error hides its cause: %v", err)
		}
		ended.Store(true)
		// A copy has none of the locks of the process that failed.
		roomy := vfs.NewMem()
		_, err = vfs.Clone(disk, roomy, "/night", "/night")
		if err != nil {
			t.Fatal(err)
		}
		wantWhole(t, roomy, announced)
	})
}
