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

// DeadVariable is a closure variable that holds memory, though no function that is still alive
// can read it.
type DeadVariable struct {
	Declaration Site
	// Capturer is a function that mentions the variable, and so put it in the scope's environment.
	// It is nil if the variable is there for another reason, such as a call of eval.
	Capturer *Site
	// Keeper is a closure that shares the environment and keeps it alive.
	Keeper     Site
	KeeperNode snapshot.Node
	// Slots are the edges of the instances that are dead, in order. Others may be live.
	Slots []snapshot.Edge
	// Heaviest is the slot that holds most.
	Heaviest snapshot.Edge
	// Bytes would be freed if the slots were cleared.
	Bytes uint64
}

// DeadQuery says which variables are worth looking at.
type DeadQuery struct {
	// MinBytes is the least that a variable must hold, in all its instances.
	MinBytes uint64
	// Weight estimates the bytes that an environment's edge holds. It must not be far too low.
	Weight func(env, value snapshot.Node) uint64
	// Slots are edges of environments that are of interest whatever they hold.
	Slots []snapshot.Edge
}

// candidate is a variable of which some instances are not read.
type candidate struct {
	variable *scope.Variable
	script   *script
	slots    []snapshot.Edge
	heaviest snapshot.Edge
	// weight is the sum over the slots, and most that of the heaviest.
	weight, most uint64
	asked        bool
}

// DeadVariables returns the dead variables that the query asks for, largest first. It parses only
// the scripts whose environments hold enough, and NotChecked tells of those that it could not.
func (c *Code) DeadVariables(q DeadQuery) []DeadVariable {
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
	// This step reads the whole graph, so it waits until there is something to rule out.
	candidates := c.unread(r, scripts, q)
	if len(candidates) > 0 {
		r.pinReferenced()
		candidates = c.unread(r, scripts, q)
	}
	var dead []DeadVariable
	for i, bytes := range freedBytes(c.g, candidates) {
		if bytes >= max(q.MinBytes, 1) || candidates[i].asked {
			dead = append(dead, c.explain(candidates[i], bytes))
		}
	}
	slices.SortStableFunc(dead, func(a, b DeadVariable) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return dead
}

// checkableScripts parses the scripts that matter to the query.
func (c *Code) checkableScripts(q DeadQuery) map[*script]bool {
	h := c.closures()
	weights := make([]uint64, len(h.functions))
	for _, env := range h.environments {
		for _, link := range c.g.Out(env.node) {
			if link.Type() == snapshot.ContextEdge {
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

// unread groups by variable the slots that nothing has marked, and keeps the groups that the
// query may want, heaviest first.
func (c *Code) unread(r *reads, scripts map[*script]bool, q DeadQuery) []*candidate {
	// Environments that a function leads to in so many steps are instances of one scope. A walk
	// numbers its new environments in a row, so the first of the row stands for the steps.
	type kind struct {
		function, steps uint32
		name            snapshot.Name
	}
	kinds := map[kind]*candidate{}
	byVariable := map[*scope.Variable]*candidate{}
	var candidates []*candidate
	checked := make([]bool, len(r.functions))
	for i, f := range r.functions {
		checked[i] = scripts[f.script]
	}
	steps := uint32(0)
	for i, env := range r.environments {
		if steps++; i == 0 || env.keeper != r.environments[i-1].keeper {
			steps = 0
		}
		number := uint32(i + 1)
		if !checked[env.function] || r.pinned.Has(number) {
			continue
		}
		for e, link := range c.g.Edges(env.node) {
			if link.Type() != snapshot.ContextEdge || r.read.Has(uint32(e)) {
				continue
			}
			k := kind{env.function, steps, c.g.EdgeNames[e]}
			group, known := kinds[k]
			if !known {
				if v := c.provable(number, c.g.EdgeName(e)); v != nil {
					if byVariable[v] == nil {
						byVariable[v] = &candidate{variable: v, script: r.scriptOf(number)}
						candidates = append(candidates, byVariable[v])
					}
					group = byVariable[v]
				}
				kinds[k] = group
			}
			if group != nil {
				group.add(e, q.Weight(env.node, link.To()), slices.Contains(q.Slots, e))
			}
		}
	}
	candidates = slices.DeleteFunc(candidates, func(v *candidate) bool { return v.weight < max(q.MinBytes, 1) && !v.asked })
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.weight, a.weight) })
	return candidates
}

func (v *candidate) add(slot snapshot.Edge, weight uint64, asked bool) {
	if len(v.slots) == 0 || weight > v.most {
		v.heaviest, v.most = slot, weight
	}
	v.slots, v.weight, v.asked = append(v.slots, slot), v.weight+weight, v.asked || asked
}

// provable returns an environment's variable if all code that can read it names it, and is in
// its script. Otherwise it returns nil.
func (c *Code) provable(number uint32, name string) *scope.Variable {
	s := c.heap.scriptOf(number)
	declared := c.scopeOf(number)
	if declared == nil {
		return nil
	}
	v := declared.Lookup(name)
	if v == nil || v.Exported || s.hoistedFromBlocks[name] {
		return nil
	}
	// A module that waits for its imports has its functions already, and has yet to call them.
	if v.IsFunction && v.Scope.Function.Parent == nil {
		return nil
	}
	switch v.Kind {
	case scope.Var, scope.Let, scope.Const, scope.Parameter, scope.CatchName, scope.BlockFunction, scope.This:
	default:
		return nil
	}
	// V8 captured the variable. If this source gives no reason for that, it is not the one that ran.
	if v.Storage != scope.InEnvironment {
		return nil
	}
	return v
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

func (c *Code) explain(v *candidate, bytes uint64) DeadVariable {
	slices.Sort(v.slots)
	dead := DeadVariable{
		Declaration: c.site(v.script, v.variable.Offset, v.variable.Name),
		KeeperNode:  c.heap.at(c.heap.numbers[c.g.From(v.heaviest)]).keeper,
		Slots:       v.slots, Heaviest: v.heaviest, Bytes: bytes,
	}
	dead.Keeper, _ = c.Origin(dead.KeeperNode)
	for _, f := range v.variable.Scope.Function.Children {
		if slices.Contains(f.Free(), v.variable) {
			site := c.functionSite(v.script, f, cmp.Or(f.Name, v.script.text.assignedName(f.Start)))
			dead.Capturer = &site
			break
		}
	}
	return dead
}
