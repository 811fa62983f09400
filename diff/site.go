package diff

import (
	"cmp"
	"slices"

	"github.com/heapscope/heapscope/snapshot/place"
)

// mostSites bounds the work of explaining. Those that gained least are dropped.
const mostSites = 200

// site is one holder's growth.
type site struct {
	trend
	// holder is the place of the collection or value that grows. For a recursive structure, or a
	// field that more and more objects have, it is the place above.
	holder place.ID
	// tops are the topmost places whose objects grow in number. Their parent is holder.
	tops []place.ID
	// collects says that the holder gains entries, and swells that it gains only bytes.
	collects, swells bool

	gain int64 // bytes
	pile place.Pile
}

// ownsHolder reports whether the holder's own bytes are the site's.
func (s *site) ownsHolder(places *place.Table) bool {
	return s.collects || s.swells || places.Indexed(s.tops[0]) && !places.Folded(s.tops[0])
}

func (s *site) strengthen(t trend) {
	if t.verdict.rank() < s.verdict.rank() {
		s.trend = t
	}
}

// findSites returns the topmost holders that grow, the largest gain first, and fills siteOf.
func (a *analysis) findSites() []*site {
	found := siteFinder{analysis: a, byPlace: map[siteKey]*site{}, classGains: a.classGains()}
	for p := place.Top + 1; int(p) < a.places.Len(); p++ {
		if !a.places.Internal(p) && a.final(p).objects.all > 0 {
			found.consider(p)
		}
	}
	sizes := a.finalBytesBelow()
	visible := a.sumBelow(func(p place.ID) int64 { return a.gainAt(p) * int64(one(!a.places.Plumbing(p))) })
	for _, s := range found.sites {
		added := int64(0) // the bytes of the added objects, as against growth inside the others
		for _, top := range s.tops {
			s.gain += a.gains[top]
			added += min(a.gains[top], sizes[top]*int64(a.objects(top).growth())/int64(a.final(top).objects.all))
		}
		if s.ownsHolder(a.places) {
			s.gain += a.gainAt(s.holder)
		}
		if !s.swells {
			s.trend = a.significant(s.trend, added)
		}
		// The runtime has many small caches of its own, such as those of a page's layout.
		isVisible := func(p place.ID) bool { return visible[p] > 0 }
		if !s.collects && s.gain < leastLeaked && !slices.ContainsFunc(s.tops, isVisible) && (!s.swells || !isVisible(s.holder)) {
			s.trend = trend{}
		}
	}
	sites := a.topmost(slices.DeleteFunc(found.sites, func(s *site) bool { return s.verdict == "" }))
	slices.SortStableFunc(sites, func(x, y *site) int {
		return cmp.Or(cmp.Compare(x.verdict.rank(), y.verdict.rank()), cmp.Compare(y.gain, x.gain))
	})
	sites = sites[:min(len(sites), mostSites)]
	a.siteOf = a.assignPlaces(sites)
	return sites
}

type siteFinder struct {
	*analysis
	sites      []*site
	byPlace    map[siteKey]*site
	classGains map[uint32]int32
}

// siteKey tells a holder's sites apart: its entries are one, and each of its fields may be another.
type siteKey struct{ holder, field place.ID }

func (f *siteFinder) site(key siteKey) *site {
	s := f.byPlace[key]
	if s == nil {
		s = &site{holder: key.holder}
		f.byPlace[key] = s
		f.sites = append(f.sites, s)
	}
	return s
}

func (f *siteFinder) consider(p place.ID) {
	if t := f.objectTrend(p, f.classGains); t.verdict != "" {
		f.addObjects(p, t)
	}
	if t := f.entryTrend(p); t.verdict != "" && !f.onlyMoved(p, t) {
		s := f.site(siteKey{holder: p})
		s.collects = true
		s.strengthen(t)
	} else if t := f.byteTrend(p); t.verdict != "" {
		s := f.site(siteKey{holder: p})
		s.swells = true
		s.strengthen(t)
	}
}

// addObjects puts the growth at p down to the topmost place that grows with it. The objects there
// need not stay: they may be copies, or wrappers that the runtime makes anew for each snapshot.
func (f *siteFinder) addObjects(p place.ID, t trend) {
	// What the stack itself holds depends on the moment, and cannot pile up.
	passing := func(p place.ID) bool { return f.places.Stack(f.places.Parent(p)) }
	if passing(p) {
		return
	}
	top := p
	for above := f.places.Parent(top); above > place.Top && !passing(above); above = f.places.Parent(top) {
		rise := f.countTrend(above)
		if rise.verdict == "" || rise.total < fewestLeaked && rise.total < t.total && !f.inProportion(above, top) {
			break
		}
		if top = above; rise.verdict != Leak || rise.total > 4*t.total {
			t = t.weaken(cmp.Or(rise.doubt, turnover))
		}
		t.total = rise.total
	}
	holder := f.places.Parent(top)
	key := siteKey{holder: holder}
	if !f.places.Indexed(top) || f.places.Native(holder) {
		key.field = top
	}
	if t = f.limitBySlots(t, top); t.verdict == "" {
		return
	}
	s := f.site(key)
	s.strengthen(t)
	if !slices.Contains(s.tops, top) {
		s.tops = append(s.tops, top)
	}
}

// inProportion reports whether the growth above accounts for the growth below.
func (f *siteFinder) inProportion(above, below place.ID) bool {
	each := float64(f.first(below).objects.all) / float64(max(f.first(above).objects.all, 1))
	return float64(f.final(below).objects.all) <= 1.5*each*float64(f.final(above).objects.all) || f.first(above).objects.all == 0
}

// limitBySlots weakens growth that cannot go on, or that may be no more than a structure's creation.
func (f *siteFinder) limitBySlots(t trend, top place.ID) trend {
	holder := f.places.Parent(top)
	if holders := f.objects(holder); holder != place.Top && f.first(top).objects.all == 0 && (holders[0].all == 0 || f.aged && holders[1].old == 0) {
		switch {
		case len(holders) == 2:
			t = t.weaken(unborn)
			if f.gains[top] < leastPossible || t.total < fewestPossible {
				return trend{}
			}
		case t.doubt == burst || t.doubt == slowing:
			return trend{}
		}
	}
	switch slots := f.entries(holder); {
	case f.places.Folded(top), f.places.Native(holder):
	case f.places.Indexed(top) && slots[0].all > 0 && slots.growth() == 0,
		!f.places.Indexed(top) && f.final(top).objects.all <= f.final(holder).objects.all:
		return t.weaken(fixedSlots)
	}
	return t
}

// onlyMoved reports whether the collections at p gained only objects that were there before, and
// that another collection lost.
func (f *siteFinder) onlyMoved(p place.ID, t trend) bool {
	if !f.aged || 2*int64(f.entries(p).births()) >= t.total {
		return false
	}
	for other := place.Top + 1; int(other) < f.places.Len(); other++ {
		if lost := int64(f.first(other).entries.all - f.final(other).entries.all); 2*lost >= t.total && lost <= 2*t.total {
			return true
		}
	}
	return false
}

// topmost drops the sites that are inside the objects of one that is at least as sure.
func (a *analysis) topmost(sites []*site) []*site {
	covers := make([]Verdict, a.places.Len()) // the surest site that has each place among or below its objects
	collects := make([]Verdict, a.places.Len())
	for _, s := range sites {
		for _, top := range s.tops {
			covers[top] = s.verdict
		}
		if s.collects {
			collects[s.holder] = s.verdict
		}
	}
	for p := place.Top + 1; int(p) < len(covers); p++ {
		above := a.places.Parent(p)
		if covers[above].rank() < covers[p].rank() {
			covers[p] = covers[above]
		}
		if a.places.Indexed(p) && collects[above].rank() < covers[p].rank() {
			covers[p] = collects[above]
		}
	}
	return slices.DeleteFunc(sites, func(s *site) bool { return covers[s.holder].rank() <= s.verdict.rank() })
}

// assignPlaces gives each place to the nearest site above it.
func (a *analysis) assignPlaces(sites []*site) []*site {
	siteOf, holds := make([]*site, a.places.Len()), map[place.ID]*site{}
	for _, s := range sites {
		for _, top := range s.tops {
			siteOf[top] = s
		}
		if s.collects {
			holds[s.holder] = s
		}
	}
	for p := place.Top + 1; int(p) < len(siteOf); p++ {
		above := a.places.Parent(p)
		if siteOf[p] == nil && a.places.Indexed(p) {
			siteOf[p] = holds[above]
		}
		if siteOf[p] == nil {
			siteOf[p] = siteOf[above]
		}
	}
	return siteOf
}
