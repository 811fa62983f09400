package vm

import "github.com/heapscope/heapscope/engine/heap"

// internTable is the weak set of pinned strings, by open addressing.
type internTable struct {
	slots []Value
	count int
	swept int // the slots before this hold no dead string
}

// intern returns the one pinned string that equals s.
func (vm *VM) intern(s Value) Value {
	if isInterned(s) {
		return s
	}
	return vm.internHashed(vm.Text(s), vm.stringHash(s))
}

func (vm *VM) internText(t Text) Value { return vm.internHashed(t, t.hash()) }

func (vm *VM) internHashed(text Text, hash uint32) Value {
	t := &vm.interned
	mask := uint32(len(t.slots) - 1)
	i := hash & mask
	for ; t.slots[i] != 0; i = (i + 1) & mask {
		if s := t.slots[i]; *storedHash(s) == hash && !vm.Heap.IsDead(s) && leafText(s).Equal(text) {
			return s
		}
	}
	s := vm.copyText(text, true)
	*storedHash(s), t.slots[i] = hash, s
	if t.count++; 2*t.count > len(t.slots) {
		t.rehash(&vm.Heap, 2*len(t.slots))
	}
	return s
}

// rehash drops the dead strings too.
func (t *internTable) rehash(h *heap.Heap, size int) {
	old, mask := t.slots, uint32(size-1)
	*t = internTable{slots: make([]Value, size), swept: size}
	for _, s := range old {
		if s != 0 && !h.IsDead(s) {
			i := *storedHash(s) & mask
			for t.slots[i] != 0 {
				i = (i + 1) & mask
			}
			t.slots[i] = s
			t.count++
		}
	}
}

// sweep drops the dead strings from up to n more slots, and reports whether it has finished.
func (t *internTable) sweep(h *heap.Heap, n int) bool {
	for ; t.swept < len(t.slots); n-- {
		if n == 0 {
			return false
		} else if h.IsDead(t.slots[t.swept]) {
			t.remove(uint32(t.swept))
		} else {
			t.swept++
		}
	}
	size := len(t.slots)
	for size > 4096 && size > 16*t.count {
		size /= 2
	}
	if size < len(t.slots) {
		t.rehash(h, size)
	}
	return true
}

// remove closes the gap with later strings that a search would have to pass it for.
func (t *internTable) remove(gap uint32) {
	mask := uint32(len(t.slots) - 1)
	for i := (gap + 1) & mask; t.slots[i] != 0; i = (i + 1) & mask {
		if (i-*storedHash(t.slots[i]))&mask >= (i-gap)&mask {
			t.slots[gap], gap = t.slots[i], i
		}
	}
	t.slots[gap] = 0
	t.count--
}
