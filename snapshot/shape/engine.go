package shape

import (
	"cmp"
	"slices"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// This file has what only the built-in engine's snapshots tell.

// Site is an inline cache that has run.
type Site struct {
	Location place.Location `json:"location"`
	Kind     string         `json:"kind"`     // load, store or call
	Property string         `json:"property"` // or the callee
	State    State          `json:"state"`
	// Shapes counts the hidden classes or call targets seen. A megamorphic site has stopped counting.
	Shapes int `json:"shapes"`
	// Misses is how often a megamorphic load or store has had to ask the global table.
	Misses int `json:"misses"`
}

// State says how many hidden classes a site has seen.
type State string

// The states.
const (
	Monomorphic State = "monomorphic"
	Polymorphic State = "polymorphic"
	Megamorphic State = "megamorphic"
)

// sites returns the sites of the program and its packages: the worst state first, then the most misses.
func sites(g *snapshot.Graph) []Site {
	list := []Site{}
	if g.Engine == nil {
		return list
	}
	kinds, states := []string{"load", "store", "call"}, []State{Monomorphic, Polymorphic, Megamorphic}
	for _, site := range g.Engine.Sites {
		if file := g.Strings.Text(site.Script); !place.IsRuntimeScript(file) {
			list = append(list, Site{
				Location: place.Location{File: file, Line: int(site.Line), Column: int(site.Column)},
				Kind:     kinds[site.Kind], Property: g.Strings.Text(site.Property), State: states[site.State],
				Shapes: int(site.Shapes), Misses: int(site.Misses),
			})
		}
	}
	foreignness := func(s *Site) int { return place.Holder{Location: &s.Location}.Foreignness() }
	slices.SortStableFunc(list, func(a, b Site) int {
		if order := cmp.Or(slices.Index(states, b.State)-slices.Index(states, a.State), b.Misses-a.Misses); order != 0 {
			return order
		}
		return cmp.Or(foreignness(&a)-foreignness(&b), b.Shapes-a.Shapes, cmp.Compare(a.Location.File, b.Location.File),
			a.Location.Line-b.Location.Line, a.Location.Column-b.Location.Column)
	})
	return list
}

func (s *survey) indexAttributes() {
	if s.g.Engine == nil {
		return
	}
	s.attributes = map[snapshot.Node]map[string]snapshot.Attributes{}
	for _, p := range s.g.Engine.Properties {
		if s.attributes[p.Owner] == nil {
			s.attributes[p.Owner] = map[string]snapshot.Attributes{}
		}
		s.attributes[p.Owner][s.g.Strings.Text(p.Name)] = p.Attributes
	}
}

// properties lists those of some hidden classes, and of one dictionary unless that is nil. A name
// comes once for each set of attributes that it has.
func (s *survey) properties(variants []*layout, dictionary *layout) (list []Property) {
	seen := map[Property]bool{}
	add := func(owner snapshot.Node, name, label string) {
		a := s.attributes[owner][name]
		p := Property{
			Name: label, Kind: "data", Writable: a&(snapshot.ReadOnly|snapshot.Accessor) == 0,
			Enumerable: a&snapshot.NotEnumerable == 0, Configurable: a&snapshot.NotConfigurable == 0,
		}
		if a&snapshot.Accessor != 0 {
			p.Kind = "accessor"
		}
		if !seen[p] {
			seen[p], list = true, append(list, p)
		}
	}
	for _, l := range variants {
		for _, key := range l.hidden.keys() {
			if label := s.label(key); s.g.Types[key].IsString() {
				add(l.shape, s.g.Name(key), label)
			} else {
				add(l.shape, label, label)
			}
		}
	}
	if dictionary != nil {
		for _, name := range dictionary.names {
			add(dictionary.example, s.g.Strings.Text(name), s.nameLabel(name))
		}
	}
	return list
}
