package class

import (
	"cmp"
	"slices"
	"sync"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/retain"
)

// Change is a class in the Comparison view.
type Change struct {
	Key          string `json:"key"`
	Name         string `json:"name"`
	AddedCount   int    `json:"addedCount"`
	RemovedCount int    `json:"removedCount"`
	AddedSize    uint64 `json:"addedSize"`
	RemovedSize  uint64 `json:"removedSize"`
}

// SizeDelta returns the class's net growth in bytes.
func (c Change) SizeDelta() int64 { return int64(c.AddedSize) - int64(c.RemovedSize) }

// side is one of the two graphs of a comparison.
type side struct {
	g     *snapshot.Graph
	table *Table
	plain *plainObjects
	sizes *snapshot.Sizes
	byID  []snapshot.Node
	rows  []int // indexed by Index: the class's Change
}

// Compare returns the classes that changed, largest growth first. With sameIDs it is DevTools'
// Comparison view. Without, ids and script ids say nothing, so it has each name's net change.
func Compare(before, after *snapshot.Graph, sameIDs bool) []Change {
	old, current := &side{g: before}, &side{g: after}
	var work sync.WaitGroup
	for _, s := range []*side{old, current} {
		work.Go(func() {
			s.table, s.plain = assignNamed(s.g)
			s.sizes = retain.ShallowSizes(s.g)
			if sameIDs {
				s.byID = s.g.ByID()
			}
		})
	}
	work.Wait()

	interfaces := current.plain.interfaces()
	var changes []Change
	rows := map[Class]int{}
	for _, s := range []*side{old, current} {
		s.table.markShadowed(old.table)
		s.table.markShadowed(current.table)
		s.table.assignPlain(s.plain, interfaces)
		s.rows = make([]int, len(s.table.Classes))
		for i, class := range s.table.Classes {
			if !sameIDs {
				class = Class{Name: class.Name, shadowed: class.shadowed}
			}
			row, ok := rows[class]
			if !ok {
				row = len(changes)
				rows[class] = row
				changes = append(changes, Change{Key: class.Key(), Name: class.Name})
			}
			s.rows[i] = row
		}
	}
	if sameIDs {
		matchByID(changes, old, current)
	} else {
		netChanges(changes, old, current)
	}
	changes = slices.DeleteFunc(changes, func(c Change) bool { return c == Change{Key: c.Key, Name: c.Name} })
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.SizeDelta(), a.SizeDelta()), cmp.Compare(a.Key, b.Key))
	})
	return changes
}

func (s *side) row(n snapshot.Node) int { return s.rows[s.table.Of[n]] }

func (s *side) added(changes []Change, n snapshot.Node) {
	if size := s.sizes.Of(n); size > 0 {
		changes[s.row(n)].AddedCount++
		changes[s.row(n)].AddedSize += size
	}
}

func (s *side) removed(changes []Change, n snapshot.Node) {
	if size := s.sizes.Of(n); size > 0 {
		changes[s.row(n)].RemovedCount++
		changes[s.row(n)].RemovedSize += size
	}
}

// matchByID counts what has no partner with the same id and class. A node of size 0 is in no class.
func matchByID(changes []Change, old, current *side) {
	a, b := old.byID, current.byID
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && old.g.IDs[a[0]] < current.g.IDs[b[0]]:
			old.removed(changes, a[0])
			a = a[1:]
		case len(a) == 0 || old.g.IDs[a[0]] > current.g.IDs[b[0]]:
			current.added(changes, b[0])
			b = b[1:]
		default:
			if old.row(a[0]) != current.row(b[0]) || old.sizes.Of(a[0]) == 0 || current.sizes.Of(b[0]) == 0 {
				old.removed(changes, a[0])
				current.added(changes, b[0])
			}
			a, b = a[1:], b[1:]
		}
	}
}

func netChanges(changes []Change, old, current *side) {
	for n := range snapshot.Node(old.g.NodeCount()) {
		old.removed(changes, n)
	}
	for n := range snapshot.Node(current.g.NodeCount()) {
		current.added(changes, n)
	}
	for i := range changes {
		c := &changes[i]
		count, size := min(c.AddedCount, c.RemovedCount), min(c.AddedSize, c.RemovedSize)
		c.AddedCount, c.RemovedCount = c.AddedCount-count, c.RemovedCount-count
		c.AddedSize, c.RemovedSize = c.AddedSize-size, c.RemovedSize-size
	}
}
