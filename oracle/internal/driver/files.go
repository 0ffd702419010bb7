package driver

import (
	"context"
	"debug/elf"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
)

// loadedFile is an executable or a library, as it was when the tool was opened.
type loadedFile struct {
	path string
	info fs.FileInfo
}

// compilerLibrary matches a line in which the loader lists a library of LLVM, or of a project that is built on it.
var compilerLibrary = regexp.MustCompile(`(?mi)^\s*lib\S*(?:llvm|mlir|clang|circt)\S* => (/.*) \(0x`)

// libraries asks the loader which of those an executable uses, since rebuilding a compiler may change only them.
func (b *binary) libraries(ctx context.Context) (files []loadedFile) {
	executable, err := elf.Open(b.path)
	if err != nil {
		return nil
	}
	defer executable.Close()
	needed, _ := executable.ImportedLibraries() // a static executable has none
	if !slices.ContainsFunc(needed, func(name string) bool { return compilerLibrary.MatchString(name + " => / (0x") }) {
		return nil
	}
	c := b.process(b.path, nil)
	c.Env = append(c.Env, "LD_TRACE_LOADED_OBJECTS=1")
	listed, _ := b.processes.Run(ctx, c) // a tool that cannot start is reported when it is first used
	for _, match := range compilerLibrary.FindAllSubmatch(listed.Stdout, -1) {
		info, err := os.Stat(string(match[1]))
		if err == nil {
			files = append(files, loadedFile{string(match[1]), info})
		}
	}
	return files
}

// unchanged keeps findings from being credited to a build that is no longer the one running.
func (b *binary) unchanged() error {
	for i, f := range b.files {
		now, err := os.Stat(f.path)
		if err == nil && os.SameFile(now, f.info) && now.Size() == f.info.Size() && now.ModTime().Equal(f.info.ModTime()) {
			continue
		}
		name := b.name
		if i > 0 {
			name = fmt.Sprintf("the library %s of %s", filepath.Base(f.path), b.name)
		}
		return fmt.Errorf("%w: %s was replaced or removed while in use: run the command again to go on with the new one", judge.ErrSetup, name)
	}
	return nil
}

// describe names the build. A release has a version; builds in between differ only in their files.
func (b *binary) describe(version string) string {
	if version != "" && !strings.Contains(version, "git") {
		return version
	}
	var stamps []string
	for _, f := range b.files {
		stamps = append(stamps, fmt.Sprint(f.info.Size(), " ", f.info.ModTime().Unix()))
	}
	return strings.TrimSpace(fmt.Sprintf("%s build %08x", version, crc32.ChecksumIEEE([]byte(strings.Join(stamps, " ")))))
}
