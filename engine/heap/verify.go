package heap

import (
	"fmt"
	"unsafe"
)

// verify panics if a reachable cell refers to freed memory, or if the write
// barrier missed a store.
func (h *Heap) verify() {
	var cells []Value
	loggedSlots := map[*Value]bool{}
	for _, s := range h.loggedSlots() {
		loggedSlots[word(s.address)] = true
	}
	reach := func(holder Value, slots []Value) {
		for i, v := range slots {
			if !h.Contains(v) || h.isInDeadEntry(holder, &slots[i]) {
				continue
			}
			remembered := !h.IsYoung(v) || holder == 0 || holder.Header().Flags&FlagUnlogged == 0 || loggedSlots[&slots[i]]
			if problem := h.check(v, remembered); problem != "" {
				panic(fmt.Sprintf("heap: %s: %#x in a cell of kind %d", problem, uint64(v), kindOrRoot(holder)))
			}
			if header := v.Header(); header.Flags&flagTraced == 0 {
				header.Flags |= flagTraced
				cells = append(cells, v)
			}
		}
	}
	h.roots(func(_ string, roots []Value) { reach(0, roots) })
	for i := 0; i < len(cells); i++ {
		v := cells[i]
		reach(v, v.Slots())
		if class := v.Class(); class != 0 {
			if h.classes[class] == 0 {
				panic(fmt.Sprintf("heap: a cell of kind %d has a dead hidden class", v.Kind()))
			}
			reach(v, h.classes[class:class+1])
		}
	}
	for _, v := range cells {
		v.Header().Flags &^= flagTraced
	}
}

func (h *Heap) check(v Value, remembered bool) string {
	young := h.IsYoung(v)
	switch {
	case young && uintptr(v) >= h.Top, !young && !h.old.blockOf(v).used, v.Kind() <= kindForwarded:
		return "reference to freed memory"
	case !young && !h.marking && !h.old.isBlack(v):
		return "reference to a cell that was not marked"
	case young && !remembered:
		return "young reference outside the remembered set"
	}
	return ""
}

func (h *Heap) isInDeadEntry(holder Value, slot *Value) bool {
	if !holder.Is(KindWeakTable) {
		return false
	}
	entry := entryAt(holder, uintptr(unsafe.Pointer(slot)))
	return entry != nil && h.IsDead(entry[0])
}

func kindOrRoot(v Value) Kind {
	if v == 0 {
		return kindFree
	}
	return v.Kind()
}
