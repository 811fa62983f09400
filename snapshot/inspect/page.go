package inspect

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/heapscope/heapscope/internal/column"
)

// Page picks a part of a long answer.
type Page struct{ Offset, Limit int }

// List is one page of an answer.
type List[T any] struct {
	Total  int `json:"total"`  // on all pages
	Offset int `json:"offset"` // of the first item
	Items  []T `json:"items"`
}

// Select returns a page of the rows that score accepts, highest score first. Equal scores keep
// their order. score is called from several goroutines.
func Select[T any](rows []T, page Page, score func(*T) (uint64, bool)) List[T] {
	ranked := rank(len(rows), page, func(r *ranking, from, to int) {
		for i := from; i < to; i++ {
			if s, ok := score(&rows[i]); ok {
				r.add(s, uint32(i))
			}
		}
	})
	return listOf(ranked, func(i uint32) T { return rows[i] })
}

func listOf[T any](ranked List[uint32], convert func(uint32) T) List[T] {
	list := List[T]{ranked.Total, ranked.Offset, make([]T, len(ranked.Items))}
	for i, item := range ranked.Items {
		list.Items[i] = convert(item)
	}
	return list
}

// rank returns a page of what scan adds, highest score first and then lowest item. scan is called
// on all cores, with ranges within 0 to n, and may be given one again.
//
// Nothing is indexed or sorted beforehand. A pass over a column takes tens of milliseconds on a
// gigabyte's heap, and an index would add seconds to opening it. For a far page, a sample tells
// which scores are worth keeping, as in Floyd and Rivest's Select (Communications of the ACM 18(3), 1975).
func rank(n int, page Page, scan func(r *ranking, from, to int)) List[uint32] {
	const far = 1 << 12 // keeping more than this many items costs more than the sample
	offset := min(max(page.Offset, 0), 1<<31)
	end := offset + min(max(page.Limit, 0), 1<<31)
	var sampled []scored
	if offset > far {
		sampled = sample(n, scan)
	}
	for margin := len(sampled)/32 + 1; ; margin *= 8 {
		model := ranking{wanted: end}
		if low := min(offset/sampleRate, len(sampled)) - margin; low > 0 {
			model.top, model.hasTop = sampled[low], true
		}
		high := end/sampleRate + margin
		if high < len(sampled) {
			model.bar, model.hasBar = sampled[high], true
		}
		r := gather(n, model, scan)
		if r.above > offset || model.hasBar && r.above+len(r.best) < min(end, r.total) {
			continue // The sample misled.
		}
		best := first(r.best, end-r.above)
		best = best[len(first(best, offset-r.above)):]
		slices.SortFunc(best, scored.compare)
		list := List[uint32]{Total: r.total, Offset: offset}
		for _, s := range best {
			list.Items = append(list.Items, s.item)
		}
		return list
	}
}

// sampleRate is how many positions a sampled one stands for.
const sampleRate = 128

// sample returns what scan adds in short ranges that are evenly spread, in order.
func sample(n int, scan func(r *ranking, from, to int)) []scored {
	const run = 32
	r := ranking{wanted: n}
	for from := 0; from < n; from += run * sampleRate {
		scan(&r, from, min(from+run, n))
	}
	slices.SortFunc(r.best, scored.compare)
	return r.best
}

// gather scans with a copy of model on each core, and returns all that they kept and counted.
func gather(n int, model ranking, scan func(r *ranking, from, to int)) (all ranking) {
	parts := column.Parts(n, func(from, to int) ranking {
		r := model
		scan(&r, from, to)
		return r
	})
	for _, r := range parts {
		all.total, all.above, all.best = all.total+r.total, all.above+r.above, append(all.best, r.best...)
	}
	return all
}

type scored struct {
	score uint64
	item  uint32
}

func (a scored) before(b scored) bool {
	return a.score > b.score || a.score == b.score && a.item < b.item
}

func (a scored) compare(b scored) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.item, b.item))
}

// ranking counts distinct items and keeps, in no order, at least the wanted number of the best
// between top and bar.
type ranking struct {
	wanted, total  int
	best           []scored
	above          int    // how many were before top
	top            scored // what is before it is only counted
	bar            scored // what is not before it cannot be among the wanted
	hasTop, hasBar bool
}

func (r *ranking) add(score uint64, item uint32) {
	r.total++
	if s := (scored{score, item}); r.wanted > 0 && (!r.hasBar || s.before(r.bar)) {
		r.keep(s)
	}
}

// slack keeps a rising sequence from being trimmed at every step.
const slack = 1024

func (r *ranking) keep(s scored) {
	if r.hasTop && s.before(r.top) {
		r.above++
	} else if r.best = append(r.best, s); len(r.best) >= 2*r.wanted+slack {
		kept := first(r.best, r.wanted)
		r.best, r.bar, r.hasBar = kept, r.best[len(kept)], true
	}
}

// first moves the k best to the front, and the next best behind them, and returns those k. It is
// Hoare's Find (Communications of the ACM 4(7), 1961), which takes linear time.
func first(items []scored, k int) []scored {
	if k >= len(items) {
		return items
	}
	for low, high := 0, len(items)-1; low < high; {
		pivot, i, j := items[low+rand.IntN(high-low+1)], low, high
		for i <= j {
			for items[i].before(pivot) {
				i++
			}
			for pivot.before(items[j]) {
				j--
			}
			if i <= j {
				items[i], items[j] = items[j], items[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
	return items[:k]
}
