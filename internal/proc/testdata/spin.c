/* Reads a count, and calls tally that often on each of two threads. With no count it never ends. */
#include <pthread.h>
#include <stdio.h>

const char greeting[] = "hello";
volatile long calls, rounds = -1;

__attribute__((noinline)) long triple(long x) { return 3 * x; }
__attribute__((noinline)) long forever(void) { for (;;) calls = calls; }
__attribute__((noinline)) long crash(void) { return *(volatile long *)8; }
__attribute__((noinline)) long tally(long i) { __sync_fetch_and_add(&calls, 1); return i; }

__attribute__((noinline)) void *work(void *sum) {
  for (long i = 0; i != rounds; i++) *(long *)sum += tally(i);
  return 0;
}

int main(void) {
  long count, sums[2] = {0};
  pthread_t other;
  if (scanf("%ld", &count) == 1) rounds = count;
  pthread_create(&other, 0, work, &sums[1]);
  work(&sums[0]);
  pthread_join(other, 0);
  printf("%ld %ld\n", sums[0], sums[1]);
}
