package place

import (
	"strings"

	"github.com/heapscope/heapscope/snapshot/class"
)

// symbol stands for an edge's label or a node's class in every snapshot of a Table.
type symbol uint32

// The symbols that the code knows by name.
const (
	noSymbol symbol = iota

	labelIndex // an element, or a slot of a table
	labelKey   // a key of an object that is used as a map
	labelWeak  // from a WeakMap's key to its value
	labelStore // to a backing store, which is part of its owner
	labelContext
	labelPrevious
	labelScript
	labelDoubtful // not a label: a property name that is a key if its owner looks like a map

	classString
	classInternal
	classScope
	classObject
	classLink // not a class: a plain object with the property that led to it
	classRest // whatever comes after mostChildren

	knownSymbols
	lastUnnamedLabel = labelWeak
)

// word is what a symbol stands for.
type word struct {
	kind wordKind
	text string
}

type wordKind uint8

const (
	specialWord wordKind = iota
	variableWord
	propertyWord
	internalWord
	classWord
	functionWord
)

// lexicon numbers words.
type lexicon struct {
	symbols map[word]symbol
	words   []word  // indexed by symbol
	traits  []trait // indexed by symbol
}

func newLexicon() lexicon {
	l := lexicon{symbols: map[word]symbol{}}
	for _, w := range [knownSymbols]word{
		labelIndex: {text: "[]"}, labelKey: {text: "[key]"}, labelWeak: {text: "[weak]"}, labelStore: {text: "store"},
		labelContext: {internalWord, "context"}, labelPrevious: {internalWord, "previous"},
		labelScript: {text: "script"}, labelDoubtful: {text: "?"},
		classString: {text: "(string)"}, classInternal: {text: "(internal)"},
		classScope: {classWord, "system / Context"}, classObject: {classWord, "Object"},
		classLink: {text: "(link)"}, classRest: {text: "(others)"},
	} {
		l.intern(w)
	}
	l.traits[classInternal] = internal
	return l
}

func (l *lexicon) intern(w word) symbol {
	s, ok := l.symbols[w]
	if !ok {
		s = symbol(len(l.words))
		l.symbols[w] = s
		l.words = append(l.words, w)
		l.traits = append(l.traits, 0)
		if w.kind == classWord {
			l.traits[s] = traitsOf(w.text)
		}
	}
	return s
}

func (l *lexicon) text(s symbol) string { return l.words[s].text }

func (l *lexicon) is(s symbol, t trait) bool { return l.traits[s]&t != 0 }

// cleanName removes what differs between two snapshots of one object, and an element's attributes.
func cleanName(name string) string {
	name = class.WithoutAttributes(strings.TrimPrefix(name, class.DetachedPrefix))
	prefix := ""
	for _, namespace := range []string{"system / ", "Node / "} {
		if strings.HasPrefix(name, namespace) {
			prefix, name = namespace, name[len(namespace):]
		}
	}
	for _, suffix := range []string{" / ", " (", " [JSGlobal"} {
		if before, _, found := strings.Cut(name, suffix); found && before != "" && before[0] != '(' {
			name = before
		}
	}
	return prefix + name
}

// generalize replaces each run of digits, so that generated names become one. Single digits
// before more letters stay, as in Uint8Array or V8Function.
func generalize(name string) string {
	if !strings.ContainsAny(name, "0123456789") || strings.HasSuffix(name, "Array") {
		return name
	}
	var general strings.Builder
	for i := 0; i < len(name); {
		end := i
		for end < len(name) && isDigit(name[end]) {
			end++
		}
		if end == i || end == i+1 && end < len(name) {
			general.WriteByte(name[i])
			i++
			continue
		}
		general.WriteByte('#')
		i = end
	}
	return general.String()
}

func isDigit(c byte) bool { return c-'0' < 10 }
