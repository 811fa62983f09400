package vm

import "github.com/heapscope/heapscope/engine/heap"

// The internal slots of an arguments object that aliases parameters. An
// aliased element is missing from its ordinary properties.
const (
	argumentsEnvironment = iota
	argumentsAliases     // by index: the hole, or the variable's slot and, from bit 24, the attributes
)

const aliasAttributesShift = 24

func (vm *VM) newArguments(strict bool) Value {
	s, callee := vm.common.arguments, *reg(vm.fp, frameCallee)
	if strict {
		s, callee = vm.common.strictArguments, vm.intrinsics[throwerAccessor]
	}
	o := vm.NewObjectFrom(Layout{s}, Int(vm.argumentCount), callee, vm.intrinsics[ArrayValues])
	if vm.argumentCount > 0 {
		o.Init(slotElements, vm.NewList(heap.Span(vm.fp+frameArguments*heap.WordSize, vm.argumentCount)))
	}
	return o
}

func (vm *VM) mapArguments(plain, environment Value, slots []int) Value {
	elements := plain.Slot(slotElements)
	aliases := vm.Heap.NewList(heap.KindList, min(len(slots), elements.Len()), Hole)
	for i := range aliases.Items() {
		if slots[i] >= 0 {
			aliases.Items()[i], elements.Items()[i] = Int(slots[i]), Hole
		}
	}
	o := vm.allocate(vm.common.mappedArguments)
	copy(o.Slots()[slotElements:], []Value{elements, environment, aliases})
	copy(o.Slots()[objectSlots+2:], plain.Slots()[objectSlots:])
	return o
}

func aliasOf(o Value, k Key) *Value { return &o.Internal(argumentsAliases).Items()[k.Index()] }

func aliasedPlace(o Value, k Key) place {
	alias := aliasOf(o, k).Int()
	slot := 1 + environmentVariables + alias&(1<<aliasAttributesShift-1)
	return place{o.Internal(argumentsEnvironment), slot, Attributes(alias >> aliasAttributesShift)}
}

func mappedArgumentsExotic() *Exotic {
	return &Exotic{
		Claims: func(_ *VM, o Value, k Key) bool {
			return k.IsIndex() && k.Index() < o.Internal(argumentsAliases).Len() && *aliasOf(o, k) != Hole
		},
		GetOwnProperty: func(_ *VM, o Value, k Key) (Descriptor, bool) { return aliasedPlace(o, k).descriptor(), true },
		DefineOwnProperty: func(vm *VM, o Value, k Key, d Descriptor) bool {
			p := aliasedPlace(o, k)
			if !vm.IsCompatibleDescriptor(d, p.descriptor()) {
				return false
			}
			v, a := vm.merge(d, p.descriptor())
			if a&Accessor == 0 {
				vm.Heap.Store(p.cell, p.slot, v)
			}
			if alias := aliasOf(o, k); a&(Accessor|ReadOnly) == 0 {
				*alias = *alias&^(15<<aliasAttributesShift) | Value(a)<<aliasAttributesShift
			} else {
				*alias = Hole
				vm.addOwn(o, k, v, a, false)
			}
			return true
		},
		Delete: func(_ *VM, o Value, k Key) bool {
			deletable := aliasedPlace(o, k).attributes&DontDelete == 0
			if deletable {
				*aliasOf(o, k) = Hole
			}
			return deletable
		},
		OwnKeys: func(vm *VM, o Value) []Key {
			var keys []Key
			rest := vm.OrdinaryOwnKeys(o)
			for i, alias := range o.Internal(argumentsAliases).Items() {
				if k := IndexKey(uint32(i)); len(rest) > 0 && rest[0] == k {
					keys, rest = append(keys, k), rest[1:]
				} else if alias != Hole {
					keys = append(keys, k)
				}
			}
			return append(keys, rest...)
		},
	}
}
