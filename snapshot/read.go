package snapshot

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// Read parses a V8 heap snapshot or heap timeline: plain, gzip or zstd, in UTF-8 or UTF-16.
// name stands for the input in errors. size is its length in bytes, or -1 if that is not known;
// knowing it saves copying.
func Read(ctx context.Context, r io.Reader, name string, size int64) (*Graph, error) {
	g, err := read(ctx, r, size)
	if refused := (*refusal)(nil); errors.As(err, &refused) {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return g, nil
}

func read(ctx context.Context, source io.Reader, size int64) (*Graph, error) {
	in, err := openInput(ctx, source, size)
	if in != nil {
		defer in.release()
	}
	if err != nil {
		return nil, err
	}
	r := &reader{graph: &Graph{}, seen: map[string]bool{}}
	if err := r.document(in); err != nil {
		return nil, err
	}
	if err := r.finish(); err != nil {
		return nil, err
	}
	return r.graph, nil
}

// reader is the state of one Read.
type reader struct {
	graph  *Graph
	header *header
	seen   map[string]bool
	early  []section // came before the header, without which they mean nothing

	mu          sync.Mutex // guards what follows, and the graph's large sizes
	highestName uint64     // that any row refers to
}

type section struct {
	key  string
	text json.RawMessage
}

// document reads the one JSON object that the input must be.
func (r *reader) document(in *input) error {
	switch opened, err := in.take('{'); {
	case errors.Is(err, io.EOF):
		return &refusal{ErrCutOff, "it is empty.\nThe process may have run out of memory before it wrote anything."}
	case err != nil:
		return err
	case !opened:
		return notSnapshot("it is not a JSON object")
	}
	key := "first"
	closed, err := in.take('}')
	for err == nil && !closed {
		if err = in.decode(&key); err == nil {
			closed, err = r.member(in, key)
		}
	}
	if err != nil {
		return r.explain(key, err)
	}
	if _, err := in.next(); !errors.Is(err, io.EOF) {
		if err == nil {
			err = r.explain("last", errSyntax)
		}
		return err
	}
	return nil
}

var errSyntax = errors.New("unexpected text")

// member reads the value of key and what follows it, and reports whether that closed the document.
func (r *reader) member(in *input, key string) (closed bool, err error) {
	if err := expect(in, ':'); err != nil {
		return false, err
	}
	if err := r.section(in, key); err != nil {
		return false, err
	}
	if closed, err = in.take('}'); err != nil || closed {
		return closed, err
	}
	return false, expect(in, ',')
}

func expect(in *input, c byte) error {
	found, err := in.take(c)
	if err == nil && !found {
		return errSyntax
	}
	return err
}

// explain words a failure of JSON syntax in or after the section key.
func (r *reader) explain(key string, err error) error {
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return cutOff("it ends at its %.40q section", key)
	case !errors.Is(err, errSyntax) && !errors.As(err, &syntax) && !errors.As(err, &mistyped):
		return err
	case r.header == nil:
		return notSnapshot("it does not have a snapshot's header")
	}
	return damaged("there is unexpected text in or after its %.40q section", key)
}

func (r *reader) section(in *input, key string) error {
	parse := r.parserOf(key)
	if parse != nil && r.seen[key] {
		return damaged("it has two %q sections", key)
	}
	if r.header == nil {
		if err := foreignFormat(key); err != nil {
			return err
		}
	}
	if parse != nil && (r.header != nil || key == "snapshot" || key == "strings") {
		r.seen[key] = true
		return parse(in)
	}
	var text json.RawMessage
	if err := in.decode(&text); err != nil {
		return err
	}
	if parse != nil {
		r.seen[key] = true
		r.early = append(r.early, section{key, text})
	}
	return nil
}

// parserOf returns what reads a section, or nil if nothing here needs it.
func (r *reader) parserOf(key string) func(*input) error {
	switch key {
	case "snapshot":
		return r.readHeader
	case "nodes":
		return r.readNodes
	case "edges":
		return r.readEdges
	case "locations":
		return r.readLocations
	case "strings":
		return r.readStrings
	case "trace_function_infos":
		return r.readTraceFunctions
	case "trace_tree":
		return r.readTraceTree
	case "samples":
		return r.readSamples
	case "inline_caches":
		return r.readSites
	case "property_attributes":
		return r.readProperties
	}
	return nil
}

func (r *reader) readHeader(in *input) error {
	var h header
	if err := in.decode(&h); err != nil {
		return err
	}
	switch {
	case h.NodeCount == nil || h.EdgeCount == nil:
		return notSnapshot("its header has no counts of nodes and edges")
	case *h.NodeCount == 0:
		return damaged("its header promises no nodes")
	case *h.NodeCount > MaxNodes || *h.EdgeCount > MaxEdges:
		return &refusal{ErrUnsupported, fmt.Sprintf("its header promises %s nodes and %s edges, and the limits are %s and %s.",
			grouped(*h.NodeCount), grouped(*h.EdgeCount), grouped(MaxNodes), grouped(MaxEdges))}
	case h.Engine != nil && h.Engine.Format > EngineFormat:
		return &refusal{ErrUnsupported, fmt.Sprintf("it has format %d, from a later heapscope. Upgrade to open it.", h.Engine.Format)}
	case h.Engine != nil:
		r.graph.Engine = &EngineData{Interval: h.Engine.Interval}
	}
	r.header, r.graph.ExtraNativeBytes = &h, h.ExtraNativeBytes
	for _, s := range r.early {
		replay := &input{ctx: in.ctx, source: bytes.NewReader(s.text), left: int64(len(s.text))}
		if err := r.parserOf(s.key)(replay); err != nil {
			return err
		}
	}
	r.early = nil
	return nil
}

// finish checks what no single section can.
func (r *reader) finish() error {
	if r.header == nil {
		return notSnapshot(`it is JSON, but has no "snapshot" section`)
	}
	for _, key := range []string{"nodes", "edges", "strings"} {
		if !r.seen[key] {
			return damaged("it has no %q section", key)
		}
	}
	g := r.graph
	if r.highestName >= uint64(g.Strings.Len()) {
		return damaged("a name refers to string %s, but it has only %s strings", grouped(r.highestName), grouped(g.Strings.Len()))
	}
	var sorting sync.WaitGroup
	defer sorting.Wait()
	sorting.Go(g.sortLocations)
	edges := uint64(0)
	for n, count := range g.FirstEdge {
		edges += uint64(count)
		g.FirstEdge[n] = Edge(edges)
	}
	if edges != uint64(g.EdgeCount()) {
		return damaged("its nodes claim %s edges, but it has %s", grouped(edges), grouped(g.EdgeCount()))
	}
	for _, trace := range g.TraceNodes {
		if int(trace.Function) >= len(g.TraceFunctions) {
			return damaged("an allocation stack refers to a function that it does not list")
		}
	}
	g.markPairs()
	return nil
}

// sawName notes a reference to the string table, which comes last in most files.
func (r *reader) sawName(name uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.highestName = max(r.highestName, name)
}
