package inspect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// StringsVersion is the version of a StringReport's JSON form.
const StringsVersion = 1

// StringReport tells where a heap's strings waste memory. It has their contents.
type StringReport struct {
	Version int `json:"version"`
	// Count and Size are of all the strings, or of those that match.
	Count int    `json:"count"`
	Size  uint64 `json:"size"`
	// WastedSize is what keeping one copy of each text would save.
	WastedSize uint64 `json:"wastedSize"`
	// UnprovenSize is what would be saved besides, if long strings that start alike are alike.
	UnprovenSize uint64          `json:"unprovenSize"`
	Duplicates   List[Duplicate] `json:"duplicates"` // by wasted bytes
	Largest      List[String]    `json:"largest"`
	Notes        []string        `json:"notes"`
}

// String is one string, with its holder.
type String struct {
	ID snapshot.ID `json:"id"`
	// Text is its start. It ends in … if there is more.
	Text string `json:"text"`
	// Size includes the pieces of a concatenated string, and the parent that a slice keeps.
	Size   uint64       `json:"size"`
	Kind   string       `json:"kind"` // V8's type
	Holder place.Holder `json:"holder"`

	Node snapshot.Node `json:"-"`
}

// Duplicate is a text that several strings have. Its String is one at the place that has most.
type Duplicate struct {
	String
	Copies     int    `json:"copies"`
	WastedSize uint64 `json:"wastedSize"`
	// Proven is false if the snapshot has only the start of the strings, which are of one size.
	Proven bool `json:"proven"`
}

// previewLength is how many characters of a string a report has.
const previewLength = 200

// ReportStrings finds the duplicates and the largest among the strings that match, or among all
// if match is nil.
func (h *Heap) ReportStrings(match *regexp.Regexp, page Page) *StringReport {
	r := &StringReport{Version: StringsVersion, Notes: []string{}}
	var work sync.WaitGroup
	work.Go(func() { h.places() })
	flat := h.flatStrings(match)
	groups := h.groupCopies(flat)
	work.Wait()
	for _, g := range groups {
		if g.proven {
			r.WastedSize += g.wasted()
		} else {
			r.UnprovenSize += g.wasted()
		}
	}
	shown := Select(groups, page, func(g *copies) (uint64, bool) { return g.wasted(), true })
	h.WithTracer(true, func(t *place.Tracer) {
		r.Duplicates = List[Duplicate]{shown.Total, shown.Offset, []Duplicate{}}
		for _, g := range shown.Items {
			example := h.describeString(t, commonest(t.Map, g.nodes), g.size/uint64(len(g.nodes)))
			r.Duplicates.Items = append(r.Duplicates.Items, Duplicate{example, len(g.nodes), g.wasted(), g.proven})
		}
		whole, unlisted := flat, column.NewBits(h.NodeCount())
		if match == nil {
			whole = h.wholeStrings(t.Map)
			h.addRuntimeSources(unlisted, t.Map, flat)
		}
		r.Largest, r.Size = h.largestStrings(t, whole, unlisted, page)
		r.Count = len(whole)
	})
	return r
}

// flatStrings returns the strings that have characters of their own, and that match unless match is nil.
func (h *Heap) flatStrings(match *regexp.Regexp) []snapshot.Node {
	if match != nil {
		return h.nodesNamed(snapshot.String, h.namesMatching(match))
	}
	return h.nodesWhere(snapshot.String, func(snapshot.Node) bool { return true })
}

// wholeStrings returns the strings that are not only a piece of another.
func (h *Heap) wholeStrings(m *place.Map) []snapshot.Node {
	whole := func(n snapshot.Node) bool { return !m.IsPart(n) }
	return slices.Concat(h.nodesWhere(snapshot.String, whole), h.nodesWhere(snapshot.ConsString, whole), h.nodesWhere(snapshot.SlicedString, whole))
}

// addRuntimeSources adds the sources of the runtime's own modules to a set. They would top the list
// of any small heap. Node keeps those that it has not compiled too, as strings outside the heap.
func (h *Heap) addRuntimeSources(set column.Bits, m *place.Map, flat []snapshot.Node) {
	for _, n := range flat {
		if m.Internal(m.At(n)) && h.flatSize(n) != h.Sizes.Of(n) {
			set.Add(uint32(n))
		}
	}
	for _, n := range h.nodesWhere(snapshot.Code, func(snapshot.Node) bool { return true }) {
		if source, ok := h.Follow(n, snapshot.InternalEdge, "source"); ok && place.IsRuntimeScript(strings.TrimPrefix(h.Name(n), "system / Script / ")) {
			set.Add(uint32(source))
		}
	}
}

func (h *Heap) largestStrings(t *place.Tracer, nodes []snapshot.Node, unlisted column.Bits, page Page) (List[String], uint64) {
	sizes := column.Make[uint64](len(nodes))
	column.Split(len(nodes), func(from, to int) {
		for i := from; i < to; i++ {
			sizes[i] = h.sizeWithPieces(t.Map, nodes[i])
		}
	})
	var total uint64
	for _, size := range sizes {
		total += size
	}
	ranked := rank(len(nodes), page, func(r *ranking, from, to int) {
		for i := from; i < to; i++ {
			if n := uint32(nodes[i]); !unlisted.Has(n) {
				r.add(sizes[i], n)
			}
		}
	})
	return listOf(ranked, func(n uint32) String {
		return h.describeString(t, snapshot.Node(n), h.sizeWithPieces(t.Map, snapshot.Node(n)))
	}), total
}

func (h *Heap) describeString(t *place.Tracer, n snapshot.Node, size uint64) String {
	return String{h.IDs[n], h.textOf(n, previewLength), size, h.TypeNames[h.Types[n]], t.HolderOf(wholeOf(t.Map, n)), n}
}

// wholeOf returns the string that n is a piece of, or else n.
func wholeOf(m *place.Map, n snapshot.Node) snapshot.Node {
	for m.IsPart(n) && m.Graph().Types[m.From(n)].IsString() {
		n = m.From(n)
	}
	return n
}

// flatSize returns a flat string's bytes, also where its characters are outside the heap.
func (h *Heap) flatSize(n snapshot.Node) uint64 {
	size := h.Sizes.Of(n)
	if links := h.Out(n); len(links) > 1 {
		for _, link := range links {
			if to := link.To(); h.Types[to] == snapshot.Native && h.Strings.Is(h.Names[to], "system / ExternalStringData") {
				size += h.Sizes.Of(to)
			}
		}
	}
	return size
}

// sizeWithPieces returns the bytes of a string, and of the strings whose path leads through it.
func (h *Heap) sizeWithPieces(m *place.Map, n snapshot.Node) (size uint64) {
	var room [8]snapshot.Node
	for stack := append(room[:0], n); len(stack) > 0; {
		n, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if h.Types[n] == snapshot.String {
			size += h.flatSize(n)
			continue
		}
		size += h.Sizes.Of(n)
		pushed := len(stack)
		for _, link := range h.Out(n) {
			if to := link.To(); m.From(to) == n && m.IsPart(to) && !slices.Contains(stack[pushed:], to) {
				stack = append(stack, to)
			}
		}
	}
	return size
}

// copies is two or more flat strings that the snapshot cannot tell apart.
type copies struct {
	nodes       []snapshot.Node
	size, least uint64 // of all, and of the smallest
	proven      bool
}

func (c *copies) wasted() uint64 { return c.size - c.least }

// groupCopies finds the duplicates among flat strings.
func (h *Heap) groupCopies(flat []snapshot.Node) []copies {
	// V8 writes each text once, so that equal texts have one name. The built-in engine does not.
	nameOf := func(n snapshot.Node) snapshot.Name { return h.Names[n] }
	if h.Engine != nil {
		first, names := map[string]snapshot.Name{}, make([]snapshot.Name, h.Strings.Len())
		for _, n := range flat {
			text := string(h.Strings.Raw(h.Names[n]))
			if _, ok := first[text]; !ok {
				first[text] = h.Names[n]
			}
			names[h.Names[n]] = first[text]
		}
		nameOf = func(n snapshot.Node) snapshot.Name { return names[h.Names[n]] }
	}
	// A counting sort of the strings whose name is not theirs alone.
	const single = ^uint32(0)
	next := column.Make[uint32](h.Strings.Len())
	for _, n := range flat {
		next[nameOf(n)]++
	}
	total := uint32(0)
	for name, count := range next {
		if next[name] = single; count > 1 {
			next[name], total = total, total+count
		}
	}
	sorted := column.Make[snapshot.Node](int(total))
	for _, n := range flat {
		if at := &next[nameOf(n)]; *at != single {
			sorted[*at] = n
			*at++
		}
	}
	var groups []copies
	start := uint32(0)
	for _, end := range next {
		if end != single {
			groups, start = h.appendCopies(groups, sorted[start:end]), end
		}
	}
	return groups
}

// appendCopies adds the duplicates among strings with one name. Those that are cut differ if their
// sizes do, or the lengths that Chrome and Deno give.
func (h *Heap) appendCopies(groups []copies, nodes []snapshot.Node) []copies {
	add := func(nodes []snapshot.Node, proven bool) {
		if len(nodes) < 2 {
			return
		}
		g := copies{nodes: nodes, least: h.flatSize(nodes[0]), proven: proven}
		for _, n := range nodes {
			size := h.flatSize(n)
			g.size, g.least = g.size+size, min(g.least, size)
		}
		groups = append(groups, g)
	}
	if !h.isCut(slices.MaxFunc(nodes, func(a, b snapshot.Node) int { return cmp.Compare(h.Sizes.Of(a), h.Sizes.Of(b)) })) {
		add(nodes, true)
		return groups
	}
	compare := func(a, b snapshot.Node) int {
		if order := cmp.Compare(h.flatSize(a), h.flatSize(b)); order != 0 {
			return order
		}
		return cmp.Compare(h.noted(a, "length"), h.noted(b, "length"))
	}
	slices.SortStableFunc(nodes, compare)
	for start, end := 0, 1; start < len(nodes); end++ {
		if end == len(nodes) || compare(nodes[start], nodes[end]) != 0 {
			add(nodes[start:end], false)
			start = end
		}
	}
	return groups
}

// noted returns the name of a number that Chrome or Deno note on a node, or 0.
func (h *Heap) noted(n snapshot.Node, what string) snapshot.Name {
	if number, ok := h.Follow(n, snapshot.InternalEdge, what); ok {
		if value, ok := h.Follow(number, snapshot.InternalEdge, "value"); ok {
			return h.Names[value]
		}
	}
	return 0
}

// commonest returns one of some nodes at the place that has most of them, if possible not the runtime's.
func commonest(m *place.Map, nodes []snapshot.Node) snapshot.Node {
	const enough = 1000
	counts := map[place.ID]int{}
	best := nodes[0]
	for i := 0; i < len(nodes); i += len(nodes)/enough + 1 {
		if at := m.At(nodes[i]); !m.Internal(at) {
			if counts[at]++; counts[at] > counts[m.At(best)] {
				best = nodes[i]
			}
		}
	}
	return best
}
