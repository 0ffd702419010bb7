package ptrace

import (
	"encoding/binary"
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
	"unsafe"
)

// The requests of ptrace(2) on x86-64 Linux.
const (
	requestContinue, requestStep, requestDetach          = 7, 9, 17
	requestGetRegisters, requestSetRegisters             = 12, 13
	requestGetVectors, requestSetVectors                 = 14, 15
	requestGetEvent, requestGetSignal, requestPeekSignal = 0x4201, 0x4202, 0x4209
	requestSeize, requestInterrupt, requestListen        = 0x4206, 0x4207, 0x4208

	requestSystemCall, requestSetOptions = 24, 0x4200

	optionMarkSystemCalls, optionExitKill = 1, 1 << 20
	// guestOptions are for a process that must survive its tracer, and ownerOptions for one that must not.
	guestOptions = optionMarkSystemCalls | 1<<eventClone | 1<<eventExec
	ownerOptions = guestOptions | 1<<eventFork | optionExitKill
)

// vectorRegisters is the area of the FXSAVE instruction.
type vectorRegisters [512]byte

// signalInfo is the start of siginfo_t for a signal that a process sent, or for a child's change of state.
type signalInfo struct {
	signal, _, code, _ int32
	sender, _, status  int32
	_                  [100]byte
}

// ended turns the error for a thread that is no longer stopped, which only SIGKILL does, into ErrEnded.
func ended(err error) error {
	if errors.Is(err, syscall.ESRCH) {
		return ErrEnded
	}
	return err
}

func continueThread(thread int, signal syscall.Signal) error {
	return ended(request(requestContinue, thread, uintptr(signal)))
}

func detachThread(thread int, signal syscall.Signal) error {
	return ended(request(requestDetach, thread, uintptr(signal)))
}

func stepThread(thread int) error { return ended(request(requestStep, thread, 0)) }

// These two fail only for a thread that has been killed, which the next wait reports.
func interrupt(thread int) { _ = request(requestInterrupt, thread, 0) }
func listen(thread int)    { _ = request(requestListen, thread, 0) }

func getRegisters(thread int, r *Registers) error {
	return ended(transfer(requestGetRegisters, thread, nil, unsafe.Pointer(r)))
}

func setRegisters(thread int, r *Registers) error {
	return ended(transfer(requestSetRegisters, thread, nil, unsafe.Pointer(r)))
}

func getVectors(thread int, v *vectorRegisters) error {
	return ended(transfer(requestGetVectors, thread, nil, unsafe.Pointer(v)))
}

func setVectors(thread int, v *vectorRegisters) error {
	return ended(transfer(requestSetVectors, thread, nil, unsafe.Pointer(v)))
}

// newThread returns the thread or process that a thread has just started, or 0.
func newThread(parent int) int {
	var thread uint64
	_ = transfer(requestGetEvent, parent, nil, unsafe.Pointer(&thread))
	return int(thread)
}

// origin reports whether the signal that stopped a thread came from the kernel, or from its own process.
func origin(pid, thread int) (byKernel, byItself bool) {
	var info signalInfo
	if transfer(requestGetSignal, thread, nil, unsafe.Pointer(&info)) != nil {
		return false, false
	}
	return info.code > 0, info.code <= 0 && int(info.sender) == pid
}

// trapPending reports whether a stopped thread is yet to get a SIGTRAP.
func trapPending(thread int) bool {
	var pending [8]signalInfo
	var which [16]byte // struct ptrace_peeksiginfo_args, which ends with the count
	binary.LittleEndian.PutUint32(which[12:], uint32(len(pending)))
	_ = transfer(requestPeekSignal, thread, unsafe.Pointer(&which), unsafe.Pointer(&pending))
	for _, info := range pending {
		if syscall.Signal(info.signal) == syscall.SIGTRAP {
			return true
		}
	}
	return false
}

func threadStatus(pid, thread int) string {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/task/" + strconv.Itoa(thread) + "/status") // empty if there is none
	return string(status)
}

func isExtraThread(pid, thread int) bool { return thread != pid && threadStatus(pid, thread) != "" }

func isTracedHere(pid, thread int) bool {
	status := threadStatus(pid, thread)
	return status != "" && !strings.Contains(status, "TracerPid:\t0\n")
}
