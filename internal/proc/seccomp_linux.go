//go:build amd64 || arm64

package proc

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// rule decides a system call if all of its conditions hold. The first rule that applies wins.
type rule struct {
	call uint32
	when []condition
	// refusal is the error that the call returns, or 0 if it is allowed.
	refusal unix.Errno
}

// condition holds if the masked word at an offset in struct seccomp_data has a value.
type condition struct{ offset, mask, value uint32 }

// Offsets in struct seccomp_data. Each argument has two words, the lower one first.
const callOffset, archOffset, argumentsOffset = 0, 4, 16

func bitsAre(argument, mask, value uint32) condition {
	return condition{argumentsOffset + 8*argument, mask, value}
}

func equals(argument, value uint32) condition { return bitsAre(argument, ^uint32(0), value) }

func allowIf(call uint32, when ...condition) rule { return rule{call: call, when: when} }

// harmlessCalls touch only the process itself and its descriptors, or are checked by Landlock.
func harmlessCalls() []uint32 {
	return append(legacyCalls(),
		unix.SYS_READ, unix.SYS_WRITE, unix.SYS_READV, unix.SYS_WRITEV, unix.SYS_PREAD64, unix.SYS_PWRITE64, unix.SYS_LSEEK,
		unix.SYS_CLOSE, unix.SYS_CLOSE_RANGE, unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_PIPE2, unix.SYS_EVENTFD2, unix.SYS_SIGNALFD4,
		unix.SYS_PPOLL, unix.SYS_PSELECT6, unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT,
		unix.SYS_FTRUNCATE, unix.SYS_FALLOCATE, unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_FADVISE64,

		unix.SYS_FSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_STATFS, unix.SYS_FSTATFS, unix.SYS_FACCESSAT,
		unix.SYS_FACCESSAT2, unix.SYS_READLINKAT, unix.SYS_GETDENTS64, unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_FCHDIR,
		unix.SYS_UMASK, unix.SYS_MKDIRAT, unix.SYS_MKNODAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2,
		unix.SYS_SYMLINKAT, unix.SYS_EXECVE,

		unix.SYS_BRK, unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_MSYNC,
		unix.SYS_MINCORE, unix.SYS_MEMBARRIER, unix.SYS_PERSONALITY,

		unix.SYS_FUTEX, unix.SYS_SET_TID_ADDRESS, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ, unix.SYS_SCHED_YIELD,
		unix.SYS_SCHED_GETAFFINITY, unix.SYS_GETCPU, unix.SYS_PRCTL, unix.SYS_EXIT, unix.SYS_EXIT_GROUP, unix.SYS_WAIT4,
		unix.SYS_WAITID, unix.SYS_SETSID, unix.SYS_SETPGID, unix.SYS_SETRLIMIT,

		unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_RT_SIGSUSPEND, unix.SYS_RT_SIGPENDING,
		unix.SYS_RT_SIGTIMEDWAIT, unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,

		unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_NANOSLEEP, unix.SYS_GETTIMEOFDAY,
		unix.SYS_TIMES, unix.SYS_SETITIMER, unix.SYS_TIMER_CREATE, unix.SYS_TIMER_SETTIME, unix.SYS_TIMER_DELETE,

		unix.SYS_GETPID, unix.SYS_GETPPID, unix.SYS_GETTID, unix.SYS_GETPGID, unix.SYS_GETSID, unix.SYS_GETUID, unix.SYS_GETEUID,
		unix.SYS_GETGID, unix.SYS_GETEGID, unix.SYS_GETRESUID, unix.SYS_GETRESGID, unix.SYS_GETGROUPS, unix.SYS_GETRLIMIT,
		unix.SYS_GETRUSAGE, unix.SYS_GETPRIORITY, unix.SYS_GETRANDOM, unix.SYS_UNAME, unix.SYS_SYSINFO,
	)
}

// syscallRules say what Landlock cannot. A call that no rule names fails as if the kernel lacked it: sockets,
// io_uring, tracing, namespaces, and changes to a file's mode, owner, times or attributes.
func syscallRules(children, signalsScoped bool, cloneKey uint32) (rules []rule) {
	calls := harmlessCalls()
	if children {
		calls = append(calls, forkCalls()...)
	}
	if signalsScoped {
		calls = append(calls, unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_TGSIGQUEUEINFO)
	}
	for _, call := range calls {
		rules = append(rules, allowIf(call))
	}
	// Early versions of Landlock let a file be truncated by opening it without write access.
	for call, flags := range openCalls() {
		rules = append(rules,
			allowIf(call, bitsAre(flags, unix.O_TRUNC, 0)),
			allowIf(call, bitsAre(flags, unix.O_ACCMODE, unix.O_WRONLY)),
			allowIf(call, bitsAre(flags, unix.O_ACCMODE, unix.O_RDWR)))
	}
	for _, command := range []uint32{unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL} {
		rules = append(rules, allowIf(unix.SYS_FCNTL, equals(1, command)))
	}
	const namespaces = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC |
		unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
	var required uint32 = unix.CLONE_THREAD
	if children {
		required = 0
	}
	const self, setNonblocking = 0, 0x5421 // FIONBIO
	return append(rules,
		allowIf(unix.SYS_CLONE, bitsAre(0, namespaces|unix.CLONE_PARENT|required, required)),
		allowIf(unix.SYS_CLONE, condition{argumentsOffset + 4, ^uint32(0), cloneKey}),
		allowIf(unix.SYS_PRLIMIT64, equals(0, self)),
		allowIf(unix.SYS_SCHED_SETAFFINITY, equals(0, self)),
		allowIf(unix.SYS_SETPRIORITY, equals(0, unix.PRIO_PROCESS), equals(1, self)),
		// This does what F_SETFL may. rustc uses it on the pipes of its linker.
		allowIf(unix.SYS_IOCTL, equals(1, setNonblocking)),
		rule{call: unix.SYS_IOCTL, refusal: unix.ENOTTY},
	)
}

// assemble turns rules into a classic BPF program.
func assemble(rules []rule) []unix.SockFilter {
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	skipUnless := func(value uint32, skip int) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jf: uint8(skip)}
	}
	decide := func(refusal unix.Errno) unix.SockFilter {
		if refusal == 0 {
			return unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}
		}
		return unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(refusal)}
	}
	// Calls have other numbers in the 32-bit interface.
	program := []unix.SockFilter{
		load(archOffset), {Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: auditArch, Jt: 1}, decide(unix.ENOSYS), load(callOffset),
	}
	for _, r := range rules {
		body := []unix.SockFilter{decide(r.refusal)}
		for _, c := range r.when {
			mask := unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: c.mask}
			body = slices.Insert(body, 0, load(c.offset), mask, skipUnless(c.value, len(body)))
		}
		if len(r.when) > 0 {
			body = append(body, load(callOffset))
		}
		program = append(append(program, skipUnless(r.call, len(body))), body...)
	}
	return append(program, decide(unix.ENOSYS))
}

// installFilter restricts the calling thread alone. The flag keeps older kernels from slowing it against speculation.
func installFilter(filter []unix.SockFilter) error {
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return os.NewSyscallError("seccomp", errno)
	}
	return nil
}
