package heap

import "slices"

// compactOld empties the blocks that are less than half full into fewer
// others. It follows marking and clearing directly, while the marks are exact.
func (h *Heap) compactOld() {
	s := &h.old
	sparse := make([]bool, len(s.blocks))
	for i, b := range s.blocks {
		if b.class == 0 || !h.options.Stress && int(b.live)*s.classes[b.class].words > blockWords/2 {
			continue
		}
		sparse[i] = true
		s.eachIn(i, func(v Value) {
			if s.isBlack(v) && v.Header().Flags&FlagPinned != 0 {
				sparse[i] = false
			}
		})
	}
	for i := range s.classes {
		c := &s.classes[i]
		c.unswept = slices.DeleteFunc(c.unswept, func(b uint32) bool { return sparse[b] })
	}

	live := s.bytes
	for i := range sparse {
		if sparse[i] {
			s.eachIn(i, func(v Value) {
				if s.isBlack(v) {
					h.move(v, v.Words())
				}
			})
		}
	}
	s.bytes = live

	update := func(slots []Value) {
		for i, v := range slots {
			if s.contains(v) && v.Kind() == kindForwarded {
				slots[i] = forwarded(v)
			}
		}
	}
	h.roots(func(_ string, roots []Value) { update(roots) })
	update(h.externals.owners)
	for i := range s.blocks {
		s.eachIn(i, func(v Value) {
			if s.isBlack(v) {
				update(v.Slots())
			}
		})
	}

	for i := range sparse {
		if sparse[i] {
			if h.options.Stress {
				spoil(Span(uintptr(s.address(i)), blockWords))
			}
			s.freeBlocks(i, 1)
		}
	}
	s.startDiscarding(minThreshold)
	h.compact = false
}
