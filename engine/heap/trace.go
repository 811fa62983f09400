package heap

import "slices"

// Census is the set of cells that a full collection would keep, numbered in
// the order in which they were reached. Taking one moves and promotes nothing.
type Census struct {
	heap  *Heap
	Cells []Value
	Sites []uint32 // by cell; a header's Site holds its number meanwhile
}

// Trace calls use with the census of the heap. Nothing may allocate or
// collect until use returns.
func (h *Heap) Trace(use func(*Census)) {
	c := &Census{heap: h}
	defer func() {
		for i, v := range c.Cells {
			v.Header().Flags &^= flagTraced
			v.Header().Site = c.Sites[i]
		}
	}()
	h.roots(func(_ string, roots []Value) { c.reach(roots) })
	waiting := map[Value][]Value{}
	for i := 0; i < len(c.Cells); i++ {
		v := c.Cells[i]
		if header := v.Header(); header.Flags&flagEphemeronKey != 0 {
			header.Flags &^= flagEphemeronKey
			c.reach(waiting[v])
		}
		if v.Kind() != KindWeakTable {
			class, slots := h.strong(v, v.Slots())
			c.reach(class)
			c.reach(slots)
			continue
		}
		for e := v.Entries(); len(e) > 0; e = e[TableStride:] {
			if _, ok := c.Number(e[0]); ok {
				c.reach(e[1:2])
			} else if e[0].IsCell() {
				waiting[e[0]] = append(waiting[e[0]], e[1])
				e[0].Header().Flags |= flagEphemeronKey
			}
		}
	}
	for key := range waiting {
		key.Header().Flags &^= flagEphemeronKey
	}
	// The marker shares the flag.
	for key := range h.waiting {
		key.Header().Flags |= flagEphemeronKey
	}
	use(c)
}

// strong returns what a cell keeps alive by itself: its hidden class, if it
// has one, and some of its slots. Marking and tracing both go by it.
func (h *Heap) strong(v Value, slots []Value) (class, kept []Value) {
	switch v.Kind() {
	case KindWeakTable:
		return nil, nil
	case KindWeakCell:
		return nil, slots[WeakHoldings:]
	}
	if n := v.Class(); n != 0 {
		class = h.classes[n : n+1]
	}
	return class, slots
}

func (c *Census) reach(slots []Value) {
	for _, v := range slots {
		if !c.heap.Contains(v) || v.Header().Flags&flagTraced != 0 {
			continue
		}
		header := v.Header()
		header.Flags |= flagTraced
		c.Sites = append(c.Sites, header.Site)
		header.Site = uint32(len(c.Cells))
		c.Cells = append(c.Cells, v)
	}
}

// Number returns the position of v in Cells, if it is there.
func (c *Census) Number(v Value) (int, bool) {
	if !c.heap.Contains(v) || v.Header().Flags&flagTraced == 0 {
		return 0, false
	}
	return int(v.Header().Site), true
}

// Roots reports the roots from which the census was taken.
func (c *Census) Roots(visit func(kind string, roots []Value)) { c.heap.roots(visit) }

// Remembered returns the old cells of the census that point at young ones.
func (c *Census) Remembered() []Value {
	cells := slices.Clone(c.heap.logged())
	for _, s := range c.heap.loggedSlots() {
		cells = append(cells, s.holder)
	}
	// The order of addresses differs from run to run only by where the space starts.
	slices.Sort(cells)
	return slices.DeleteFunc(slices.Compact(cells), func(v Value) bool {
		_, ok := c.Number(v)
		return !ok || !c.heap.pointsAtYoung(v)
	})
}
