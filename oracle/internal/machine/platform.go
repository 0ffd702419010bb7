package machine

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// platform is what links and runs code for one architecture on this machine.
type platform struct {
	architecture
	// linker and emulator are paths. There is no emulator for the machine's own architecture.
	linker, emulator string
	// libc and libgcc are the folders of those libraries.
	libc, libgcc string
}

func findPlatform(triple string) (p platform, err error) {
	var system string
	i := slices.IndexFunc(architectures(), func(a architecture) bool {
		return slices.ContainsFunc(a.names, func(name string) (found bool) {
			system, found = strings.CutPrefix(triple+"-", name+"-")
			return found
		})
	})
	if i < 0 || runtime.GOOS != "linux" || !linuxSystem.MatchString(system) {
		return p, fmt.Errorf("code for %s cannot be run here", triple)
	}
	p.architecture = architectures()[i]
	arch := p.names[0]
	gnu, native := arch+"-linux-gnu", p.goArch == runtime.GOARCH
	linkers := []string{"ld.lld"}
	for version := newestLinker; version >= oldestLinker; version-- {
		linkers = append(linkers, "ld.lld-"+strconv.Itoa(version))
	}
	if native {
		linkers = append(linkers, "ld")
	} else {
		p.emulator = firstOnPath("qemu-"+arch, "qemu-"+arch+"-static")
		if p.emulator == "" {
			return p, fmt.Errorf("qemu-%s is not installed", arch)
		}
	}
	p.linker = firstOnPath(linkers...)
	if p.linker == "" {
		return p, errors.New("lld is not installed")
	}
	p.libc = folderOf("/usr/lib/"+gnu+"/libc.a", "/usr/"+gnu+"/lib/libc.a")
	p.libgcc = folderOf("/usr/lib/gcc/"+gnu+"/*/libgcc.a", "/usr/lib/gcc-cross/"+gnu+"/*/libgcc.a")
	if p.libc == "" || p.libgcc == "" {
		return p, fmt.Errorf("the static libc and libgcc for %s are not installed", gnu)
	}
	return p, nil
}

// The versions of lld to look for under Debian's names.
const oldestLinker, newestLinker = 14, 30

// linuxSystem matches the rest of a triple whose code follows the Linux calling convention.
var linuxSystem = regexp.MustCompile(`^((unknown|pc|none|linux|gnu|musl|elf)?(-|$))*$`)

func firstOnPath(names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func folderOf(patterns ...string) string {
	for _, pattern := range patterns {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			return filepath.Dir(slices.Max(found))
		}
	}
	return ""
}
