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
	liveBytes int
	weak      []Value           // the marked weak cells and tables
	waiting   map[Value][]Value // the values of ephemerons, by their unmarked key
}

// Survives reports, during Client.Marked, whether the cell v is alive.
func (h *Heap) Survives(v Value) bool { return h.IsYoung(v) || h.old.isBlack(v) }

func (h *Heap) startMarking() {
	h.old.sweep(math.MaxInt)
	h.old.black ^= flagColour
	for i := range h.old.blocks {
		h.old.blocks[i].live = 0
	}
	h.marking, h.liveBytes, h.deferred = true, 0, map[Value]bool{}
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
	if k := v.Kind(); k == KindWeakCell || k == KindWeakTable {
		h.weak = append(h.weak, v)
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
	if isChunked(v, slots) && !h.deferred[v] {
		h.deferred[v], h.partial = true, append(h.partial, slots)
	} else {
		h.markChildren(v, slots)
	}
}

func isChunked(v Value, slots []Value) bool {
	return len(slots) > markChunk && v.Kind() != KindWeakTable
}

// drain scans about so many bytes of grey cells, and returns how many it had no use for.
func (h *Heap) drain(bytes int) int {
	for bytes > 0 {
		n := len(h.grey)
		if n == 0 {
			if !h.scanChunk() {
				break
			}
			bytes -= markChunk * WordSize
			continue
		}
		v := h.grey[n-1]
		h.grey = h.grey[:n-1]
		h.noteBlack(v, v.Words())
		if header := v.Header(); header.Flags&flagEphemeronKey != 0 {
			header.Flags &^= flagEphemeronKey
			h.markAll(h.waiting[v])
		}
		if slots := v.Slots(); isChunked(v, slots) {
			h.partial = append(h.partial, slots)
		} else {
			h.markChildren(v, slots)
			bytes -= (HeaderWords + len(slots)) * WordSize
		}
	}
	return bytes
}

func (h *Heap) scanChunk() bool {
	last := len(h.partial) - 1
	if last < 0 {
		return false
	}
	slots := h.partial[last]
	if len(slots) > markChunk {
		slots, h.partial[last] = slots[:markChunk], slots[markChunk:]
	} else {
		h.partial = h.partial[:last]
	}
	h.markAll(slots)
	return true
}

// finishMarking completes the cycle. It must follow a scavenge.
func (h *Heap) finishMarking() {
	h.markRoots()
	if h.isPinned() {
		h.markPinned()
	}
	h.drain(math.MaxInt)
	h.markEphemerons()
	h.clearWeak()
	h.forgetUnmarked()
	h.marking = false
	h.setBarrier()

	h.client.Marked()
	for class, v := range h.classes {
		if v != 0 && !h.Survives(v) {
			h.classes[class] = 0
		}
	}
	h.externals.sweep(h)

	h.old.bytes = h.liveBytes
	held, wasted := h.old.startSweep()
	h.compact = wasted > minThreshold && wasted > held*2/3
	h.threshold = min(max(minThreshold, 2*h.oldSize()), h.options.Limit)
	h.old.startDiscarding(h.threshold)
}

// markEphemerons marks the values whose table and key are both marked. Each
// entry is looked at once: one whose key is unmarked waits for that key.
func (h *Heap) markEphemerons() {
	h.waiting = map[Value][]Value{}
	for i := 0; i < len(h.weak); i++ {
		if h.weak[i].Kind() != KindWeakTable {
			continue
		}
		for e := h.weak[i].Entries(); len(e) > 0; e = e[TableStride:] {
			switch key := e[0]; {
			case key == Hole || !h.old.contains(e[1]):
			case h.Survives(key):
				h.markAll(e[1:2])
			default:
				key.Header().Flags |= flagEphemeronKey
				h.waiting[key] = append(h.waiting[key], e[1])
			}
		}
		h.drain(math.MaxInt)
	}
	h.waiting = nil
}

func (h *Heap) clearWeak() {
	dead := func(v Value) bool { return h.old.contains(v) && !h.Survives(v) }
	for _, v := range h.weak {
		if v.Kind() == KindWeakTable {
			for e := v.Entries(); len(e) > 0; e = e[TableStride:] {
				if dead(e[0]) {
					e[0], e[1] = Hole, Undefined
					v.Items()[TableCount]--
				}
			}
			continue
		}
		if dead(v.Slot(WeakToken)) {
			v.Init(WeakToken, Undefined)
		}
		if dead(v.Slot(WeakTarget)) {
			v.Init(WeakTarget, Undefined)
			if v.Slot(WeakRegistry) != Undefined {
				h.cleared = append(h.cleared, v)
			}
		}
	}
	h.weak = h.weak[:0]
}
