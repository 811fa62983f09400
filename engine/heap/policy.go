package heap

import "time"

// The bounds of one incremental step.
const (
	minMarkStep = 2 << 20 // bytes
	sweepStep   = 256     // blocks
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
		return
	}
	before := h.old.bytes
	h.pause("scavenge", h.scavenge)
	switch size := h.oldSize(); {
	case size > h.options.Limit:
		h.Collect()
	case h.marking:
		// Marking three times as fast as the space grows ends it before the space doubles.
		h.markStep(max(minMarkStep, 3*(h.old.bytes-before)))
	case size > h.threshold && h.floor == 0 && (h.compact || size < minIncremental):
		h.Collect()
	case size > h.threshold && h.old.sweep(4*sweepStep):
		h.pause("mark-step", h.startMarking)
	default:
		h.old.sweep(sweepStep)
	}
	h.renewBudget()
}

// Idle does one bounded piece of work that allocation would otherwise have to
// wait for, and reports whether there is more.
func (h *Heap) Idle() bool {
	switch {
	case h.floor != 0:
		return false
	case !h.marking && !h.old.sweep(sweepStep):
		return true
	case !h.marking && h.oldSize() < h.threshold-h.threshold/8:
		return false
	}
	h.pause("scavenge", h.scavenge)
	if h.marking {
		h.markStep(2 * minMarkStep)
	} else {
		h.pause("mark-step", h.startMarking)
	}
	h.renewBudget()
	return h.marking
}

// Collect frees every unreachable cell in one pause, or under a Pin those
// that it can. It panics with ErrLimit if the live cells exceed the limit.
func (h *Heap) Collect() {
	h.pause("scavenge", h.scavenge)
	if h.floor == 0 {
		kind := "mark-sweep"
		if h.compact {
			kind = "mark-compact"
		}
		h.pause(kind, h.collectOld)
	}
	h.renewBudget()
	if h.oldSize() > h.options.Limit {
		panic(ErrLimit)
	}
}

func (h *Heap) collectOld() {
	if h.marking {
		// Cells that have died since they were marked need a cycle of their own.
		h.finishMarking()
	}
	h.startMarking()
	compact := h.compact
	h.finishMarking()
	if compact {
		h.compactOld()
	}
}

func (h *Heap) markStep(bytes int) {
	if len(h.grey) > 0 || len(h.partial) > 0 {
		h.pause("mark-step", func() { h.drain(bytes) })
	} else if h.floor == 0 {
		h.pause("mark-finish", h.finishMarking)
	}
}

// stressStep goes through every kind of collection in turn.
func (h *Heap) stressStep() {
	h.verify()
	h.scavenge()
	h.steps++
	switch phase := h.steps % 16; {
	case h.floor != 0:
	case phase == 0 || h.oldSize() > h.options.Limit:
		h.compact = true
		h.Collect()
	case !h.marking && phase == 4:
		h.startMarking()
	case h.marking && phase == 12:
		h.finishMarking()
	case h.marking:
		h.drain(h.old.bytes / 6)
	}
	h.renewBudget()
}

func (h *Heap) renewBudget() {
	h.Budget = h.Top
	if !h.options.Stress {
		h.Budget = min(h.Top+uintptr(min(nurserySize, h.options.Limit/4)), h.young.End)
	}
	h.young.Commit(h.Budget)
}

func (h *Heap) pause(kind string, work func()) {
	if h.options.Observe == nil {
		work()
		return
	}
	p := Pause{Kind: kind, Before: h.Size(), Remembered: len(h.logged())}
	start := time.Now()
	work()
	p.Duration, p.After = time.Since(start), h.Size()
	h.options.Observe(p)
}
