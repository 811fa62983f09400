package builtins

import (
	"math"
	"math/big"

	js "github.com/heapscope/heapscope/engine/vm"
)

func installBigInt(vm *VM) {
	defineMethods(vm, defineClass(vm, "BigInt", 1, js.BigIntPrototype, newBigInt), []method{
		{"asUintN", 2, wrapBigInt(false)},
		{"asIntN", 2, wrapBigInt(true)},
	})
	prototype := vm.Intrinsic(js.BigIntPrototype)
	defineMethods(vm, prototype, []method{
		{"toLocaleString", 0, func(vm *VM, args Args) Value {
			return vm.String(groupThousands(vm.BigInt(thisBigInt(vm, args)).String()))
		}},
		{"toString", 0, func(vm *VM, args Args) Value {
			return vm.String(vm.BigInt(thisBigInt(vm, args)).Text(toRadix(vm, args.At(0))))
		}},
		{"valueOf", 0, thisBigInt},
	})
	vm.DefineTag(prototype, "BigInt")
}

func thisBigInt(vm *VM, args Args) Value {
	return thisPrimitive(vm, args, Value.IsBigInt, js.KindBigIntObject)
}

func newBigInt(vm *VM, args Args) Value {
	if args.NewTarget() != undefined {
		panic(vm.TypeError("BigInt is not a constructor"))
	}
	v := vm.ToPrimitive(args.At(0), js.HintNumber)
	if !v.IsNumber() {
		return vm.NewBigInt(vm.ToBigInt(v))
	}
	if f := v.Float(); !isFinite(f) || f != math.Trunc(f) {
		panic(vm.RangeError("The number %s cannot be converted to a BigInt because it is not an integer", vm.Describe(v)))
	}
	n, _ := big.NewFloat(v.Float()).Int(nil)
	return vm.NewBigInt(n)
}

func wrapBigInt(signed bool) js.Native {
	return func(vm *VM, args Args) Value {
		const maxBits = 1 << 30
		bits, n := toIndex(vm, args.At(0), "Invalid value: not (convertible to) a safe integer"), vm.ToBigInt(args.At(1))
		if n.BitLen() < bits && (signed || n.Sign() >= 0) {
			return vm.NewBigInt(n)
		}
		if bits > maxBits {
			panic(vm.RangeError("Maximum BigInt size exceeded"))
		}
		modulus := new(big.Int).Lsh(big.NewInt(1), uint(bits))
		wrapped := new(big.Int).Mod(n, modulus)
		if signed && bits > 0 && wrapped.Bit(bits-1) == 1 {
			wrapped.Sub(wrapped, modulus)
		}
		return vm.NewBigInt(wrapped)
	}
}
