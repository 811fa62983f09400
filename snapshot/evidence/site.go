package evidence

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/internal/scope"
	"github.com/heapscope/heapscope/snapshot"
)

// Site is a place in the source as it was written, before any build step.
type Site struct {
	// File is a path or a URL. Line and Column count from 1.
	File         string
	Line, Column int
	// Name is what is declared there, as it was before minifying. It may be empty.
	Name string
	// Quote is the line's text, if the source is at hand.
	Quote string

	// script and offset are the place in the code that ran, for Property to search from.
	script *script
	offset int
}

// fileOf also knows the names that a sourceURL comment gives to evaluated code.
func (c *Code) fileOf(s *script) string { return cmp.Or(s.name, c.saved[s.id].URL) }

// site describes an offset in a script that has its text. Name is the identifier that stands
// there, or else empty.
func (c *Code) site(s *script, offset int, name string) Site {
	line, column := s.text.position(offset)
	site, mapped := c.mapped(s, line, column)
	if !mapped {
		if line == 0 {
			column += s.column
		}
		site = Site{File: c.fileOf(s), Line: s.line + line + 1, Column: column + 1}
		if site.File != "" { // Code without a name was put together from the program's data.
			site.Quote = s.text.quote(offset)
		}
	}
	if name == "" || name == "this" || site.Name == "" {
		site.Name = name
	}
	site.script, site.offset = s, offset
	return site
}

func (c *Code) mapped(s *script, line, column int) (Site, bool) {
	if m := c.sourceMapOf(s); m != nil {
		return m.original(line, column)
	}
	return Site{}, false
}

// Frame describes a frame of an allocation stack.
func (c *Code) Frame(frame snapshot.TraceFunction) (Site, bool) {
	s := c.closures().scripts[frame.ScriptID]
	if s == nil || frame.Line == 0 || frame.Column == 0 {
		return Site{}, false
	}
	l, name := snapshot.Location{Line: frame.Line - 1, Column: frame.Column - 1}, c.g.Strings.Text(frame.Name)
	if c.g.Engine == nil {
		return c.functionAt(s, l, name)
	}
	site, ok := c.siteAt(s, l) // an expression, and not the function's start
	site.Name = name
	return site, ok
}

func (c *Code) siteAt(s *script, l snapshot.Location) (Site, bool) {
	if c.source(s) != nil {
		if offset, ok := s.offsetOf(l); ok {
			return c.site(s, offset, ""), true
		}
	}
	site, ok := c.mapped(s, int(l.Line), int(l.Column))
	if !ok {
		site = Site{File: c.fileOf(s), Line: int(l.Line) + 1, Column: int(l.Column) + 1}
	}
	site.Name = ""
	return site, site.File != ""
}

// Origin returns where a closure's function, or an object's constructor, is declared.
func (c *Code) Origin(n snapshot.Node) (Site, bool) {
	l, ok := c.g.LocationOf(n)
	s := c.closures().scripts[l.ScriptID]
	if !ok || s == nil {
		return Site{}, false
	}
	return c.functionAt(s, l, c.g.Name(n))
}

func (c *Code) functionAt(s *script, l snapshot.Location, name string) (Site, bool) {
	// Only a minified name is worth parsing the script for.
	if c.sourceMapOf(s) != nil && c.parse(s) != nil {
		if literals := s.literals(l); len(literals) > 0 {
			return c.functionSite(s, literals[0], name), true
		}
	}
	site, ok := c.siteAt(s, l)
	site.Name = name
	return site, ok
}

// functionSite finds the function's name in its head, or before it in `name = () => {}`.
// The site is at the name, as that is where a source map has the original one.
func (c *Code) functionSite(s *script, f *scope.Function, name string) Site {
	start, end := f.Start, f.ParamsAt
	if f.Class != nil {
		start = s.program.Offset(f.Class.Node.Idx0())
		end = start + len("class ") + len(name)
	}
	at := -1
	for offset := range s.text.mentions(name, start-len(name)-len(" = "), end) {
		at = offset
	}
	if at >= 0 {
		return c.site(s, at, name)
	}
	site := c.site(s, start, "")
	if site.Name = name; name == "" && f.Kind == scope.Ordinary {
		// A minifier drops the name of a function expression that does not call itself.
		line, column := s.text.position(start)
		original, _ := c.mapped(s, line, column)
		site.Name = original.Name
	}
	return site
}

// IsGenerated reports whether a closure, an object's constructor or an environment comes from a
// script that has a source map, so that its names may not be those that the user wrote.
func (c *Code) IsGenerated(n snapshot.Node) bool {
	h := c.closures()
	if number := h.numbers[n]; number != 0 {
		return c.sourceMapOf(h.scriptOf(number)) != nil
	}
	l, ok := c.g.LocationOf(n)
	return ok && h.scripts[l.ScriptID] != nil && c.sourceMapOf(h.scripts[l.ScriptID]) != nil
}

// Variable returns the declaration of the variable that an environment's edge stands for.
func (c *Code) Variable(slot snapshot.Edge) (Site, bool) {
	h := c.closures()
	number := h.numbers[c.g.From(slot)]
	if number == 0 {
		return Site{}, false
	}
	names := c.likelyNames(number, slot)
	if len(names) == 0 {
		return Site{}, false
	}
	return c.declaration(number, names[0])
}

func (c *Code) declaration(number uint32, name string) (Site, bool) {
	if declared := c.scopeOf(number); declared != nil {
		if v := declared.Lookup(name); v != nil {
			return c.site(c.heap.scriptOf(number), v.Offset, name), true
		}
	}
	return Site{}, false
}

// scopeOf returns the scope in the source of which an environment is an instance, or nil.
//
// It walks outwards from a closure, through environments and scopes side by side. They do not
// pair off one to one, since V8 gives some scopes no environment, so each environment takes the
// next scope that declares its variables.
func (c *Code) scopeOf(number uint32) (declared *scope.Scope) {
	h := c.heap
	if declared, known := h.scopes[number]; known {
		return declared
	}
	defer func() { h.scopes[number] = declared }()
	f := h.functions[h.at(number).function]
	if c.parse(f.script) == nil {
		return nil
	}
	next := f.script.program.Top.Body
	if literals := f.script.literals(f.location); len(literals) > 0 {
		next = literals[0].Scope.Parent
	} else if !f.script.isTop(f.location) {
		return nil
	}
	start, _ := c.g.Follow(h.at(number).keeper, snapshot.InternalEdge, "context")
	for current := h.numbers[start]; current != 0; current = h.at(current).parent {
		match := c.declaring(next, h.at(current).node)
		if current == number {
			return match
		}
		if match != nil {
			next = match.Parent
		}
	}
	return nil
}

// declaring returns the innermost scope, from one outwards, that has all of an environment's
// variables. It passes over those that no scope has, which V8 or a module wrapper adds.
func (c *Code) declaring(from *scope.Scope, env snapshot.Node) *scope.Scope {
	variables := slices.Clone(c.heap.blockOf(c.g, env).names)
	for e, link := range c.g.Edges(env) {
		if link.Type() == snapshot.ContextEdge {
			variables = append(variables, c.g.EdgeNames[e])
		}
	}
	var names []string
	for _, variable := range variables {
		name := c.g.Strings.Text(variable)
		for s := from; s != nil; s = s.Parent {
			if s.Lookup(name) != nil {
				names = append(names, name)
				break
			}
		}
	}
	for s := from; s != nil && len(names) > 0; s = s.Parent {
		// A scope that has none of them in an environment only happens to use the same names.
		lacks := slices.ContainsFunc(names, func(name string) bool { return s.Lookup(name) == nil })
		if !lacks && slices.ContainsFunc(names, func(name string) bool { return s.Lookup(name).Storage == scope.InEnvironment }) {
			return s
		}
	}
	return nil
}

// TopLevel returns the declaration of a global or of a module's export, which no environment
// holds. It searches the scripts that want accepts, oldest first.
func (c *Code) TopLevel(name string, want func(file string) bool) (Site, bool) {
	var assigned *Site
	for _, id := range slices.Sorted(maps.Keys(c.closures().scripts)) {
		s := c.heap.scripts[id]
		if c.fileOf(s) == "" || !want(c.fileOf(s)) || c.source(s) == nil || !strings.Contains(s.text.source, name) || c.parse(s) == nil {
			continue
		}
		if v := topLevelVariable(s.program, name); v != nil && v.Kind != scope.Import {
			return c.site(s, v.Offset, name), true
		}
		if site, ok := c.Property(Site{script: s}, name); ok && assigned == nil {
			assigned = &site
		}
	}
	if assigned == nil {
		return Site{}, false
	}
	return *assigned, true
}

// topLevelVariable prefers the export of that name, which a bundler gives a shorter one inside.
func topLevelVariable(program *scope.Program, name string) *scope.Variable {
	if program.Module != nil {
		for _, export := range program.Module.Exports {
			if export.Name == name && export.Variable != nil {
				return export.Variable
			}
		}
	}
	return program.Top.Body.Lookup(name)
}

// Property returns where a property is first given a value: in the class or object literal at
// owner, or failing that anywhere in the same script.
func (c *Code) Property(owner Site, name string) (Site, bool) {
	s := owner.script
	if s == nil || s.text == nil {
		return Site{}, false
	}
	from := owner.offset
	// A class's fields may come before its constructor.
	if c.parse(s) != nil {
		if at := s.byPosition[from]; len(at) > 0 && at[0].Class != nil {
			from = s.program.Offset(at[0].Class.Node.Idx0())
		}
	}
	for _, part := range [][2]int{{from, math.MaxInt}, {0, from}} {
		if s.text == nil {
			break
		}
		for offset := range s.text.mentions(name, part[0], part[1]) {
			if s.text.definesProperty(offset, name) {
				return c.site(s, offset, name), true
			}
		}
	}
	return Site{}, false
}

// definesProperty tells `name: value`, `x.name = value` and a class's `name = value` from a use.
func (t *text) definesProperty(offset int, name string) bool {
	before := strings.TrimRight(t.source[:offset], " \t")
	after := strings.TrimLeft(t.source[offset+len(name):], " \t")
	for _, keyword := range []string{"let", "const", "case", "?"} {
		if strings.HasSuffix(before, keyword) {
			return false
		}
	}
	if line := before[max(0, len(before)-200):]; isComment(line[strings.LastIndexByte(line, '\n')+1:]) {
		return false
	}
	if strings.HasPrefix(after, "==") || strings.HasPrefix(after, "=>") {
		return false
	}
	return strings.HasPrefix(after, "=") || strings.HasPrefix(after, "??=") || strings.HasPrefix(after, "||=") ||
		strings.HasPrefix(after, ":") && !strings.HasSuffix(before, ".")
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") || strings.HasPrefix(line, "* ")
}
