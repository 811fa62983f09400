package diff

import (
	"github.com/heapscope/heapscope/snapshot/place"
)

// Growth below these amounts happens in any program, by chance and by warming up.
const (
	fewestLeaked   = 3        // objects, unless they have leastLeaked bytes
	leastLeaked    = 4 << 10  // bytes
	fewestPossible = 10       // objects, unless they have leastPossible bytes
	leastPossible  = 32 << 10 // bytes
	leastValue     = 512      // bytes in each interval, where no objects are added
)

// fewestHolders at one place are a population, of which averages mean something.
const fewestHolders = 4

func (a *analysis) objects(p place.ID) history {
	return valuesAt(a.series, p, func(t *tally) cohorts { return t.objects })
}

func (a *analysis) entries(p place.ID) history {
	return valuesAt(a.series, p, func(t *tally) cohorts { return t.entries })
}

// gainAt returns the bytes gained at p, or 0 if it lost some.
func (a *analysis) gainAt(p place.ID) int64 { return max(a.final(p).bytes-a.first(p).bytes, 0) }

// finalBytesBelow returns the bytes at and below each place in the last snapshot.
func (a *analysis) finalBytesBelow() []int64 {
	return a.sumBelow(func(p place.ID) int64 { return a.final(p).bytes })
}

// sumBelow adds up a quantity at and below each place.
func (a *analysis) sumBelow(quantity func(place.ID) int64) []int64 {
	sums := make([]int64, a.places.Len())
	for p := place.ID(len(sums) - 1); p > place.Top; p-- {
		sums[p] += quantity(p)
		sums[a.places.Parent(p)] += sums[p]
	}
	return sums
}

// significant drops or weakens a trend that is too small to tell from chance.
func (a *analysis) significant(t trend, bytes int64) trend {
	switch {
	case t.verdict == Leak && (t.total >= fewestLeaked || bytes >= leastLeaked*(4-min(t.total, 2)) && len(a.censuses) > 2):
		return t
	case t.verdict == Leak && bytes >= 2*leastPossible:
		return t
	case t.verdict == Leak && len(a.censuses) > 2:
		return t.weaken(slight)
	case t.verdict != "" && (t.total >= fewestPossible || bytes >= leastPossible):
		return t.weaken(slight)
	}
	return trend{}
}

// countTrend is the trend of the number of objects at p, whether or not they stay.
func (a *analysis) countTrend(p place.ID) trend {
	if final := a.final(p).objects.all; final < 2 || final <= a.first(p).objects.all {
		return trend{}
	}
	return trendOf(a.gainsAt(p, func(before, after *tally) int64 { return int64(after.objects.all - before.objects.all) }), 0)
}

// objectTrend judges growth in the number of objects at p.
func (a *analysis) objectTrend(p place.ID, classGains map[uint32]int32) trend {
	t := a.countTrend(p)
	if t.verdict == "" {
		return t
	}
	h := a.objects(p)
	// Objects that only changed their path are not growth.
	if made := a.aged && 2*h.births() >= h.growth(); !made && 2*classGains[a.places.Class(p)] < h.growth() {
		return trend{}
	}
	if a.aged && !a.final(p).textsStay {
		if !h.stays() || float64(t.total) <= h.noise(a.groupSize(p)) {
			return trend{}
		}
		if h.expires() {
			t = t.weaken(turnover)
		}
	}
	return t
}

// groupSize returns how many of the objects at p go when one of their holders does.
func (a *analysis) groupSize(p place.ID) float64 {
	size := 1.0
	for above := a.places.Parent(p); above > place.Top; above = a.places.Parent(above) {
		if holders := a.objects(above); holders[0].all >= fewestHolders && holders.deaths() > 0 {
			size = max(size, float64(a.final(p).objects.all)/float64(holders[0].all))
		}
	}
	return size
}

// entryTrend judges growth within the collections at p that stay. It does not matter whether the
// shortest path to their entries leads through them.
func (a *analysis) entryTrend(p place.ID) trend {
	if a.final(p).entries.all <= a.first(p).entries.all {
		return trend{}
	}
	gains := a.gainsAt(p, func(before, after *tally) int64 {
		switch {
		case a.aged && after.objects.old <= before.objects.all:
			return int64(after.entriesInOld - before.entries.all)
		case after.objects.all <= before.objects.all:
			return int64(after.entries.all - before.entries.all)
		}
		return 0 // other collections have come here
	})
	if !a.aged {
		return trendOf(gains, 0)
	}
	h := a.entries(p)
	t := trendOf(gains, h.noise(1))
	switch {
	case !h.stays():
		return trend{}
	case h.expires():
		return t.weaken(turnover)
	}
	// Where new collections bring nearly all of the gain, the old ones only follow them.
	whole := trendOf(a.gainsAt(p, func(before, after *tally) int64 { return int64(after.entries.all - before.entries.all) }), 0)
	if whole.verdict == Possible && whole.total > 10*t.total {
		return t.weaken(whole.doubt)
	}
	return t
}

// byteTrend judges growth in bytes alone: of an array of numbers, a string or a buffer.
func (a *analysis) byteTrend(p place.ID) trend {
	first, final := a.first(p), a.final(p)
	grown := final.bytes - first.bytes
	// The store of a collection of objects is resized as they come and go.
	const mostBytesPerEntry = 64
	if grown < leastValue || a.places.Weak(p) || int64(final.entries.all)*mostBytesPerEntry > grown {
		return trend{}
	}
	noise := float64(leastValue * (len(a.censuses) - 1))
	if a.aged && !a.places.Immutable(p) {
		t := trendOf(a.gainsAt(p, func(before, after *tally) int64 {
			if after.objects.old > before.objects.all {
				return 0
			}
			return after.bytesInOld - before.bytes
		}), noise)
		// Of many stores that fill at their own pace, only some are due to be resized in any one interval.
		if t.doubt == burst && first.objects.all >= fewestHolders && t.total >= leastPossible && 2*t.total < first.bytes {
			t.verdict, t.doubt = Leak, noDoubt
		}
		// A store that is pushed to and shifted from swings by half of its size.
		if t.verdict != "" && 2*t.total < first.bytes && t.total < leastPossible {
			return trend{}
		}
		if t.verdict != "" || final.objects.old > 0 {
			return a.largeValue(t)
		}
	}
	t := trendOf(a.gainsAt(p, func(before, after *tally) int64 {
		if before.objects.all == 0 || after.objects.all > before.objects.all {
			return 0
		}
		return after.bytes - before.bytes
	}), noise+float64(first.bytes)/10*float64(one(final.objects.all > 1)))
	// A buffer must be replaced to grow. A string that has grown has its old pieces, or its old start.
	grewInPlace := final.textsStay || 2*final.bytesInOld >= first.bytes && final.bytesInOld > 0
	if a.aged && !grewInPlace && (a.places.Strings(p) || !a.places.Immutable(p)) {
		t = t.weaken(turnover)
	}
	return a.largeValue(t)
}

func (a *analysis) largeValue(t trend) trend {
	if t.total < leastPossible && t.verdict == Possible || t.total < leastLeaked && len(a.censuses) == 2 {
		return trend{}
	}
	return t
}

// classGains returns the growth of each class over the whole heap.
func (a *analysis) classGains() map[uint32]int32 {
	gains := map[uint32]int32{}
	for p := place.Top + 1; int(p) < a.places.Len(); p++ {
		if gain := a.final(p).objects.all - a.first(p).objects.all; gain != 0 {
			gains[a.places.Class(p)] += gain
		}
	}
	return gains
}
