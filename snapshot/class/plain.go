package class

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// DevTools' limits for naming plain objects after their properties.
const (
	longestInterfaceName = 120
	fewestInstances      = 2
	rarestInstances      = 1000 // one in so many plain objects
)

// plainObjects groups the objects named Object by their list of properties, so that the work on
// names is done once for each list.
type plainObjects struct {
	g       *snapshot.Graph
	objects []plainObject
	lists   []propertyList
	byHash  map[uint64]uint32
}

type plainObject struct {
	node snapshot.Node
	list uint32
}

type propertyList struct {
	example snapshot.Node
	count   int
}

func newPlainObjects(g *snapshot.Graph) *plainObjects {
	return &plainObjects{g: g, byHash: map[uint64]uint32{}}
}

func mix(hash uint64, name snapshot.Name) uint64 {
	high, low := bits.Mul64(hash^uint64(name)^0x243f6a8885a308d3, 0x9e3779b97f4a7c15)
	return high ^ low
}

func (p *plainObjects) add(n snapshot.Node) {
	hash := uint64(0)
	for e, link := range p.g.Edges(n) {
		if link.Type() == snapshot.PropertyEdge {
			hash = mix(hash, p.g.EdgeNames[e])
		}
	}
	list, ok := p.byHash[hash]
	if !ok {
		list = uint32(len(p.lists))
		p.byHash[hash] = list
		p.lists = column.Append(p.lists, propertyList{example: n})
	}
	p.lists[list].count++
	p.objects = column.Append(p.objects, plainObject{n, list})
}

// namedInterface is a set of properties that is common enough to name a class.
type namedInterface struct {
	name       string
	properties []string
}

// interfaces returns the common lists of properties, the most common first.
func (p *plainObjects) interfaces() []namedInterface {
	var candidates []propertyList
	byHash := map[uint64]int{}
	var shown []snapshot.Name
	for _, list := range p.lists {
		if shown = p.shownProperties(list.example, shown[:0]); len(shown) == 0 {
			continue
		}
		hash := uint64(0)
		for _, name := range shown {
			hash = mix(hash, name)
		}
		if i, ok := byHash[hash]; ok {
			candidates[i].count += list.count
		} else {
			byHash[hash] = len(candidates)
			candidates = append(candidates, list)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(c propertyList) bool {
		return c.count < fewestInstances || c.count*rarestInstances < len(p.objects)
	})
	slices.SortStableFunc(candidates, func(a, b propertyList) int { return cmp.Compare(b.count, a.count) })
	interfaces := make([]namedInterface, len(candidates))
	for i, c := range candidates {
		var formatted []string
		for _, name := range p.shownProperties(c.example, nil) {
			property := p.g.Strings.Text(name)
			interfaces[i].properties = append(interfaces[i].properties, property)
			formatted = append(formatted, formatProperty(property))
		}
		interfaces[i].name = "{" + strings.Join(formatted, ", ") + "}"
	}
	return interfaces
}

// shownProperties appends as many of n's properties as fit in a class name.
func (p *plainObjects) shownProperties(n snapshot.Node, shown []snapshot.Name) []snapshot.Name {
	length := len("{")
	for e, link := range p.g.Edges(n) {
		name := p.g.EdgeNames[e]
		if link.Type() != snapshot.PropertyEdge || p.g.Strings.Is(name, "__proto__") {
			continue
		}
		width := p.formattedLength(name)
		if length > 1 {
			if length+width > longestInterfaceName {
				break
			}
			length += len(", ")
		}
		length += width
		shown = append(shown, name)
	}
	return shown
}

// formattedLength counts UTF-16 code units.
func (p *plainObjects) formattedLength(name snapshot.Name) int {
	raw := p.g.Strings.Raw(name)
	if !slices.ContainsFunc(raw, func(c byte) bool { return c == '\\' || c == ',' || c == '\'' || c >= '{' }) {
		return len(raw)
	}
	return len(utf16.Encode([]rune(formatProperty(p.g.Strings.Text(name)))))
}

// formatProperty quotes a name that could be mistaken for part of the list.
func formatProperty(name string) string {
	if !strings.ContainsAny(name, `,'"{}`) {
		return name
	}
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(name) // any string can be encoded
	return strings.TrimSuffix(quoted.String(), "\n")
}

// assignPlain names each plain object after the largest interface whose properties it has.
func (t *Table) assignPlain(p *plainObjects, interfaces []namedInterface) {
	m := newMatcher(p.g, interfaces)
	type choice struct {
		name     string
		from, to Index
	}
	choices := make([]choice, len(p.lists))
	for i, list := range p.lists {
		choices[i].name = m.best(list.example)
	}
	for _, object := range p.objects {
		c, index := &choices[object.list], &t.Of[object.node]
		if c.name == "" {
			continue
		}
		if c.from != *index {
			class := t.Classes[*index]
			class.Name = c.name
			c.from, c.to = *index, t.intern(class)
		}
		*index = c.to
	}
}

// matcher finds the interfaces that an object has all the properties of, by counting.
type matcher struct {
	g          *snapshot.Graph
	interfaces []namedInterface
	uses       map[string]*propertyUses
	object     int // numbers the calls of best, so that counts need no clearing
	found      []count
}

// propertyUses lists the interfaces that have a property once, twice and so on. Symbols make
// names repeat.
type propertyUses struct {
	interfaces [][]int
	seen       count
}

type count struct{ object, n int }

func (c *count) add(object int) int {
	if c.object != object {
		*c = count{object: object}
	}
	c.n++
	return c.n
}

func newMatcher(g *snapshot.Graph, interfaces []namedInterface) *matcher {
	m := &matcher{g: g, interfaces: interfaces, uses: map[string]*propertyUses{}, found: make([]count, len(interfaces))}
	for i, candidate := range interfaces {
		m.object++
		for _, property := range candidate.properties {
			uses := m.uses[property]
			if uses == nil {
				uses = &propertyUses{}
				m.uses[property] = uses
			}
			nth := uses.seen.add(m.object)
			if nth > len(uses.interfaces) {
				uses.interfaces = append(uses.interfaces, nil)
			}
			uses.interfaces[nth-1] = append(uses.interfaces[nth-1], i)
		}
	}
	return m
}

// best returns the name of the largest interface that n has, the more common of two, or "".
func (m *matcher) best(n snapshot.Node) string {
	m.object++
	best, bestSize := -1, 0
	for e, link := range m.g.Edges(n) {
		if link.Type() != snapshot.PropertyEdge {
			continue
		}
		raw := m.g.Strings.Raw(m.g.EdgeNames[e])
		uses := m.uses[string(raw)]
		if bytes.IndexByte(raw, '\\') >= 0 {
			uses = m.uses[m.g.EdgeName(e)]
		}
		if uses == nil || uses.seen.add(m.object) > len(uses.interfaces) {
			continue
		}
		for _, i := range uses.interfaces[uses.seen.n-1] {
			size := len(m.interfaces[i].properties)
			if m.found[i].add(m.object) == size && (size > bestSize || size == bestSize && i < best) {
				best, bestSize = i, size
			}
		}
	}
	if best < 0 {
		return ""
	}
	return m.interfaces[best].name
}
