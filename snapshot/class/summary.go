package class

import (
	"cmp"
	"math"
	"slices"

	"github.com/heapscope/heapscope/snapshot/retain"
)

// Row is a class in the Summary view. Nodes whose shallow size is 0 are not counted.
type Row struct {
	Index        Index  `json:"-"`
	Key          string `json:"key"`
	Name         string `json:"name"`
	Count        int    `json:"count"`
	ShallowSize  uint64 `json:"shallowSize"`
	RetainedSize uint64 `json:"retainedSize"` // an instance that another dominates counts once
	Distance     int32  `json:"distance"`     // of the nearest instance; see retain.Distances
}

// Summarize returns the Summary view, largest retained size first.
func Summarize(t *Table, sizes *retain.Sizes, distances []int32) []Row {
	type total struct {
		shallow, retained uint64
		count             int
		distance          int32
		covered           retain.Rank // the end of the latest subtree that retained includes
	}
	totals := make([]total, len(t.Classes))
	for i := range totals {
		totals[i].distance = math.MaxInt32
	}
	for i, n := range sizes.Nodes {
		rank := retain.Rank(i)
		size := sizes.ShallowAt(rank)
		if size == 0 {
			continue
		}
		sum := &totals[t.Of[n]]
		sum.count++
		sum.shallow += size
		sum.distance = min(sum.distance, distances[n])
		if rank >= sum.covered {
			sum.retained += sizes.RetainedAt(rank)
			sum.covered = sizes.Ends[rank]
		}
	}
	rows := make([]Row, 0, len(totals))
	for i, sum := range totals {
		if class := t.Classes[i]; sum.count > 0 {
			rows = append(rows, Row{Index(i), class.Key(), class.Name, sum.count, sum.shallow, sum.retained, sum.distance})
		}
	}
	slices.SortFunc(rows, func(a, b Row) int {
		if a.RetainedSize != b.RetainedSize {
			return cmp.Compare(b.RetainedSize, a.RetainedSize)
		}
		return cmp.Compare(a.Key, b.Key)
	})
	return rows
}
