package inspect

import (
	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// Matches is the names and strings that contain some text. Its lists have the largest retained
// size first.
type Matches struct {
	h     *Heap
	names column.Bits // indexed by Name
}

// Find searches for text, in which case matters.
func (h *Heap) Find(text string) *Matches { return &Matches{h, h.Strings.Containing(text)} }

// Strings returns the flat strings whose contents match.
func (m *Matches) Strings(page Page) List[Reference] { return m.nodes(snapshot.String, page) }

// Functions returns the closures whose names match.
func (m *Matches) Functions(page Page) List[Reference] { return m.nodes(snapshot.Closure, page) }

func (m *Matches) nodes(wanted snapshot.NodeType, page Page) List[Reference] {
	h, sizes := m.h, m.h.RetainedSizes()
	return h.held(rank(h.NodeCount(), page, func(r *ranking, from, to int) {
		for i, name := range h.Names[from:to] {
			if n := snapshot.Node(from + i); m.names.Has(uint32(name)) && h.Types[n] == wanted {
				r.add(sizes.Of(n), uint32(n))
			}
		}
	}))
}

// Variables returns the variables and properties whose names match, with their values.
func (m *Matches) Variables(page Page) (list List[Reference]) {
	h, sizes := m.h, m.h.RetainedSizes()
	edges := rank(h.EdgeCount(), page, func(r *ranking, from, to int) {
		// Sizes are scattered in memory. In a loop without branches many are fetched at once.
		var batch [256]scored
		count := 0
		flush := func() {
			for i, s := range batch[:count] {
				batch[i].score = sizes.Of(h.Links[s.item].To())
			}
			for _, s := range batch[:count] {
				r.add(s.score, s.item)
			}
			count = 0
		}
		defer flush()
		for i, name := range h.EdgeNames[from:to] {
			// The name is tested first, as it nearly always fails. It may be an element's index.
			if int(name/64) >= len(m.names) || !m.names.Has(uint32(name)) {
				continue
			}
			if link := h.Links[from+i]; link.Type() == snapshot.PropertyEdge || link.Type() == snapshot.ContextEdge {
				batch[count].item = uint32(from + i)
				if count++; count == len(batch) {
					flush()
				}
			}
		}
	})
	h.WithTracer(true, func(t *place.Tracer) {
		list = listOf(edges, func(e uint32) Reference { return h.reference(t, snapshot.Edge(e), h.Links[e].To()) })
	})
	return list
}
