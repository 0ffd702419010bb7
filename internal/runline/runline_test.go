package runline

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

func TestWrittenLinesReadBack(t *testing.T) {
	for line, c := range map[string]Command{
		"; RUN: opt-22 -passes=instcombine -S < %s":       {Command: toolcmd.New("opt-22", "-passes=instcombine")},
		"; RUN: opt '-passes=a<b;c>,function(d)' -S < %s": {Command: toolcmd.New("opt", "-passes=a<b;c>,function(d)")},
		"; RUN: llc -mtriple=riscv64 -mattr=+v,+zbb < %s": {Command: toolcmd.New("llc", "-mtriple=riscv64", "-mattr=+v,+zbb")},
		"// RUN: mlir-opt-22 --canonicalize < %s":         {Command: toolcmd.New("mlir-opt-22", "--canonicalize")},
		"; RUN: fixpoint check %s --target builtin":       {Command: toolcmd.New("builtin")},
		`; RUN: fixpoint check %s --target 'builtin --rules '\''5%%s a'\''' --orders random:7`: {
			Command: toolcmd.New("builtin", "--rules", "5%s a"), Order: "random:7",
		},
	} {
		text := Prepend([]byte("; RUN: old\nbody\n"), c)
		if string(text) != line+"\nbody\n" {
			t.Errorf("wrote %q, want %q", text, line)
		}
		if got, err := Read(text); err != nil || !reflect.DeepEqual(got, []Command{c}) {
			t.Errorf("%s: read %v, %v", line, got, err)
		}
	}
}

func TestReadsLitTests(t *testing.T) {
	for text, want := range map[string]string{
		"; RUN: opt < %s -passes=instcombine -S | FileCheck %s\r\n":       "opt -passes=instcombine",
		";RUN: not --crash llc -mtriple x86_64 -O0 %s -o - 2>&1 | grep x": "llc -mtriple x86_64 -O0",
		"; RUN: llc -mattr=+v \\\n; RUN:  -verify-machineinstrs <%s >%t":  "llc -mattr=+v -verify-machineinstrs",
		"; RUN: opt -instcombine -unroll-count=4 %s && echo done":         "opt -instcombine -unroll-count=4",
		"; RUN: llvm-as %s\n; RUN: opt -O2 %s -o %t; echo done":           "opt -O2",
		"; RUN: opt '-passes=require<profile-summary>,loop-load-elim' %s": "opt '-passes=require<profile-summary>,loop-load-elim'",
	} {
		if got, err := Read([]byte(text)); err != nil || got[0].String() != want {
			t.Errorf("%q: read %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestRefuses(t *testing.T) {
	for line, culprit := range map[string]string{
		"echo hello":                       "echo",
		"./opt -O2 %s":                     "./opt",
		"env A=b opt %s":                   "env",
		"opt -load-pass-plugin=a.so %s":    "-load-pass-plugin",
		"opt --load a.so %s":               "--load",
		"opt @options %s":                  "@options",
		"opt other.ll":                     "other.ll",
		"opt '-O2 %s":                      "split",
		"fixpoint check %s --target ./cc":  "./cc",
		"fixpoint check %s --db somewhere": "--db",
		"fixpoint fuzz":                    "fixpoint",
		"":                                 "no command",
	} {
		if got, err := Read([]byte("; RUN: " + line)); err == nil || !strings.Contains(err.Error(), culprit) {
			t.Errorf("%s: read %v, %v; want a refusal that names %s", line, got, err, culprit)
		}
	}
	if _, err := Read([]byte(`@s = constant [6 x i8] c"RUN: x"`)); !errors.Is(err, ErrNone) {
		t.Errorf("a string was taken for a RUN line: %v", err)
	}
}
