package rebuild

// reportMark starts the line that undefinedRuntime prints.
const reportMark = "fixpoint found undefined behaviour: "

// undefinedRuntime takes the place of UndefinedBehaviorSanitizer's library, which is a package of its own and is seldom
// there for a cross build. It is valid as C and as C++, and includes nothing, so any build's flags fit it. Clang passes
// each handler a record that starts with the place in the source.
const undefinedRuntime = `
#ifdef __cplusplus
extern "C" {
#endif
struct fixpoint_place { const char *file; unsigned line, column; };
int fixpoint_print(int, const char *, ...) __asm__("dprintf");
void fixpoint_exit(int) __asm__("_exit");

static void fixpoint_report(struct fixpoint_place *at, const char *what) {
  fixpoint_print(2, "\n` + reportMark + `%s:%u: %s\n", at->file ? at->file : "", at->line, what);
  fixpoint_exit(1);
}

#define FIXPOINT_CHECK(name, what) \
  void __ubsan_handle_##name(struct fixpoint_place *at) { fixpoint_report(at, what); } \
  void __ubsan_handle_##name##_abort(struct fixpoint_place *at) { fixpoint_report(at, what); }

FIXPOINT_CHECK(add_overflow, "a signed addition overflows")
FIXPOINT_CHECK(sub_overflow, "a signed subtraction overflows")
FIXPOINT_CHECK(mul_overflow, "a signed multiplication overflows")
FIXPOINT_CHECK(negate_overflow, "a negation overflows")
FIXPOINT_CHECK(divrem_overflow, "a division is by zero or overflows")
FIXPOINT_CHECK(shift_out_of_bounds, "a shift is out of range")
FIXPOINT_CHECK(out_of_bounds, "an index is out of bounds")
FIXPOINT_CHECK(pointer_overflow, "pointer arithmetic overflows, or starts from null")
FIXPOINT_CHECK(type_mismatch_v1, "a null or misaligned pointer is used")
FIXPOINT_CHECK(alignment_assumption, "a pointer lacks the alignment that is assumed")
FIXPOINT_CHECK(float_cast_overflow, "a floating-point number does not fit the integer that it is converted to")
FIXPOINT_CHECK(load_invalid_value, "a bool or an enum holds a value that its type lacks")
FIXPOINT_CHECK(invalid_builtin, "a builtin is given a value for which it is not defined")
FIXPOINT_CHECK(builtin_unreachable, "code that is marked unreachable is reached")
FIXPOINT_CHECK(missing_return, "a function ends without returning a value")
FIXPOINT_CHECK(vla_bound_not_positive, "the length of an array is not positive")
FIXPOINT_CHECK(nonnull_arg, "null is passed where it must not be")
FIXPOINT_CHECK(nonnull_return_v1, "null is returned where it must not be")
FIXPOINT_CHECK(invalid_objc_cast, "an object is cast to a class that it is not of")
#ifdef __cplusplus
}
#endif
`
