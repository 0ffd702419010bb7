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
)

// platform is what links and runs code for one architecture on this machine.
type platform struct {
	architecture
	// linker and emulator are paths. There is no emulator for the machine's own architecture.
	linker, emulator string
	// libc and libgcc are the folders of those libraries. They are empty unless both can be used.
	libc, libgcc string
}

// linuxSystem matches the rest of a triple whose code follows the Linux calling convention.
const linuxSystem = `(-(unknown|pc|ibm|mti|img|none|linux|elf|(gnu|musl)?(eabi|eabihf|abi|abi64)?))*`

// The versions of lld to look for under Debian's names.
const oldestLinker, newestLinker = 14, 30

func findPlatform(triple string) (p platform, err error) {
	rows := architectures()
	i := slices.IndexFunc(rows, func(a architecture) bool {
		return regexp.MustCompile("^(" + a.triples + ")" + linuxSystem + "$").MatchString(triple)
	})
	if i < 0 || runtime.GOOS != "linux" {
		return p, fmt.Errorf("code for %s cannot be run here", triple)
	}
	p.architecture = rows[i]
	var linkers []string
	for version := newestLinker; version >= max(oldestLinker, p.firstLinker); version-- {
		linkers = append(linkers, "ld.lld-"+strconv.Itoa(version))
	}
	// The linker without a number is the user's choice, but may be too old for the machine.
	if p.firstLinker > 0 {
		linkers = append(linkers, "ld.lld")
	} else {
		linkers = slices.Insert(linkers, 0, "ld.lld")
	}
	if p.goArch == runtime.GOARCH {
		linkers = append(linkers, "ld")
	} else {
		p.emulator = firstOnPath("qemu-"+p.name, "qemu-"+p.name+"-static")
		if p.emulator == "" {
			return p, fmt.Errorf("qemu-%s is not installed", p.name)
		}
	}
	p.linker = firstOnPath(linkers...)
	if p.linker == "" {
		return p, errors.New("lld is not installed")
	}
	gnu := p.name + "-linux-gnu"
	libc := folderOf("/usr/lib/"+gnu+"/libc.a", "/usr/"+gnu+"/lib/libc.a")
	libgcc := folderOf("/usr/lib/gcc/"+gnu+"/*/libgcc.a", "/usr/lib/gcc-cross/"+gnu+"/*/libgcc.a")
	if p.libraries != "" && libc != "" && libgcc != "" {
		p.libc, p.libgcc = libc, libgcc
	}
	return p, nil
}

func firstOnPath(names ...string) string {
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err == nil {
			return path
		}
	}
	return ""
}

func folderOf(patterns ...string) string {
	for _, pattern := range patterns {
		found, _ := filepath.Glob(pattern)
		if len(found) > 0 {
			return filepath.Dir(slices.Max(found))
		}
	}
	return ""
}
