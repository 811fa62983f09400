package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/internal/scope"
	"github.com/heapscope/heapscope/snapshot"
)

// UnusedVariable is a closure variable that holds memory which the program does not use.
type UnusedVariable struct {
	// Dead is set if no function that is still alive can read it. Otherwise some can, but no
	// function that mentions it ran between the snapshots.
	Dead        bool
	Declaration Site
	// Capturer is a function that mentions the variable, and so put it in the scope's environment.
	// It is nil if the variable is there for another reason, such as a call of eval.
	Capturer *Site
	// Keeper is a closure that shares the environment and keeps it alive.
	Keeper snapshot.Node
	// Slots are the edges of the unused instances, in order. Other instances may be in use.
	Slots []snapshot.Edge
	// Heaviest is the slot that holds most.
	Heaviest snapshot.Edge
	// Bytes would be freed if the slots were cleared.
	Bytes uint64
}

// Query says which variables are worth looking at.
type Query struct {
	// MinBytes is the least that a variable must hold, in all its instances.
	MinBytes uint64
	// Weight estimates the bytes that an environment's edge holds. It must not be far too low.
	Weight func(env, value snapshot.Node) uint64
	// Slots are edges of environments that are of interest, if dead, whatever they hold.
	Slots []snapshot.Edge
}

// candidate is the instances of one variable that seem unused in one way.
type candidate struct {
	variable *scope.Variable
	script   *script
	dead     bool
	slots    []snapshot.Edge
	heaviest snapshot.Edge
	// weight is the sum over the slots, and most that of the heaviest.
	weight, most uint64
	asked        bool
}

func (v *candidate) wanted(q Query, bytes uint64) bool { return bytes >= max(q.MinBytes, 1) || v.asked }

// UnusedVariables returns the variables that the query asks for, the dead ones first. It parses
// only the scripts whose environments hold enough, and NotChecked tells of those that it could not.
func (c *Code) UnusedVariables(q Query) []UnusedVariable {
	scripts := c.checkableScripts(q)
	if len(scripts) == 0 {
		return nil
	}
	r := newReads(c.g, c.heap)
	r.pinForeign()
	for s := range scripts {
		for _, f := range s.functions {
			if len(f.starts) > 0 {
				r.follow(f, s.literals(f.location))
			}
		}
	}
	// The next steps read the whole graph, so they wait until there is something to rule out.
	anyWanted := func(candidates []*candidate) bool {
		return slices.ContainsFunc(candidates, func(v *candidate) bool { return v.wanted(q, v.weight) })
	}
	if !anyWanted(c.candidates(r, scripts, q)) {
		return nil
	}
	r.pinReferenced()
	all := c.candidates(r, scripts, q)
	var unused []UnusedVariable
	for _, dead := range []bool{true, false} {
		candidates := slices.DeleteFunc(slices.Clone(all), func(v *candidate) bool { return v.dead != dead })
		if !anyWanted(candidates) {
			continue
		}
		for i, bytes := range freedBytes(c.g, candidates) {
			if candidates[i].wanted(q, bytes) {
				unused = append(unused, c.explain(candidates[i], bytes))
			}
		}
	}
	return unused
}

// checkableScripts parses the scripts that matter to the query.
func (c *Code) checkableScripts(q Query) map[*script]bool {
	h := c.closures()
	weights := make([]uint64, len(h.functions))
	for _, env := range h.environments {
		for _, link := range c.g.Out(env.node) {
			if link.Type() == snapshot.ContextEdge || link.Type() == snapshot.HiddenEdge {
				weights[env.function] += q.Weight(env.node, link.To())
			}
		}
	}
	held := map[*script]uint64{}
	for i, weight := range weights {
		if weight > 0 {
			held[h.functions[i].script] += weight
		}
	}
	for _, slot := range q.Slots {
		if number := h.numbers[c.g.From(slot)]; number != 0 {
			held[h.scriptOf(number)] = q.MinBytes
		}
	}
	checkable := map[*script]bool{}
	var missing, unparsed []string
	for s, bytes := range held {
		switch {
		case bytes < q.MinBytes || s.name == "" || s.isRuntime():
		case c.parse(s) != nil:
			checkable[s] = true
		case s.text == nil:
			missing = append(missing, baseName(s.name))
		default:
			unparsed = append(unparsed, baseName(s.name))
		}
	}
	if len(missing) > 0 {
		c.note("closure variables: no source for %s", describeScripts(missing))
	}
	if len(unparsed) > 0 {
		c.note("closure variables: syntax that heapscope cannot parse in %s", describeScripts(unparsed))
	}
	return checkable
}

func describeScripts(names []string) string {
	const listed = 3
	slices.Sort(names)
	if len(names) > listed {
		return fmt.Sprintf("%d scripts (%s, …)", len(names), strings.Join(names[:listed], ", "))
	}
	return strings.Join(names, ", ")
}

// kind is what slots have in common that get the same verdict. Environments that a function leads
// to in so many steps are instances of one scope.
type kind struct {
	function, steps uint32
	name            snapshot.Name // or number, in a block
	read            bool
	// In a block: how many slots have a number, and which are read.
	numbered    int
	readInBlock uint64
}

// candidates groups the slots that seem unused by variable, heaviest first.
func (c *Code) candidates(r *reads, scripts map[*script]bool, q Query) []*candidate {
	type key struct {
		variable *scope.Variable
		dead     bool
	}
	byKind, byVariable := map[kind]*candidate{}, map[key]*candidate{}
	var candidates []*candidate
	groupOf := func(number uint32, slot snapshot.Edge, k kind) *candidate {
		v, dead := c.judge(number, slot, k)
		if v != nil && byVariable[key{v, dead}] == nil {
			candidates = append(candidates, &candidate{variable: v, script: r.scriptOf(number), dead: dead})
			byVariable[key{v, dead}] = candidates[len(candidates)-1]
		}
		return byVariable[key{v, dead}]
	}
	checked := make([]bool, len(r.functions))
	for i, f := range r.functions {
		checked[i] = scripts[f.script]
	}
	steps := uint32(0)
	for i, env := range r.environments {
		// Those that a closure was the first to lead to are numbered in a row.
		if steps++; i == 0 || env.keeper != r.environments[i-1].keeper {
			steps = 0
		}
		number := uint32(i + 1)
		if !checked[env.function] || r.pinned.Has(number) {
			continue
		}
		b := r.blockOf(c.g, env.node)
		for e, link := range c.g.Edges(env.node) {
			read := r.read.Has(uint32(e))
			if !b.isSlot(link) || c.g.Types[link.To()] == snapshot.Number ||
				read && (len(c.intervals) == 0 || q.Weight(env.node, link.To()) == 0) {
				continue
			}
			k := kind{env.function, steps, c.g.EdgeNames[e], read, b.numbered, r.readInBlock[number]}
			group, known := byKind[k]
			if !known {
				group = groupOf(number, e, k)
				byKind[k] = group
			}
			if group != nil {
				group.add(e, q.Weight(env.node, link.To()), group.dead && slices.Contains(q.Slots, e))
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.weight, a.weight) })
	return candidates
}

// judge returns a slot's variable if it is unused, and whether it is dead. In a block, that must
// hold of every variable that the slot may be.
func (c *Code) judge(number uint32, slot snapshot.Edge, k kind) (v *scope.Variable, dead bool) {
	s, declared := c.heap.scriptOf(number), c.scopeOf(number)
	if declared == nil {
		return nil, false
	}
	names, from, to := []snapshot.Name{k.name}, 0, 1
	if b := c.heap.blockOf(c.g, c.heap.at(number).node); b.names != nil {
		names = b.names
		from, to = b.span(k.name)
	}
	var possible []*scope.Variable
	dead = !k.read
	for i := from; i < to; i++ {
		v := declared.Lookup(c.g.Strings.Text(names[i]))
		if s.startsAsNumber(v) && v.Kind == scope.Const {
			continue // The slot holds something else.
		}
		if !s.isProvable(v) {
			return nil, false
		}
		possible, dead = append(possible, v), dead && k.readInBlock&(1<<i) == 0
	}
	if len(possible) == 0 || !dead && slices.ContainsFunc(possible, func(v *scope.Variable) bool { return !c.wentUnused(s, v) }) {
		return nil, false
	}
	likeliest := declared.Lookup(c.likelyNames(number, slot)[0])
	return possible[max(slices.Index(possible, likeliest), 0)], dead
}

func (v *candidate) add(slot snapshot.Edge, weight uint64, asked bool) {
	if len(v.slots) == 0 || weight > v.most {
		v.heaviest, v.most = slot, weight
	}
	v.slots, v.weight, v.asked = append(v.slots, slot), v.weight+weight, v.asked || asked
}

// isProvable reports whether all code that can read a variable names it, and is in this script.
func (s *script) isProvable(v *scope.Variable) bool {
	if v == nil || v.Exported || s.hoistedFromBlocks[v.Name] {
		return false
	}
	// A module that waits for its imports has its functions already, and has yet to call them.
	if v.IsFunction && v.Scope.Function.Parent == nil {
		return false
	}
	switch v.Kind {
	case scope.Var, scope.Let, scope.Const, scope.Parameter, scope.CatchName, scope.BlockFunction, scope.This:
		// V8 captured the variable. If this source gives no reason for that, it is not the one that ran.
		return v.Storage == scope.InEnvironment
	}
	return false
}

// freedBytes returns for each candidate the bytes that only its slots lead to. Those that
// several share go to the first.
func freedBytes(g *snapshot.Graph, candidates []*candidate) []uint64 {
	if len(candidates) == 0 {
		return nil
	}
	cut := column.NewBits(g.EdgeCount())
	for _, v := range candidates {
		for _, slot := range v.slots {
			cut.Add(uint32(slot))
		}
	}
	reached := column.NewBits(g.NodeCount())
	var pending []snapshot.Node
	flood := func(from snapshot.Node) (bytes uint64) {
		if reached.Has(uint32(from)) {
			return 0
		}
		reached.Add(uint32(from))
		for pending = append(pending, from); len(pending) > 0; {
			n := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			bytes += g.Sizes.Of(n)
			for e, link := range g.Edges(n) {
				to, t := link.To(), link.Type()
				if !reached.Has(uint32(to)) && t != snapshot.WeakEdge && t != snapshot.WeakTableEdge && !cut.Has(uint32(e)) {
					reached.Add(uint32(to))
					pending = append(pending, to)
				}
			}
		}
		return bytes
	}
	flood(snapshot.Root)
	freed := make([]uint64, len(candidates))
	for i, v := range candidates {
		for _, slot := range v.slots {
			freed[i] += flood(g.Links[slot].To())
		}
	}
	return freed
}

func (c *Code) explain(v *candidate, bytes uint64) UnusedVariable {
	slices.Sort(v.slots)
	unused := UnusedVariable{
		Dead:        v.dead,
		Declaration: c.site(v.script, v.variable.Offset, v.variable.Name),
		Keeper:      c.heap.at(c.heap.numbers[c.g.From(v.heaviest)]).keeper,
		Slots:       v.slots, Heaviest: v.heaviest, Bytes: bytes,
	}
	if env := c.g.From(v.heaviest); len(c.likelyNames(c.heap.numbers[env], v.heaviest)) > 1 {
		unused.Declaration.Name = c.VariableName(env, v.heaviest)
	}
	if readers := v.script.readersOf(v.variable); len(readers) > 0 {
		f := readers[0]
		site := c.functionSite(v.script, f, cmp.Or(f.Name, v.script.text.assignedName(f.Start)))
		unused.Capturer = &site
	}
	return unused
}

// readersOf returns the functions, directly inside the one that declares a variable, through
// which it can be reached.
func (s *script) readersOf(v *scope.Variable) []*scope.Function {
	declarer := v.Scope.Function
	if !s.indexed[declarer] {
		s.indexed[declarer] = true
		for _, f := range declarer.Children {
			for _, free := range f.Free() {
				if free.Scope.Function == declarer {
					s.readers[free] = append(s.readers[free], f)
				}
			}
		}
	}
	return s.readers[v]
}
