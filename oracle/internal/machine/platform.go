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
	arch string
	// linker and emulator are paths. There is no emulator for the machine's own architecture.
	linker, emulator string
	// libc and libgcc are the folders of those libraries.
	libc, libgcc string
}

func findPlatform(triple string) (p platform, err error) {
	arch, system, _ := strings.Cut(strings.NewReplacer("x86-64", "x86_64", "amd64", "x86_64", "arm64", "aarch64").Replace(triple), "-")
	goArch, known := map[string]string{"x86_64": "amd64", "aarch64": "arm64", "riscv64": "riscv64"}[arch]
	if !known || runtime.GOOS != "linux" || !linuxSystem.MatchString(system) {
		return p, fmt.Errorf("code for %s cannot be run here", triple)
	}
	p.arch = arch
	gnu, native := arch+"-linux-gnu", goArch == runtime.GOARCH
	linkers := []string{"ld.lld"}
	for version := newestLinker; version >= oldestLinker; version-- {
		linkers = append(linkers, "ld.lld-"+strconv.Itoa(version))
	}
	if native {
		linkers = append(linkers, "ld")
	} else if p.emulator = firstOnPath("qemu-"+arch, "qemu-"+arch+"-static"); p.emulator == "" {
		return p, fmt.Errorf("qemu-%s is not installed", arch)
	}
	if p.linker = firstOnPath(linkers...); p.linker == "" {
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

var (
	leastVectorLength = regexp.MustCompile(`_zvl(\d+)b`)
	// These RISC-V extensions give other meanings to encodings that the emulator would run without a trap.
	reusedEncodings = regexp.MustCompile(`_z[fdh]inx|_zcm[pt]`)
)

// emulatorOptions choose a processor that has what an object says it needs.
func (p platform) emulatorOptions(object []byte) ([]string, error) {
	if p.arch != "riscv64" {
		return []string{"-cpu", "max"}, nil
	}
	if extension := reusedEncodings.Find(object); extension != nil {
		return nil, fmt.Errorf("the emulator lacks %s", extension[1:])
	}
	length := 128
	for _, match := range leastVectorLength.FindAllSubmatch(object, -1) {
		n, _ := strconv.Atoi(string(match[1])) // only digits were matched
		length = max(length, n)
	}
	return []string{"-cpu", "rv64,v=true,vext_spec=v1.0,elen=64,vlen=" + strconv.Itoa(length)}, nil
}
