package inspect

import (
	"cmp"
	"slices"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// Suspect is a place where memory piles up. One snapshot cannot tell whether it grows.
type Suspect struct {
	place.Trace
	place.Allocation
	Count int64 `json:"count"`
	// RetainedSize is the bytes of the objects whose shortest path leads through the holder. What
	// several holders share counts once, for the nearest, so suspects never add up to more than
	// the heap.
	RetainedSize uint64 `json:"retainedSize"`
}

const (
	mostSuspects = 10
	fewestPiled  = 8   // objects at one place make a pile
	leastShare   = 100 // a suspect has at least one part in so many of the heap
)

// load is what one place has.
type load struct {
	objects    int64
	own, below int64 // bytes; below includes own, and excludes what only the runtime needs
	example    snapshot.Node
	linked     snapshot.Node // an object whose path comes through another at this place
}

// pile is a suspect before it is traced.
type pile struct {
	top   place.ID // of the members
	count int64
	bytes int64
}

// Suspects returns the places where memory piles up, largest first. Going down from the roots,
// those are the first that have many objects, or one object that is large by itself.
func (h *Heap) Suspects(showStrings bool) []Suspect {
	suspects := []Suspect{}
	h.WithTracer(showStrings, func(t *place.Tracer) {
		loads, total := weigh(t.Map)
		if h.LastQuestion {
			column.Release(t.Order) // before the sources are indexed, which is when memory peaks
		}
		weight := func(p place.ID) int64 { return loads[p].below }
		for _, p := range findPiles(t.Table, loads, max(total/leastShare, 1)) {
			at := place.Pile{Member: loads[p.top].example, Weight: weight}
			if linked := loads[p.top].linked; linked != snapshot.Root && !t.Indexed(p.top) {
				at.Member, at.Links = linked, int(p.count)
			}
			suspect := Suspect{t.Trace(at), t.AllocationAt(p.top), p.count, uint64(p.bytes)}
			// A list that is held at both ends is met from both.
			if i := slices.IndexFunc(suspects, func(s Suspect) bool {
				return s.Holder.Name == suspect.Holder.Name && s.Class == suspect.Class
			}); i >= 0 {
				suspects[i].Count += suspect.Count
				suspects[i].RetainedSize += suspect.RetainedSize
			} else if len(suspects) < mostSuspects {
				suspects = append(suspects, suspect)
			}
		}
	})
	slices.SortStableFunc(suspects, func(a, b Suspect) int { return cmp.Compare(b.RetainedSize, a.RetainedSize) })
	return suspects
}

func weigh(m *place.Map) (loads []load, total int64) {
	g := m.Graph()
	loads = make([]load, m.Len())
	for n := range snapshot.Node(g.NodeCount()) {
		p := m.At(n)
		at := &loads[p]
		at.own += int64(g.Sizes.Of(n))
		if m.IsPart(n) {
			continue
		}
		if at.objects++; at.example == snapshot.Root {
			at.example = n
		}
	}
	for _, n := range m.Order {
		if p := m.At(n); m.Folded(p) && loads[p].linked == snapshot.Root && !m.IsPart(n) && m.At(m.From(n)) != m.Parent(p) {
			loads[p].linked = n
		}
	}
	for p := place.ID(len(loads) - 1); p > place.Top; p-- {
		total += loads[p].own
		// Code counts only as part of a pile of functions. Any program has much of it.
		if above := m.Parent(p); !m.Internal(p) || loads[above].objects >= fewestPiled && loads[p].objects >= loads[above].objects {
			loads[p].below += loads[p].own
			loads[above].below += loads[p].below
		}
	}
	return loads, total
}

func findPiles(places *place.Table, loads []load, least int64) []pile {
	var piles []pile
	collections := map[place.ID]int{} // the pile of each holder's entries
	within := make([]bool, len(loads))
	for p := place.Top + 1; int(p) < len(loads); p++ {
		at, holder := loads[p], places.Parent(p)
		if within[p] = within[holder]; within[p] || places.Internal(p) || at.objects < fewestPiled {
			continue
		}
		within[p] = true
		if i, ok := collections[holder]; ok && places.Indexed(p) {
			if piles[i].bytes += at.below; at.below > loads[piles[i].top].below {
				piles[i].top, piles[i].count = p, at.objects
			}
			continue
		}
		found := pile{p, at.objects, at.below}
		if places.Indexed(p) && !places.Native(holder) {
			collections[holder] = len(piles)
			found.bytes += loads[holder].own
		}
		piles = append(piles, found)
	}
	for p := place.Top + 1; int(p) < len(loads); p++ {
		if _, isCollection := collections[p]; !within[p] && !isCollection && !places.Internal(p) && !places.Native(p) && loads[p].own >= least {
			piles = append(piles, pile{p, loads[p].objects, loads[p].own})
		}
	}
	piles = slices.DeleteFunc(piles, func(p pile) bool { return p.bytes < least })
	slices.SortStableFunc(piles, func(a, b pile) int { return cmp.Compare(b.bytes, a.bytes) })
	return piles[:min(len(piles), 2*mostSuspects)]
}
