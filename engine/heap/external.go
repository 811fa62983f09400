package heap

// sideTable holds Go data for as long as the cell that owns it is alive.
type sideTable struct {
	entries   []external
	owners    []Value // by entry; weak, and 0 for an unused entry
	young     []int32 // the entries whose owner is in the nursery
	free      []int32
	bytes     int
	nextOwner int // to sweep
}

type external struct {
	data  any
	bytes int
}

// NewExternal returns a cell of kind k that owns data, which must hold no
// Value. The bytes count toward the heap's size and limit.
func (h *Heap) NewExternal(k Kind, data any, bytes int) Value {
	v := h.NewCell(uint32(k), 1)
	h.Attach(v, data, bytes)
	return v
}

// Attach makes the new cell v own data, through its first slot.
func (h *Heap) Attach(v Value, data any, bytes int) {
	h.charge(bytes)
	t := &h.externals
	i := int32(len(t.entries))
	if n := len(t.free); n > 0 {
		i, t.free = t.free[n-1], t.free[:n-1]
	} else {
		t.entries, t.owners = append(t.entries, external{}), append(t.owners, 0)
	}
	t.entries[i], t.owners[i] = external{data, bytes}, v
	t.bytes += bytes
	if h.IsYoung(v) {
		t.young = append(t.young, i)
	}
	v.Init(0, Int32(i))
}

// External returns the data that the cell v owns.
func (h *Heap) External(v Value) any { return h.externals.entries[v.Slot(0).Int()].data }

// ExternalBytes returns the size of the data that the cell v owns.
func (h *Heap) ExternalBytes(v Value) int { return h.externals.entries[v.Slot(0).Int()].bytes }

// SetExternal replaces the data that the cell v owns.
func (h *Heap) SetExternal(v Value, data any, bytes int) {
	e := &h.externals.entries[v.Slot(0).Int()]
	h.charge(max(0, bytes-e.bytes))
	h.externals.bytes += bytes - e.bytes
	*e = external{data, bytes}
}

func (t *sideTable) release(i int32) {
	t.bytes -= t.entries[i].bytes
	t.entries[i], t.owners[i] = external{}, 0
	t.free = append(t.free, i)
}

func (t *sideTable) scavenged(from evacuation) {
	pinned := t.young[:0]
	for _, i := range t.young {
		switch v := t.owners[i]; {
		case v < from.base:
			pinned = append(pinned, i)
		case v.Kind() == kindForwarded:
			t.owners[i] = forwarded(v)
		default:
			t.release(i)
		}
	}
	t.young = pinned
}

// sweep looks at up to n entries, and reports whether it has finished.
func (t *sideTable) sweep(h *Heap, n int) bool {
	for ; t.nextOwner < len(t.owners) && n > 0; t.nextOwner, n = t.nextOwner+1, n-1 {
		if h.IsDead(t.owners[t.nextOwner]) {
			t.release(int32(t.nextOwner))
		}
	}
	return t.nextOwner == len(t.owners)
}
