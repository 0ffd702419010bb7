// Package oracle runs a compiler under watchdogs and says whether it hangs, crashes or miscompiles.
//
// A [Target] is a compiler, written as its command line. [Target.Check] gives the verdict on one program.
// [Compare] and [Run] use the interpreter alone. Programs are text throughout.
package oracle
