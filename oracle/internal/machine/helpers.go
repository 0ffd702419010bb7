package machine

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A code generator calls helpers for what its machine has no instruction for. The harness brings those for memory
// and for integers, so that no library is needed. They are loops over single bits and bytes, because any other
// operation might be compiled to a call of the helper itself.

// helperLoop repeats a step for %i from 0 up to a count. The arguments are the type of %i, further phis, the count
// and the step.
const helperLoop = `start:
  br label %%test
test:
  %%i = phi %[1]s [ 0, %%start ], [ %%i.next, %%step ]
  %[2]s
  %%more = icmp ult %[1]s %%i, %[3]s
  br i1 %%more, label %%step, label %%end
step:
  %[4]s
  %%i.next = add %[1]s %%i, 1
  br label %%test
end:
  `

func loop(counter, phis, count, step string) string {
	return fmt.Sprintf(helperLoop, counter, phis, count, step)
}

// The steps of the helpers for memory, on byte number %at.
const (
	copyStep = `%from.at = getelementptr i8, ptr %from, iword %at
  %byte = load i8, ptr %from.at
  %to.at = getelementptr i8, ptr %to, iword %at
  store i8 %byte, ptr %to.at`
	// backwards counts %at down from the end.
	backwards = `%left = sub iword %size, %i
  %back = sub iword %left, 1
  `
	fillStep = `%byte = trunc i32 %value to i8
  %to.at = getelementptr i8, ptr %to, iword %i
  store i8 %byte, ptr %to.at`
	// compareStep goes backwards, so that the first difference is the one that stays.
	compareStep = backwards + `%a.at = getelementptr i8, ptr %a, iword %back
  %b.at = getelementptr i8, ptr %b, iword %back
  %a.byte = load i8, ptr %a.at
  %b.byte = load i8, ptr %b.at
  %a.wide = zext i8 %a.byte to i32
  %b.wide = zext i8 %b.byte to i32
  %difference = sub i32 %a.wide, %b.wide
  %same = icmp eq i32 %difference, 0
  %order.next = select i1 %same, i32 %order, i32 %difference`
	moveStep = backwards + `%upwards = icmp ugt ptr %to, %from
  %at = select i1 %upwards, iword %back, iword %i
  ` + copyStep
)

// memoryHelper returns the result type, the parameters and the body of a helper for memory.
func memoryHelper(operation string, aeabi bool) (result, params, body string) {
	const fillParams, aeabiFillParams = "ptr %to, i32 %value, iword %size", "ptr %to, iword %size, i32 %value"
	switch {
	case operation == "cpy" || operation == "move":
		return "ptr", "ptr %to, ptr %from, iword %size", loop("iword", "", "%size", moveStep) + "ret ptr %to"
	case operation == "clr":
		return "ptr", "ptr %to, iword %size", loop("iword", "", "%size", strings.Replace(fillStep, "%value", "0", 1)) + "ret ptr %to"
	case operation == "set" && aeabi:
		return "ptr", aeabiFillParams, loop("iword", "", "%size", fillStep) + "ret ptr %to"
	case operation == "set":
		return "ptr", fillParams, loop("iword", "", "%size", fillStep) + "ret ptr %to"
	}
	const order = "%order = phi i32 [ 0, %start ], [ %order.next, %step ]"
	return "signext i32", "ptr %a, ptr %b, iword %size", loop("iword", order, "%size", compareStep) + "ret i32 %order"
}

// The parts of the helpers for integers of type iN.
const (
	multiplyPhis = `%product = phi iN [ 0, %start ], [ %product.next, %step ]
  %bits = phi iN [ %b, %start ], [ %bits.next, %step ]`
	multiplyStep = `%set = icmp slt iN %bits, 0
  %term = select i1 %set, iN %a, iN 0
  %twice = shl iN %product, 1
  %product.next = add iN %twice, %term
  %bits.next = shl iN %bits, 1`
	leadingPhis = `%x = phi iN [ %a, %start ], [ %x.next, %step ]
  %zeros = phi i32 [ BITS, %start ], [ %zeros.next, %step ]`
	leadingStep = `%some = icmp ne iN %x, 0
  %one = zext i1 %some to i32
  %zeros.next = sub i32 %zeros, %one
  %x.next = lshr iN %x, 1`
	// magnitudes comes before a division. SIGNED is true or false.
	magnitudes = `%a.top = icmp slt iN %a, 0
  %b.top = icmp slt iN %b, 0
  %a.negative = and i1 %a.top, SIGNED
  %b.negative = and i1 %b.top, SIGNED
  %a.negated = sub iN 0, %a
  %b.negated = sub iN 0, %b
  %dividend = select i1 %a.negative, iN %a.negated, iN %a
  %divisor = select i1 %b.negative, iN %b.negated, iN %b
  br label %start
`
	// The dividend leaves %q at the top as the quotient enters it at the bottom.
	dividePhis = `%q = phi iN [ %dividend, %start ], [ %q.next, %step ]
  %r = phi iN [ 0, %start ], [ %r.next, %step ]`
	divideStep = `%q.top = icmp slt iN %q, 0
  %bit = zext i1 %q.top to iN
  %r.twice = shl iN %r, 1
  %r.longer = or iN %r.twice, %bit
  %fits = icmp uge iN %r.longer, %divisor
  %r.less = sub iN %r.longer, %divisor
  %r.next = select i1 %fits, iN %r.less, iN %r.longer
  %digit = zext i1 %fits to iN
  %q.twice = shl iN %q, 1
  %q.next = or iN %q.twice, %digit`
	signs = `%differ = xor i1 %a.negative, %b.negative
  %q.negated = sub iN 0, %q
  %r.negated = sub iN 0, %r
  %div = select i1 %differ, iN %q.negated, iN %q
  %mod = select i1 %a.negative, iN %r.negated, iN %r
  `
	bothResults = `%first = insertvalue { iN, iN } poison, iN %div, 0
  %both = insertvalue { iN, iN } %first, iN %mod, 1
  ret { iN, iN } %both`
)

// integerHelper returns the result type, the parameters and the body of a helper for integers.
func integerHelper(operation string) (result, params, body string) {
	const two = "iN %a, iN %b"
	switch operation {
	case "mul":
		return "signext iN", two, loop("i32", multiplyPhis, "BITS", multiplyStep) + "ret iN %product"
	case "clz":
		return "signext i32", "iN %a", loop("i32", leadingPhis, "BITS", leadingStep) + "ret i32 %zeros"
	case "ashl", "ashr", "lshr":
		step := "%x.next = " + strings.Replace(operation, "ashl", "shl", 1) + " iN %x, 1"
		return "iN", "iN %a, i32 %amount", loop("i32", "%x = phi iN [ %a, %start ], [ %x.next, %step ]", "%count", step) + "ret iN %x"
	}
	wanted, unsigned := strings.CutPrefix(operation, "u")
	body = strings.ReplaceAll(magnitudes, "SIGNED", strconv.FormatBool(!unsigned)) + loop("i32", dividePhis, "BITS", divideStep) + signs
	if wanted == "divmod" {
		return "{ iN, iN }", two, body + bothResults
	}
	return "signext iN", two, body + "ret iN %" + wanted
}

var (
	memoryHelperName  = regexp.MustCompile(`^(?:mem(cpy|move|set|cmp)|b(cmp)|__aeabi_mem(cpy|move|set|clr)[48]?)$`)
	integerHelperName = regexp.MustCompile(`^__(mul|u?div|u?mod|ashl|ashr|lshr|clz)([sdt])i[23]$`)
	// aeabiHelpers gives the operation and the width of ARM's helpers for integers.
	aeabiHelpers = map[string]string{
		"__aeabi_idiv": "div s", "__aeabi_uidiv": "udiv s", "__aeabi_idivmod": "divmod s", "__aeabi_uidivmod": "udivmod s",
		"__aeabi_ldivmod": "divmod d", "__aeabi_uldivmod": "udivmod d", "__aeabi_lmul": "mul d",
		"__aeabi_llsl": "ashl d", "__aeabi_llsr": "lshr d", "__aeabi_lasr": "ashr d",
	}
)

// helper returns the definition of the helper with that name, or "" if the harness has none.
func helper(name string) string {
	var result, params, body string
	operation, width, _ := strings.Cut(aeabiHelpers[name], " ")
	match := integerHelperName.FindStringSubmatch(name)
	if match != nil {
		operation, width = match[1], match[2]
	}
	switch match := memoryHelperName.FindStringSubmatch(name); {
	case match != nil:
		result, params, body = memoryHelper(match[1]+match[2]+match[3], match[3] != "")
	case operation != "":
		result, params, body = integerHelper(operation)
	default:
		return ""
	}
	if strings.Contains(params, "%amount") {
		// A shift may be computed and then not used, with any amount.
		body = "%count = and i32 %amount, 255\n  br label %start\n" + body
	}
	bits := map[string]string{"s": "32", "d": "64", "t": "128"}[width]
	text := fmt.Sprintf("define %s @%s(%s) nounwind noimplicitfloat {\n%s\n}\n", result, name, params, body)
	return strings.NewReplacer("iN", "i"+bits, "BITS", bits).Replace(text)
}
