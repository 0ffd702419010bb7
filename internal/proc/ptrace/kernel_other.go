//go:build !linux || !amd64

package ptrace

import (
	"fmt"
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

// Supported returns nil if processes can be traced on this kind of system, and otherwise says why not.
func Supported() error {
	return fmt.Errorf("%w, because that takes Linux on x86-64, and this is %s on %s", ErrCannotTrace, runtime.GOOS, runtime.GOARCH)
}

// There is no Space here, so nothing below is reached.

func request(int, int, uintptr) error                         { return Supported() }
func transfer(int, int, unsafe.Pointer, unsafe.Pointer) error { return Supported() }
func peekStop(int) (stop, error)                              { return stop{}, Supported() }
func takeStop(int)                                            {}
func reapThread(int)                                          {}
func signalThread(int, int, syscall.Signal)                   {}
func ownThread() int                                          { return 0 }
func wake(int)                                                {}
func prepareSignals()                                         {}
func pin(int) (unpin func())                                  { return func() {} }
func cpuTime(int) time.Duration                               { return 0 }
