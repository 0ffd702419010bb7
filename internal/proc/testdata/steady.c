/* Two threads compute with every kind of register and check themselves, and the first waits in a system call that an
   interrupt would fail. Once its input ends, it prints whether anything went wrong. */
#include <pthread.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>

volatile int done, wrong, *shared;
volatile long seed = 3;

__attribute__((noinline)) double mix(long x) {
  double sum = 0;
  for (long i = 0; i < 100000; i++) {
    x = x * 6364136223846793005 + i;
    sum += x < 0 ? (x & 255) * 0.5 : -1;
  }
  return sum;
}

/* Only a copy is made to call these. */
__attribute__((noinline)) long scribble(void) { return *shared = 1; }
__attribute__((noinline)) long speak(void) { return fopen("/dev/null", "w") != 0; }
__attribute__((noinline)) long reap(void) { return wait(0); }

void *work(void *unused) {
  for (double first = mix(seed); !done;) wrong |= mix(seed) != first;
  return unused;
}

int main(void) {
  shared = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, work, 0);
  struct epoll_event event = {EPOLLIN};
  int events = epoll_create1(0);
  epoll_ctl(events, EPOLL_CTL_ADD, 0, &event);
  puts("ready");
  fflush(stdout);
  int interrupted = epoll_wait(events, &event, 1, -1) != 1;
  done = 1;
  for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
  printf("wrong %d, interrupted %d, shared %d, child %d\n", wrong, interrupted, *shared, wait(0));
}
