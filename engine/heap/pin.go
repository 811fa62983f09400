package heap

import "slices"

// Pin says which cells Go code may have in its variables: all that existed at some
// moment. The zero Pin says none.
type Pin struct {
	floor uintptr // young cells below it are pinned
	born  int     // and so are all old cells but Heap.born from this index on
}

// Pin keeps every existing cell alive and in place until Unpin is called with
// the result. Later cells are collected as ever.
func (h *Heap) Pin() Pin {
	previous := h.pin
	h.pin = Pin{h.Top, len(h.born)}
	return previous
}

// Unpin undoes a Pin, and every Pin since.
func (h *Heap) Unpin(previous Pin) { h.pin = previous }

// Pinned returns what Unpin needs to come back to the present state.
func (h *Heap) Pinned() Pin { return h.pin }

func (h *Heap) isPinned() bool { return h.pin.floor != 0 }

func (h *Heap) eachPinnedYoung(visit func(Value)) {
	for v := h.youngBase; v < Value(h.pin.floor); v += Value(v.Words() * WordSize) {
		visit(v)
	}
}

// markPinned treats the pinned cells as roots. It visits the whole old space.
func (h *Heap) markPinned() {
	h.eachPinnedYoung(func(v Value) {
		h.markAll(v.Slots())
		h.markChildren(v, v.Slots())
	})
	later := h.born[h.pin.born:]
	for _, v := range later {
		v.Header().Flags |= flagTraced
	}
	for i := range h.old.blocks {
		h.old.eachIn(i, func(v Value) {
			if v.Header().Flags&flagTraced == 0 {
				h.markAll([]Value{v})
			}
		})
	}
	for _, v := range later {
		v.Header().Flags &^= flagTraced
	}
}

// forgetUnmarked drops the dead from the lists that a scavenge empties if there is no Pin.
func (h *Heap) forgetUnmarked() {
	dead := func(v Value) bool { return !h.Survives(v) }
	h.born = slices.DeleteFunc(h.born, dead)
	h.LogTop = h.log.Start + uintptr(len(slices.DeleteFunc(h.logged(), dead)))*WordSize
}
