/* A host of LLVM, which optimizes a file of IR on a second thread: `jit FILE`. `jit FILE traced` first waits for a tracer, and
   `jit FILE forked` then also leaves the work to a child. With no file it only has LLVM loaded, and spins in its own code.
   The variable PASSES names another pipeline than that of -O2. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void *Ref;
Ref LLVMContextCreate(void), LLVMCreatePassBuilderOptions(void), LLVMRunPasses(Ref, const char *, Ref, Ref);
int LLVMCreateMemoryBufferWithContentsOfFile(const char *, Ref *, char **), LLVMParseIRInContext(Ref, Ref, Ref *, char **);

static void *optimize(void *file) {
  Ref text, module;
  char *error;
  if (LLVMCreateMemoryBufferWithContentsOfFile(file, &text, &error) || LLVMParseIRInContext(LLVMContextCreate(), text, &module, &error))
    return file;
  return LLVMRunPasses(module, getenv("PASSES") ?: "default<O2>", 0, LLVMCreatePassBuilderOptions());
}

static int is_traced(void) {
  char status[4096] = "";
  FILE *file = fopen("/proc/self/status", "r");
  fread(status, 1, sizeof status - 1, file);
  fclose(file);
  return !strstr(status, "TracerPid:\t0\n");
}

/* A tracer stops the process once before it sets its breakpoints. */
static void await_tracer(void) {
  do usleep(20000); while (!is_traced());
  usleep(100000);
}

__attribute__((noinline)) void own_work(void) {
  for (volatile long rounds = 0;; rounds++) {}
}

int main(int count, char **arguments) {
  if (count == 1) own_work();
  if (count > 2) await_tracer();
  if (count > 2 && !strcmp(arguments[2], "forked") && fork()) {
    int status;
    return wait(&status) < 0 || status != 0;
  }
  pthread_t thread;
  void *failed;
  pthread_create(&thread, 0, optimize, arguments[1]);
  pthread_join(thread, &failed);
  puts(failed ? "failed" : "optimized");
  return failed != 0;
}
