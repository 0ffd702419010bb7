package ptrace

import (
	"slices"
	"syscall"
	"testing"
)

func TestParseMappings(t *testing.T) {
	got := parseMappings(`1000-3000 r-xp 00002000 fe:00 17      /opt/my llvm/opt
4000-5000 rw-s 00000000 00:01 9       /dev/zero (deleted)
5000-6000 rw-p 00000000 00:00 0
7000-8000 r-xp 00000000 00:00 0       [vdso]
`)
	want := []mapping{
		{start: 0x1000, end: 0x3000, executable: true, path: "/opt/my llvm/opt", offset: 0x2000},
		{start: 0x4000, end: 0x5000, writable: true, shared: true, path: "/dev/zero (deleted)"},
		{start: 0x5000, end: 0x6000, writable: true},
		{start: 0x7000, end: 0x8000, executable: true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyAnInterruptedSystemCallStartsAgain(t *testing.T) {
	const none, nanosleep, after, at = -1, 35, 0x1002, 0x1000
	for name, test := range map[string]struct {
		call, result, wantRAX int64
		wantRIP               uint64
	}{
		"interrupted":        {nanosleep, -restartUnlessHandled, nanosleep, at},
		"with its time left": {nanosleep, -restartWhereItWas, sysRestart, at},
		"failed":             {nanosleep, -int64(syscall.EINVAL), -int64(syscall.EINVAL), after},
		"in no system call":  {none, -restartFirst, -restartFirst, after},
	} {
		stopped := Registers{Syscall: asWord(test.call), RAX: asWord(test.result), RIP: after}
		got := stopped.restarted()
		if got != (Registers{Syscall: asWord(none), RAX: asWord(test.wantRAX), RIP: test.wantRIP}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestBothEntriesOfTheStubAreSystemCalls(t *testing.T) {
	for _, entry := range []int{forkEntry, plainEntry} {
		if stubCode[entry:entry+2] != "\x0f\x05" {
			t.Errorf("at %d it has % x", entry, stubCode[entry:])
		}
	}
}
