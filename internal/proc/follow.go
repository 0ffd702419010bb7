package proc

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

const (
	// followPause is well under the 10 ms in which a compiler loads its libraries, so it is met before it compiles. Looking
	// that often takes 4% of a core, so it is done only for eagerness after a process has come or gone, which is when
	// a build starts the next. Otherwise looks are idlePause apart.
	followPause, idlePause, eagerness = 2 * time.Millisecond, 20 * time.Millisecond, 20 * time.Millisecond
	// A process is young while it may still be loading its program. An older one is read every oldPause, for a library
	// that it loads later.
	youth, oldPause = 100 * time.Millisecond, 100 * time.Millisecond
	// mostProbed is how many new process ids are tried one by one. Beyond that, listing all processes is faster.
	mostProbed = 200
	// listPause is how often all processes are listed in any case, since not every kernel tells the latest id.
	listPause = time.Second
)

// Follow watches a process and all below it, until that process or ctx ends. Whenever one of them has loaded code, wanted is
// asked about it. If it says yes, watch is called on a thread of its own, and must return soon after its context ends.
// No process is stopped or traced, except by watch.
func (r *Runner) Follow(ctx context.Context, root int, wanted func(*Member) bool, watch func(context.Context, *Member)) error {
	err := ptrace.Supported()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	f := &follower{runner: r, members: map[int]*Member{}, wanted: wanted, watch: watch, stuck: make(chan struct{})}
	f.giveUp = sync.OnceFunc(func() { close(f.stuck) })
	f.left = make(chan struct{}, 1)
	first := f.add(root)
	for checked := (time.Time{}); ctx.Err() == nil; {
		if time.Since(checked) >= idlePause {
			checked = time.Now()
			if !first.IsAlive() {
				break
			}
		}
		f.discover()
		f.inspect(ctx)
		pause := idlePause
		if time.Since(f.changed) < eagerness {
			pause = followPause
		}
		select {
		case <-time.After(pause):
		case <-f.left:
			f.changed = time.Now()
		case <-ctx.Done():
		case <-f.stuck:
			return ErrTracerStuck
		}
	}
	cancel()
	done := make(chan struct{})
	go func() {
		f.watchers.Wait()
		close(done)
	}()
	select {
	case <-done:
		return nil
	case <-f.stuck:
		return ErrTracerStuck
	}
}

type follower struct {
	runner  *Runner
	members map[int]*Member
	wanted  func(*Member) bool
	watch   func(context.Context, *Member)
	// latest is the last process id that has been looked at, and listed is when all were.
	latest int
	// retried is the last id that needs no other look.
	retried   int
	listed    time.Time
	unrelated map[int]bool
	watchers  sync.WaitGroup
	// changed is when a member last came or changed its code, or a watcher left.
	changed time.Time
	left    chan struct{}
	// giveUp closes stuck.
	stuck  chan struct{}
	giveUp func()
}

func (f *follower) add(pid int) *Member {
	m := &Member{ID: pid, follower: f, met: time.Now()}
	p, ok := readProcess(pid, 0)
	if ok {
		m.born = p.born
	}
	f.members[pid], f.changed = m, m.met
	return m
}

// discover adds the new children of members.
func (f *follower) discover() {
	var candidates []process
	for _, pid := range f.newIDs() {
		_, known := f.members[pid]
		if known || pid == os.Getpid() {
			continue
		}
		p, ok := readProcess(pid, 0)
		if ok && !p.helper {
			candidates = append(candidates, p)
		}
	}
	slices.SortFunc(candidates, func(a, b process) int { return cmp.Or(cmp.Compare(a.born, b.born), a.pid-b.pid) })
	for _, p := range candidates {
		if f.members[p.parent] != nil {
			f.add(p.pid)
		}
	}
}

// newIDs returns ids among which are those of all new processes. The kernel hands them out in order.
func (f *follower) newIDs() (ids []int) {
	previous := f.latest
	f.latest = latestID()
	count := f.latest - previous
	if 0 <= count && count <= mostProbed && time.Since(f.listed) < listPause {
		// A process gets its id a moment before it appears, so the last one of the previous look is tried once more.
		for id := f.retried + 1; id <= f.latest; id++ {
			ids = append(ids, id)
		}
		f.retried = max(previous, f.latest-1)
		return ids
	}
	f.listed, f.retried = time.Now(), f.latest-1
	seen := f.unrelated
	f.unrelated = map[int]bool{}
	for _, id := range allProcesses() {
		f.unrelated[id] = true
		if !seen[id] {
			ids = append(ids, id)
		}
	}
	return ids
}

// inspect drops the members that have ended, and has those looked at that have loaded code.
func (f *follower) inspect(ctx context.Context) {
	now := time.Now()
	for pid, m := range f.members {
		if m.busy.Load() || now.Sub(m.met) > youth && now.Sub(m.inspected) < oldPause {
			continue
		}
		m.inspected = now
		size, ok := readMemory(pid)
		if !ok || size.code == 0 && !m.IsAlive() {
			delete(f.members, pid)
		} else if size.code != m.offered && m.IsAlive() && !mayShareMemory(m) {
			m.offered, m.met = size.code, now
			m.busy.Store(true)
			f.watchers.Go(func() { f.offer(ctx, m) })
		}
	}
}

// mayShareMemory reports whether a process may come from vfork, and have yet to start its program. A breakpoint in it would be
// one in its parent too, which waits for it meanwhile.
func mayShareMemory(m *Member) bool {
	p, ok := readProcess(m.ID, 0)
	if !ok || !p.forked {
		return false
	}
	return time.Since(m.met) < youth/4 || slices.ContainsFunc(readThreads(p.parent), func(t Thread) bool { return t.Blocked })
}

func (f *follower) offer(ctx context.Context, m *Member) {
	defer m.busy.Store(false)
	if f.wanted(m) {
		_ = onDisposableThread(func() error {
			f.watch(ctx, m)
			return nil
		})
	}
	select {
	case f.left <- struct{}{}:
	default:
	}
}
