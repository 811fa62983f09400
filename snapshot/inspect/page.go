package inspect

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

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
// on all cores, with ranges that cover 0 to n.
//
// Nothing is indexed or sorted beforehand. A pass over a column takes tens of milliseconds on a
// gigabyte's heap, and an index would add seconds to opening it.
func rank(n int, page Page, scan func(r *ranking, from, to int)) List[uint32] {
	const far = 1 << 12 // keeping more than this many items costs more than counting them first
	offset := min(max(page.Offset, 0), 1<<31)
	end := offset + min(max(page.Limit, 0), 1<<31)
	list := List[uint32]{Offset: offset}
	var model ranking
	if offset > far {
		_, list.Total = gather(n, model, scan)
		if end = min(end, list.Total); offset >= end {
			return list
		}
		if offset > list.Total/2 {
			model.flip, offset, end = math.MaxUint64, list.Total-end, list.Total-offset
		}
		model.room = min(2*end+slack, list.Total)
	}
	model.wanted = end
	best, total := gather(n, model, scan)
	best = first(best, end)
	best = best[len(first(best, offset)):]
	slices.SortFunc(best, func(a, b scored) int {
		if a.before(b) == (model.flip == 0) {
			return -1
		}
		return 1
	})
	for _, s := range best {
		list.Items = append(list.Items, s.item^uint32(model.flip))
	}
	list.Total = total
	return list
}

// gather scans with a copy of model on each core, and returns all that they kept and counted.
func gather(n int, model ranking, scan func(r *ranking, from, to int)) (best []scored, total int) {
	var merging sync.Mutex
	column.Split(n, func(from, to int) {
		r := model
		r.best = make([]scored, 0, r.room)
		scan(&r, from, to)
		merging.Lock()
		defer merging.Unlock()
		if total += r.total; best == nil {
			best = r.best
		} else {
			best = append(best, r.best...)
		}
	})
	return best, total
}

type scored struct {
	score uint64
	item  uint32
}

func (a scored) before(b scored) bool {
	return a.score > b.score || a.score == b.score && a.item < b.item
}

// ranking counts distinct items and keeps, in no order, at least the wanted number of the best.
type ranking struct {
	wanted, total int
	room          int    // to allocate for best
	flip          uint64 // all ones turns the order round, for a page that is nearer to the end
	best          []scored
	bar           scored // what is not before it cannot be among the wanted
	hasBar        bool
}

func (r *ranking) add(score uint64, item uint32) {
	r.total++
	if s := (scored{score ^ r.flip, item ^ uint32(r.flip)}); r.wanted > 0 && (!r.hasBar || s.before(r.bar)) {
		r.keep(s)
	}
}

// slack keeps a rising sequence from being trimmed at every step.
const slack = 1024

func (r *ranking) keep(s scored) {
	if r.best = append(r.best, s); len(r.best) >= 2*r.wanted+slack {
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
