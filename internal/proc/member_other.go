//go:build !linux

package proc

import (
	"syscall"
	"time"
)

// No process can be followed here, so none of this is reached.

func inForeground() *syscall.SysProcAttr { return nil }
func latestID() int                      { return 0 }
func readMemory(int) (memoryUse, bool)   { return memoryUse{}, false }
func filterState(int) [2]uint64          { return [2]uint64{} }
func readThreads(int) []Thread           { return nil }

// ThreadCPU is not measured here.
func ThreadCPU() time.Duration { return 0 }
