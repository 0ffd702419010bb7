package irtext

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// Load reads a user's file, or standard input for "-", and mends what copying IR from a web page or a log does to it.
// The notes are sentences that say what the program has lost.
func Load(path string) (text []byte, notes []string, err error) {
	text, err = irfile.Read(path)
	if err != nil {
		return nil, nil, err
	}
	if irfile.FormatOf(path, text).IsBinary() {
		return text, nil, nil
	}
	text, err = fromDump(path, withPlainSpaces(text))
	if err != nil || irfile.FormatOf(path, text) != irfile.LLVM {
		return text, nil, err
	}
	text, missing := llvm.DropUndefined(text)
	if len(missing.Kinds) > 0 {
		notes = append(notes, fmt.Sprintf("%s: dropped %s, since the file does not define that metadata", path, strings.Join(missing.Kinds, ", ")))
	}
	if len(missing.Groups) > 0 {
		notes = append(notes, fmt.Sprintf("%s: went without the attributes %s, which the file does not define", path, strings.Join(missing.Groups, ", ")))
	}
	return text, notes, nil
}

const noBreakSpace = "\u00a0"

var stringOrNoBreakSpace = regexp.MustCompile(`"[^"\n]*"|` + noBreakSpace)

// withPlainSpaces replaces the no-break spaces with which web pages and mail keep indentation, except in strings.
func withPlainSpaces(text []byte) []byte {
	if !bytes.Contains(text, []byte(noBreakSpace)) {
		return text
	}
	return stringOrNoBreakSpace.ReplaceAllFunc(text, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return []byte(" ")
	})
}

// dumpBanner matches the line that -print-after and its kin put above each listing. The group is the comment's sign.
var dumpBanner = regexp.MustCompile(`(?m)^(; |# |// -----// |)(?:\*\*\* )?IR Dump (?:After|Before|At) .*`)

// fromDump returns the program in what -print-after prints, if that is one whole module.
func fromDump(path string, text []byte) ([]byte, error) {
	if !bytes.Contains(text, []byte("IR Dump ")) || bytes.Contains(text, []byte("RUN:")) {
		return text, nil // a test may quote a dump in its comments
	}
	banners := dumpBanner.FindAllSubmatch(text, -1)
	if len(banners) == 0 {
		return text, nil
	}
	program := dumpBanner.ReplaceAll(text, nil)
	_, unreadable := ParseAny(path, program)
	const dump = "is a dump from -print-after or -print-before"
	switch mlir := irfile.FormatOf(path, program) == irfile.MLIR; {
	case string(banners[0][1]) == "# ":
		return nil, fmt.Errorf("%s %s of machine code, which llc cannot read back: use -stop-before=PASS to get a .mir file", path, dump)
	case len(banners) > 1 && (mlir || unreadable != nil):
		return nil, fmt.Errorf("%s %s with %d listings: save the one to test by itself", path, dump, len(banners))
	case unreadable != nil && !mlir:
		return nil, fmt.Errorf("%s %s that holds no whole module: print it with -print-module-scope (%w)", path, dump, unreadable)
	}
	return program, nil
}
