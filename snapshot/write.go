package snapshot

import (
	"encoding/json"
	"io"
	"strconv"
)

// Write writes g in V8's format, which Chrome DevTools opens.
func Write(w io.Writer, g *Graph) error {
	h := headerOf(g)
	text, err := json.Marshal(h)
	if err != nil {
		return err
	}
	out := &writer{w: w, text: make([]byte, 0, 2*chunkSize)}
	out.raw(`{"snapshot":` + string(text))
	out.nodes(g)
	width := uint64(len(h.Meta.NodeFields))
	out.section("edges")
	for e, link := range g.Links {
		out.row(uint64(link.Type().stored()), uint64(g.EdgeNames[e]), uint64(link.To())*width)
	}
	out.origins(g, width)
	if g.Engine != nil {
		out.engine(g.Engine, width)
	}
	out.section("strings") // DevTools needs them last
	for name := range Name(g.Strings.Len()) {
		out.text = append(out.text, '"')
		out.text = append(out.text, g.Strings.Raw(name)...)
		out.text = append(out.text, '"', ',')
		out.spill()
	}
	out.closeList()
	out.raw("}\n")
	out.flush(len(out.text))
	return out.err
}

func headerOf(g *Graph) header {
	nodes, edges := uint64(g.NodeCount()), uint64(g.EdgeCount())
	h := header{
		Meta: standardMeta(), NodeCount: &nodes, EdgeCount: &edges,
		TraceFunctionCount: uint64(len(g.TraceFunctions)), ExtraNativeBytes: g.ExtraNativeBytes,
	}
	m := &h.Meta
	if g.TraceIDs != nil {
		m.NodeFields = append(m.NodeFields, traceField)
	}
	if g.Detachedness != nil {
		m.NodeFields = append(m.NodeFields, detachednessField)
	}
	if g.Engine != nil {
		m.NodeFields = append(m.NodeFields, lastUseField, generationField)
		h.Engine = &engineHeader{Format: EngineFormat, Interval: g.Engine.Interval}
	} else {
		m.SiteFields, m.PropertyFields = nil, nil
	}
	m.NodeTypes = []any{g.TypeNames, "string"}
	for len(m.NodeTypes) < len(m.NodeFields) {
		m.NodeTypes = append(m.NodeTypes, "number")
	}
	m.EdgeTypes = []any{edgeTypeNames(), "string_or_number", "node"}
	return h
}

// writer puts a comma after every item, and takes the last one back when a list closes.
type writer struct {
	w    io.Writer
	text []byte
	open bool // whether a section's list is
	err  error
}

func (out *writer) raw(text string) { out.text = append(out.text, text...) }

func (out *writer) section(key string) {
	if out.open {
		out.closeList()
	}
	out.raw(",\n\"" + key + `":[`)
	out.open = true
}

func (out *writer) closeList() {
	if last := len(out.text) - 1; out.text[last] == ',' {
		out.text = out.text[:last]
	}
	out.raw("]")
}

func (out *writer) row(numbers ...uint64) {
	text := out.text
	for _, number := range numbers {
		if number < 10 {
			text = append(text, '0'+byte(number), ',')
		} else {
			text = append(strconv.AppendUint(text, number, 10), ',')
		}
	}
	out.text = text
	out.spill()
}

// spill writes out a full buffer, except for the comma that may have to be taken back.
func (out *writer) spill() {
	if len(out.text) >= chunkSize {
		out.flush(len(out.text) - 1)
	}
}

func (out *writer) flush(n int) {
	if out.err == nil {
		_, out.err = out.w.Write(out.text[:n])
	}
	out.text = append(out.text[:0], out.text[n:]...)
}

func (out *writer) nodes(g *Graph) {
	out.section("nodes")
	var row []uint64
	for n := range Node(g.NodeCount()) {
		row = append(row[:0], uint64(g.Types[n]), uint64(g.Names[n]), uint64(g.IDs[n]), g.Sizes.Of(n), uint64(len(g.Out(n))))
		if g.TraceIDs != nil {
			row = append(row, uint64(g.TraceIDs[n]))
		}
		if g.Detachedness != nil {
			row = append(row, uint64(g.Detachedness[n]))
		}
		if g.Engine != nil {
			row = append(row, uint64(g.Engine.LastUse[n]), uint64(g.Engine.Generations[n]))
		}
		out.row(row...)
	}
}

func (out *writer) origins(g *Graph, width uint64) {
	out.section("trace_function_infos")
	for _, f := range g.TraceFunctions {
		out.row(uint64(f.ID), uint64(f.Name), uint64(f.Script), uint64(f.ScriptID), uint64(f.Line), uint64(f.Column))
	}
	out.section("trace_tree")
	children := make([][]int, len(g.TraceNodes)+1) // indexed by the parent's index plus one
	for i, trace := range g.TraceNodes {
		children[trace.Parent+1] = append(children[trace.Parent+1], i)
	}
	out.traceNodes(g, children, -1)
	out.section("samples")
	for _, s := range g.Samples {
		out.row(s.Microseconds, uint64(s.LastID))
	}
	out.section("locations")
	for _, l := range g.Locations {
		out.row(uint64(l.Node)*width, uint64(l.ScriptID), uint64(l.Line), uint64(l.Column))
	}
}

func (out *writer) traceNodes(g *Graph, children [][]int, parent int) {
	for _, i := range children[parent+1] {
		trace := g.TraceNodes[i]
		out.row(uint64(trace.ID), uint64(trace.Function), trace.Count, trace.Size)
		out.raw("[")
		out.traceNodes(g, children, i)
		out.closeList()
		out.raw(",")
	}
}

func (out *writer) engine(data *EngineData, width uint64) {
	out.section("inline_caches")
	for _, s := range data.Sites {
		out.row(uint64(s.Script), uint64(s.Line), uint64(s.Column), uint64(s.Kind),
			uint64(s.Property), uint64(s.State), uint64(s.Shapes), uint64(s.Misses))
	}
	out.section("property_attributes")
	for _, p := range data.Properties {
		out.row(uint64(p.Owner)*width, uint64(p.Name), uint64(p.Attributes))
	}
}
