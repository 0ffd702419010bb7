/* A host of LLVM that optimizes the file of IR that it is given, on a second thread. With no file it only has LLVM loaded, and
   spins in its own code. With a second argument it does the work in a child that it has forked. */
#include <pthread.h>
#include <stdio.h>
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
  return LLVMRunPasses(module, "default<O2>", 0, LLVMCreatePassBuilderOptions());
}

int main(int count, char **arguments) {
  for (volatile int spin = count == 1; spin;) {}
  if (count > 2) {
    int status;
    usleep(100000);
    if (fork()) return wait(&status) < 0 || status != 0;
  }
  pthread_t thread;
  void *failed;
  pthread_create(&thread, 0, optimize, arguments[1]);
  pthread_join(thread, &failed);
  puts(failed ? "failed" : "optimized");
  return failed != 0;
}
