// Package llvm reads and prints the IR as LLVM text, in the spellings of LLVM 14 to 22.
//
// Reading then printing keeps the meaning of a file, not its layout: comments go, unnamed values are
// numbered afresh, and attribute groups are expanded and formed again. Calls to pure intrinsics become
// opcodes, and the printer declares whichever intrinsics a module lacks.
package llvm
