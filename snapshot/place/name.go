package place

import (
	"slices"
	"strings"
	"unicode"

	"github.com/heapscope/heapscope/snapshot"
)

const mostWords = 8

// segment is an expression that a developer could type: a variable and the accesses after it.
type segment []string

func (s segment) String() string { return strings.Join(s, "") }

// nameSegments spells out a path. Each variable starts a new segment, as no expression leads
// through a closure.
func nameSegments(root Root, steps []Step) []segment {
	var segments []segment
	var current segment
	for _, step := range steps {
		switch {
		case step.Repeat > 1 && step.Kind != VariableStep, step.Edge == "__proto__":
		case step.Kind == VariableStep:
			if len(current) > 0 {
				segments = append(segments, current[:1])
			}
			current = segment{step.Edge}
		case step.Kind == WeakStep:
			current = segment{step.Edge + ".get(" + current.String() + ")"}
		case len(current) == 0 && root.Kind == GlobalRoot && step.Kind == PropertyStep && isIdentifier(step.Edge):
			current = segment{step.Edge}
		case len(current) == 0 && root.Kind == GlobalRoot:
			current = segment{root.Name, access(step)}
		case len(current) == 0:
			current = segment{step.Class} // native code and the stack have no names for what they hold
		default:
			current = append(current, access(step))
		}
	}
	if len(current) == 0 {
		current = segment{portableName(root.Name)}
	}
	return append(segments, current)
}

func access(step Step) string {
	name, isSymbol := strings.CutPrefix(step.Edge, "<symbol ")
	switch {
	case step.Kind == EntryStep:
		return step.Edge
	case step.Kind != PropertyStep:
		return ""
	case isSymbol:
		return "[" + shorten(strings.TrimSuffix(name, ">")) + "]"
	case isIdentifier(strings.TrimPrefix(name, "#")):
		return "." + name
	}
	return `["` + shorten(name) + `"]`
}

func isWordRune(r rune) bool {
	return r == '_' || r == '$' || r == '#' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func isIdentifier(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r == '#' || !isWordRune(r) })
}

func countWords(text string) int {
	return len(strings.FieldsFunc(text, func(r rune) bool { return !isWordRune(r) }))
}

// fit joins the first and last segments in so many words. What must go goes from the middle, as
// the start says whose it is and the end says what it is.
func fit(segments []segment, words int) string {
	parts := slices.Clone(segments[len(segments)-1])
	if first := segments[0]; len(segments) > 1 && first[0] != parts[0] {
		parts = slices.Insert(parts, 0, first[0]+" → ")
	}
	for gap := false; countWords(parts.String()) > words && len(parts) > 2; gap = true {
		if gap {
			parts = slices.Delete(parts, 2, 3)
		} else {
			parts[1] = "…"
		}
	}
	return parts.String()
}

// holderOf names what holds a trace's pile.
func (t *Tracer) holderOf(trace *Trace, list mechanism) Holder {
	named := trace.Path[:trace.Cut()+1]
	if last := len(named) - 1; last > 0 && (named[last].Kind == EntryStep || named[last].Kind == InternalStep) {
		named = named[:last] // the collection, not its entry
	}
	suffix := ""
	if list.cause != "" {
		named, suffix = t.beforeList(trace, named, list)
	}
	h := Holder{Class: trace.Member().Class, Location: t.locateHolder(trace.Root, named)}
	if len(named) > 0 {
		h.Class = named[len(named)-1].Class
	}
	inProgram := t.isProgramRoot(trace.Root) || slices.ContainsFunc(named, func(s Step) bool {
		return s.Kind == VariableStep && h.Location != nil && !IsRuntimeScript(h.Location.File)
	})
	// Blink's lists hang off the window or the document by no name at all.
	unnamed := !slices.ContainsFunc(trace.Path, func(s Step) bool { return s.Kind != InternalStep }) ||
		trace.Path[trace.Cut()].Kind == InternalStep && trace.Callback != nil && !inProgram
	ownsList := trace.Root.Kind != GlobalRoot || list.cause != ""
	switch {
	case list.cause == Timer:
		h.Name = t.timerName(trace) + callbackName(trace)
	case unnamed && !ownsList:
		h.Name = trace.Class + callbackName(trace)
	case trace.Callback != nil && !inProgram && ownsList:
		suffix += callbackName(trace)
		h.Name = fit(nameSegments(trace.Root, named), mostWords-countWords(suffix)) + suffix
	default:
		if trace.Cause == Chain {
			suffix = linkName(trace)
		}
		segments := nameSegments(trace.Root, named)
		if len(segments) > 1 && inProgram && IsRuntimeScript(trace.Root.Name) {
			segments = segments[1:] // Nobody knows the runtime's variables by name.
		}
		h.Name = fit(segments, mostWords-countWords(suffix)) + suffix
		if h.Location != nil || trace.Callback == nil {
			return h
		}
	}
	if trace.Callback != nil {
		h.Location = t.quoted(*trace.Callback)
	}
	return h
}

// beforeList returns the steps up to the owner of a runtime's list, and words for the list.
// An emitter's lists are ordinary properties, which name themselves.
func (t *Tracer) beforeList(trace *Trace, named []Step, list mechanism) ([]Step, string) {
	// The owner may be beyond the steps that have names, as the promise behind a resolve function is.
	owner := min(slices.IndexFunc(trace.Path, func(s Step) bool { return s.Node == list.from }), len(named)-1)
	rest := trace.Path[owner+1:]
	switch {
	case list.cause == Promise:
		return named[:owner+1], ".then callbacks"
	case list.cause != Listener || rest[0].Edge == "_events":
		return named, ""
	}
	for _, step := range rest {
		if event, ok := strings.CutPrefix(step.Edge, `["`); ok && countWords(event) <= 2 {
			return named[:owner+1], ` "` + strings.TrimSuffix(event, "]") + " listeners"
		}
	}
	return named[:owner+1], " listeners"
}

func (t *Tracer) timerName(trace *Trace) string {
	timer := trace.Member().Node
	if _, isNode := t.g.Follow(timer, snapshot.PropertyEdge, "_onTimeout"); !isNode {
		return "timer callback"
	}
	// A repeating timer's _repeat is a number, which mostly has no edge. The other's is null.
	if repeat, ok := t.g.Follow(timer, snapshot.PropertyEdge, "_repeat"); ok && t.g.Types[repeat] != snapshot.Number {
		return "setTimeout callback"
	}
	return "setInterval callback"
}

// callbackName names the program's part of what a runtime's list holds: the callback, and the
// variable through which it keeps the most.
func callbackName(trace *Trace) string {
	if trace.Callback == nil {
		return ""
	}
	name := ""
	if function := trace.Callback.Detail; isIdentifier(function) {
		name = " → " + function
	}
	after := slices.IndexFunc(trace.Keeps, func(s Step) bool { return s.Node == trace.Callback.Node })
	for _, step := range trace.Keeps[after+1:] {
		if step.Kind == VariableStep && step.Edge == "this" && isIdentifier(step.Class) {
			return name + " → " + step.Class // something to search for
		} else if step.Kind == VariableStep {
			return name + " → " + step.Edge
		}
	}
	return name
}

// linkName returns the property that joins the links of a list.
func linkName(trace *Trace) string {
	for _, step := range trace.Path[trace.Cut()+1:] {
		if step.Kind == PropertyStep {
			return access(step) + "…"
		}
	}
	return ""
}

// locateHolder returns the best that is known of where a holder is declared: the
// user's own code before a library's, and a line before a whole file.
func (t *Tracer) locateHolder(root Root, named []Step) *Location {
	var candidates []*Location
	if root.Kind == ScriptRoot && root.Name != unnamedScript {
		candidates = append(candidates, &Location{File: root.Name})
	}
	for i, step := range named {
		if i == len(named)-1 || step.Location == nil {
			continue
		}
		// A closure is defined next to its variables, and a constructor makes the fields.
		candidates = append(candidates, step.Location)
	}
	var best *Location
	for _, at := range candidates {
		if best == nil || foreignness(at.File) <= foreignness(best.File) {
			best = at
		}
	}
	// The line that a source gives beats a nearby one, unless only that one is in the user's code.
	if declared := t.declaration(root, named); declared != nil && (best == nil || best.Line == 0 || foreignness(declared.File) <= foreignness(best.File)) {
		return declared
	}
	return best
}

// foreignness is 0 for the user's own script, 1 for a library's and 2 for the runtime's.
func foreignness(file string) int {
	switch {
	case IsRuntimeScript(file):
		return 2
	case isLibrary(file):
		return 1
	}
	return 0
}

// Foreignness ranks a holder by how hard it is for the user to change: 0 in the user's own
// scripts, 1 in a library, 2 in the runtime, and 3 if it is not known where.
func (h Holder) Foreignness() int {
	if h.Location == nil {
		return 3
	}
	return foreignness(h.Location.File)
}
