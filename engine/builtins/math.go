package builtins

import (
	"math"
	"math/bits"

	"github.com/heapscope/heapscope/engine/number"
	js "github.com/heapscope/heapscope/engine/vm"
)

func (l *library) installMath(vm *VM) {
	o := defineNamespace(vm, "Math", []method{
		{"abs", 1, unary(math.Abs)},
		{"acos", 1, unary(math.Acos)},
		{"acosh", 1, unary(math.Acosh)},
		{"asin", 1, unary(math.Asin)},
		{"asinh", 1, unary(math.Asinh)},
		{"atan", 1, unary(math.Atan)},
		{"atan2", 2, binary(math.Atan2)},
		{"atanh", 1, unary(math.Atanh)},
		{"cbrt", 1, unary(math.Cbrt)},
		{"ceil", 1, rounding(math.Ceil)},
		{"clz32", 1, func(vm *VM, args Args) Value { return js.Int(bits.LeadingZeros32(vm.ToUint32(args.At(0)))) }},
		{"cos", 1, unary(math.Cos)},
		{"cosh", 1, unary(math.Cosh)},
		{"exp", 1, unary(math.Exp)},
		{"expm1", 1, unary(math.Expm1)},
		{"f16round", 1, unary(func(f float64) float64 { return js.FromFloat16(js.ToFloat16(f)) })},
		{"floor", 1, rounding(math.Floor)},
		{"fround", 1, unary(func(f float64) float64 { return float64(float32(f)) })},
		{"hypot", 2, mathHypot},
		{"imul", 2, func(vm *VM, args Args) Value { return js.Int(int(vm.ToInt32(args.At(0)) * vm.ToInt32(args.At(1)))) }},
		{"log", 1, unary(math.Log)},
		{"log10", 1, unary(log10)},
		{"log1p", 1, unary(math.Log1p)},
		{"log2", 1, unary(math.Log2)},
		{"max", 2, mathMax},
		{"min", 2, mathMin},
		{"pow", 2, binary(number.Pow)},
		{"random", 0, func(*VM, Args) Value { return js.Number(l.random.Float64()) }},
		{"round", 1, rounding(round)},
		{"sign", 1, unary(sign)},
		{"sin", 1, unary(math.Sin)},
		{"sinh", 1, unary(math.Sinh)},
		{"sqrt", 1, unary(math.Sqrt)},
		{"tan", 1, unary(math.Tan)},
		{"tanh", 1, unary(math.Tanh)},
		{"trunc", 1, rounding(math.Trunc)},
	})
	defineConstants(vm, o, []namedNumber{
		{"E", math.E}, {"LN10", math.Ln10}, {"LN2", math.Ln2}, {"LOG10E", math.Log10E}, {"LOG2E", math.Log2E},
		{"PI", math.Pi}, {"SQRT1_2", math.Sqrt2 / 2}, {"SQRT2", math.Sqrt2},
	})
}

func unary(f func(float64) float64) js.Native {
	return func(vm *VM, args Args) Value { return js.Number(f(vm.ToNumber(args.At(0)))) }
}

func binary(f func(a, b float64) float64) js.Native {
	return func(vm *VM, args Args) Value { return js.Number(f(vm.ToNumber(args.At(0)), vm.ToNumber(args.At(1)))) }
}

// rounding is unary for a function that leaves integers alone.
func rounding(f func(float64) float64) js.Native {
	return func(vm *VM, args Args) Value {
		if args.At(0).IsInt() {
			return args.At(0)
		}
		return js.Number(f(vm.ToNumber(args.At(0))))
	}
}

// round takes halves up, where math.Round takes them away from zero.
func round(f float64) float64 {
	up := math.Ceil(f)
	if up-0.5 > f {
		return up - 1
	}
	return up
}

func sign(f float64) float64 {
	if f < 0 || f > 0 {
		return math.Copysign(1, f)
	}
	return f
}

// log10 is exact for powers of ten, which scripts count digits with. math.Log10(1000) is not.
func log10(f float64) float64 {
	log := math.Log10(f)
	if whole := math.Round(log); math.Abs(whole) <= 308 && math.Pow10(int(whole)) == f {
		return whole
	}
	return log
}

func mathMax(vm *VM, args Args) Value {
	if a, b := args.At(0), args.At(1); args.Len() == 2 && a.IsInt() && b.IsInt() {
		return js.Int(max(a.Int(), b.Int()))
	}
	most := math.Inf(-1)
	for _, v := range args.From(0) {
		most = max(most, vm.ToNumber(v))
	}
	return js.Number(most)
}

func mathMin(vm *VM, args Args) Value {
	if a, b := args.At(0), args.At(1); args.Len() == 2 && a.IsInt() && b.IsInt() {
		return js.Int(min(a.Int(), b.Int()))
	}
	least := math.Inf(1)
	for _, v := range args.From(0) {
		least = min(least, vm.ToNumber(v))
	}
	return js.Number(least)
}

func mathHypot(vm *VM, args Args) Value {
	length := 0.0
	for _, v := range args.From(0) {
		length = math.Hypot(length, vm.ToNumber(v))
	}
	return js.Number(length)
}
