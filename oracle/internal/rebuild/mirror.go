package rebuild

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A mirror is a folder in which a program finds the user's files under their usual relative paths, through links.
// What the program creates there is thrown away, so each run starts as the first did.
type mirror struct {
	root string
	// Files that have changed since then are the program's own output. They are copied, so that a variant may write them.
	since time.Time
}

// path returns where an absolute path lies in the mirror.
func (m mirror) path(absolute string) string { return filepath.Join(m.root, absolute) }

// fill mirrors the working folder, the output's folder and all above them, and puts a program in the output's place.
func (m mirror) fill(working, output, program string) error {
	folders := []string{working, filepath.Dir(output)}
	for _, folder := range folders {
		err := os.MkdirAll(m.path(folder), 0o700)
		if err != nil {
			return err
		}
	}
	done := map[string]bool{}
	for _, folder := range folders {
		for ; !done[folder]; folder = filepath.Dir(folder) {
			done[folder] = true
			err := m.linkEntries(folder, output, folder == working)
			if err != nil {
				return err
			}
		}
	}
	if program == "" {
		return nil
	}
	return os.Link(program, m.path(output))
}

func (m mirror) linkEntries(folder, except string, copiesOutputs bool) error {
	entries, _ := os.ReadDir(folder) // the output's folder may not exist yet, and one above may be closed to the user
	for _, entry := range entries {
		original := filepath.Join(folder, entry.Name())
		var err error
		switch {
		case original == except:
		case copiesOutputs && m.isOutput(entry):
			err = copyFile(original, m.path(original))
		default:
			err = os.Symlink(original, m.path(original))
		}
		if err != nil && !errors.Is(err, fs.ErrExist) && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (m mirror) isOutput(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && info.Mode().IsRegular() && info.ModTime().After(m.since) && info.Size() <= keptOutput
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}
