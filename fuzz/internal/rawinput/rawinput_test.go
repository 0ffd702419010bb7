package rawinput

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestReadFollowsALinkToAFolder(t *testing.T) {
	folder, link := t.TempDir(), filepath.Join(t.TempDir(), "crashers")
	err := errors.Join(os.WriteFile(filepath.Join(folder, "input"), []byte("bytes"), 0o600), os.Symlink(folder, link))
	if err != nil {
		t.Fatal(err)
	}
	inputs, err := Read([]string{link})
	if err != nil || len(inputs) != 1 || string(inputs[0]) != "bytes" {
		t.Errorf("got %q, %v", inputs, err)
	}
}
