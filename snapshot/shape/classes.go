package shape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// PlainName is the name of objects without a constructor, and of the class of those that are
// empty or are used as maps.
const PlainName = "Object"

// group is the layouts of one class, the commonest first.
type group []*layout

// classes sorts the layouts into classes. Plain objects are one class if they have the same
// fields, in any order, or if some got their further properties after they were like the others.
func (s *survey) classes() []group {
	type identity struct {
		name   string
		at     snapshot.Location
		fields keySet
	}
	first := map[identity]*layout{}
	var plain []*layout
	for _, l := range s.layouts {
		id := identity{name: s.g.Name(l.example)}
		at, located := s.g.LocationOf(l.example)
		if at.Node = 0; located {
			id.at = at
		} else if id.name == PlainName {
			id.fields = s.fieldsOf(l)
			if plain = append(plain, l); l.hidden != nil && id.fields != 0 {
				l.hidden.layout = l
			}
		}
		if l.record = id.fields != 0; first[id] == nil {
			first[id] = l
		}
		join(l, first[id])
	}
	for _, l := range plain {
		if l.hidden == nil || !l.record {
			continue
		}
		for h := l.hidden.parent; h != nil; h = h.parent {
			if h.layout != nil {
				join(l, h.layout)
				break
			}
		}
	}
	var groups []group
	index := map[*layout]int{}
	slices.SortFunc(s.layouts, func(a, b *layout) int { return cmp.Or(b.instances-a.instances, cmp.Compare(a.example, b.example)) })
	for _, l := range s.layouts {
		i, ok := index[l.leader()]
		if !ok {
			i, index[l.leader()] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], l)
	}
	return groups
}

func (l *layout) leader() *layout {
	for l.joined != nil {
		if l.joined.joined != nil {
			l.joined = l.joined.joined
		}
		l = l.joined
	}
	return l
}

func join(a, b *layout) {
	if a, b = a.leader(), b.leader(); a != b {
		a.joined = b
	}
}

// namesOf returns the names of a layout's properties, less symbols.
func (s *survey) namesOf(l *layout) []snapshot.Name {
	if l.dictionary {
		return l.names
	}
	var names []snapshot.Name
	for _, key := range l.hidden.keys() {
		if s.g.Types[key].IsString() {
			names = append(names, s.g.Names[key])
		}
	}
	return names
}

// fieldsOf returns the set of a layout's fields. It is empty if most properties are keys.
func (s *survey) fieldsOf(l *layout) (set keySet) {
	balance := 0
	for _, name := range s.namesOf(l) {
		if s.isField(name) {
			set, balance = set+setOf(name), balance+1
		} else {
			balance--
		}
	}
	if balance < 0 {
		return 0
	}
	return set
}

// recordName names plain objects after the fields of the commonest, as DevTools does.
func (s *survey) recordName(l *layout) string {
	const longest = 48
	var fields []string
	for _, name := range s.namesOf(l) {
		if s.isField(name) {
			fields = append(fields, s.g.Strings.Text(name))
		}
	}
	if l.dictionary {
		slices.Sort(fields) // V8's order is that of a hash with a random seed.
	}
	length := 0
	for i, field := range fields {
		if length += len(field) + len(", "); length > longest && i > 0 {
			fields = append(fields[:i], "…")
			break
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// identify returns the name and place of a class.
func (s *survey) identify(c group) (string, *place.Location) {
	g, n := s.g, c[0].example
	if site, ok := s.code.Origin(n); ok {
		site.Quote = ""
		return cmp.Or(site.Name, g.Name(n)), place.LocationAt(site)
	}
	if !c[0].record {
		return g.Name(n), nil
	}
	name := s.recordName(c[0])
	// The built-in engine numbers its trace nodes from 1.
	if g.Engine == nil || g.TraceIDs == nil || g.TraceIDs[n]-1 >= uint32(len(g.TraceNodes)) {
		return name, nil
	}
	at := g.TraceFunctions[g.TraceNodes[g.TraceIDs[n]-1].Function]
	if site, ok := s.code.Frame(at); ok {
		site.Quote = ""
		return name, place.LocationAt(site)
	}
	return name, &place.Location{File: g.Strings.Text(at.Script), Line: int(at.Line), Column: int(at.Column)}
}
