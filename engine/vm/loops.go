package vm

import (
	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/engine/heap"
)

// The registers of a for-in loop.
const (
	loopObject = iota
	loopKeys
	loopPosition
	loopShape // while the object has this shape it has every key; undefined if that cannot be said
	loopSlots
)

// forInCache holds the keys of the objects of one shape, as long as their prototypes add none.
type forInCache struct {
	guard uint32
	keys  Value // pinned, and forgotten before it can die
}

func (vm *VM) enumerate(v Value, state []Value) {
	state[loopPosition], state[loopShape] = Int(0), Undefined
	if v.IsNullish() {
		state[loopObject], state[loopKeys] = vm.Global(), vm.noElements
		return
	}
	o := vm.ToObject(v)
	s := vm.settledShape(o)
	byShape := vm.exotics[o.Kind()] == nil && s.flags&shapeDictionary == 0 && o.Slot(slotElements).Len() == 0 && !vm.indexedPrototypes && !vm.options.NoCaches
	if byShape && s.forIn != nil && s.forIn.guard != 0 {
		vm.Use(o)
		state[loopObject], state[loopKeys], state[loopPosition], state[loopShape] = o, s.forIn.keys, Int(0), Value(s.word)|heap.IntTag
		return
	}
	keys, inherited := vm.forInKeys(o)
	byShape = byShape && !inherited
	list := vm.Heap.NewSized(heap.KindList, len(keys), byShape)
	clear(list.Items())
	for i, k := range keys {
		list.Items()[i] = vm.KeyValue(k)
	}
	state[loopObject], state[loopKeys], state[loopPosition], state[loopShape] = o, list, Int(0), Undefined
	if byShape {
		s.forIn, state[loopShape] = &forInCache{1, list}, Value(s.word)|heap.IntTag
		vm.watchChain(o, Null, &s.forIn.guard)
	}
}

func (vm *VM) forInKeys(o Value) (keys []Key, inherited bool) {
	keys = vm.EnumerableKeys(o)
	chain := []Value{o}
	for p := vm.GetPrototypeOf(o); p != Null; p = vm.GetPrototypeOf(p) {
		vm.CheckInterrupt()
	candidates:
		for _, k := range vm.EnumerableKeys(p) {
			for _, nearer := range chain {
				if vm.HasOwn(nearer, k) {
					continue candidates
				}
			}
			keys, inherited = append(keys, k), true
		}
		chain = append(chain, p)
	}
	return keys, inherited
}

// nextKey skips the keys that have been deleted since the loop began.
func (vm *VM) nextKey(state []Value) (Value, bool) {
	for keys := state[loopKeys]; state[loopPosition].Int() < keys.Len(); {
		key := keys.Item(state[loopPosition].Int())
		state[loopPosition]++
		if o := state[loopObject]; o.Is(KindProxy) || vm.Has(o, vm.ToKey(key)) {
			return key, true
		}
	}
	return Undefined, false
}

// startLoop returns the two registers of a loop over v. In place of the next
// method, the second may have an index into an array, or the hole when the
// iterator is finished and must not be closed.
func (vm *VM) startLoop(v Value, kind uint8) Iterator {
	var it Iterator
	switch {
	case kind == compile.IterateAny && vm.IteratesPlainly(v):
		vm.notePlainArray(v)
		return Iterator{v, Int(0)}
	case kind == compile.IterateAsync:
		it = vm.GetAsyncIterator(v)
	default:
		it = vm.GetIterator(v)
	}
	if !it.Next.IsCallable() {
		it.Next = Undefined
	}
	return it
}

// nextValue steps the iterator in two registers. It collects.
func (vm *VM) nextValue(iterator, next *Value) (v Value, more bool) {
	it := Iterator{*iterator, *next}
	if *next = Hole; it.Next == Hole {
		return Undefined, false
	}
	if i := it.Next.Int(); it.Next.IsInt() {
		if more, it.Next = i < ArrayLength(it.Object), Int(i+1); more {
			v = vm.GetIndex(it.Object, i)
		}
	} else {
		held := vm.Hold(it.Next)
		v, more = vm.step(it)
		it.Next = held.Get()
	}
	if !more {
		return Undefined, false
	}
	*next = it.Next
	return v, true
}
