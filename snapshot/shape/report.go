// Package shape tells how a heap's objects are laid out: which classes split into many hidden
// classes and why, which objects are in dictionary mode, what both cost, and, for the built-in
// engine, what each inline cache has seen.
//
// A class is a constructor, as in DevTools. Plain objects have none, so they are sorted by their
// properties; see classes.go. Functions and prototypes are left out, as V8 gives each prototype a
// hidden class of its own.
package shape

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/evidence"
	"github.com/heapscope/heapscope/snapshot/place"
)

// Version is the version of a Report's JSON form.
const Version = 1

// Report describes the hidden classes of one heap.
type Report struct {
	Version   int    `json:"version"`
	TotalSize uint64 `json:"totalSize"`
	Totals
	// Classes has the notable ones first, and is otherwise sorted by cost.
	Classes []Class `json:"classes"`
	// Sites has the hottest megamorphic sites first. Only the built-in engine records them.
	Sites  []Site `json:"sites"`
	Engine bool   `json:"engine"`
}

// Totals count some objects and their layouts.
type Totals struct {
	Instances int `json:"instances"`
	// Shapes counts the hidden classes of the instances that are not in dictionary mode.
	Shapes int `json:"shapes"`
	// ShapesSize is their bytes, with the hidden classes that lead to them and V8's descriptor
	// and transition arrays.
	ShapesSize     uint64 `json:"shapesSize"`
	DictionaryMode int    `json:"dictionaryMode"` // how many instances
	DictionarySize uint64 `json:"dictionarySize"` // of their hash tables
}

// Cost is the bytes that hidden classes and dictionaries take.
func (t Totals) Cost() uint64 { return t.ShapesSize + t.DictionarySize }

// Class is the instances of one constructor, or plain objects that are alike.
type Class struct {
	Name string `json:"name"`
	// Location is the constructor's, or where the built-in engine made one of the plain objects.
	Location *place.Location `json:"location,omitempty"`
	// Notable says that the class seems to be the program's own, or is costly.
	Notable bool `json:"notable"`
	Totals
	// DictionaryExample is the instance with the largest hash table.
	DictionaryExample snapshot.ID `json:"dictionaryExample,omitempty"`
	// Variants are the commonest hidden classes, and Transitions the tree that leads to them.
	Variants    []Variant    `json:"variants"`
	Transitions []Transition `json:"transitions"`
	// Properties are those of the variants and of the example, from the built-in engine only.
	Properties []Property `json:"properties,omitempty"`
}

// Variant is one hidden class.
type Variant struct {
	ID         snapshot.ID `json:"id"`
	Instances  int         `json:"instances"`
	Example    snapshot.ID `json:"example"`
	Properties []string    `json:"properties"` // in the order in which they were added

	// The rest compares it with the first variant.
	Differs Difference `json:"differs,omitempty"`
	Adds    []string   `json:"adds,omitempty"`
	Lacks   []string   `json:"lacks,omitempty"`
}

// Difference is what keeps two hidden classes of one class apart.
type Difference string

// The differences, each of which is given only if none before it applies.
const (
	OtherProperties Difference = "properties"
	OtherOrder      Difference = "order"
	OtherPrototype  Difference = "prototype"
	OtherStorage    Difference = "storage" // attributes, the types of fields or elements, or room in the object
)

// Transition is a hidden class that has instances, or at which the tree forks.
type Transition struct {
	ID   snapshot.ID `json:"id"`
	From snapshot.ID `json:"from,omitempty"` // an earlier Transition; left out for the first on its way from a root
	Adds []string    `json:"adds"`
	// Instances is 0 unless this is one of the variants.
	Instances int `json:"instances"`
}

// Property is the kind and attributes of an own property.
type Property struct {
	Name         string `json:"name"`
	Kind         string `json:"kind"`     // data or accessor
	Writable     bool   `json:"writable"` // false for an accessor
	Enumerable   bool   `json:"enumerable"`
	Configurable bool   `json:"configurable"`
}

// Options adjust a report.
type Options struct {
	// ShowStrings also tells the keys of objects that are used as maps, which may be secrets.
	ShowStrings bool
	// Class, if set, keeps only the classes of that name.
	Class string
}

// ErrNoHiddenClasses is the error for a snapshot, such as Bun's, that does not record them.
var ErrNoHiddenClasses = errors.New("the snapshot records no hidden classes. Take it with Node, Deno, Chrome or the built-in engine")

// Survey reports on the hidden classes of g. code gives classes their original names and places.
func Survey(g *snapshot.Graph, code *evidence.Code, opts Options) (*Report, error) {
	s := newSurvey(g, code, opts)
	if len(s.layouts) == 0 {
		return nil, ErrNoHiddenClasses
	}
	r := &Report{Version: Version, TotalSize: g.TotalSize(), Classes: []Class{}, Sites: sites(g), Engine: g.Engine != nil}
	r.Totals = s.count(s.layouts)
	for _, group := range s.classes() {
		c := s.describe(group)
		c.Notable = opts.Class != "" || isNotable(&c, group[0].record, r.TotalSize)
		if opts.Class == "" || opts.Class == c.Name {
			r.Classes = append(r.Classes, c)
		}
	}
	if len(r.Classes) == 0 {
		return nil, fmt.Errorf("no class is called %q. Without --class, --top 0 lists them all", opts.Class)
	}
	slices.SortStableFunc(r.Classes, func(a, b Class) int {
		if a.Notable != b.Notable {
			if a.Notable {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(b.Cost(), a.Cost()), cmp.Compare(b.Instances, a.Instances), cmp.Compare(a.Name, b.Name))
	})
	return r, nil
}

// isNotable keeps the runtime's own objects from the top of a report. Node starts with some 200 kB of
// hidden classes and dictionaries. V8 does not say where a plain object was made, but the runtime has
// few of each kind.
func isNotable(c *Class, record bool, heapSize uint64) bool {
	const leastCost, manyRecords = 512 << 10, 25
	return c.Cost() >= max(leastCost, heapSize/100) || place.Holder{Location: c.Location}.Foreignness() == 0 ||
		record && c.Location == nil && c.Instances >= manyRecords
}
