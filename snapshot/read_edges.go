package snapshot

import (
	"math"
	"slices"

	"github.com/heapscope/heapscope/internal/column"
)

func (r *reader) readEdges(in *input) error {
	g, fields := r.graph, r.header.Meta.EdgeFields
	at, err := positions("edges", fields, standardMeta().EdgeFields)
	if err != nil {
		return err
	}
	names, err := enumeration("edges", r.header.Meta.EdgeTypes, at[0])
	if err != nil {
		return err
	}
	nodes, err := r.nodeOffsets()
	if err != nil {
		return err
	}
	types := new(edgeTypeTable)
	for i, name := range names {
		t := InternalEdge // what DevTools makes of a type that it does not know: named and strong
		if known := slices.Index(edgeTypeNames(), name); known >= 0 {
			t = EdgeType(known)
		}
		types[i] = edgeTypeEntry{link: NewLink(t, 0)}
		if !t.Numbered() {
			types[i].nameMask = math.MaxUint32
		}
	}
	if err := expect(in, '['); err != nil {
		return err
	}
	width := len(fields)
	_, err = readTable(in, table{
		name: "edges", width: width, claimed: int(*r.header.EdgeCount),
		resize: func(rows int) {
			g.Links = column.Resize(g.Links, rows)
			g.EdgeNames = column.Resize(g.EdgeNames, rows)
		},
		store: func(first int, values []uint64) error {
			end := first + len(values)/width
			links, edgeNames := g.Links[first:end], g.EdgeNames[first:end]
			if !nodes.gather(links, values[at[2]:], width) {
				return damaged("an edge leads to a node that it does not have")
			}
			if highest := gather(edgeNames, values[at[1]:], width); highest > math.MaxUint32 {
				return damaged("an edge has the name %d, which needs more than 32 bits", highest)
			}
			highestType, highestName := types.apply(links, edgeNames, values[at[0]:], width)
			if highestType >= uint64(len(names)) {
				return damaged("an edge has type %d, which its header does not list", highestType)
			}
			r.sawName(uint64(highestName))
			return nil
		},
	})
	return err
}

// edgeTypeTable is indexed by a file's type numbers.
type edgeTypeTable [256]edgeTypeEntry

type edgeTypeEntry struct {
	link     Link
	nameMask Name // 0 if the name is an index
}

// apply adds their types to links.
func (t *edgeTypeTable) apply(links []Link, names []Name, numbers []uint64, width int) (highestType uint64, highestName Name) {
	names = names[:len(links)]
	at := 0
	for i := range links {
		number := numbers[at]
		entry := &t[uint8(number)]
		links[i] |= entry.link
		highestType = max(highestType, number)
		highestName = max(highestName, names[i]&entry.nameMask)
		at += width
	}
	return highestType, highestName
}

// nodeOffsets turns offsets into the "nodes" array into nodes, by multiplying where it would divide.
type nodeOffsets struct{ width, inverse, count uint64 }

func (r *reader) nodeOffsets() (nodeOffsets, error) {
	width := uint64(len(r.header.Meta.NodeFields))
	if width == 0 || width > 64 {
		return nodeOffsets{}, damaged("its header lists %d fields for a node", width)
	}
	// The quotient is exact for the multiples of width below MaxNodes*width, and node checks it.
	return nodeOffsets{width: width, inverse: 1<<35/width + 1, count: *r.header.NodeCount}, nil
}

func (o nodeOffsets) node(offset uint64) (Node, bool) {
	n := offset * o.inverse >> 35
	return Node(n), n < o.count && n*o.width == offset
}

// gather sets the targets of links from every width'th value, and reports whether all are nodes.
func (o nodeOffsets) gather(links []Link, offsets []uint64, width int) bool {
	at := 0
	for i := range links {
		n, ok := o.node(offsets[at])
		if !ok {
			return false
		}
		links[i] = NewLink(0, n)
		at += width
	}
	return true
}
