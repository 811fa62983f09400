package shape

import (
	"slices"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/evidence"
	"github.com/heapscope/heapscope/snapshot/place"
)

// layout is the objects with one name and one hidden class, and in dictionary mode one set of keys.
type layout struct {
	layoutKey
	hidden    *hidden // nil in dictionary mode
	instances int
	example   snapshot.Node

	// In dictionary mode:
	names         []snapshot.Name // nil if there are very many
	size, largest uint64          // of the hash tables

	record bool    // whether they are plain objects that go by their fields
	joined *layout // towards the layout that stands for its class
}

type layoutKey struct {
	shape      snapshot.Node
	name       snapshot.Name
	dictionary bool
	set        keySet
}

// survey is one pass over a heap's objects. All that follows works on its layouts, which are few.
type survey struct {
	forest
	code *evidence.Code
	Options

	layouts    []*layout
	isField    func(snapshot.Name) bool
	visits     int
	attributes map[snapshot.Node]map[string]snapshot.Attributes // by hidden class or dictionary
}

func newSurvey(g *snapshot.Graph, code *evidence.Code, opts Options) *survey {
	s := &survey{forest: newForest(g), code: code, Options: opts}
	s.sortObjects()
	s.findFields()
	s.indexAttributes()
	return s
}

func (s *survey) sortObjects() {
	g, prototypes := s.g, findPrototypes(s.g)
	known := map[layoutKey]*layout{}
	var recent [1024]*layout
	var names []snapshot.Name
	for i, t := range g.Types {
		n := snapshot.Node(i)
		if t != snapshot.Object || prototypes.Has(uint32(n)) || g.Strings.HasPrefix(g.Names[n], "system / ") {
			continue
		}
		shape, table := storage(g, n)
		if shape == snapshot.Root {
			continue
		}
		key := layoutKey{shape: shape, name: g.Names[n], dictionary: table != snapshot.Root}
		if names = names[:0]; key.dictionary {
			names = dictionaryNames(g, n, table, names)
			for _, name := range names {
				key.set += setOf(name)
			}
		}
		slot := &recent[(uint64(shape)+uint64(key.set))%uint64(len(recent))]
		if *slot == nil || (*slot).layoutKey != key {
			if *slot = known[key]; *slot == nil {
				*slot = s.addLayout(key, n, names)
				known[key] = *slot
			}
		}
		l := *slot
		if l.instances++; key.dictionary {
			size := g.Sizes.Of(table)
			if l.size += size; size > l.largest {
				l.largest, l.example = size, n
			}
		}
	}
}

func (s *survey) addLayout(key layoutKey, example snapshot.Node, names []snapshot.Name) *layout {
	l := &layout{layoutKey: key, example: example}
	if key.dictionary {
		l.names = append(l.names, names...)
	} else {
		l.hidden = s.hidden(key.shape)
	}
	s.layouts = append(s.layouts, l)
	return l
}

func findPrototypes(g *snapshot.Graph) column.Bits {
	prototypes := column.NewBits(g.NodeCount())
	for i, t := range g.Types {
		edge := snapshot.InternalEdge
		switch {
		case t == snapshot.Closure:
			edge = snapshot.PropertyEdge
		case t != snapshot.ObjectShape && t != snapshot.Hidden, !g.Strings.Is(g.Names[i], "system / Map"):
			continue
		}
		if prototype, ok := g.Follow(snapshot.Node(i), edge, "prototype"); ok {
			prototypes.Add(uint32(prototype))
		}
	}
	return prototypes
}

// storage returns an object's hidden class, and its hash table if it is in dictionary mode. What it
// lacks is the root. The overflow of other objects is a PropertyArray, which has another type.
func storage(g *snapshot.Graph, n snapshot.Node) (shape, table snapshot.Node) {
	for e, link := range g.Edges(n) {
		switch {
		case link.Type() != snapshot.InternalEdge:
		case g.Strings.Is(g.EdgeNames[e], "map"):
			return link.To(), table
		case g.Strings.Is(g.EdgeNames[e], "properties") && g.Types[link.To()] == snapshot.Array:
			table = link.To()
		}
	}
	return snapshot.Root, snapshot.Root
}

// dictionaryNames appends the string keys of an object in dictionary mode, unless it has too many to
// be a record. Node writes no edge for a property that holds a number, so the keys are found in the
// hash table, among the values.
func dictionaryNames(g *snapshot.Graph, n, table snapshot.Node, names []snapshot.Name) []snapshot.Name {
	const most = 32
	if len(g.Out(table)) > 2*most || len(g.Out(n)) > 4*most {
		return names
	}
	for _, slot := range g.Out(table) {
		if g.Types[slot.To()] != snapshot.String {
			continue
		}
		name, isKey, isValue := g.Names[slot.To()], false, false
		for e, link := range g.Edges(n) {
			if link.Type() == snapshot.PropertyEdge {
				isKey, isValue = isKey || g.EdgeNames[e] == name, isValue || link.To() == slot.To()
			}
		}
		if (isKey || !isValue) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// findFields counts the objects that have each name, which helps to tell fields from keys.
func (s *survey) findFields() {
	objects := map[snapshot.Name]int{}
	for _, l := range s.layouts {
		if l.hidden != nil {
			l.hidden.objects += l.instances
		}
		for _, name := range l.names {
			objects[name] += l.instances
		}
	}
	for _, h := range slices.Backward(s.all) {
		for _, key := range h.added {
			objects[s.g.Names[key]] += h.objects
		}
		if h.parent != nil {
			h.parent.objects += h.objects
		}
	}
	test := place.FieldTest(s.g)
	s.isField = func(name snapshot.Name) bool { return test(name, objects[name]) }
}

// count sums up some layouts. What they share counts once.
func (s *survey) count(layouts []*layout) (t Totals) {
	s.visits++
	shapes, arrays := map[*hidden]bool{}, map[snapshot.Node]bool{}
	for _, l := range layouts {
		t.Instances += l.instances
		if l.dictionary {
			t.DictionaryMode, t.DictionarySize = t.DictionaryMode+l.instances, t.DictionarySize+l.size
			continue
		}
		shapes[l.hidden] = true
		for h := l.hidden; h != nil && h.visit != s.visits; h = h.parent {
			h.visit = s.visits
			t.ShapesSize += s.g.Sizes.Of(h.node)
			for _, edge := range [...]string{"descriptors", "transitions"} {
				// All plain objects start from a few roots, whose transitions are no one class's.
				if array, ok := s.follow(h.node, edge); ok && !arrays[array] && h.count > 0 {
					arrays[array] = true
					t.ShapesSize += s.g.Sizes.Of(array)
				}
			}
		}
	}
	t.Shapes = len(shapes)
	return t
}
