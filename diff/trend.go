package diff

import (
	"math"

	"github.com/heapscope/heapscope/snapshot/place"
)

// trend is the shape of a quantity's growth over a series.
type trend struct {
	verdict Verdict // "" if it does not grow
	doubt   doubt
	total   int64
}

// doubt is why a trend is only a possible leak.
type doubt uint8

const (
	noDoubt doubt = iota
	burst
	slowing
	slight
	fixedSlots
	turnover
	unborn
)

// weaken makes a leak a possible one.
func (t trend) weaken(why doubt) trend {
	if t.verdict == Leak {
		t.verdict, t.doubt = Possible, why
	}
	return t
}

// trendOf judges the gains of each interval. Stores grow in jumps, so it compares the two halves
// of the series rather than single intervals. Changes within noise count as none.
func trendOf(gains []int64, noise float64) trend {
	// A leak's pace may vary with the load. A cache that is filling loses most of it.
	const leastPace = 0.4
	middle := (len(gains) + 1) / 2
	early, late := sum(gains[:middle]), sum(gains[middle:])
	t := trend{verdict: Leak, total: early + late}
	switch {
	case t.total <= 0 || float64(t.total) <= noise:
		return trend{}
	case len(gains) == 1:
		return t
	case -min(early, late) > max(early, late)/2: // up and down
		return trend{}
	case min(early, late) <= 0:
		return t.weaken(burst)
	case float64(late)/float64(len(gains)-middle) < leastPace*float64(early)/float64(middle):
		return t.weaken(slowing)
	case float64(min(early, late)) <= noise/2, early*20 < late:
		return t.weaken(burst)
	}
	return t
}

func sum(numbers []int64) (total int64) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func differences(values []int64) []int64 {
	gains := make([]int64, len(values)-1)
	for i := range gains {
		gains[i] = values[i+1] - values[i]
	}
	return gains
}

// gainsAt applies gain to each two neighbours in the series.
func (s *series) gainsAt(p place.ID, gain func(before, after *tally) int64) []int64 {
	gains := make([]int64, len(s.censuses)-1)
	for i := range gains {
		gains[i] = gain(s.censuses[i].at(p), s.censuses[i+1].at(p))
	}
	return gains
}

// valuesAt returns a quantity for each snapshot.
func valuesAt[T any](s *series, p place.ID, value func(*tally) T) []T {
	values := make([]T, len(s.censuses))
	for i, c := range s.censuses {
		values[i] = value(c.at(p))
	}
	return values
}

func (s *series) first(p place.ID) *tally { return s.censuses[0].at(p) }
func (s *series) final(p place.ID) *tally { return s.censuses[len(s.censuses)-1].at(p) }

// history is the cohorts of a place's objects, or of its entries, in each snapshot.
type history []cohorts

func (h history) growth() int32 { return h[len(h)-1].all - h[0].all }

// deaths counts the members that went from one snapshot to the next.
func (h history) deaths() (deaths int32) {
	for i := 1; i < len(h); i++ {
		deaths += max(h[i-1].all-h[i].old, 0)
	}
	return deaths
}

// births counts the members that came.
func (h history) births() (births int32) {
	for _, c := range h[1:] {
		births += c.all - c.old
	}
	return births
}

// noise is how far the count may wander by chance, if members come and go in groups of that size.
func (h history) noise(group float64) float64 {
	const deviations = 2
	return deviations * math.Sqrt(float64(h.deaths())*group)
}

// stays reports whether what was gained lasts. A batch buffer and requests in flight can be fuller
// at each snapshot too, but their members are new each time.
func (h history) stays() bool {
	last := len(h) - 1
	if last == 1 {
		return 2*h[1].old >= min(h[0].all, h.growth())
	}
	if h.deaths() == 0 {
		return true // what comes may be old already, as at the far end of a list
	}
	// The survivors must have gained at least half of what had been gained before the last interval.
	gained := h[last-1].all - h[0].all
	return 2*(h[last].old-h[last].original) >= gained && 2*h[last].old >= min(h[last-1].all, h.growth())
}

// expires reports whether the original members are dying out, as in a cache with a time limit.
// A leak among short-lived members loses those once, and then no more.
func (h history) expires() bool {
	last := len(h) - 1
	return last > 1 && h[last].original*4 < h[0].all && h[last].original*2 < h[last-1].original
}
