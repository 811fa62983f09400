package diff

import (
	"cmp"
	"slices"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// pickMembers finds, in the last snapshot, the objects with which to explain each site.
func (a *analysis) pickMembers(sites []*site) {
	wanted := make([]bool, a.places.Len())
	for _, s := range sites {
		wanted[s.holder] = true
		for _, top := range s.tops {
			wanted[top] = true
		}
	}
	a.nodesAt = map[place.ID][]snapshot.Node{}
	if len(sites) == 0 {
		return
	}
	for _, n := range a.last.Order {
		if p := a.last.At(n); wanted[p] && !a.last.IsPart(n) {
			a.nodesAt[p] = append(a.nodesAt[p], n)
		}
	}
	for _, s := range sites {
		slices.SortStableFunc(s.tops, func(x, y place.ID) int { return cmp.Compare(a.gains[y], a.gains[x]) })
		s.pile = a.pileOf(s)
		s.pile.Weight = func(p place.ID) int64 {
			if a.siteOf[p] == nil {
				return 0
			}
			return a.gains[p]
		}
	}
}

// isNew reports whether n was made after the first snapshot, as far as is known.
func (a *analysis) isNew(n snapshot.Node) bool {
	return !a.aged || !a.censuses[0].horizon.saw(a.last.Graph().IDs[n])
}

func (a *analysis) pileOf(s *site) place.Pile {
	if s.collects {
		if pile, entries := a.fullest(s.holder); entries > 0 {
			return pile
		}
	}
	if len(s.tops) == 0 {
		return place.Pile{Member: a.largest(s.holder)}
	}
	top := s.tops[0]
	members := a.nodesAt[top]
	if a.places.Folded(top) {
		// The members of a collection may each have a few small ones of the same kind.
		const mostEach = 8
		if pile, entries := a.fullest(top); 2*int64(entries) > s.total && entries > 1 || entries >= fewestPossible && mostEach*int64(entries) > s.total {
			return pile
		}
		var linked []snapshot.Node
		for _, n := range members {
			if a.last.At(a.last.From(n)) != s.holder {
				linked = append(linked, n)
			}
		}
		if 2*len(linked) >= len(members) {
			return place.Pile{Member: linked[0], Links: len(members)}
		}
	}
	if i := slices.IndexFunc(members, a.isNew); i >= 0 {
		return place.Pile{Member: members[i]}
	}
	return place.Pile{Member: members[0]}
}

// fullest returns the collection at p with the most new entries, with the heaviest of those, and
// how many it has.
func (a *analysis) fullest(p place.ID) (best place.Pile, most int) {
	const newWeight = 1 << 20 // an old entry counts only if no collection has a new one
	m := a.last
	weight := func(n snapshot.Node) int64 { return a.gains[m.At(n)] + int64(one(a.isNew(n)))<<50 }
	bestScore := 0
	for _, n := range a.nodesAt[p] {
		pile, fresh, all := place.Pile{Collection: n}, 0, 0
		for entry := range m.Entries(n) {
			if all == 0 || weight(entry) > weight(pile.Member) {
				pile.Member = entry
			}
			fresh, all = fresh+int(one(a.isNew(entry))), all+1
		}
		if score := fresh*newWeight + min(all, newWeight-1); score > bestScore {
			best, bestScore, most = pile, score, cmp.Or(fresh, all)
		}
	}
	return best, most
}

// largest returns the object at p with the largest store.
func (a *analysis) largest(p place.ID) snapshot.Node {
	g := a.last.Graph()
	size := func(n snapshot.Node) uint64 {
		size := g.Sizes.Of(n)
		for _, link := range g.Out(n) {
			if a.last.IsPart(link.To()) {
				size += g.Sizes.Of(link.To())
			}
		}
		return size
	}
	best, most := a.nodesAt[p][0], uint64(0)
	for _, n := range a.nodesAt[p] {
		if s := size(n); s > most {
			best, most = n, s
		}
	}
	return best
}
