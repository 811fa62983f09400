package snapshot

import (
	"math"
	"slices"

	"github.com/heapscope/heapscope/internal/column"
)

func (r *reader) readNodes(in *input) error {
	g, fields := r.graph, r.header.Meta.NodeFields
	at, err := positions("nodes", fields, standardMeta().NodeFields)
	if err != nil {
		return err
	}
	types, err := r.nodeTypes(at[0])
	if err != nil {
		return err
	}
	optional := []optionalColumn{
		optionalField(fields, detachednessField, &g.Detachedness),
		optionalField(fields, traceField, &g.TraceIDs),
	}
	if g.Engine != nil {
		if _, err := positions("nodes", fields, []string{lastUseField, generationField}); err != nil {
			return err
		}
		optional = append(optional,
			optionalField(fields, lastUseField, &g.Engine.LastUse),
			optionalField(fields, generationField, &g.Engine.Generations))
	}
	if err := expect(in, '['); err != nil {
		return err
	}
	_, err = readTable(in, table{
		name: "nodes", width: len(fields), claimed: int(*r.header.NodeCount),
		resize: func(rows int) {
			g.Types = column.Resize(g.Types, rows)
			g.Names = column.Resize(g.Names, rows)
			g.IDs = column.Resize(g.IDs, rows)
			g.Sizes.small = column.Resize(g.Sizes.small, rows)
			g.FirstEdge = column.Resize(g.FirstEdge, rows+1)
			for _, c := range optional {
				c.resize(rows)
			}
		},
		store: func(first int, values []uint64) error {
			for _, c := range optional {
				c.store(first, values)
			}
			return r.storeNodes(first, values, len(fields), at, types)
		},
	})
	return err
}

// nodeTypes returns the NodeType for each of the file's type numbers.
func (r *reader) nodeTypes(field int) ([]NodeType, error) {
	names, err := enumeration("nodes", r.header.Meta.NodeTypes, field)
	if err != nil {
		return nil, err
	}
	known := nodeTypeNames()
	types := make([]NodeType, len(names))
	for i, name := range names {
		if !slices.Contains(known, name) {
			known = append(known, name)
		}
		types[i] = NodeType(slices.Index(known, name))
	}
	r.graph.TypeNames = known
	return types, nil
}

// storeNodes goes field by field, as short loops keep their state in registers. It leaves each
// node's number of edges in the FirstEdge of the next.
func (r *reader) storeNodes(first int, values []uint64, width int, at []int, types []NodeType) error {
	g, end := r.graph, first+len(values)/width
	if highest := gather(g.Types[first:end], values[at[0]:], width); highest >= uint64(len(types)) {
		return damaged("a node has type %d, which its header does not list", highest)
	}
	for n, number := range g.Types[first:end] {
		g.Types[first+n] = types[number]
	}
	r.sawName(gather(g.Names[first:end], values[at[1]:], width))
	if highest := gather(g.IDs[first:end], values[at[2]:], width); highest > math.MaxUint32 {
		return damaged("a node has the id %d, which needs more than 32 bits", highest)
	}
	if gather(g.Sizes.small[first:end], values[at[3]:], width) >= inLarge {
		r.mu.Lock()
		for n := first; n < end; n++ {
			g.Sizes.Set(Node(n), values[(n-first)*width+at[3]])
		}
		r.mu.Unlock()
	}
	if highest := gather(g.FirstEdge[first+1:end+1], values[at[4]:], width); highest > MaxEdges {
		return damaged("a node claims %s edges", grouped(highest))
	}
	return nil
}

// gather fills a column with every width'th value, and returns the highest.
func gather[T ~uint8 | ~uint32](into []T, values []uint64, width int) (highest uint64) {
	at := 0
	for i := range into {
		value := values[at]
		into[i] = T(value)
		highest = max(highest, value)
		at += width
	}
	return highest
}

// optionalColumn fills a column from a node field, or does nothing if the file lacks the field.
type optionalColumn struct {
	resize func(rows int)
	store  func(first int, values []uint64)
}

func optionalField[T ~uint8 | ~uint32](fields []string, name string, into *[]T) optionalColumn {
	at, width := slices.Index(fields, name), len(fields)
	if at < 0 {
		return optionalColumn{func(int) {}, func(int, []uint64) {}}
	}
	return optionalColumn{
		resize: func(rows int) { *into = column.Resize(*into, rows) },
		store: func(first int, values []uint64) {
			// These fields are nearly always 0, and pages that are never written take no memory.
			rows := (*into)[first : first+len(values)/width]
			for i := range rows {
				if value := values[i*width+at]; value != 0 {
					rows[i] = T(value)
				}
			}
		},
	}
}
