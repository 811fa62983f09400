package snapshot

import (
	"slices"

	"github.com/heapscope/heapscope/internal/column"
)

// readRows reads a table of unknown length into a slice of structs. build fills one from
// values, in which the wanted field j is at at[j].
func readRows[T any](in *input, name string, has, wanted []string, likely int, build func(row *T, values []uint64, at []int) error) ([]T, error) {
	if err := expect(in, '['); err != nil {
		return nil, err
	}
	if empty, err := in.take(']'); empty || err != nil {
		return nil, err
	}
	at, err := positions(name, has, wanted)
	if err != nil {
		return nil, err
	}
	var rows []T
	width := len(has)
	count, err := readTable(in, table{
		name: name, width: width, claimed: -1, likely: likely,
		resize: func(capacity int) {
			rows = column.Resize(rows, capacity)
		},
		store: func(first int, values []uint64) error {
			for i := range len(values) / width {
				if err := build(&rows[first+i], values[i*width:], at); err != nil {
					return err
				}
			}
			return nil
		},
	})
	if err != nil {
		return nil, err
	}
	return rows[:count], nil
}

func (r *reader) readLocations(in *input) error {
	nodes, err := r.nodeOffsets()
	if err != nil {
		return err
	}
	likely := 0
	for _, t := range r.graph.Types {
		if t == Object || t == Closure {
			likely++
		}
	}
	r.graph.Locations, err = readRows(in, "locations", r.header.Meta.LocationFields, standardMeta().LocationFields, likely,
		func(row *Location, values []uint64, at []int) error {
			n, ok := nodes.node(values[at[0]])
			if !ok {
				return damaged("a location belongs to a node that it does not have")
			}
			*row = Location{n, uint32(values[at[1]]), uint32(values[at[2]]), uint32(values[at[3]])}
			return nil
		})
	return err
}

func (r *reader) readTraceFunctions(in *input) (err error) {
	r.graph.TraceFunctions, err = readRows(in, "trace functions", r.header.Meta.TraceFunctionFields, standardMeta().TraceFunctionFields, 0,
		func(row *TraceFunction, values []uint64, at []int) error {
			r.sawName(max(values[at[1]], values[at[2]]))
			*row = TraceFunction{
				ID: uint32(values[at[0]]), Name: Name(values[at[1]]), Script: Name(values[at[2]]),
				ScriptID: uint32(values[at[3]]), Line: uint32(values[at[4]]), Column: uint32(values[at[5]]),
			}
			return nil
		})
	return err
}

func (r *reader) readSamples(in *input) (err error) {
	r.graph.Samples, err = readRows(in, "samples", r.header.Meta.SampleFields, standardMeta().SampleFields, 0,
		func(row *Sample, values []uint64, at []int) error {
			*row = Sample{values[at[0]], ID(values[at[1]])}
			return nil
		})
	return err
}

// readTraceTree reads the one nested section: rows whose last field is a list of such rows.
func (r *reader) readTraceTree(in *input) error {
	var top []any
	if err := in.decode(&top); err != nil || len(top) == 0 {
		return err
	}
	fields := r.header.Meta.TraceNodeFields
	at, err := positions("allocation stacks", fields, standardMeta().TraceNodeFields)
	if err != nil {
		return err
	}
	return r.addTraceNodes(top, -1, len(fields), at)
}

// addTraceNodes recurses no deeper than encoding/json nests.
func (r *reader) addTraceNodes(list []any, parent, width int, at []int) error {
	for row := range slices.Chunk(list, width) {
		var numbers [4]float64
		var children []any
		ok := len(row) == width
		for i := 0; ok && i < len(numbers); i++ {
			numbers[i], ok = row[at[i]].(float64)
		}
		if ok {
			children, ok = row[at[4]].([]any)
		}
		if !ok {
			return damaged("its allocation stacks do not have the fields that its header lists")
		}
		g := r.graph
		g.TraceNodes = append(g.TraceNodes, TraceNode{
			ID: uint32(numbers[0]), Function: uint32(numbers[1]), Parent: parent,
			Count: uint64(numbers[2]), Size: uint64(numbers[3]),
		})
		if err := r.addTraceNodes(children, len(g.TraceNodes)-1, width, at); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readSites(in *input) error {
	sites, err := readRows(in, "inline caches", r.header.Meta.SiteFields, standardMeta().SiteFields, 0,
		func(row *CacheSite, values []uint64, at []int) error {
			if values[at[3]] > uint64(CallSite) || values[at[5]] > uint64(Megamorphic) {
				return damaged("an inline cache has an unknown kind or state")
			}
			r.sawName(max(values[at[0]], values[at[4]]))
			*row = CacheSite{
				Script: Name(values[at[0]]), Line: uint32(values[at[1]]), Column: uint32(values[at[2]]),
				Kind: SiteKind(values[at[3]]), Property: Name(values[at[4]]), State: SiteState(values[at[5]]),
				Shapes: uint32(values[at[6]]), Misses: uint32(values[at[7]]),
			}
			return nil
		})
	if r.graph.Engine != nil {
		r.graph.Engine.Sites = sites
	}
	return err
}

func (r *reader) readProperties(in *input) error {
	nodes, err := r.nodeOffsets()
	if err != nil {
		return err
	}
	properties, err := readRows(in, "property attributes", r.header.Meta.PropertyFields, standardMeta().PropertyFields, 0,
		func(row *Property, values []uint64, at []int) error {
			owner, ok := nodes.node(values[at[0]])
			if !ok {
				return damaged("a property belongs to a node that it does not have")
			}
			r.sawName(values[at[1]])
			*row = Property{owner, Name(values[at[1]]), Attributes(values[at[2]])}
			return nil
		})
	if r.graph.Engine != nil {
		r.graph.Engine.Properties = properties
	}
	return err
}
