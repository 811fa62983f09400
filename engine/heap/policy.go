package heap

import (
	"math"
	"time"
)

// The bounds of one incremental step.
const (
	minMarkStep = 2 << 20 // bytes
	// With a small nursery, short steps come often enough to end a cycle before much has been promoted.
	markingNursery = 256 << 10
	// Beside an old space of largeHeap bytes, the nursery shrinks until about maxSurvivors are copied at a time.
	largeHeap    = 128 << 20
	maxSurvivors = 2 << 20
	clearStep    = 16 << 10 // weak references
	sweepStep    = 256      // blocks
	// A heap with less in use is marked in one pause, which is short anyway.
	minIncremental = 16 << 20
)

// Due reports whether allocation has used up its budget.
func (h *Heap) Due() bool { return h.Top > h.Budget }

// Step empties the nursery and does a bounded share of the work on the old
// space. It panics with ErrLimit if the live cells exceed the limit.
func (h *Heap) Step() {
	if h.options.Stress {
		h.stressStep()
	} else {
		h.pause(h.step)
	}
	h.checkLimit()
}

// step returns the kind of pause that it was.
func (h *Heap) step() string {
	before := h.old.bytes
	h.scavenge()
	h.resizeNursery(h.old.bytes - before)
	switch size := h.oldSize(); {
	// Finishing under a Pin takes long, so it waits for as long as memory allows.
	case size > h.options.Limit, size > 2*h.threshold && h.isPinned():
		return h.collectOld()
	case h.clearing:
		h.clear(clearStep)
		return "clear-step"
	case h.marking:
		// Marking three times as fast as the space grows ends it before the space doubles.
		return h.markStep(max(minMarkStep, 3*(h.old.bytes-before)))
	case size > h.threshold && !h.isPinned() && (h.compact || size < minIncremental):
		return h.collectOld()
	case h.old.tidy() && size > h.threshold:
		h.startMarking()
		return "mark-start"
	}
	return "scavenge"
}

// Idle does one bounded piece of work that allocation would otherwise have to
// wait for, and reports whether there is more.
func (h *Heap) Idle() bool {
	switch {
	case h.isPinned():
		return false
	case h.clearing:
		h.clear(clearStep)
		return true
	case !h.marking && !h.old.tidy():
		return true
	case !h.marking && h.oldSize() < h.threshold-h.threshold/8:
		return false
	}
	h.pause(func() string {
		if h.scavenge(); h.marking {
			return "idle " + h.markStep(2*minMarkStep)
		}
		h.startMarking()
		return "idle mark-start"
	})
	return h.marking || h.clearing
}

// Collect frees every unreachable cell in one pause, but for those under a
// Pin. It panics with ErrLimit if the live cells exceed the limit.
func (h *Heap) Collect() {
	h.pause(func() string {
		h.scavenge()
		return h.collectOld()
	})
	h.checkLimit()
}

func (h *Heap) checkLimit() {
	if h.oldSize() > h.options.Limit {
		panic(ErrLimit)
	}
}

func (h *Heap) collectOld() (kind string) {
	if h.marking {
		// Cells that have died since they were marked need a cycle of their own.
		h.finishMarking()
	}
	h.startMarking()
	compact := (h.compact || h.options.Stress) && !h.isPinned()
	h.finishMarking()
	h.clear(math.MaxInt)
	if kind = "mark-sweep"; compact {
		kind = "mark-compact"
		h.compactOld()
	}
	h.old.discard(math.MaxInt)
	return kind
}

func (h *Heap) markStep(bytes int) (kind string) {
	if h.drain(bytes) > 0 && !h.isPinned() {
		h.finishMarking()
		h.clear(clearStep)
		return "mark-finish"
	}
	return "mark-step"
}

// tidy does a bounded share of what is left after marking, and reports whether that was the last.
func (s *oldSpace) tidy() bool { return s.sweep(sweepStep) && s.discard(sweepStep) }

// stressStep goes through every kind of collection in turn.
func (h *Heap) stressStep() {
	h.verify()
	h.scavenge()
	h.steps++
	switch phase := h.steps % 16; {
	case phase == 0 || h.oldSize() > h.options.Limit:
		h.collectOld()
	case !h.marking && phase == 4:
		h.startMarking()
	case h.marking && phase == 11:
		h.finishMarking()
	case h.marking:
		h.drain(h.old.bytes / 6)
	default:
		h.clear(1)
	}
	h.renewBudget()
}

func (h *Heap) resizeNursery(survivors int) {
	switch {
	case h.marking || h.clearing:
	case h.old.bytes < largeHeap || survivors < maxSurvivors/2:
		h.nursery = min(2*h.nursery, nurserySize)
	case survivors > maxSurvivors:
		h.nursery = max(h.nursery/2, maxSurvivors)
	}
}

func (h *Heap) renewBudget() {
	bytes := min(h.nursery, h.options.Limit/4)
	switch {
	case h.options.Stress:
		bytes = 0
	case h.marking || h.clearing:
		bytes = min(bytes, markingNursery)
	}
	// Each scavenge scans the pinned cells, so they must come less often as there are more.
	if pinned := int(h.Top - h.young.Start); !h.options.Stress && pinned > nurserySize {
		bytes = min(pinned, h.options.Limit/4)
	}
	h.Budget = min(h.Top+uintptr(bytes), h.young.End)
	h.young.Commit(h.Budget)
}

// pause does one piece of work, which returns its kind, and tells the observer.
func (h *Heap) pause(work func() string) {
	p := Pause{Before: h.Size(), Remembered: len(h.logged()) + len(h.loggedSlots())}
	start := time.Now()
	p.Kind = work()
	h.renewBudget()
	if h.options.Observe != nil {
		p.Duration, p.After = time.Since(start), h.Size()
		h.options.Observe(p)
	}
}
