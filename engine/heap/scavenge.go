package heap

// scavenge promotes the live cells of the nursery that are not pinned. It
// treats weak references as strong; only marking clears them.
func (h *Heap) scavenge() {
	start := max(h.pin.floor, h.young.Start)
	from := evacuation{Value(start), Value(h.Top - start)}

	if !h.isPinned() {
		h.born = nil
	}
	h.roots(func(_ string, roots []Value) { h.forward(roots, from) })
	h.eachPinnedYoung(func(v Value) { h.forward(v.Slots(), from) })
	logged := h.logged()
	h.LogTop = h.log.Start
	for _, v := range logged {
		v.Header().Flags |= FlagUnlogged
		h.scanOld(v, from)
	}
	h.scanLoggedSlots(from)
	for n := len(h.promoted); n > 0; n = len(h.promoted) {
		v := h.promoted[n-1]
		h.promoted = h.promoted[:n-1]
		h.scanOld(v, from)
	}

	h.externals.scavenged(from)
	h.client.Scavenged()
	if h.options.Stress {
		spoil(Span(start, int(from.span/WordSize)))
	}
	if from.span > 4*nurserySize {
		h.young.Discard(start+nurserySize, h.Top)
	}
	h.Top = start
}

// evacuation is the range of addresses whose cells move.
type evacuation struct{ base, span Value }

// scanOld forwards the slots of a promoted or logged cell. The marker may
// have passed that cell already, so it is shown the slots again.
func (h *Heap) scanOld(v Value, from evacuation) {
	slots := v.Slots()
	if k := v.Kind(); k == KindTable || k == KindWeakTable {
		// Most of a table that has just grown is empty.
		h.forward(v.Items()[:TableFields], from)
		h.forward(v.Entries(), from)
	} else {
		h.forward(slots, from)
	}
	if h.marking && h.old.isBlack(v) {
		h.remark(v, slots)
	}
	if from.base != h.youngBase && h.pointsAtYoung(v) {
		h.Log(v)
	}
}

func (h *Heap) scanLoggedSlots(from evacuation) {
	for _, s := range h.loggedSlots() {
		slot := Span(s.address, 1)
		h.forward(slot, from)
		if h.IsYoung(slot[0]) {
			h.Log(s.holder)
		}
	}
	// Only now are both halves of each entry where they will stay.
	for _, s := range h.loggedSlots() {
		switch {
		case !h.marking || !h.old.isBlack(s.holder):
		case s.holder.Kind() == KindWeakTable:
			h.markEntries(entryAt(s.holder, s.address))
		default:
			h.markAll(Span(s.address, 1))
		}
	}
	h.SlotTop = h.slotLog.Start
}

func (h *Heap) pointsAtYoung(v Value) bool {
	for _, x := range v.Slots() {
		if h.IsYoung(x) {
			return true
		}
	}
	return false
}

func (h *Heap) forward(slots []Value, from evacuation) {
	for i, v := range slots {
		if v-from.base >= from.span {
			continue
		}
		if v.Kind() == kindForwarded {
			slots[i] = forwarded(v)
			continue
		}
		words := v.Words()
		moved := h.move(v, words)
		header := moved.Header()
		header.Flags |= FlagUnlogged | h.old.black
		if h.marking || h.clearing {
			h.noteBlack(moved, words)
		}
		if h.isPinned() {
			h.born = append(h.born, moved)
		}
		if moved.Kind() > KindUTF16 {
			h.promoted = append(h.promoted, moved)
		}
		slots[i] = moved
	}
}

// move copies a cell to the old space and leaves its new address behind.
func (h *Heap) move(v Value, words int) Value {
	moved := h.old.allocate(words)
	if words <= 16 {
		for i := uintptr(0); i < uintptr(words)*WordSize; i += WordSize {
			*word(uintptr(moved) + i) = *word(uintptr(v) + i)
		}
	} else {
		copy(Span(uintptr(moved), words), Span(uintptr(v), words))
	}
	*word(uintptr(v)), *word(uintptr(v) + 8) = Value(kindForwarded), moved
	return moved
}

func forwarded(v Value) Value { return *word(uintptr(v) + 8) }

// spoil makes a stale reference to freed memory fail at once.
func spoil(words []Value) {
	for i := range words {
		words[i] = 0xDEAD00
	}
}
