package heap

import "math"

// markChunk is how many slots of a large cell are scanned at a time.
const markChunk = 8 << 10

// marker is the state of a marking cycle. Only old cells are marked: a cycle
// ends right after a scavenge, when any others are pinned.
type marker struct {
	marking   bool
	grey      []Value        // marked, and still to be scanned
	partial   [][]Value      // the slots of large cells that are still to be scanned
	deferred  map[Value]bool // the large cells whose second scan was put off
	liveBytes int            // marked, or new since the cycle began
	reached   int            // the part of those that is known to be alive
	ephemerons
}

// Survives reports, during Client.Marked, whether the cell v is alive.
func (h *Heap) Survives(v Value) bool { return h.IsYoung(v) || h.old.isBlack(v) }

func (h *Heap) startMarking() {
	h.clear(math.MaxInt)
	h.old.sweep(math.MaxInt)
	h.old.black ^= flagColour
	for i := range h.old.blocks {
		h.old.blocks[i].live = 0
	}
	h.marking, h.liveBytes, h.reached, h.deferred = true, 0, 0, map[Value]bool{}
	h.waiting, h.others = map[Value]Value{}, map[Value][]Value{}
	h.setBarrier()
	h.markRoots()
}

func (h *Heap) markRoots() {
	h.roots(func(_ string, roots []Value) { h.markAll(roots) })
}

func (h *Heap) markAll(slots []Value) {
	base, span, black := h.old.base, h.old.span, h.old.black
	for _, v := range slots {
		if v-base < span && v.Header().Flags&flagColour != black {
			v.Header().Flags ^= flagColour
			h.grey = append(h.grey, v)
		}
	}
}

// noteBlack accounts for a cell that has turned black.
func (h *Heap) noteBlack(v Value, words int) {
	h.old.blockOf(v).live++
	h.liveBytes += words * WordSize
	if !h.marking {
		return
	}
	switch v.Kind() {
	case KindWeakCell:
		h.weakCells = append(h.weakCells, v)
	case KindWeakTable:
		h.weakTables = append(h.weakTables, v)
	}
}

func (h *Heap) markChildren(v Value, slots []Value) {
	class, slots := h.strong(v, slots)
	if class != nil && !h.old.isBlack(class[0]) {
		h.markAll(class)
	}
	h.markAll(slots)
}

// remark scans a marked cell that is new or has changed. A large one is left to the
// following steps, but only once, or a list that keeps changing would keep the cycle open.
func (h *Heap) remark(v Value, slots []Value) {
	switch {
	case len(slots) > markChunk && !h.deferred[v]:
		h.deferred[v] = true
		h.queue(v, slots)
	case v.Kind() == KindWeakTable:
		h.markEntries(v.Entries())
	default:
		h.markChildren(v, slots)
	}
}

// queue leaves a large cell or a weak table to be scanned a chunk at a time.
func (h *Heap) queue(v Value, slots []Value) {
	if v.Kind() == KindWeakTable {
		h.entries = append(h.entries, v.Entries())
	} else {
		h.partial = append(h.partial, slots)
	}
}

// drain scans about so many bytes of grey cells, and returns how many it had no use for.
// Weak tables come last, when most of their keys are marked.
func (h *Heap) drain(bytes int) int {
	for bytes > 0 {
		switch n := len(h.grey); {
		case n > 0:
			v := h.grey[n-1]
			h.grey = h.grey[:n-1]
			bytes -= h.scan(v)
		case len(h.partial) > 0:
			h.markAll(takeChunk(&h.partial, markChunk))
			bytes -= markChunk * WordSize
		case len(h.entries) > 0:
			entries := takeChunk(&h.entries, entriesChunk*TableStride)
			before := len(h.waiting)
			h.markEntries(entries)
			bytes -= len(entries)/TableStride*entryCost + (len(h.waiting)-before)*waitingCost
		default:
			return bytes
		}
	}
	return 0
}

// scan marks what a grey cell keeps, and returns the bytes that it has looked at.
func (h *Heap) scan(v Value) int {
	words := v.Words()
	h.noteBlack(v, words)
	h.reached += words * WordSize
	if v.Header().Flags&flagEphemeronKey != 0 {
		h.markWaiting(v)
	}
	slots := v.Slots()
	if len(slots) > markChunk || v.Kind() == KindWeakTable {
		h.queue(v, slots)
		return HeaderWords * WordSize
	}
	h.markChildren(v, slots)
	return (HeaderWords + len(slots)) * WordSize
}

// takeChunk removes up to n values from the last of the lists.
func takeChunk(lists *[][]Value, n int) []Value {
	last := len(*lists) - 1
	list := (*lists)[last]
	if len(list) <= n {
		*lists = (*lists)[:last]
		return list
	}
	(*lists)[last] = list[n:]
	return list[:n]
}

// finishMarking completes the cycle and starts clearing. It must follow a scavenge.
func (h *Heap) finishMarking() {
	h.markRoots()
	if h.isPinned() {
		h.markPinned()
	}
	h.drain(math.MaxInt)
	h.forgetUnmarked()
	h.marking, h.ephemerons = false, ephemerons{}
	h.setBarrier()
	h.old.bytes = h.liveBytes
	h.startClearing()
}
