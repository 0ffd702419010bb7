package irfile

import (
	"bytes"
	"fmt"
	"regexp"
)

var (
	fenceLine = regexp.MustCompile("(?m)^[ \t]*(?:```+|~~~+)[ \t]*[\\w+-]*[ \t]*$")
	// llvmStart matches the first thing in LLVM text, after comments.
	llvmStart = regexp.MustCompile(`^(?:\s|;[^\n]*\n)*(?:(?:define|declare)\s[^\n]*@|source_filename\s*=|target\s+\w+\s*=|` +
		`module\s+asm\s|attributes\s+#|[@%$!](?:"[^"]*"|[-\w.$]+)\s*=)`)
)

func startsAsIR(text []byte) bool {
	start := text[:min(len(text), startLength)]
	return llvmStart.Match(start) || mlirStart.Match(start) || mirStart.Match(start)
}

// unfence returns the one block of IR in text that has Markdown's code fences, at the lines where it stood. Other
// text is returned as it is.
func unfence(name string, text []byte) ([]byte, error) {
	if !bytes.Contains(text, []byte("```")) && !bytes.Contains(text, []byte("~~~")) {
		return text, nil // far quicker than the pattern
	}
	fences := fenceLine.FindAllIndex(text, -1)
	if len(fences) == 0 || len(fences) > 1 && startsAsIR(text[:fences[0][0]]) {
		return text, nil // the fences are inside a comment, a string or a part of a split file
	}
	var program []byte
	start, line, found := 0, 1, 0
	for _, fence := range append(fences, []int{len(text), len(text)}) {
		block := text[start:fence[0]]
		if startsAsIR(block) {
			if program != nil {
				return nil, fmt.Errorf("%s is Markdown with several blocks of IR, at lines %d and %d: save the one to test by itself", name, found, line)
			}
			program, found = append(bytes.Repeat([]byte("\n"), line-1), block...), line
		}
		start, line = fence[1], line+bytes.Count(block, []byte("\n"))
	}
	if program == nil {
		return nil, fmt.Errorf("%s is Markdown, and none of its code blocks holds IR", name)
	}
	return program, nil
}
