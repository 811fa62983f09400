package compile

import (
	"cmp"
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/heapscope/heapscope/engine/heap"
)

// Up to this many cases are tried one by one.
const maxLinearCases = 4

// A wholeCase is a clause whose test is an int32 literal.
type wholeCase struct {
	value heap.Value
	body  *label
}

func (c *compiler) switchStatement(n *ast.SwitchStatement) {
	subject := c.copyOf(n.Discriminant)
	defer c.leave(c.enter(c.program.ScopeOf(n)))
	var end label
	bodies, otherwise := make([]label, len(n.Body)), &end
	// Each run of whole cases is searched by halves, as nothing can tell in which order they are tried.
	var run []wholeCase
	for i, clause := range n.Body {
		if k, isNumber := numberOf(clause.Test); clause.Test == nil {
			otherwise = &bodies[i]
		} else if isNumber && k.IsInt() {
			run = append(run, wholeCase{k, &bodies[i]})
		} else {
			var next label
			c.wholeCases(subject, run, &next)
			c.place(&next)
			run = nil
			c.jumpIfSame(subject, clause.Test, true, &bodies[i])
		}
	}
	if c.wholeCases(subject, run, otherwise); len(run) <= maxLinearCases {
		c.goTo(otherwise)
	}
	c.push(&control{plain: true, onBreak: &end})
	for i, clause := range n.Body {
		c.place(&bodies[i])
		c.statements(clause.Consequent)
	}
	c.pop()
	c.place(&end)
}

// wholeCases jumps to the first case that matches. If none does, it jumps to missed, or after a few cases falls through.
func (c *compiler) wholeCases(subject register, cases []wholeCase, missed *label) {
	if len(cases) <= maxLinearCases {
		for _, k := range cases {
			c.jumpK(JumpSameK, subject, k.value, k.body)
		}
		return
	}
	slices.SortStableFunc(cases, func(a, b wholeCase) int { return cmp.Compare(a.value.Int(), b.value.Int()) })
	c.jump(JumpNotType, subject, register(TypeNumber), missed)
	c.searchCases(subject, slices.CompactFunc(cases, func(a, b wholeCase) bool { return a.value == b.value }), missed)
}

func (c *compiler) searchCases(subject register, sorted []wholeCase, missed *label) {
	if len(sorted) < maxLinearCases {
		c.wholeCases(subject, sorted, missed)
		c.goTo(missed)
		return
	}
	var upper label
	half := len(sorted) / 2
	c.jumpK(JumpNotLessK, subject, sorted[half].value, &upper)
	c.searchCases(subject, sorted[:half], missed)
	c.place(&upper)
	c.searchCases(subject, sorted[half:], missed)
}
