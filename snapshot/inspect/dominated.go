package inspect

import (
	"cmp"
	"slices"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
	"github.com/heapscope/heapscope/snapshot/retain"
)

// Dominated returns n's children in the dominator tree, largest first, each with the name that it
// goes by. Their retained sizes and n's shallow size add up to n's retained size.
func (h *Heap) Dominated(n snapshot.Node, page Page) List[Reference] {
	sizes := h.Retention()
	top := sizes.Ranks[n]
	return h.held(rank(int(sizes.Ends[top]-top-1), page, func(r *ranking, from, to int) {
		for child, end := top+1+retain.Rank(from), top+1+retain.Rank(to); child < end; child++ {
			if sizes.Parents[child] == top {
				r.add(sizes.RetainedAt(child), uint32(sizes.Nodes[child]))
				child = sizes.Ends[child] - 1
			}
		}
	}))
}

// Dominates reports whether n has children in the dominator tree.
func (h *Heap) Dominates(n snapshot.Node) bool {
	sizes := h.Retention()
	return sizes.Ends[sizes.Ranks[n]] > sizes.Ranks[n]+1
}

// Dominators returns the nodes that are on every path to n, from the root down to n itself. Of a
// longer chain it returns the root and the last ones, and how many it left out between them.
func (h *Heap) Dominators(n snapshot.Node, most int) (chain []Reference, omitted int) {
	sizes := h.Retention()
	var nodes []uint32
	for r := sizes.Ranks[n]; r != 0; r = sizes.Parents[r] {
		if len(nodes) < most-1 {
			nodes = append(nodes, uint32(sizes.Nodes[r]))
		} else {
			omitted++
		}
	}
	nodes = append(nodes, uint32(snapshot.Root))
	slices.Reverse(nodes)
	return h.held(List[uint32]{Items: nodes}).Items, omitted
}

// Tile is a part of a treemap of the dominator tree: one node, or the small children of one class.
type Tile struct {
	Edge string `json:"edge,omitempty"` // the name that a single node goes by
	// Object is the node, or in a group the node that dominates it.
	Object place.Object `json:"object"`
	Group  *Group       `json:"group,omitempty"`
	Size   uint64       `json:"size"` // retained
	// Tiles are inside this one, largest first. What they leave of Size is the node's own, or too
	// small for a tile.
	Tiles []Tile `json:"tiles,omitempty"`
}

// Group is many nodes of one class.
type Group struct {
	ClassKey string `json:"classKey"`
	Class    string `json:"class"`
	Count    int    `json:"count"`
}

// Treemap divides n's retained size into tiles, each at least one part in fineness of the whole,
// nested at most depth deep.
func (h *Heap) Treemap(n snapshot.Node, fineness, depth int) Tile {
	sizes := h.Retention()
	t := tiler{Heap: h, least: max(sizes.Retained(n)/uint64(fineness), 1), totals: make([]groupTotal, len(h.Classes().Classes))}
	top := t.tile(sizes.Ranks[n], depth)
	h.WithTracer(true, func(tracer *place.Tracer) { h.nameTiles(tracer, h.lastEdges(tracer, t.nodes), &top) })
	return top
}

type tiler struct {
	*Heap
	least  uint64
	totals []groupTotal // indexed by class; all zero between the calls of tile
	nodes  []uint32     // that have a tile
}

type groupTotal struct {
	count int
	size  uint64
}

func (t *tiler) tile(top retain.Rank, depth int) Tile {
	sizes, classes := t.Retention(), t.Classes()
	tile := Tile{Object: place.Object{Node: sizes.Nodes[top]}, Size: sizes.RetainedAt(top)}
	t.nodes = append(t.nodes, uint32(tile.Object.Node))
	if depth == 0 {
		return tile
	}
	var large []retain.Rank
	var met []int
	for child := top + 1; child < sizes.Ends[top]; child = sizes.Ends[child] {
		size := sizes.RetainedAt(child)
		if size >= t.least {
			large = append(large, child)
		} else if size > 0 {
			class := classes.Of[sizes.Nodes[child]]
			total := &t.totals[class]
			if total.count++; total.count == 1 {
				met = append(met, int(class))
			}
			total.size += size
		}
	}
	for _, i := range met {
		if total, class := t.totals[i], classes.Classes[i]; total.size >= t.least {
			tile.Tiles = append(tile.Tiles, Tile{Object: tile.Object, Group: &Group{class.Key(), class.Name, total.count}, Size: total.size})
		}
		t.totals[i] = groupTotal{}
	}
	for _, child := range large {
		tile.Tiles = append(tile.Tiles, t.tile(child, depth-1))
	}
	slices.SortStableFunc(tile.Tiles, func(a, b Tile) int { return cmp.Compare(b.Size, a.Size) })
	return tile
}

func (h *Heap) nameTiles(t *place.Tracer, edges map[snapshot.Node]snapshot.Edge, tile *Tile) {
	if e, ok := edges[tile.Object.Node]; ok {
		if name, kind := h.wordEdge(t, e); kind != InternalReference {
			tile.Edge = name
		}
	}
	tile.Object = h.object(t, tile.Object.Node)
	for i := range tile.Tiles {
		if inner := &tile.Tiles[i]; inner.Group != nil {
			inner.Object = tile.Object
		} else {
			h.nameTiles(t, edges, inner)
		}
	}
}
