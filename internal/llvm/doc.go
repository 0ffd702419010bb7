// Package llvm reads and prints the IR as LLVM text, in the spellings of LLVM 14 to 22 and of trunk.
//
// Reading then printing keeps the meaning of a file, not its layout: comments go, unnamed values are
// numbered afresh, and attribute groups are expanded and formed again. Calls to pure intrinsics become
// opcodes, and the printer declares whichever intrinsics a module lacks.
//
// An instruction, flag, type, constant or top-level line that the reader has never heard of is carried as text.
package llvm
