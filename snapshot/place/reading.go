package place

import (
	"bytes"
	"slices"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// reading turns the names of one graph into a Table's symbols, each name once.
type reading struct {
	g *snapshot.Graph
	*Table

	// Most names are the contents of strings, and never get a meaning.
	meaningOf []uint32 // indexed by Name: an index into meanings, whose first stays empty
	meanings  []nameSymbols
	byType    []symbol    // indexed by NodeType; noSymbol where the name decides
	inCode    column.Bits // the names that compiled code mentions
}

// nameSymbols has what a name means in each of its uses, or noSymbol if that is not yet known.
// other has the latest of the rarer uses.
type nameSymbols struct{ class, function, property, other symbol }

func newReading(g *snapshot.Graph, t *Table) reading {
	r := reading{g: g, Table: t, meaningOf: column.Make[uint32](g.Strings.Len()), meanings: make([]nameSymbols, 1), inCode: namesInCode(g)}
	r.byType = make([]symbol, len(g.TypeNames))
	for i, name := range g.TypeNames {
		switch nodeType := snapshot.NodeType(i); {
		case nodeType.IsString():
			r.byType[i] = classString
		case nodeType == snapshot.ObjectShape, nodeType == snapshot.Code && !g.FromBun():
			r.byType[i] = classInternal
		case nodeType != snapshot.Object && nodeType != snapshot.Native && nodeType != snapshot.Hidden &&
			nodeType != snapshot.Synthetic && nodeType != snapshot.Closure && nodeType != snapshot.Code:
			r.byType[i] = t.intern(word{classWord, "(" + name + ")"})
		}
	}
	return r
}

// namesInCode finds the strings in constant pools and object literals. A property with such a
// name is a field. Any other may be a key, which is data and may be a secret.
func namesInCode(g *snapshot.Graph) column.Bits {
	names := column.NewBits(g.Strings.Len())
	for n, t := range g.Types {
		if t != snapshot.Code {
			continue
		}
		for e, link := range g.Edges(snapshot.Node(n)) {
			if g.Types[link.To()] != snapshot.String {
				continue
			}
			name := uint32(g.Names[link.To()])
			if !names.Has(name) && link.Type() != snapshot.WeakEdge && !isScriptText(g, e) && !learnsAtRunTime(g.Strings.Raw(g.Names[n])) {
				names.Add(name)
			}
		}
	}
	return names
}

func isScriptText(g *snapshot.Graph, e snapshot.Edge) bool {
	name := g.EdgeNames[e]
	return !g.Links[e].Type().Numbered() && (g.Strings.Is(name, "name") || g.Strings.Is(name, "source"))
}

// known returns what is known of a name so far.
func (r *reading) known(name snapshot.Name) *nameSymbols { return &r.meanings[r.meaningOf[name]] }

// learn is known, for a caller that may add to it before it asks for another name.
func (r *reading) learn(name snapshot.Name) *nameSymbols {
	if r.meaningOf[name] == 0 {
		r.meaningOf[name] = uint32(len(r.meanings))
		r.meanings = column.Append(r.meanings, nameSymbols{})
	}
	return r.known(name)
}

func (r *reading) classOf(n snapshot.Node) symbol {
	t := r.g.Types[n]
	if s := r.byType[t]; s != noSymbol {
		return s
	}
	if s := r.known(r.g.Names[n]).class; s != noSymbol && t == snapshot.Object {
		return s
	}
	return r.classByName(t, r.g.Names[n])
}

func (r *reading) classByName(t snapshot.NodeType, name snapshot.Name) symbol {
	known := r.learn(name)
	switch t {
	case snapshot.Code:
		if isScope(string(r.g.Strings.Raw(name))) {
			return classScope
		}
		return classInternal
	case snapshot.Closure:
		if known.function == noSymbol {
			known.function = r.intern(word{functionWord, generalize(r.g.Strings.Text(name))})
		}
		return known.function
	}
	if known.class == noSymbol {
		known.class = r.intern(word{classWord, generalize(cleanName(r.g.Strings.Text(name)))})
		if r.is(known.class, internal) {
			known.class = classInternal
		}
	}
	return known.class
}

// labelOf returns the label of a strong edge. It may be labelDoubtful.
func (r *reading) labelOf(e snapshot.Edge, t snapshot.EdgeType) symbol {
	name := r.g.EdgeNames[e]
	switch t {
	case snapshot.ElementEdge, snapshot.HiddenEdge:
		return labelIndex
	case snapshot.WeakKeyEdge, snapshot.WeakTableEdge:
		return labelWeak
	case snapshot.PropertyEdge:
		known := &r.learn(name).property
		if *known == noSymbol {
			*known = r.propertyLabel(name)
		}
		return *known
	}
	kind := internalWord
	if t == snapshot.ContextEdge {
		kind = variableWord
	} else if r.meaningOf[name] == 0 && r.isSlot(name) {
		return labelIndex // a large table has millions of these names, which are not worth remembering
	}
	known := &r.learn(name).other
	if was := r.words[*known].kind; *known == noSymbol || was != kind && (was != specialWord || kind != internalWord) {
		*known = r.otherLabel(kind, name)
	}
	return *known
}

// isSlot reports whether an internal edge with that name is one of a table's numbered ones.
func (r *reading) isSlot(name snapshot.Name) bool {
	raw := r.g.Strings.Raw(name)
	return len(raw) == 0 || isDigit(raw[0])
}

func (r *reading) otherLabel(kind wordKind, name snapshot.Name) symbol {
	switch {
	case kind == internalWord && r.isSlot(name):
		return labelIndex
	case kind == internalWord && isStoreEdge(string(r.g.Strings.Raw(name))):
		return labelStore
	}
	return r.intern(word{kind, r.g.Strings.Text(name)})
}

func (r *reading) propertyLabel(name snapshot.Name) symbol {
	raw := r.g.Strings.Raw(name)
	switch {
	case r.inCode.Has(uint32(name)), bytes.HasPrefix(raw, []byte("<symbol")), bytes.HasPrefix(raw, []byte("#")), string(raw) == "__proto__":
		return r.field(name)
	case LooksLikeKey(raw):
		return labelKey
	}
	return labelDoubtful
}

func (r *reading) field(name snapshot.Name) symbol {
	return r.intern(word{propertyWord, r.g.Strings.Text(name)})
}

// doubtfulField returns the label of a doubtful name that has turned out to be a field's.
func (r *reading) doubtfulField(name snapshot.Name) symbol {
	known := &r.learn(name).other
	if r.words[*known].kind != propertyWord {
		*known = r.field(name)
	}
	return *known
}

// crowdedField is doubtfulField at a place that can have no more children. A name that is new can
// then get no place of its own, so it gets no symbol either.
func (r *reading) crowdedField(name snapshot.Name) symbol {
	if known, ok := r.symbols[word{propertyWord, string(r.g.Strings.Raw(name))}]; ok {
		return known
	}
	return labelKey
}

// LooksLikeKey reports whether nobody would give a field this name, so that it is taken for a key.
func LooksLikeKey(name []byte) bool {
	const longestField, mostDigits = 48, 1
	if bytes.HasPrefix(name, []byte("get ")) || bytes.HasPrefix(name, []byte("set ")) {
		name = name[len("get "):] // how V8 names an accessor's edges
	}
	digits := 0
	for _, c := range name {
		switch {
		case isDigit(c):
			digits++
		case c|0x20-'a' >= 26 && c != '_' && c != '$':
			return true
		}
	}
	return len(name) == 0 || len(name) > longestField || digits > mostDigits || isDigit(name[len(name)-1])
}

// looksLikeMap reports whether n's doubtful properties are keys: whether it is a plain object
// with very many, or with several whose values are all alike.
func (r *reading) looksLikeMap(n snapshot.Node) bool {
	const many = 200
	g := r.g
	if r.classOf(n) != classObject {
		return false
	}
	doubtful, alike, first := 0, true, snapshot.Root
	for e, link := range g.Edges(n) {
		if link.Type() != snapshot.PropertyEdge {
			continue
		}
		if label := r.labelOf(e, snapshot.PropertyEdge); label != labelDoubtful && label != labelKey {
			continue
		}
		to := link.To()
		if doubtful++; doubtful == 1 {
			first = to
		} else if doubtful == many {
			return true
		}
		alike = alike && g.Types[to] != snapshot.Closure && r.classOf(to) == r.classOf(first) && r.sameFields(to, first)
	}
	return alike && doubtful > 1
}

// sameFields compares the first property of two objects, which tells records from namespaces.
func (r *reading) sameFields(a, b snapshot.Node) bool {
	return r.classOf(a) != classObject || r.firstField(a) == r.firstField(b)
}

func (r *reading) firstField(n snapshot.Node) symbol {
	for e, link := range r.g.Edges(n) {
		if link.Type() == snapshot.PropertyEdge {
			return r.labelOf(e, snapshot.PropertyEdge)
		}
	}
	return noSymbol
}

// follow is Graph.Follow for an internal edge with that label.
func (r *reading) follow(n snapshot.Node, label symbol) (snapshot.Node, bool) {
	for i, link := range slices.Backward(r.g.Out(n)) {
		if link.Type() == snapshot.InternalEdge && r.labelOf(r.g.FirstEdge[n]+snapshot.Edge(i), snapshot.InternalEdge) == label {
			return link.To(), true
		}
	}
	return snapshot.Root, false
}

// hasProperty reports whether name is among n's first properties.
func (r *reading) hasProperty(n snapshot.Node, name snapshot.Name) bool {
	const enough = 32
	first := r.g.FirstEdge[n]
	for e := first; e < min(first+enough, r.g.FirstEdge[n+1]); e++ {
		if r.g.EdgeNames[e] == name && r.g.Links[e].Type() == snapshot.PropertyEdge {
			return true
		}
	}
	return false
}
