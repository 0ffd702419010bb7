// Package irfile is what the readers of LLVM IR and MLIR share: a file's format, its bytes as text, limits, and errors with a place.
package irfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of the reader, far above what compilers write.
const (
	MaxSize    = 512 << 20
	MaxNesting = 1000
)

// Read returns the decoded content of a file, or of standard input for "-". Bitcode is left as it is.
func Read(path string) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		file, err = os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	if err == nil && info.Size() > MaxSize {
		return nil, tooLarge(path)
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return nil, err
	}
	return Decode(path, data)
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is larger than the limit of %d MB", name, MaxSize>>20)
}

// Decode turns text as editors and shells save it into the UTF-8 with plain newlines that compilers read, and takes
// it out of a Markdown fence. Bitcode and MLIR bytecode are left as they are.
func Decode(name string, data []byte) ([]byte, error) {
	if len(data) > MaxSize {
		return nil, tooLarge(name)
	}
	if isBitcode(data) || isBytecode(data) {
		return data, checkLength(name, data)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if isRecodedBitcode(text) {
		return nil, fmt.Errorf("%s is damaged bitcode: it was saved as text, by an editor or a shell's redirection", name)
	}
	if bytes.Contains(text, []byte("\r")) {
		text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	}
	return unfence(name, text)
}
