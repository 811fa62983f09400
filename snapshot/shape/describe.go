package shape

import (
	"slices"
	"strings"

	"github.com/heapscope/heapscope/snapshot"
)

// HiddenKey stands for the name of a property that may be a secret.
const HiddenKey = "[key]"

// mostVariants is how many hidden classes of a class a report describes.
const mostVariants = 16

func (s *survey) describe(members group) Class {
	c := Class{Totals: s.count(members), Variants: []Variant{}}
	c.Name, c.Location = s.identify(members)
	var variants []*layout
	var largest *layout
	for _, l := range members {
		switch {
		case !l.dictionary && len(variants) < mostVariants:
			variants = append(variants, l)
			c.Variants = append(c.Variants, s.variant(l, variants[0]))
		case l.dictionary && (largest == nil || l.largest > largest.largest):
			largest, c.DictionaryExample = l, s.g.IDs[l.example]
		}
	}
	c.Transitions = s.transitions(variants)
	if s.g.Engine != nil {
		c.Properties = s.properties(variants, largest)
	}
	return c
}

func (s *survey) variant(l, usual *layout) Variant {
	keys, usualKeys := l.hidden.keys(), usual.hidden.keys()
	v := Variant{ID: s.g.IDs[l.shape], Instances: l.instances, Example: s.g.IDs[l.example], Properties: s.labels(keys)}
	if l == usual {
		return v
	}
	v.Adds, v.Lacks = s.labels(without(keys, usualKeys)), s.labels(without(usualKeys, keys))
	prototype, _ := s.follow(l.shape, "prototype")
	usualPrototype, _ := s.follow(usual.shape, "prototype")
	switch {
	case len(v.Adds)+len(v.Lacks) > 0:
		v.Differs = OtherProperties
	case !slices.Equal(keys, usualKeys):
		v.Differs = OtherOrder
	case prototype != usualPrototype:
		v.Differs = OtherPrototype
	default:
		v.Differs = OtherStorage
	}
	return v
}

func without(keys, others []snapshot.Node) []snapshot.Node {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(keys), func(key snapshot.Node) bool {
		_, found := slices.BinarySearch(others, key)
		return found
	})
}

// transitions returns the tree that leads to some layouts, with each unbranched stretch as one step.
func (s *survey) transitions(variants []*layout) []Transition {
	instances, children := map[*hidden]int{}, map[*hidden][]*hidden{}
	seen := map[*hidden]bool{}
	for _, l := range variants {
		instances[l.hidden] += l.instances
		for h := l.hidden; h != nil && !seen[h]; h = h.parent {
			seen[h], children[h.parent] = true, append(children[h.parent], h)
		}
	}
	tree := []Transition{}
	var grow func(from *hidden, id snapshot.ID)
	grow = func(from *hidden, id snapshot.ID) {
		for _, h := range children[from] {
			added := slices.Clone(h.added)
			for instances[h] == 0 && len(children[h]) == 1 {
				h = children[h][0]
				added = append(added, h.added...)
			}
			tree = append(tree, Transition{ID: s.g.IDs[h.node], From: id, Adds: s.labels(added), Instances: instances[h]})
			grow(h, s.g.IDs[h.node])
		}
	}
	grow(nil, 0)
	return tree
}

func (s *survey) labels(keys []snapshot.Node) []string {
	labels := make([]string, len(keys))
	for i, key := range keys {
		labels[i] = s.label(key)
	}
	return labels
}

// label names a key as an edge would, unless it may be a secret.
func (s *survey) label(key snapshot.Node) string {
	if s.g.Types[key].IsString() {
		return s.nameLabel(s.g.Names[key])
	}
	description, ok := s.follow(key, "name")
	if !ok {
		return "<symbol>"
	}
	if text := s.g.Name(description); !strings.HasPrefix(text, "#") {
		return "<symbol " + text + ">"
	}
	return s.g.Name(description)
}

func (s *survey) nameLabel(name snapshot.Name) string {
	if !s.ShowStrings && !s.isField(name) {
		return HiddenKey
	}
	return s.g.Strings.Text(name)
}
