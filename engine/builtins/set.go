package builtins

import (
	"math"

	js "github.com/heapscope/heapscope/engine/vm"
)

func installSet(vm *VM) {
	c := collection{name: "Set", kind: js.KindSet, prototype: SetPrototype, isSet: true}
	c.installIteration(vm, c.install(vm), js.KindSetIterator, setIteratorPrototype)
	defineAlias(vm, vm.Intrinsic(SetPrototype), vm.Names.SymbolIterator, "values")
	withOther := func(operation func(*setPair) Value) js.Native {
		return func(vm *VM, args Args) Value { return operation(newSetPair(vm, args)) }
	}
	defineMethods(vm, vm.Intrinsic(SetPrototype), []method{
		{"union", 1, withOther((*setPair).union)},
		{"intersection", 1, withOther((*setPair).intersection)},
		{"difference", 1, withOther((*setPair).difference)},
		{"symmetricDifference", 1, withOther((*setPair).symmetricDifference)},
		{"isSubsetOf", 1, withOther((*setPair).isSubset)},
		{"isSupersetOf", 1, withOther((*setPair).isSuperset)},
		{"isDisjointFrom", 1, withOther((*setPair).isDisjoint)},
	})
}

// NewSet returns an empty Set. VM.TableOf(s, 0) is its table, whose values are undefined.
func NewSet(vm *VM) Value {
	return vm.NewObjectOf(js.KindSet, vm.Intrinsic(SetPrototype), vm.NewTable())
}

// A setPair is the receiver of a method such as union, and its argument, which need only act like a set.
type setPair struct {
	vm               *VM
	this             Value
	other, has, keys Value
	otherSize        int
}

func newSetPair(vm *VM, args Args) *setPair {
	p := &setPair{vm: vm, this: thisOf(vm, args, js.KindSet), other: requireObject(vm, args, 0)}
	size := vm.ToNumber(vm.Get(p.other, vm.Key("size")))
	if math.IsNaN(size) {
		panic(vm.TypeError("The .size property must be a number"))
	}
	if p.otherSize = vm.ToInt(js.Number(size)); p.otherSize < 0 {
		panic(vm.RangeError("The .size property must not be negative"))
	}
	p.has = vm.RequireCallable(vm.Get(p.other, vm.Key("has")))
	p.keys = vm.RequireCallable(vm.Get(p.other, vm.Key("keys")))
	return p
}

func (p *setPair) thisIsSmaller() bool { return p.vm.TableOf(p.this, 0).Len() <= p.otherSize }

func (p *setPair) thisHas(v Value) bool {
	_, ok := p.vm.TableOf(p.this, 0).Get(v)
	return ok
}

func (p *setPair) otherHas(v Value) bool { return p.vm.ToBoolean(p.vm.Call(p.has, p.other, v)) }

// otherKeys starts the iteration at once, as its order is observable, and returns the loop.
func (p *setPair) otherKeys() func(yield func(Value) bool) {
	it := p.vm.IteratorFrom(p.other, p.keys)
	return func(yield func(Value) bool) {
		for v, ok := p.vm.IteratorStep(it); ok; v, ok = p.vm.IteratorStep(it) {
			if p.vm.CheckInterrupt(); !yield(v) {
				p.vm.CloseIterator(it.Object)
				return
			}
		}
	}
}

func (p *setPair) copyOfThis() (Value, js.Table) {
	result := NewSet(p.vm)
	table := p.vm.TableOf(result, 0)
	for v := range entries(p.vm, p.this) {
		table.Set(v, undefined)
	}
	return result, table
}

func (p *setPair) union() Value {
	keys := p.otherKeys()
	result, table := p.copyOfThis()
	for v := range keys {
		table.Set(v, undefined)
	}
	return result
}

// eachCommon visits the values that both have, by going through the smaller, until visit returns false.
func (p *setPair) eachCommon(this Value, visit func(Value) bool) {
	if p.thisIsSmaller() {
		for v := range entries(p.vm, this) {
			if p.otherHas(v) && !visit(v) {
				return
			}
		}
		return
	}
	for v := range p.otherKeys() {
		if _, ok := p.vm.TableOf(this, 0).Get(v); ok && !visit(v) {
			return
		}
	}
}

func (p *setPair) intersection() Value {
	result := NewSet(p.vm)
	p.eachCommon(p.this, func(v Value) bool { p.vm.TableOf(result, 0).Set(v, undefined); return true })
	return result
}

func (p *setPair) difference() Value {
	result, table := p.copyOfThis()
	p.eachCommon(result, table.Delete)
	return result
}

func (p *setPair) symmetricDifference() Value {
	keys := p.otherKeys()
	result, table := p.copyOfThis()
	for v := range keys {
		if p.thisHas(v) {
			table.Delete(v)
		} else {
			table.Set(v, undefined)
		}
	}
	return result
}

func (p *setPair) isSubset() Value {
	if !p.thisIsSmaller() {
		return js.False
	}
	for v := range entries(p.vm, p.this) {
		if !p.otherHas(v) {
			return js.False
		}
	}
	return js.True
}

func (p *setPair) isSuperset() Value {
	if p.vm.TableOf(p.this, 0).Len() < p.otherSize {
		return js.False
	}
	for v := range p.otherKeys() {
		if !p.thisHas(v) {
			return js.False
		}
	}
	return js.True
}

func (p *setPair) isDisjoint() Value {
	disjoint := true
	p.eachCommon(p.this, func(Value) bool { disjoint = false; return false })
	return js.Bool(disjoint)
}
