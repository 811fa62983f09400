package builtins

import (
	"math"
	"strings"

	"github.com/heapscope/heapscope/engine/number"
	js "github.com/heapscope/heapscope/engine/vm"
)

func installNumber(vm *VM) {
	constructor := defineClass(vm, "Number", 1, js.NumberPrototype, newNumber)
	isInteger := func(f float64) bool { return isFinite(f) && f == math.Trunc(f) }
	defineMethods(vm, constructor, []method{
		{"isFinite", 1, testNumber(isFinite)},
		{"isInteger", 1, testNumber(isInteger)},
		{"isNaN", 1, testNumber(math.IsNaN)},
		{"isSafeInteger", 1, testNumber(func(f float64) bool { return isInteger(f) && math.Abs(f) <= js.MaxSafeInteger })},
		{"parseFloat", 1, func(vm *VM, args Args) Value { return js.Number(number.ParseFloat(goString(vm, args.At(0)))) }},
		{"parseInt", 2, parseInt},
	})
	for _, name := range []string{"parseFloat", "parseInt"} {
		defineGlobal(vm, name, vm.Peek(constructor, vm.Key(name)))
	}
	defineConstants(vm, constructor, []namedNumber{
		{"MAX_VALUE", math.MaxFloat64}, {"MIN_VALUE", math.SmallestNonzeroFloat64}, {"NaN", math.NaN()},
		{"NEGATIVE_INFINITY", math.Inf(-1)}, {"POSITIVE_INFINITY", math.Inf(1)},
		{"MAX_SAFE_INTEGER", js.MaxSafeInteger}, {"MIN_SAFE_INTEGER", -js.MaxSafeInteger}, {"EPSILON", 0x1p-52},
	})
	defineMethods(vm, vm.Intrinsic(js.NumberPrototype), []method{
		{"toExponential", 1, numberToExponential},
		{"toFixed", 1, func(vm *VM, args Args) Value {
			return vm.String(number.Fixed(thisNumber(vm, args), requireDigits(vm, args, vm.ToInt(args.At(0)), 0)))
		}},
		{"toPrecision", 1, numberToPrecision},
		{"toString", 1, func(vm *VM, args Args) Value {
			f := thisNumber(vm, args)
			if radix := toRadix(vm, args.At(0)); radix != 10 {
				return vm.String(number.Radix(f, radix))
			}
			return vm.ToString(js.Number(f))
		}},
		{"valueOf", 0, func(vm *VM, args Args) Value { return js.Number(thisNumber(vm, args)) }},
		{"toLocaleString", 0, numberToLocaleString},
	})
}

type namedNumber struct {
	name  string
	value float64
}

func defineConstants(vm *VM, o Value, constants []namedNumber) {
	for _, c := range constants {
		vm.Define(o, vm.Key(c.name), js.Number(c.value), js.Fixed)
	}
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

func testNumber(test func(float64) bool) js.Native {
	return func(_ *VM, args Args) Value { return js.Bool(args.At(0).IsNumber() && test(args.At(0).Float())) }
}

// wrapIfNew returns a primitive from a plain call of its constructor, and a wrapper from new.
func wrapIfNew(vm *VM, args Args, v Value, kind js.Kind, prototype js.Intrinsic) Value {
	if args.NewTarget() == undefined {
		return v
	}
	return vm.NewObjectOf(kind, prototypeFor(vm, args, prototype), v)
}

func newNumber(vm *VM, args Args) Value {
	v := js.Int(0)
	if args.Len() > 0 {
		if v = vm.ToNumeric(args.At(0)); v.IsBigInt() {
			f, _ := vm.BigInt(v).Float64()
			v = js.Number(f)
		}
	}
	return wrapIfNew(vm, args, v, js.KindNumberObject, js.NumberPrototype)
}

func parseInt(vm *VM, args Args) Value {
	if args.At(0).IsInt() && (args.At(1) == undefined || args.At(1) == js.Int(10)) {
		return args.At(0)
	}
	return js.Number(number.ParseInt(goString(vm, args.At(0)), int(vm.ToInt32(args.At(1)))))
}

func thisNumber(vm *VM, args Args) float64 {
	return thisPrimitive(vm, args, Value.IsNumber, js.KindNumberObject).Float()
}

func toRadix(vm *VM, v Value) int {
	if v == undefined {
		return 10
	}
	radix := vm.ToInt(v)
	if radix < 2 || radix > 36 {
		panic(vm.RangeError("toString() radix must be between 2 and 36"))
	}
	return radix
}

func requireDigits(vm *VM, args Args, digits, least int) int {
	if digits < least || digits > 100 {
		panic(vm.RangeError("%s() argument must be between %d and 100", vm.FunctionName(args.Callee()), least))
	}
	return digits
}

func numberToExponential(vm *VM, args Args) Value {
	f, decimals := thisNumber(vm, args), vm.ToInt(args.At(0))
	if args.At(0) == undefined || !isFinite(f) {
		return vm.String(number.Exponential(f, -1))
	}
	return vm.String(number.Exponential(f, requireDigits(vm, args, decimals, 0)))
}

func numberToPrecision(vm *VM, args Args) Value {
	f, digits := thisNumber(vm, args), vm.ToInt(args.At(0))
	if args.At(0) == undefined || !isFinite(f) {
		return vm.ToString(js.Number(f))
	}
	return vm.String(number.Precision(f, requireDigits(vm, args, digits, 1)))
}

// numberToLocaleString knows one locale, American English, and the options for the digits of the fraction.
func numberToLocaleString(vm *VM, args Args) Value {
	f := thisNumber(vm, args)
	if !(math.Abs(f) < 1e21) {
		return vm.String(strings.Replace(number.Format(f), "Infinity", "∞", 1))
	}
	option := func(name string, least, fallback int) int {
		if options := args.At(1); options.IsObject() {
			if v := vm.Get(options, vm.Key(name)); v != undefined {
				return requireDigits(vm, args, vm.ToInt(v), least)
			}
		}
		return fallback
	}
	least := option("minimumFractionDigits", 0, 0)
	whole, fraction, _ := strings.Cut(number.Fixed(f, option("maximumFractionDigits", least, max(least, 3))), ".")
	fraction = fraction[:least] + strings.TrimRight(fraction[least:], "0")
	return vm.String(strings.TrimSuffix(groupThousands(whole)+"."+fraction, "."))
}

func groupThousands(integer string) string {
	digits := strings.TrimPrefix(integer, "-")
	grouped := []byte(integer[:len(integer)-len(digits)])
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%3 == 0 {
			grouped = append(grouped, ',')
		}
		grouped = append(grouped, digits[i])
	}
	return string(grouped)
}
