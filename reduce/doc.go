// Package reduce turns a program on which a compiler fails into a small one, and explains the failure.
//
// [Reduce] needs only a target and the program's text. It narrows the command to the guilty pass, shrinks the
// program while the failure keeps its signature, and confirms the result under the target's full limits.
// [While] shrinks a program for any other reason, [Explain] explains a failure without shrinking it, and
// [FindTarget] works out the target when nobody has named one. [ExamineBuild] finds the program and the target in a
// command of clang or rustc, and [Reduction.Report] writes the bug report.
package reduce
