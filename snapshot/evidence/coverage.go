package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/internal/scope"
	"github.com/heapscope/heapscope/snapshot"
)

// activity is what ran between the snapshots.
type activity struct {
	itself bool
	inside bool // some function nested in it
}

// NeverRan reports whether calls were counted between the snapshots, and no closure of this
// one's function had any.
func (c *Code) NeverRan(closure snapshot.Node) bool {
	l, ok := c.g.LocationOf(closure)
	if !ok || c.g.Types[closure] != snapshot.Closure {
		return false
	}
	s := c.closures().scripts[l.ScriptID]
	ran := c.activityOf(s)
	if ran == nil {
		return false
	}
	literals := s.literals(l)
	return len(literals) == 1 && literals[0].Node != nil && !ran[literals[0]].itself
}

// wentUnused reports whether nothing that mentions a variable ran between the snapshots. Every
// library has such variables, so only the program's own count.
func (c *Code) wentUnused(s *script, v *scope.Variable) bool {
	ran := c.activityOf(s)
	if ran == nil || ran[v.Scope.Function].itself || strings.Contains(s.name, "node_modules") {
		return false
	}
	return !slices.ContainsFunc(s.readersOf(v), func(f *scope.Function) bool {
		// V8 counts a class's parts under ranges of their own, which are not told apart here.
		return f.Class != nil || ran[f] != activity{}
	})
}

// activityOf returns what ran of a script, or nil if that is not known.
func (c *Code) activityOf(s *script) map[*scope.Function]activity {
	if _, saved := c.saved[s.id]; !saved || len(c.intervals) == 0 || c.parse(s) == nil || s.ran != nil {
		return s.ran
	}
	s.ran = map[*scope.Function]activity{}
	ordered := slices.SortedStableFunc(slices.Values(s.program.Functions), func(a, b *scope.Function) int { return cmp.Compare(a.ParamsAt, b.ParamsAt) })
	mark := func(f *scope.Function) {
		s.ran[f] = activity{itself: true, inside: s.ran[f].inside}
		for f = f.Parent; f != nil && !s.ran[f].inside; f = f.Parent {
			s.ran[f] = activity{itself: s.ran[f].itself, inside: true}
		}
	}
	for _, interval := range c.intervals {
		for _, calls := range interval[s.id] {
			// V8's range starts at a keyword or a name, so its function is the next to have
			// parameters. Any that come before one with the range's end are in a computed name.
			next, _ := slices.BinarySearchFunc(ordered, calls.Start, func(f *scope.Function, start int) int { return cmp.Compare(s.text.unit(f.ParamsAt), start) })
			for _, f := range ordered[next:] {
				if s.text.unit(f.ParamsAt) >= calls.End {
					break
				}
				if mark(f); f.Parent != nil && s.text.unit(f.End) >= calls.End {
					break
				}
			}
		}
	}
	return s.ran
}
