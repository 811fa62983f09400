package inspect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// Item is a node as a list shows it. It tells the contents of strings and keys.
type Item struct {
	place.Object
	// Preview is the start of a string, a number, an object's first properties, or V8's own name
	// for a node that JavaScript cannot see.
	Preview      string `json:"preview,omitempty"`
	ShallowSize  uint64 `json:"shallowSize"`
	RetainedSize uint64 `json:"retainedSize"`
	Distance     int32  `json:"distance"` // see retain.Distances
	Detached     bool   `json:"detached,omitempty"`
}

// Portrait is what there is to say of a node, apart from its references.
type Portrait struct {
	Item
	Type     string `json:"type"`     // V8's
	ClassKey string `json:"classKey"` // of its row in the Summary
	// Text is a string's contents, as far as the snapshot has them.
	Text string `json:"text,omitempty"`
	// Root and Path are the way from a root that a developer is most likely to know.
	Root place.Root   `json:"root"`
	Path []place.Step `json:"path"`
	// Dominator is the nearest node that is on every path to this one, other than the table of a
	// Map or Set. The root has none.
	Dominator *Item `json:"dominator,omitempty"`
}

// NodeOf returns the node that has an id.
func (h *Heap) NodeOf(id snapshot.ID) (snapshot.Node, bool) {
	i := slices.Index(h.IDs, id)
	return snapshot.Node(max(i, 0)), i >= 0
}

// ItemOf describes a node as a list would.
func (h *Heap) ItemOf(n snapshot.Node) (item Item) {
	h.WithTracer(true, func(t *place.Tracer) { item = h.item(t, n) })
	return item
}

// Examine describes one node in full.
func (h *Heap) Examine(n snapshot.Node) Portrait {
	const longestText = 4096
	classes := h.Classes()
	p := Portrait{Type: h.TypeNames[h.Types[n]], ClassKey: classes.Classes[classes.Of[n]].Key()}
	if h.Types[n].IsString() {
		p.Text = h.textOf(n, longestText)
	}
	h.WithTracer(true, func(t *place.Tracer) {
		p.Item = h.item(t, n)
		if p.Root, p.Path = t.PathTo(n); n != snapshot.Root {
			above := h.Retention().Dominator(n)
			if t.IsTable(above) {
				above = h.Retention().Dominator(above)
			}
			dominator := h.item(t, above)
			p.Dominator = &dominator
		}
	})
	return p
}

func (h *Heap) item(t *place.Tracer, n snapshot.Node) Item {
	sizes := h.Retention()
	item := Item{
		Object: h.object(t, n), ShallowSize: sizes.Shallow(n), RetainedSize: sizes.Retained(n),
		Distance: h.Distances()[n], Detached: h.Types[n] == snapshot.Native && t.IsDetached(n),
	}
	switch h.Types[n] {
	case snapshot.Object:
		item.Preview = h.firstProperties(n)
	case snapshot.Closure:
	default:
		if preview := h.valueOf(n); preview != item.Class {
			item.Preview = preview
		}
	}
	return item
}

// object is the tracer's description, less the details that an Item's preview tells better.
func (h *Heap) object(t *place.Tracer, n snapshot.Node) place.Object {
	o := t.Describe(n)
	if h.Types[n] != snapshot.Closure {
		o.Detail = ""
	}
	if script := t.ScriptOf(n); script != "" {
		o.Location = &place.Location{File: script}
	}
	if n == snapshot.Root {
		o.Class = "(root)"
	} else if t.IsTable(n) {
		o.Class = "(table)"
	}
	o.Class = cmp.Or(o.Class, "("+h.TypeNames[h.Types[n]]+")")
	return o
}

// valueOf spells out a primitive, and gives any other node's name.
func (h *Heap) valueOf(n snapshot.Node) string {
	const longest = 120
	switch nodeType := h.Types[n]; {
	case nodeType.IsString():
		return `"` + h.textOf(n, longest) + `"`
	case nodeType == snapshot.Number:
		if value, ok := h.Follow(n, snapshot.InternalEdge, "value"); ok {
			return h.Name(value)
		}
	case nodeType == snapshot.Hidden && h.Strings.Is(h.Names[n], "system / Oddball"):
		// In older V8 true, null and their like have this one name. Their first string is their own.
		for _, link := range h.Out(n) {
			if h.Types[link.To()].IsString() {
				return h.Name(link.To())
			}
		}
	}
	return h.Name(n)
}

// firstProperties tells one instance from the next: {id: "a1", user: User, …}. Strings and
// numbers do that best, and what is undefined, null or a flag least.
func (h *Heap) firstProperties(n snapshot.Node) string {
	const most, searched = 4, 48
	var edges []snapshot.Edge
	for e := h.FirstEdge[n]; e < min(h.FirstEdge[n]+searched, h.FirstEdge[n+1]); e++ {
		if h.isProgramEdge(e) {
			edges = append(edges, e)
		}
	}
	dullness := func(e snapshot.Edge) int {
		to := h.Links[e].To()
		switch t := h.Types[to]; {
		case h.Strings.Is(h.Names[to], ""), h.Strings.Is(h.Names[to], "heap number"):
			return 1
		case h.Links[e].Type() == snapshot.ElementEdge, t.IsString(), t == snapshot.Number:
			return 0
		case t == snapshot.Object, t == snapshot.Closure:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(edges, func(a, b snapshot.Edge) int { return dullness(a) - dullness(b) })
	var fields []string
	for _, e := range edges[:min(len(edges), most)] {
		to := h.Links[e].To()
		value := h.valueOf(to)
		if h.Types[to] == snapshot.Closure {
			value = "ƒ"
		}
		fields = append(fields, h.EdgeName(e)+": "+value)
	}
	if len(edges) > most {
		fields = append(fields, "…")
	}
	if len(fields) == 0 {
		return ""
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
