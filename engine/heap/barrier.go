package heap

import "unsafe"

const (
	// LongList is the length from which the barrier logs a list's slots one by one, as
	// scanning all of it at every scavenge would take too long.
	LongList = 16 << 10
	// slotLogSize has room for a store of each cell in a full nursery. Beyond that, whole lists are logged.
	slotLogSize = nurserySize
)

// loggedSlot is an entry of the log of slots.
type loggedSlot struct {
	holder  Value
	address uintptr
}

// Store sets slot i of the cell v.
func (h *Heap) Store(v Value, i int, x Value) {
	if v.Init(i, x); x-h.BarrierBase < h.BarrierSpan {
		h.logSlot(v, i)
	}
}

func (h *Heap) logSlot(v Value, i int) {
	if header := v.Header(); header.Flags&FlagUnlogged == 0 {
		return
	} else if header.Words != 0 || v.Len() < LongList || h.SlotTop == h.SlotEnd {
		h.Log(v)
		return
	}
	*word(h.SlotTop), *word(h.SlotTop + WordSize) = v, v+Value(HeaderWords+i)*WordSize
	h.SlotTop += 2 * WordSize
}

// Log is the write barrier for a cell that may be given any values or another
// hidden class before the next Step.
func (h *Heap) Log(v Value) {
	if header := v.Header(); header.Flags&FlagUnlogged != 0 {
		header.Flags &^= FlagUnlogged
		*word(h.LogTop) = v
		h.LogTop += WordSize
	}
}

func (h *Heap) logged() []Value { return Span(h.log.Start, int(h.LogTop-h.log.Start)/WordSize) }

func (h *Heap) loggedSlots() []loggedSlot {
	return unsafe.Slice((*loggedSlot)(unsafe.Add(nil, h.slotLog.Start)), (h.SlotTop-h.slotLog.Start)/(2*WordSize))
}

func (h *Heap) setBarrier() {
	h.BarrierBase, h.BarrierSpan = h.youngBase, h.youngSpan
	if h.marking {
		h.BarrierBase, h.BarrierSpan = 8, 1<<48
	}
}
