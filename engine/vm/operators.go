package vm

import (
	"math"
	"math/big"

	"github.com/heapscope/heapscope/engine/number"
)

// This file has the operators in full. The interpreter handles their common cases itself.

func (vm *VM) add(a, b Value) Value {
	if a.IsString() && b.IsString() {
		return vm.Concat(a, b)
	}
	a, b = vm.ToPrimitive(a, HintDefault), vm.ToPrimitive(b, HintDefault)
	if a.IsString() || b.IsString() {
		return vm.Concat(vm.ToString(a), vm.ToString(b))
	}
	return vm.arithmetic('+', a, b)
}

// arithmetic applies a numeric operator, named by its character. The shifts
// are < and >, the unsigned shift is u, and the power is p.
func (vm *VM) arithmetic(op byte, a, b Value) Value {
	a = vm.ToNumeric(a)
	b = vm.ToNumeric(b)
	if a.IsNumber() && b.IsNumber() {
		return numberArithmetic(op, a.Float(), b.Float())
	}
	if a.IsNumber() || b.IsNumber() {
		panic(vm.TypeError("Cannot mix BigInt and other types, use explicit conversions"))
	}
	return vm.NewBigInt(vm.bigArithmetic(op, vm.BigInt(a), vm.BigInt(b)))
}

func numberArithmetic(op byte, x, y float64) Value {
	switch op {
	case '+':
		return Number(x + y)
	case '-':
		return Number(x - y)
	case '*':
		return Number(x * y)
	case '/':
		return Number(x / y)
	case '%':
		// math.Mod is slow, and hashes and generators of random numbers live on this case.
		if i, j := int64(x), int64(y); x > 0 && y > 0 && x < 1<<62 && y < 1<<62 && float64(i) == x && float64(j) == y {
			return Number(float64(i % j))
		}
		return Number(math.Mod(x, y))
	case 'p':
		return Number(number.Pow(x, y))
	}
	i, j := wrapInt32(x), wrapInt32(y)
	switch op {
	case '&':
		i &= j
	case '|':
		i |= j
	case '^':
		i ^= j
	case '<':
		i <<= j & 31
	case '>':
		i >>= j & 31
	default:
		return Int(int(uint32(i) >> (j & 31)))
	}
	return Int(int(i))
}

func (vm *VM) bigArithmetic(op byte, x, y *big.Int) *big.Int {
	z := new(big.Int)
	switch op {
	case '+':
		return z.Add(x, y)
	case '-':
		return z.Sub(x, y)
	case '*':
		vm.checkBigIntSize(x.BitLen() + y.BitLen())
		return z.Mul(x, y)
	case '/', '%':
		if y.Sign() == 0 {
			panic(vm.RangeError("Division by zero"))
		}
		if op == '/' {
			return z.Quo(x, y)
		}
		return z.Rem(x, y)
	case 'p':
		if y.Sign() < 0 {
			panic(vm.RangeError("Exponent must be non-negative"))
		}
		vm.checkBigIntSize(max(0, x.BitLen()-1) * shiftCount(y))
		return z.Exp(x, y, nil)
	case '&':
		return z.And(x, y)
	case '|':
		return z.Or(x, y)
	case '^':
		return z.Xor(x, y)
	case 'u':
		panic(vm.TypeError("BigInts have no unsigned right shift, use >> instead"))
	}
	if (op == '<') == (y.Sign() < 0) || x.Sign() == 0 {
		return z.Rsh(x, uint(shiftCount(y)))
	}
	vm.checkBigIntSize(x.BitLen() + shiftCount(y))
	return z.Lsh(x, uint(shiftCount(y)))
}

// shiftCount returns the magnitude of n, or some number past every size.
func shiftCount(n *big.Int) int {
	if n.BitLen() > 31 {
		return 1 << 31
	}
	return int(max(n.Int64(), -n.Int64()))
}

func (vm *VM) negate(v Value) Value {
	if v = vm.ToNumeric(v); v.IsNumber() {
		return Number(-v.Float())
	}
	return vm.NewBigInt(new(big.Int).Neg(vm.BigInt(v)))
}

func (vm *VM) complement(v Value) Value {
	if v = vm.ToNumeric(v); v.IsNumber() {
		return Int(int(^vm.ToInt32(v)))
	}
	return vm.NewBigInt(new(big.Int).Not(vm.BigInt(v)))
}

func (vm *VM) increment(v Value, by int) Value {
	if v = vm.ToNumeric(v); v.IsNumber() {
		return Number(v.Float() + float64(by))
	}
	return vm.NewBigInt(new(big.Int).Add(vm.BigInt(v), big.NewInt(int64(by))))
}

// compare returns a number with the sign of a - b, or NaN if they have no order.
func (vm *VM) compare(a, b Value) float64 {
	a, b = vm.ToPrimitive(a, HintNumber), vm.ToPrimitive(b, HintNumber)
	switch {
	case a.IsString() && b.IsString():
		return float64(vm.Text(a).Compare(vm.Text(b)))
	case a.IsBigInt():
		return vm.compareBig(vm.BigInt(a), b)
	case b.IsBigInt():
		return -vm.compareBig(vm.BigInt(b), a)
	}
	x, y := vm.ToNumber(a), vm.ToNumber(b)
	if x == y {
		return 0
	}
	return x - y
}

func (vm *VM) compareBig(x *big.Int, v Value) float64 {
	switch {
	case v.IsBigInt():
		return float64(x.Cmp(vm.BigInt(v)))
	case v.IsString():
		if y := number.ParseBig(vm.GoString(v)); y != nil {
			return float64(x.Cmp(y))
		}
		return math.NaN()
	}
	y := vm.ToNumber(v)
	if y != y {
		return y
	}
	return float64(new(big.Float).SetInt(x).Cmp(big.NewFloat(y)))
}

// LooseEquals is the == operator.
func (vm *VM) LooseEquals(a, b Value) bool {
	switch {
	case a.IsNullish() || b.IsNullish():
		return a.IsNullish() && b.IsNullish()
	case a.IsObject() != b.IsObject():
		return vm.LooseEquals(vm.ToPrimitive(a, HintDefault), vm.ToPrimitive(b, HintDefault))
	case a.IsObject() || a.IsSymbol() || b.IsSymbol():
		return a == b
	case a.IsString() && b.IsString():
		return vm.stringsEqual(a, b)
	}
	return vm.compare(a, b) == 0
}

// InstanceOf is the instanceof operator.
func (vm *VM) InstanceOf(v, target Value) bool {
	if !target.IsObject() {
		panic(vm.TypeError("Right-hand side of 'instanceof' is not an object"))
	}
	if f := vm.GetMethod(target, vm.Names.SymbolHasInstance); f != Undefined {
		if f.Kind() == KindNative && nativeOf(f).shortcut == shortcutHasInstance {
			return vm.OrdinaryHasInstance(target, v)
		}
		return vm.ToBoolean(vm.Call(f, target, v))
	}
	if !target.IsCallable() {
		panic(vm.TypeError("Right-hand side of 'instanceof' is not callable"))
	}
	return vm.OrdinaryHasInstance(target, v)
}

// OrdinaryHasInstance is Function.prototype[Symbol.hasInstance].
func (vm *VM) OrdinaryHasInstance(f, v Value) bool {
	if f.Is(KindBound) {
		vm.Descend()
		is := vm.InstanceOf(v, f.Internal(boundTarget))
		vm.Ascend()
		return is
	}
	if !f.IsCallable() || !v.IsObject() {
		return false
	}
	prototype := vm.Get(f, vm.Names.Prototype)
	if !prototype.IsObject() {
		panic(vm.TypeError("Function has non-object prototype '%s' in instanceof check", vm.Describe(prototype)))
	}
	for v != Null {
		if v = vm.GetPrototypeOf(v); v == prototype {
			return true
		}
	}
	return false
}
