package evidence

import (
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/heapscope/heapscope/internal/scope"
	"github.com/heapscope/heapscope/snapshot"
)

// script is one compiled source text. All but its identity is found on first use.
type script struct {
	id   int
	node snapshot.Node // Root if the snapshot does not show it
	// name is a path or a URL. It is empty for code from eval or the Function constructor.
	name      string
	functions []*function

	searched bool
	text     *text // nil if no source was found
	// line and column are where the script starts in its file.
	line, column int
	// certain is set if text is what ran, and not a file that only looks like it.
	certain bool

	parsed  bool
	program *scope.Program // nil if text does not parse, or does not fit the heap
	// byPosition has the functions by each offset that V8 may give for them.
	byPosition   map[int][]*scope.Function
	initializers []*scope.Function
	// hoistedFromBlocks are the names of functions in blocks that sloppy code also declares outside
	// them. If the script was in fact a module, those names mean something else than it seems.
	hoistedFromBlocks map[string]bool
	// readers has the variables of the functions that are indexed; see readersOf.
	readers map[*scope.Variable][]*scope.Function
	indexed map[*scope.Function]bool
	// ran has the functions that were called between the snapshots, and those around them.
	ran map[*scope.Function]activity

	mapped    bool
	sourceMap *sourceMap
}

// findNode goes from one of the script's closures to its node.
func (s *script) findNode(g *snapshot.Graph, closure snapshot.Node) {
	shared, ok := g.Follow(closure, snapshot.InternalEdge, "shared")
	if !ok {
		return
	}
	for _, edge := range []string{"script", "script_or_debug_info"} {
		n, ok := g.Follow(shared, snapshot.InternalEdge, edge)
		if _, hasSource := g.Follow(n, snapshot.InternalEdge, "source"); !ok || !hasSource {
			continue
		}
		s.node = n
		s.name = strings.TrimPrefix(strings.TrimPrefix(g.Name(n), "system / Script"), " / ")
	}
}

// isRuntime tells the runtime's own code, which the user cannot change.
func (s *script) isRuntime() bool { return IsRuntimeScript(s.name) }

// IsRuntimeScript reports whether a script of that name is part of Node or Deno.
func IsRuntimeScript(name string) bool {
	return strings.HasPrefix(name, "node:") || strings.HasPrefix(name, "ext:") || strings.HasSuffix(name, PreloadName)
}

// PreloadName is the name of the script that a capture adds to a Node program.
const PreloadName = "heapscope-preload.cjs"

// flattened returns the node that has a concatenated string's contents, once it has been read.
func flattened(g *snapshot.Graph, n snapshot.Node) snapshot.Node {
	first, ok := g.Follow(n, snapshot.InternalEdge, "first")
	second, hasSecond := g.Follow(n, snapshot.InternalEdge, "second")
	if g.Types[n] == snapshot.ConsString && ok && (!hasSecond || g.Types[second] == snapshot.String && g.Name(second) == "") {
		return first
	}
	return n
}

// integer reads a number that newer versions of V8 attach to a node.
func integer(g *snapshot.Graph, n snapshot.Node, edge string) (int, bool) {
	holder, ok := g.Follow(n, snapshot.InternalEdge, edge)
	value, hasValue := g.Follow(holder, snapshot.InternalEdge, "value")
	if !ok || !hasValue {
		return 0, false
	}
	number, err := strconv.Atoi(g.Name(value))
	return number, err == nil
}

// source returns the script's text, or nil.
func (c *Code) source(s *script) *text {
	if s.searched {
		return s.text
	}
	s.searched = true
	if s.node == snapshot.Root || s.isRuntime() {
		return nil
	}
	s.line, _ = integer(c.g, s.node, "line_offset")
	s.column, _ = integer(c.g, s.node, "column_offset")
	sample := sampleSource(c.g, s.node)
	if saved, ok := c.saved[s.id]; ok {
		source, err := c.archive.Text(saved.Source)
		if err != nil {
			c.note("%s: %v", FileName, err)
		} else if t := newText(string(source)); sample.begins(t) {
			s.text, s.certain, s.line, s.column = t, true, saved.Line, saved.Column
			return t
		}
	}
	if t := newText(sample.start); sample.isWhole(t) {
		s.text, s.certain = t, true
		return t
	}
	for _, path := range c.copiesOf(s) {
		file := string(readFile(path))
		// Whether the runtime kept a byte order mark shows in the sample.
		if !strings.HasPrefix(sample.start, byteOrderMark) {
			file = strings.TrimPrefix(file, byteOrderMark)
		}
		if t := newText(file); file != "" && sample.start != "" && sample.begins(t) && sample.fits(t) {
			s.text = t
			return t
		}
	}
	return nil
}

// copiesOf lists the files that may be the script: its own, unless that has changed since
// the snapshot, and those of its name beside the snapshot and among the source maps.
func (c *Code) copiesOf(s *script) []string {
	var paths []string
	own := localPath(s.name)
	if info, err := os.Stat(own); err == nil && (c.taken.IsZero() || !info.ModTime().After(c.taken)) {
		paths = append(paths, own)
	}
	if s.name == "" {
		return paths
	}
	if beside, err := filepath.Abs(filepath.Join(c.folder, baseName(s.name))); err == nil && c.folder != "" && beside != own {
		paths = append(paths, beside)
	}
	return append(paths, c.filesNamedLike(s.name)...)
}

// baseName returns the last part of a URL's path, or of a path from any platform.
func baseName(name string) string { return path.Base(slashedPath(name)) }

func slashedPath(name string) string {
	if strings.Contains(name, "://") {
		name, _, _ = strings.Cut(name, "?")
	}
	return strings.ReplaceAll(name, `\`, "/")
}

// sample is what a snapshot has of a script's source: most producers cut it off.
type sample struct {
	start string // empty if not even that is known
	whole bool   // as the producer says
	// length is in UTF-16 units, or 0 if only the string's size in bytes is known.
	length, size int
	external     bool
}

func sampleSource(g *snapshot.Graph, script snapshot.Node) sample {
	n, _ := g.Follow(script, snapshot.InternalEdge, "source")
	if n = flattened(g, n); g.Types[n] != snapshot.String {
		return sample{}
	}
	s := sample{start: g.Name(n), size: int(g.Sizes.Of(n))}
	s.length, _ = integer(g, n, "length")
	_, truncated := g.Follow(n, snapshot.InternalEdge, "truncated")
	s.whole = g.Engine != nil || s.length > 0 && !truncated
	s.external = s.size < utf8.RuneCountInString(s.start)
	for _, link := range g.Edges(n) {
		if g.Strings.Is(g.Names[link.To()], "system / ExternalStringData") {
			s.size, s.external = s.size+int(g.Sizes.Of(link.To())), true
		}
	}
	return s
}

// isWhole takes the sample's own text.
func (s sample) isWhole(t *text) bool {
	const cutAt = 1024 // V8's default, in UTF-16 units. It prints a pair of them as one character.
	return s.start != "" && (s.whole || len(s.start) < cutAt/2 || t.unit(len(s.start)) != cutAt && s.fits(t))
}

// begins reports whether t starts like the sample. V8 garbles some characters outside ASCII.
func (s sample) begins(t *text) bool {
	const compared = 4096
	plain := func(source string) string {
		return strings.Map(func(r rune) rune {
			if r <= ' ' || r >= utf8.RuneSelf || r == '?' {
				return -1
			}
			return r
		}, source)
	}
	start := s.start[:min(len(s.start), compared)]
	return strings.HasPrefix(plain(t.source[:min(len(t.source), 2*compared)]), plain(start))
}

// fits reports whether t has the sample's length, which tells a file that was edited further down.
func (s sample) fits(t *text) bool {
	units := t.unit(len(t.source))
	if s.length > 0 {
		return units == s.length
	}
	// A string has one or two bytes for each unit, a header, and padding.
	least, most := 12, 23
	if s.external {
		least, most = 0, 96
	}
	// Node 26 keeps a source of megabytes outside the heap, and nothing but this header shows it.
	const externalHeader = 32
	isHeader := func(bytes int) bool { return least <= bytes && bytes <= most || bytes == externalHeader }
	return isHeader(s.size-units) || isHeader(s.size-2*units)
}

// offsetOf turns a position in the script's file into an offset in its text.
func (s *script) offsetOf(l snapshot.Location) (int, bool) {
	line, column := int(l.Line)-s.line, int(l.Column)
	if line == 0 {
		column -= s.column
	}
	return s.text.offset(line, column)
}

// parse returns the script's scopes, or nil.
func (c *Code) parse(s *script) *scope.Program {
	if s.parsed {
		return s.program
	}
	s.parsed = true
	if c.source(s) == nil {
		return nil
	}
	program := parseSource(s.name, s.text.source)
	if program == nil {
		return nil
	}
	s.program, s.byPosition = program, make(map[int][]*scope.Function, len(program.Functions))
	s.hoistedFromBlocks = map[string]bool{}
	s.readers, s.indexed = map[*scope.Variable][]*scope.Function{}, map[*scope.Function]bool{}
	for _, f := range program.Functions[1:] {
		if f.VarCopy != nil {
			s.hoistedFromBlocks[f.VarCopy.Name] = true
		}
		s.byPosition[f.ParamsAt] = append(s.byPosition[f.ParamsAt], f)
		if f.Kind == scope.Initializer {
			s.initializers = append(s.initializers, f)
		} else if f.Kind == scope.Arrow && f.Start != f.ParamsAt {
			s.byPosition[f.Start] = append(s.byPosition[f.Start], f)
		}
	}
	for _, f := range s.functions {
		if !s.certain && !s.isTop(f.location) && len(s.literals(f.location)) == 0 {
			s.program, s.text = nil, nil // The file is another version of the script.
			break
		}
	}
	return s.program
}

// isTop reports whether a closure may be the script's top level. A module's outlives its run.
func (s *script) isTop(l snapshot.Location) bool {
	offset, ok := s.offsetOf(l)
	return ok && offset == 0
}

// awaitsAtTop reports whether the top level may be suspended, and so go on to read anything.
func (s *script) awaitsAtTop() bool {
	if s.program.Module != nil {
		return s.program.Top.Async
	}
	return strings.Contains(s.text.source, "await") // `await (x)` also parses as a call.
}

// literals returns the functions of a parsed script that a closure may have been made from:
// one, unless the closure is part of a class and has no text of its own.
func (s *script) literals(l snapshot.Location) []*scope.Function {
	offset, ok := s.offsetOf(l)
	if !ok {
		return nil
	}
	found := s.byPosition[offset]
	if found != nil {
		return found
	}
	// The function that runs a class's fields is somewhere in the class, by V8's version. Should
	// that be where another function starts, the constructor still answers for the fields.
	for _, f := range s.initializers {
		if f.Start <= offset && offset < f.End {
			found = append(found, f)
		}
	}
	return found
}
