package interp

import (
	"math/bits"
	"slices"
	"strings"
)

// libraryClass says how much a compiler may know of a function from its name alone.
type libraryClass uint8

const (
	notLibrary libraryClass = iota
	// computing functions only give a result, if errno is left aside.
	computing
	// printing functions read their arguments and write output.
	printing
	// accessing functions may do anything to their arguments.
	accessing
	// managing functions allocate, free or transfer control.
	managing
)

// libraryFunction is a function that is modelled, if it is called with these kinds of value; see [instr.takes].
type libraryFunction struct {
	kinds string
	model builtin
}

// libraryFunctions lists the modelled functions, but for exact mathematics and for output.
var libraryFunctions = func() map[string]libraryFunction {
	table := map[string]libraryFunction{}
	for names, f := range map[string]libraryFunction{
		"malloc":                  {"pi", allocator{size: 1, fallible: true}.call},
		"_Znwm _Znam _Znwj _Znaj": {"pi", allocator{size: 1}.call},
		"_ZnwmSt11align_val_t _ZnamSt11align_val_t": {"pii", allocator{size: 1, align: 2}.call},
		"_ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t":   {"pip", allocator{size: 1}.call},
		"aligned_alloc memalign":                    {"pii", allocator{size: 2, align: 1}.call},
		"calloc":                                    {"pii", allocator{size: 1, count: 2, zeroed: true, fallible: true}.call},
		"realloc":                                   {"ppi", allocator{old: 1, size: 2, fallible: true}.call},
		"free _ZdlPv _ZdaPv":                        {"vp", allocator{old: 1}.call},
		"_ZdlPvm _ZdaPvm _ZdlPvj _ZdaPvj _ZdlPvSt11align_val_t _ZdaPvSt11align_val_t": {"vpi", allocator{old: 1}.call},
		"_ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t":                               {"vpii", allocator{old: 1}.call},

		"memcpy":      {"pppi", copying(false)},
		"memmove":     {"pppi", copying(true)},
		"memset":      {"ppii", (*Machine).memset},
		"memcmp bcmp": {"ippi", (*Machine).memcmp},
		"memchr":      {"ppii", (*Machine).memchr},
		"strlen":      {"ip", (*Machine).strlen},
		"strnlen":     {"ipi", (*Machine).strlen},
		"strcmp":      {"ipp", (*Machine).strcmp},
		"strncmp":     {"ippi", (*Machine).strcmp},
		"strchr":      {"ppi", searching(false)},
		"strrchr":     {"ppi", searching(true)},
		"strcpy":      {"ppp", (*Machine).strcpy},
		"stpcpy":      {"ppp", (*Machine).stpcpy},
		"strcat":      {"ppp", (*Machine).strcat},
		"strncpy":     {"pppi", (*Machine).strncpy},
		"strstr":      {"ppp", (*Machine).strstr},
		"strspn":      {"ipp", spanning(true)},
		"strcspn":     {"ipp", spanning(false)},
		"strpbrk":     {"ppp", (*Machine).strpbrk},
		"memrchr":     {"ppii", (*Machine).memrchr},
		"strncat":     {"pppi", (*Machine).strncat},
		"mempcpy":     {"pppi", (*Machine).mempcpy},
		"strdup":      {"pp", (*Machine).strdup},

		"abs labs llabs": {"ii", (*Machine).abs},
		"ffs ffsl ffsll": {"ii", counting(func(n uint64) int { return (bits.TrailingZeros64(n) + 1) % 65 })},
		"fls flsl flsll": {"ii", counting(bits.Len64)},
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = f
		}
	}
	return table
}()

// The names that LLVM's TargetLibraryInfo recognizes, in groups. Mathematical ones also have forms ending in f and l.
const (
	mathNames = ` acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs fdim
		floor fma fmax fmaximum_num fmin fminimum_num fmod hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint
		lround nearbyint nextafter nexttoward pow remainder rint round roundeven scalbln scalbn sin sinh sinpi sqrt tan tanh
		tgamma trunc abs labs llabs ffs ffsl ffsll fls flsl flsll htonl htons ntohl ntohs isascii isdigit toascii `
	accessingMathNames = ` frexp modf nan remquo sincos `
	printingNames      = ` printf iprintf putchar putchar_unlocked puts `
	managingNames      = ` malloc calloc realloc reallocf reallocarray free valloc pvalloc memalign aligned_alloc posix_memalign strdup
		strndup vec_malloc vec_calloc vec_realloc vec_free setjmp _setjmp longjmp _longjmp sigsetjmp siglongjmp fork vfork atexit `
	accessingNames = ` access atof atoi atol atoll bcmp bcopy bzero chmod chown clearerr closedir ctermid execl execle execlp execv
		execvP execve execvp execvpe fclose fdopen feof ferror fflush fgetc fgetpos fgets fileno fiprintf flockfile
		fopen fprintf fputc fputs fread fscanf fseek fseeko fsetpos fstat fstatvfs ftell ftello ftrylockfile funlockfile fwrite
		getc getchar getenv getitimer getlogin_r getpwnam gets gettimeofday lchown lstat memccpy memchr memcmp memcpy memmove
		mempcpy memrchr memset memset_pattern4 memset_pattern8 memset_pattern16 mkdir mktime open opendir pclose perror popen
		pread putc pwrite qsort read readlink realpath remove rename rewind rmdir scanf setbuf setitimer setvbuf siprintf
		snprintf sprintf sscanf stat statvfs stpcpy stpncpy strcasecmp strcat strchr strcmp strcoll strcpy strcspn strlcat strlcpy
		strlen strncasecmp strncat strncmp strncpy strnlen strpbrk strrchr strspn strstr strtod strtof strtok strtok_r strtol
		strtold strtoll strtoul strtoull strxfrm system times tmpfile uname ungetc unlink unsetenv utime utimes vfprintf vfscanf
		vprintf vscanf vsnprintf vsprintf vsscanf wcslen write `
)

var libraryClasses = func() map[string]libraryClass {
	classes := map[string]libraryClass{}
	add := func(names string, class libraryClass, suffixes ...string) {
		for name := range strings.FieldsSeq(names) {
			for _, suffix := range suffixes {
				classes[name+suffix] = class
			}
		}
	}
	add(mathNames, computing, "", "f", "l")
	add(accessingMathNames, accessing, "", "f", "l")
	add(printingNames, printing, "")
	add(managingNames, managing, "")
	add(accessingNames, accessing, "", "64", "_unlocked")
	return classes
}()

// endsProgram reports whether a function of the C library never returns. It is otherwise like any unknown function.
func endsProgram(name string) bool { return name == "abort" || name == "exit" || name == "_Exit" }

// The reserved names that LLVM recognizes begin or end like this, or are those of another function behind underscores.
var (
	managingPrefixes  = strings.Fields(`_Zn _Zd "?? __kmpc_ __rust_ __size_returning_new objc_ omp_`)
	accessingPrefixes = strings.Fields(`_IO_ _ZSt __cxa_ __cxx_ __atomic_ __sync_ __isoc99_ __small_ __sincospi __nvvm_ __nv_ __ocml_
		__read_pipe __write_pipe __enqueue_kernel __llvm_ __tgt_`)
	accessingSuffixes = strings.Fields(`_chk _finite`)
)

func classifyLibrary(name string) libraryClass {
	begins := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	ends := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	bare, reserved := strings.CutPrefix(name, "__")
	switch {
	case slices.ContainsFunc(managingPrefixes, begins):
		return managing
	case slices.ContainsFunc(accessingPrefixes, begins), reserved && slices.ContainsFunc(accessingSuffixes, ends):
		return accessing
	}
	return libraryClasses[bare]
}
