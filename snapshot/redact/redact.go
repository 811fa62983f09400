// Package redact takes the data out of heap snapshots, and leaves their sizes and structure.
//
// A snapshot has one table of strings for values, keys, names and sources alike, so each use of
// an entry is judged apart, and the table is built anew from the results. A name survives only
// with proof that it comes from code. All else gets a stand-in, which is a keyed hash: equal texts
// get equal stand-ins, so a redacted series can still be compared.
package redact

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/evidence"
)

// Redactor redacts one series. Learn must see every snapshot before Redact sees any, so that a
// name survives in all of them or in none. It is not safe for concurrent use.
type Redactor struct {
	vocabulary
	standIns
	forms
}

// New returns a Redactor with a random key, which it never reveals.
func New() *Redactor { return &Redactor{newVocabulary(), newStandIns(), newForms()} }

// Series redacts snapshots with one key, and hands each to write. It has one in memory at a
// time, so it reads all but the first twice.
func Series(ctx context.Context, sources []diff.Source, write func(index int, g *snapshot.Graph) error) (err error) {
	r := New()
	var g *snapshot.Graph
	for _, source := range slices.Backward(sources) {
		if g, err = source.Read(ctx); err != nil {
			return err
		}
		code := evidence.Open(g, evidence.Options{Series: []string{source.Name}})
		r.Learn(g, code)
		code.Close()
	}
	for i, source := range sources {
		if i > 0 {
			if g, err = source.Read(ctx); err != nil {
				return err
			}
		}
		r.Redact(g)
		if err := write(i, g); err != nil {
			return err
		}
	}
	return nil
}

// Redact rewrites g in place.
func (r *Redactor) Redact(g *snapshot.Graph) {
	w := &rewriter{Redactor: r, g: g, interned: map[string]snapshot.Name{}}
	w.table.Add("<dummy>") // DevTools takes the first entry for "no name"
	w.nodes()
	w.edges()
	w.tables()
	g.Strings = w.table
}

// role is what an entry of the string table is used as.
type role uint8

const (
	dataRole     role = iota // a string's contents, or the source of a regular expression
	constantRole             // a string that compiled code refers to
	sourceRole               // of a script
	propertyRole
	variableRole
	functionRole
	classRole
	scriptRole
	codeRole
	labelRole     // of one of the runtime's own nodes
	edgeLabelRole // of one of its own edges
	kindRole      // of a node whose name only tells its kind
	roles
)

// rewriter builds one graph's new string table.
type rewriter struct {
	*Redactor
	g        *snapshot.Graph
	table    snapshot.Strings
	known    [roles][]snapshot.Name // indexed by the old Name; 0 until it is met in that role
	interned map[string]snapshot.Name
}

// rename returns the new entry for one use of an old one.
func (w *rewriter) rename(as role, name snapshot.Name) snapshot.Name {
	if w.known[as] == nil {
		w.known[as] = make([]snapshot.Name, w.g.Strings.Len()) // mostly never touched, and so never paid for
	}
	known := &w.known[as][name]
	if *known == 0 {
		*known = w.decide(as, name)
	}
	return *known
}

func (w *rewriter) decide(as role, name snapshot.Name) snapshot.Name {
	if as == dataRole {
		raw := w.g.Strings.Raw(name)
		return w.table.Add(w.standInFor(raw, decodedLength(raw)))
	}
	text, ok := w.spell(as, w.g.Strings.Text(name))
	if !ok {
		return w.rename(dataRole, name) // a key and its string must stay one entry
	} else if as == edgeLabelRole {
		return w.table.Add(text) // mostly the numbers of slots, of which there are millions
	}
	entry, ok := w.interned[text]
	if !ok {
		entry = w.table.Add(text)
		w.interned[text] = entry
	}
	return entry
}

func (w *rewriter) nodes() {
	g := w.g
	constants, sources := column.NewBits(g.NodeCount()), column.NewBits(g.NodeCount())
	for n, t := range g.Types {
		if t != snapshot.Code || g.Strings.HasPrefix(g.Names[n], "system / Feedback") { // an inline cache remembers keys too
			continue
		}
		for e, link := range g.Edges(snapshot.Node(n)) {
			if constants.Add(uint32(link.To())); link.Type() == snapshot.InternalEdge && g.Strings.Is(g.EdgeNames[e], "source") {
				sources.Add(uint32(link.To()))
			}
		}
	}
	for n := range snapshot.Node(g.NodeCount()) {
		as := roleOf(g, n)
		if g.Types[n] == snapshot.String && sources.Has(uint32(n)) {
			as = sourceRole
		} else if g.Types[n] == snapshot.String && constants.Has(uint32(n)) {
			as = constantRole
		}
		g.Names[n] = w.rename(as, g.Names[n])
	}
}

func roleOf(g *snapshot.Graph, n snapshot.Node) role {
	switch g.Types[n] {
	case snapshot.String, snapshot.RegExp:
		return dataRole
	case snapshot.Closure:
		return functionRole
	case snapshot.Object:
		return classRole
	case snapshot.Hidden, snapshot.Array, snapshot.Native, snapshot.Synthetic, snapshot.ObjectShape:
		return labelRole
	case snapshot.Code:
		if _, ok := g.Follow(n, snapshot.InternalEdge, "source"); ok {
			return scriptRole
		} else if _, ok := g.Follow(n, snapshot.InternalEdge, "name_or_scope_info"); ok {
			return functionRole
		}
		return codeRole
	}
	return kindRole
}

func (w *rewriter) edges() {
	g := w.g
	for n := range snapshot.Node(g.NodeCount()) {
		var highest snapshot.Name
		for e, link := range g.Edges(n) {
			switch name := &g.EdgeNames[e]; link.Type() {
			case snapshot.HiddenEdge:
			case snapshot.ElementEdge:
				highest = max(highest, *name)
			case snapshot.PropertyEdge:
				*name = w.rename(propertyRole, *name)
			case snapshot.ContextEdge:
				*name = w.rename(variableRole, *name)
			case snapshot.WeakKeyEdge, snapshot.WeakTableEdge:
				*name = w.table.Add(pairName(g, n, e))
			default:
				*name = w.rename(edgeLabelRole, *name)
			}
		}
		if int(highest) > len(g.Out(n)) {
			renumber(g, n)
		}
	}
}

// renumber closes the gaps among an object's elements. Their indexes are keys, such as account numbers.
func renumber(g *snapshot.Graph, n snapshot.Node) {
	index := snapshot.Name(0)
	for e, link := range g.Edges(n) {
		if link.Type() == snapshot.ElementEdge {
			g.EdgeNames[e] = index
			index++
		}
	}
}

// pairName names the edge of a WeakMap's entry by ids alone.
func pairName(g *snapshot.Graph, owner snapshot.Node, e snapshot.Edge) string {
	common, table := g.Pair(e)
	keyPart, _, _ := bytes.Cut(common, []byte(") -> value ("))
	key, _ := strconv.ParseUint(string(keyPart[bytes.LastIndexByte(keyPart, '@')+1:]), 10, 32) // 0 will do for a garbled name
	return snapshot.PairName(int(e-g.FirstEdge[owner])+1, "*", snapshot.ID(key), "*", g.IDs[g.Links[e].To()], table)
}

// tables rewrites allocation stacks, and what the built-in engine adds.
func (w *rewriter) tables() {
	for i := range w.g.TraceFunctions {
		f := &w.g.TraceFunctions[i]
		f.Name, f.Script = w.rename(functionRole, f.Name), w.rename(scriptRole, f.Script)
	}
	engine := w.g.Engine
	if engine == nil {
		return
	}
	for i := range engine.Sites {
		site := &engine.Sites[i]
		site.Script, site.Property = w.rename(scriptRole, site.Script), w.rename(propertyRole, site.Property)
	}
	for i := range engine.Properties {
		engine.Properties[i].Name = w.rename(propertyRole, engine.Properties[i].Name)
	}
}
