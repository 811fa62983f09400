package diff

import (
	"slices"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// leastUnused is the size below which unused memory is not even counted as hidden: every library
// has tables and functions that a given program never touches.
const leastUnused = 64 << 10

// isIdle reports whether the built-in engine saw no use of n during the whole last interval.
// Strings, environments and backing stores go by their owners, of which one in use is enough.
func (a *analysis) isIdle(n snapshot.Node) bool {
	const mostOwners = 8
	engine := a.last.Graph().Engine
	if a.partsInUse == nil {
		a.partsInUse = findPartsInUse(a.last.Graph())
	}
	if a.partsInUse.Has(uint32(n)) {
		return false
	}
	for range mostOwners {
		if used := engine.LastUse[n]; used != 0 {
			return used < engine.Interval
		}
		n = a.last.From(n)
	}
	return false
}

// findPartsInUse returns the nodes whose use is not tracked, and that an object which was used leads to
// through no other object.
func findPartsInUse(g *snapshot.Graph) column.Bits {
	parts := column.NewBits(g.NodeCount())
	var pending []snapshot.Node
	for owner, used := range g.Engine.LastUse {
		if used >= g.Engine.Interval {
			pending = append(pending, snapshot.Node(owner))
		}
		for len(pending) > 0 {
			n := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			for _, link := range g.Out(n) {
				if to := link.To(); link.Type() < snapshot.WeakEdge && g.Engine.LastUse[to] == 0 && !parts.Has(uint32(to)) {
					parts.Add(uint32(to))
					pending = append(pending, to)
				}
			}
		}
	}
	return parts
}

// idleness counts what is at a place in the last snapshot, by use.
type idleness struct {
	idle, used int64 // objects that the engine tracks
	bytes      int64 // of the idle ones, here and below
	example    snapshot.Node
}

// unusedFindings reports the topmost places at which no object was used, and that do not grow.
// One use is enough to show that a table or a cache earns its keep.
func (a *analysis) unusedFindings() []Finding {
	g := a.last.Graph()
	if g.Engine == nil || g.Engine.Interval < 2 {
		return nil
	}
	places := a.countIdleness()
	least := int64(min(a.opts.MinUnused, leastUnused))
	covered := make([]bool, len(places))
	var findings []Finding
	for p := place.Top + 1; int(p) < len(places) && len(findings) < mostSites; p++ {
		above, at := a.places.Parent(p), places[p]
		if covered[p] = covered[above] || a.siteOf[p] != nil; covered[p] || above == place.Top {
			continue
		}
		if at.idle > 0 && at.used == 0 && at.bytes >= max(least, 1) {
			covered[p] = true
			if f := a.explainUnused(p, places); f.Holder.Foreignness() != 2 {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// countIdleness also counts a place as used if anything below it was: its objects may be the only
// way to those that are.
func (a *analysis) countIdleness() []idleness {
	m, g := a.last, a.last.Graph()
	places := make([]idleness, a.places.Len())
	for n := range snapshot.Node(g.NodeCount()) {
		p := m.At(n)
		if a.places.Internal(p) {
			continue
		}
		at, tracked := &places[p], g.Engine.LastUse[n] != 0 && !m.IsPart(n)
		switch {
		case !a.isIdle(n):
			at.used += int64(one(tracked))
			continue
		case tracked && at.idle == 0:
			at.example = n
		}
		at.idle += int64(one(tracked))
		at.bytes += int64(g.Sizes.Of(n))
	}
	const leastIdleShare = 10 // shared objects, such as a prototype, may be reached first from an idle one
	usedBelow := make([]int64, len(places))
	for p := place.ID(len(places) - 1); p > place.Top; p-- {
		at := &places[p]
		if at.used > 0 {
			usedBelow[p] += a.final(p).bytes
		} else if usedBelow[p]*leastIdleShare > at.bytes {
			at.used = 1
		}
		places[a.places.Parent(p)].bytes += at.bytes
		usedBelow[a.places.Parent(p)] += usedBelow[p]
	}
	return places
}

func (a *analysis) explainUnused(top place.ID, places []idleness) Finding {
	within := make([]bool, len(places))
	for p := top; int(p) < len(within); p++ {
		within[p] = p == top || within[a.places.Parent(p)] && !a.places.Internal(p)
	}
	pile := place.Pile{Member: places[top].example, Weight: func(p place.ID) int64 { return places[p].bytes * int64(one(within[p])) }}
	f := Finding{Verdict: Unused, Trace: a.tracer.Trace(pile), AlsoHeldBy: []OtherHolder{}, Bytes: a.bytesAt(within)}
	f.Counts = valuesAt(a.series, top, func(t *tally) int64 { return int64(t.objects.all) })
	if slices.Contains([]place.Cause{place.GrowingValue, place.Global}, f.Cause) {
		f.Cause = place.Other
	}
	f.ID = findingID(&f.Trace)
	f.Advice = "Nothing read these objects during the last interval. If they are no longer needed, drop them; " +
		"if they are needed rarely, make them on demand."
	a.inspect(&f, within, pile)
	return f
}
