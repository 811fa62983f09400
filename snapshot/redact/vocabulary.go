package redact

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/internal/scope"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/evidence"
)

// vocabulary is the names that are proven to come from code.
type vocabulary struct {
	words   map[string]bool
	scripts map[string]bool
	// quoted has, for each source that was parsed, the keys that it writes in quotes.
	quoted map[string]map[string]bool
}

func newVocabulary() vocabulary {
	v := vocabulary{map[string]bool{}, map[string]bool{}, map[string]map[string]bool{}}
	// What V8, Node and JavaScriptCore call their own objects, where no function may prove it.
	for word := range strings.FieldsSeq(`__proto__ native_bind global Window Generator AsyncGenerator Iterator Helper Module
		Math JSON Reflect Atomics Intl WebAssembly JSLexicalEnvironment JSModuleEnvironment
		Object Array Map Set WeakMap WeakSet Promise`) {
		v.words[word] = true
	}
	return v
}

// Learn notes the names that g, and the sources that code finds for it, prove to come from code.
func (v *vocabulary) Learn(g *snapshot.Graph, code *evidence.Code) {
	sources := code.Sources()
	v.parse(slices.Collect(maps.Values(sources)))
	quoted := map[uint32]map[string]bool{} // by script id
	for id, source := range sources {
		quoted[id] = v.quoted[source]
	}
	proven, judged := column.NewBits(g.Strings.Len()), column.NewBits(g.Strings.Len())
	for n := range snapshot.Node(g.NodeCount()) {
		switch name := g.Names[n]; g.Types[n] {
		case snapshot.Closure:
			if judged.Has(uint32(name)) || !hasCompiledName(g, n) {
				continue
			}
			judged.Add(uint32(name))
			// A function takes its name from its key, even one in quotes.
			if at, _ := g.LocationOf(n); !quoted[at.ScriptID][g.Name(n)] {
				proven.Add(uint32(name))
			}
		case snapshot.Code:
			v.learnCode(g, n, proven)
		case snapshot.Synthetic:
			if g.Strings.Is(name, "(Read-only roots)") || g.Strings.Is(name, "(Eternal handles)") {
				addStrings(g, n, proven) // built into V8, and into Node
			}
		}
	}
	for e, link := range g.Links {
		if link.Type() == snapshot.ContextEdge {
			proven.Add(uint32(g.EdgeNames[e]))
		}
	}
	for name := range snapshot.Name(g.Strings.Len()) {
		if proven.Has(uint32(name)) {
			v.add(g.Strings.Text(name))
		}
	}
}

// hasCompiledName reports whether a closure is named as in its source, as all of V8's are. Other
// engines tell a name that it got while the program ran, from a computed key for one.
func hasCompiledName(g *snapshot.Graph, closure snapshot.Node) bool {
	if g.Engine == nil {
		return !g.FromBun()
	}
	shared, isScripted := g.Follow(closure, snapshot.InternalEdge, "shared")
	return !isScripted || g.Name(shared) == g.Name(closure)
}

func (v *vocabulary) add(name string) {
	isOther := func(r rune) bool { return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if word := strings.TrimPrefix(name, "#"); word != "" && !unicode.IsDigit(rune(word[0])) && !strings.ContainsFunc(word, isOther) {
		v.words[name] = true
	}
}

// learnCode notes a script's name, or the constants of a function of the runtime, whose source is public.
func (v *vocabulary) learnCode(g *snapshot.Graph, n snapshot.Node, proven column.Bits) {
	var script, bytecode snapshot.Node
	for e, link := range g.Edges(n) {
		if link.Type() != snapshot.InternalEdge {
			continue
		}
		switch string(g.Strings.Raw(g.EdgeNames[e])) {
		case "source":
			v.scripts[strings.TrimPrefix(g.Name(n), scriptPrefix)] = true
		case "script", "script_or_debug_info":
			script = link.To()
		case "function_data", "trusted_function_data":
			bytecode = link.To()
		}
	}
	if bytecode == snapshot.Root || !evidence.IsRuntimeScript(strings.TrimPrefix(g.Name(script), scriptPrefix)) {
		return
	}
	if interpreted, ok := g.Follow(bytecode, snapshot.InternalEdge, "interpreter_data"); ok { // it was baseline code
		bytecode = interpreted
	}
	for _, link := range g.Out(bytecode) {
		if g.Strings.Is(g.Names[link.To()], "(constant pool)") {
			addStrings(g, link.To(), proven)
		}
	}
}

func addStrings(g *snapshot.Graph, n snapshot.Node, names column.Bits) {
	for _, link := range g.Out(n) {
		if g.Types[link.To()] == snapshot.String {
			names.Add(uint32(g.Names[link.To()]))
		}
	}
}

// parse notes the variables, and the names after a dot, of the sources that are new, on all cores.
func (v *vocabulary) parse(sources []string) {
	pending := make(chan string, len(sources))
	slices.Sort(sources)
	for _, source := range slices.Compact(sources) {
		if v.quoted[source] == nil {
			pending <- source
		}
	}
	close(pending)
	var work sync.WaitGroup
	var noting sync.Mutex
	for range runtime.GOMAXPROCS(0) {
		work.Go(func() {
			for source := range pending {
				words, quoted := wordsIn(source)
				noting.Lock()
				v.quoted[source] = quoted
				maps.Copy(v.words, words)
				noting.Unlock()
			}
		})
	}
	work.Wait()
}

// wordsIn returns nothing for a source that does not parse.
func wordsIn(source string) (words, quoted map[string]bool) {
	for _, goal := range []scope.Goal{scope.FunctionBody, scope.Module} {
		found := map[bool]map[string]bool{false: {}, true: {}}
		note := func(name string, isQuoted bool) { found[isQuoted][name] = true }
		if _, err := scope.Parse("", source, scope.Options{Goal: goal, Word: note}); err == nil {
			return found[false], found[true]
		}
	}
	return nil, map[string]bool{}
}
