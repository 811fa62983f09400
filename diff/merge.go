package diff

import (
	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// merge groups the sites that are one leak: those that hold the same objects, and those that are
// the parts of one data structure. Groups and their sites keep the order of sites.
func (a *analysis) merge(sites []*site) [][]*site {
	leader := make([]int, len(sites)) // the first site of each site's group
	for i := range leader {
		leader[i] = i
	}
	join := func(i, j int) {
		kept, gone := min(leader[i], leader[j]), max(leader[i], leader[j])
		for k := range leader {
			if leader[k] == gone {
				leader[k] = kept
			}
		}
	}
	if len(sites) > 1 {
		o := &overlap{analysis: a, sites: sites, owners: column.Make[uint8](a.last.Graph().NodeCount())}
		o.counted = column.NewBits(len(o.owners))
		for i, s := range sites {
			for j, shared := range o.claim(i) {
				if j != i && (2*shared >= min(a.members(s), a.members(sites[j])) || a.oneStructure(s, sites[j])) {
					join(i, j)
				}
			}
		}
	}
	var groups [][]*site
	index := map[int]int{}
	for i, s := range sites {
		if leader[i] == i {
			index[i] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[leader[i]]] = append(groups[index[leader[i]]], s)
	}
	return groups
}

// members returns by how many objects a site grew, and at least 1.
func (a *analysis) members(s *site) int64 {
	if s.swells && len(s.tops) == 0 {
		return 1
	}
	return max(s.total, 1)
}

// oneStructure reports whether two sites are fields of one instance of a class, such as the keys
// and the sizes of a cache, or the two sides of a tree. A script's variables and a plain object's
// fields need have nothing to do with each other.
func (a *analysis) oneStructure(x, y *site) bool {
	owner := func(s *site) place.ID {
		if s.ownsHolder(a.places) {
			return a.places.Parent(s.holder)
		}
		return s.holder
	}
	p := owner(x)
	sameKind := x.swells || y.swells || x.total == y.total ||
		len(x.tops) > 0 && len(y.tops) > 0 && x.pile.Links > 0 && a.places.Class(x.tops[0]) == a.places.Class(y.tops[0])
	// What one of the runtime's variables keeps is the runtime's record of one thing, such as a module.
	inStep := x.total == y.total || x.total == 2*y.total || y.total == 2*x.total // a Map's entries count twice
	variable := a.places.RuntimeVariable(x.holder)
	return p == owner(y) && a.places.Instances(p) && sameKind ||
		variable != place.Nowhere && variable == a.places.RuntimeVariable(y.holder) && inStep
}

// overlap finds the objects that two sites both hold. Each site claims what its members lead to,
// through places that grew, and stops at what another has claimed. So it is linear in the leaks.
type overlap struct {
	*analysis
	sites   []*site
	owners  []uint8     // indexed by Node: the index of the site that claimed it, plus one
	counted column.Bits // what the current site has met of other sites' objects
	met     []snapshot.Node
	stack   []snapshot.Node
}

// claim returns how many objects site i shares with each site up to itself.
func (o *overlap) claim(i int) []int64 {
	s, g := o.sites[i], o.last.Graph()
	for _, top := range s.tops {
		for _, n := range o.nodesAt[top] {
			o.visit(i, n)
		}
	}
	if s.collects {
		for _, n := range o.nodesAt[s.holder] {
			for entry := range o.last.Entries(n) {
				o.visit(i, entry)
			}
		}
	}
	for len(o.stack) > 0 {
		n := o.stack[len(o.stack)-1]
		o.stack = o.stack[:len(o.stack)-1]
		for _, link := range g.Out(n) {
			if link.Type() != snapshot.WeakEdge {
				o.visit(i, link.To())
			}
		}
	}
	shared := make([]int64, i+1)
	for _, n := range o.met {
		// Two leaks may well use the same ids as keys. Strings tie sites only if one holds nothing else.
		owner := o.owners[n] - 1
		if !g.Types[n].IsString() || g.Types[s.pile.Member].IsString() || g.Types[o.sites[owner].pile.Member].IsString() {
			shared[owner]++
		}
		o.counted.Remove(uint32(n))
	}
	o.met = o.met[:0]
	return shared
}

func (o *overlap) visit(i int, n snapshot.Node) {
	switch owner, p := o.owners[n], o.last.At(n); {
	case owner == uint8(i+1) || o.counted.Has(uint32(n)):
	case o.last.Graph().Types[n] == snapshot.Number: // Chromium has one node for each value, whoever holds it.
	case owner != 0:
		o.counted.Add(uint32(n))
		o.met = append(o.met, n)
	case !o.places.Internal(p) && o.final(p).objects.all > max(o.first(p).objects.all, 1):
		o.owners[n] = uint8(i + 1)
		o.stack = append(o.stack, n)
	}
}
