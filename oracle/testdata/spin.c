/* Stands in for a compiler that was built with line tables, and loops in a function of its own. */
void write_text(void) __asm__("_ZN4llvm11raw_ostream5writeEPKcm");
void write_text(void) {}

void settle(volatile int *changed) __asm__("_ZN4llvm6settleEPVi");
void settle(volatile int *changed) { while (*changed) {} }

int main(int count, char **arguments) {
  volatile int changed = count == 1;
  settle(&changed);
}
