package snapshot_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/heapscope/heapscope/internal/heaptest"
	"github.com/heapscope/heapscope/snapshot"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(text []byte) (*snapshot.Graph, error) {
	return snapshot.Read(context.Background(), bytes.NewReader(text), "heap", int64(len(text)))
}

func sample(name string) []byte {
	file := must(os.Open(heaptest.Path("testdata/samples/" + name + ".gz")))
	defer file.Close()
	return must(io.ReadAll(must(gzip.NewReader(file))))
}

func gzipped(text []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write(text))
	must(0, w.Close())
	return out.Bytes()
}

// plain is a snapshot as encoding/json reads it.
type plain struct {
	Snapshot struct {
		Meta struct {
			NodeFields []string `json:"node_fields"`
			NodeTypes  []any    `json:"node_types"`
			EdgeTypes  []any    `json:"edge_types"`
		}
	}
	Nodes, Edges []int64
	Strings      []string
}

func (p *plain) lines() (lines []string) {
	meta := p.Snapshot.Meta
	width, edges := len(meta.NodeFields), p.Edges
	for node := range slices.Chunk(p.Nodes, width) {
		lines = append(lines, fmt.Sprint(meta.NodeTypes[0].([]any)[node[0]], " ", p.Strings[node[1]], " ", node[2], node[3]))
		for range node[4] {
			kind, name := meta.EdgeTypes[0].([]any)[edges[0]], fmt.Sprint(uint32(edges[1]))
			if kind != "element" && kind != "hidden" {
				name = p.Strings[edges[1]]
			}
			lines = append(lines, fmt.Sprint(kind, " ", name, " ", edges[2]/int64(width)))
			edges = edges[3:]
		}
	}
	return lines
}

func linesOf(g *snapshot.Graph) (lines []string) {
	for n := range snapshot.Node(g.NodeCount()) {
		lines = append(lines, fmt.Sprint(g.TypeNames[g.Types[n]], " ", g.Name(n), " ", g.IDs[n], g.Sizes.Of(n)))
		for e, link := range g.Edges(n) {
			lines = append(lines, fmt.Sprint(link.Type(), " ", g.EdgeName(e), " ", link.To()))
		}
	}
	return lines
}

func TestReadAgreesWithEncodingJSON(t *testing.T) {
	texts := [][]byte{
		sample("chromium-1.heapsnapshot"), sample("node18-1.heapsnapshot"), sample("bun-1.heapsnapshot"), sample("node24.heaptimeline"),
	}
	for seed := range uint64(20) {
		texts = append(texts, heaptest.Text(t, heaptest.Random(rand.New(rand.NewPCG(seed, 0)), 2+int(seed*seed*40))))
	}
	for i, text := range texts {
		var want plain
		must(0, json.Unmarshal(text, &want))
		if !slices.Equal(linesOf(must(read(text))), want.lines()) {
			t.Errorf("input %d was read differently", i)
		}
	}
}

func TestWriteKeepsEverything(t *testing.T) {
	timeline := must(read(sample("node24.heaptimeline")))
	engine := heaptest.Random(rand.New(rand.NewPCG(1, 0)), 3)
	engine.Sizes.Set(1, 5_000_000_000)
	engine.Engine = &snapshot.EngineData{
		Interval: 2, LastUse: []uint32{0, 1, 2}, Generations: []snapshot.Generation{0, snapshot.Young, snapshot.Old},
		Sites:      []snapshot.CacheSite{{Script: 1, Line: 2, Column: 3, Kind: snapshot.CallSite, Property: 2, State: snapshot.Megamorphic, Shapes: 5, Misses: 9}},
		Properties: []snapshot.Property{{Owner: 2, Name: 1, Attributes: snapshot.Accessor}},
	}
	if len(timeline.TraceNodes) == 0 || len(timeline.Samples) == 0 {
		t.Fatal("the timeline's allocation stacks or samples were not read")
	}
	for _, g := range []*snapshot.Graph{timeline, engine} {
		rest := func(g *snapshot.Graph) string {
			return fmt.Sprintf("%v", []any{g.Links, g.Locations, g.TraceIDs, g.TraceFunctions, g.TraceNodes, g.Samples, g.Detachedness}) + fmt.Sprint(g.Engine)
		}
		if again := must(read(heaptest.Text(t, g))); !slices.Equal(linesOf(again), linesOf(g)) || rest(again) != rest(g) {
			t.Errorf("a graph of %d nodes changed when it was written and read", g.NodeCount())
		}
	}
}

// edited returns a snapshot after a change, with its sections sorted by key.
func edited(text []byte, change func(heap map[string]any)) []byte {
	var heap map[string]any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	must(0, decoder.Decode(&heap))
	change(heap)
	return must(json.Marshal(heap))
}

func TestReadTakesEveryFormOfAFile(t *testing.T) {
	text := sample("node18-1.heapsnapshot")
	want := linesOf(must(read(text)))
	crlf := bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	var pretty bytes.Buffer
	must(0, json.Indent(&pretty, text, "", "  "))
	for name, form := range map[string][]byte{
		"gzip":            gzipped(text),
		"zstd":            must(zstd.NewWriter(nil)).EncodeAll(text, nil),
		"byte-order mark": append([]byte("\ufeff"), text...),
		"UTF-16":          must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)),
		"CRLF":            crlf,
		"indented":        pretty.Bytes(),
		"sorted keys":     edited(text, func(map[string]any) {}),
		"unknown section": append([]byte(`{"later":[{"a":"]"}],`), text[1:]...),
	} {
		// A pipe gives no size, and as little at a time as it likes.
		g, err := snapshot.Read(t.Context(), iotest.HalfReader(bytes.NewReader(form)), name, -1)
		if err != nil || !slices.Equal(linesOf(g), want) {
			t.Errorf("%s: read differently (%v)", name, err)
		}
	}
}

func TestReadKeepsAStringThatIsLongerThanABlock(t *testing.T) {
	b := snapshot.NewBuilder(1, 0)
	long := strings.Repeat(`\"`, 3<<20)
	b.AddNode(snapshot.String, b.Intern(long), 1, 0)
	g := must(snapshot.Read(t.Context(), bytes.NewReader(heaptest.Text(t, must(b.Build()))), "heap", -1))
	if g.Name(snapshot.Root) != long {
		t.Error("the string changed")
	}
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	text := sample("bun-1.heapsnapshot")
	set := func(section string, at int, value any) []byte {
		return edited(text, func(heap map[string]any) { heap[section].([]any)[at] = value })
	}
	header := func(key string, value any) []byte {
		return edited(text, func(heap map[string]any) { heap["snapshot"].(map[string]any)[key] = value })
	}
	zipped := gzipped(text)
	for _, test := range []struct {
		input []byte
		kind  error
		says  string
	}{
		{nil, snapshot.ErrCutOff, "empty"},
		{text[:100], snapshot.ErrCutOff, `"snapshot"`},
		{text[:len(text)/2], snapshot.ErrCutOff, "of 21,644 edges"},
		{text[:len(text)-200], snapshot.ErrCutOff, "strings"},
		{zipped[:len(zipped)/2], snapshot.ErrCutOff, "compressed"},
		{append(slices.Clone(zipped[:len(zipped)-8]), "checksum"...), snapshot.ErrDamaged, "decompressed"},
		{[]byte(`{"nodes":[{"id":1}],"startTime":1}`), snapshot.ErrNotSnapshot, "CPU profile"},
		{[]byte(`{"head":{}}`), snapshot.ErrNotSnapshot, "sampling"},
		{[]byte(`{"version":3,"nodes":[1],"nodeClassNames":[]}`), snapshot.ErrNotSnapshot, "JavaScriptCore"},
		{[]byte(`{"name":"a package"}`), snapshot.ErrNotSnapshot, `no "snapshot"`},
		{[]byte(`<!doctype html>`), snapshot.ErrNotSnapshot, "JSON"},
		{slices.Concat(text, text), snapshot.ErrDamaged, "unexpected text"},
		{set("edges", 2, 7393*7), snapshot.ErrDamaged, "edge leads"},
		{set("edges", 2, 8), snapshot.ErrDamaged, "edge leads"},
		{set("edges", 0, 99), snapshot.ErrDamaged, "type 99"},
		{set("edges", 1, 1.5), snapshot.ErrDamaged, "whole number"},
		{set("nodes", 0, 256), snapshot.ErrDamaged, "type 256"},
		{set("nodes", 1, 1<<32), snapshot.ErrDamaged, "string"},
		{set("nodes", 4, 1), snapshot.ErrDamaged, "edges"},
		{header("node_count", 200_000_000), snapshot.ErrDamaged, "promises 200,000,000 nodes"},
		{header("edge_count", 5), snapshot.ErrDamaged, "more edges"},
		{header("node_count", 2e9), snapshot.ErrUnsupported, "limits"},
		{header("heapscope", map[string]int{"format": 99}), snapshot.ErrUnsupported, "Upgrade"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(test.input)
		runtime.ReadMemStats(&after)
		if !errors.Is(err, test.kind) || !strings.HasPrefix(err.Error(), "heap is ") || !strings.Contains(err.Error(), test.says) {
			t.Errorf("got %v, want %q with %q", err, test.kind, test.says)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 32<<20 {
			t.Errorf("%q took %d bytes", test.says, used)
		}
	}
}

func TestByID(t *testing.T) {
	g := must(read(sample("bun-1.heapsnapshot")))
	g.IDs[5] = 4_000_000_001
	var got []snapshot.ID
	for _, n := range g.ByID() {
		got = append(got, g.IDs[n])
	}
	if !slices.Equal(got, slices.Sorted(slices.Values(g.IDs))) {
		t.Error("not in the order of ids")
	}
}

func BenchmarkRead(b *testing.B) {
	text := sample("node24.heaptimeline")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		must(read(text))
	}
}

func ExampleReadFile() {
	g, err := snapshot.ReadFile(context.Background(), "../testdata/samples/chromium-1.heapsnapshot.gz", nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(g.NodeCount(), "nodes,", g.TotalSize(), "bytes")
	// Output: 29391 nodes, 1030012 bytes
}
