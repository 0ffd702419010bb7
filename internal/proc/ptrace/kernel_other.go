//go:build !linux || !amd64

package ptrace

import (
	"fmt"
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

func supported() error {
	return fmt.Errorf("%w, because that takes Linux on x86-64, and this is %s on %s", ErrCannotTrace, runtime.GOOS, runtime.GOARCH)
}

// There is no Space here, so nothing below is reached.

func request(int, int, uintptr) error                         { return supported() }
func transfer(int, int, unsafe.Pointer, unsafe.Pointer) error { return supported() }
func peekStop(int) (stop, error)                              { return stop{}, supported() }
func takeStop(int)                                            {}
func reapThread(int)                                          {}
func signalThread(int, int, syscall.Signal)                   {}
func muteStops()                                              {}
func pin(int) (unpin func())                                  { return func() {} }
func cpuTime(int) time.Duration                               { return 0 }
