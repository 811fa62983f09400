package heap

const (
	entriesChunk = 1 << 10 // of a weak table, to look at in one go
	// Looking at an entry, and making it wait, take as long as marking so many bytes.
	entryCost, waitingCost = 64, 320
)

// ephemerons is the state of marking the values whose table and key are both marked.
// An entry whose key is unmarked waits for that key, so a chain of them takes linear time.
type ephemerons struct {
	entries [][]Value // still to be looked at
	// The first value that waits for each key, and any others. One list of them all would take long to grow.
	waiting map[Value]Value
	others  map[Value][]Value
}

func (h *Heap) markEntries(entries []Value) {
	for e := entries; len(e) > 0; e = e[TableStride:] {
		switch key := e[0]; {
		case !key.IsCell() || !h.old.contains(e[1]) || h.old.isBlack(e[1]):
		case h.Survives(key):
			h.markAll(e[1:2])
		case key.Header().Flags&flagEphemeronKey != 0:
			h.others[key] = append(h.others[key], e[1])
		default:
			key.Header().Flags |= flagEphemeronKey
			h.waiting[key] = e[1]
		}
	}
}

func (h *Heap) markWaiting(key Value) {
	key.Header().Flags &^= flagEphemeronKey
	h.markAll(append(h.others[key], h.waiting[key]))
	delete(h.waiting, key)
}

// entryAt returns the entry of a table that has the slot at an address. It is nil for any other slot.
func entryAt(table Value, address uintptr) []Value {
	entries := table.Entries()
	first := uintptr(table) + uintptr(HeaderWords+1+TableFields+table.Item(TableBuckets).Int())*WordSize
	if i := int(address-first) / WordSize; i >= 0 && i < len(entries) {
		return entries[i-i%TableStride:][:TableStride]
	}
	return nil
}

// clearer is the state of dropping weak references, between marking and sweeping. Those of
// weak cells go at once. Tables can be large, so they are cleared in steps, and until then
// the dead cells that they refer to stay as they were.
type clearer struct {
	clearing   bool
	weakCells  []Value // that were marked
	weakTables []Value // likewise
	nextEntry  int     // in the last of them
}

// IsDead reports whether v is a cell that has been found dead and is not yet freed. Such
// a value must not be taken from a weak table, or from one of the client's.
func (h *Heap) IsDead(v Value) bool { return h.clearing && h.old.contains(v) && !h.old.isBlack(v) }

func (h *Heap) startClearing() {
	h.clearing, h.externals.nextOwner = true, 0
	for _, v := range h.weakCells {
		if h.IsDead(v.Slot(WeakToken)) {
			v.Init(WeakToken, Undefined)
		}
		if h.IsDead(v.Slot(WeakTarget)) {
			v.Init(WeakTarget, Undefined)
			if v.Slot(WeakRegistry) != Undefined {
				h.cleared = append(h.cleared, v)
			}
		}
	}
	h.weakCells = h.weakCells[:0]
	h.client.Marked()
	for class, v := range h.classes {
		if h.IsDead(v) {
			h.classes[class] = 0
		}
	}
}

// clear looks at up to n weak references of each sort. Once none is left, it starts the sweep.
func (h *Heap) clear(n int) {
	if !h.clearing || !h.clearTables(n) || !h.externals.sweep(h, n) || !h.client.Clear(n) {
		return
	}
	h.clearing = false
	held, wasted := h.old.startSweep()
	h.compact = wasted > minThreshold && wasted > held*2/3
	// Doubling what came during the cycle too would let a long cycle make the next one longer.
	h.threshold = min(max(minThreshold, 2*(h.reached+h.externals.bytes), h.oldSize()+h.oldSize()/4), h.options.Limit)
	h.old.startDiscarding(h.threshold)
}

// clearTables reports whether it has finished.
func (h *Heap) clearTables(n int) bool {
	for last := len(h.weakTables) - 1; last >= 0; last-- {
		table := h.weakTables[last]
		for e := table.Entries()[h.nextEntry*TableStride:]; len(e) > 0; e = e[TableStride:] {
			if n--; n < 0 {
				return false
			}
			if h.nextEntry++; h.IsDead(e[0]) {
				e[0], e[1] = Hole, Undefined
				table.Items()[TableCount]--
			}
		}
		h.weakTables, h.nextEntry = h.weakTables[:last], 0
	}
	return true
}
