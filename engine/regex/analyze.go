package regex

import "slices"

// analyze finds what lets a search pass over most positions and choices without trying them.
func (re *Regexp) analyze() {
	program := re.program
	if slices.ContainsFunc(program, func(in instruction) bool { return in.op == opStart }) {
		re.laterStarts = findFirsts(program, false)
		findFirsts(program, true)
	} else {
		re.laterStarts = findFirsts(program, true)
	}
	re.onlyStart = re.laterStarts.only()

	// If a leading loop without a limit fails, it would fail from anywhere in the run that it has passed over,
	// unless a reference can tell where it began.
	leader := &program[slices.IndexFunc(program, func(in instruction) bool { return in.op != opSave })]
	if leader.op >= opPossessive && leader.op <= opLazy && leader.max == unbounded &&
		!slices.ContainsFunc(program, func(in instruction) bool { return in.op == opReference }) {
		re.leadingRun = leader.class
	}
}

// findFirsts sets first in each instruction, and returns that of the whole program. The sets only grow, so it
// ends, after about one pass for each level of loops.
func findFirsts(program []instruction, mayBeAtStart bool) unitSet {
	for changed := true; changed; {
		changed = false
		for pc := len(program) - 1; pc >= 0; pc-- {
			if first := firstOf(program, pc, mayBeAtStart); first != program[pc].first {
				program[pc].first, changed = first, true
			}
		}
	}
	return program[0].first
}

func firstOf(program []instruction, pc int, mayBeAtStart bool) (first unitSet) {
	switch in := &program[pc]; in.op {
	case opMatch, opClassBehind, opReference:
		return anyUnit()
	case opFail:
	case opText:
		first.add(min(uint(in.text[0]), otherUnits))
	case opClass:
		return in.class.units
	case opPossessive, opGreedy, opLazy:
		if in.min > 0 {
			return in.class.units
		}
		return in.class.units.union(program[pc+1].first)
	case opJump, opLookNot:
		return program[in.a].first
	case opLook:
		for i, word := range program[in.a].first {
			first[i] = word & program[pc+1].first[i]
		}
	case opFork:
		return program[in.a].first.union(program[in.b].first)
	case opStart:
		if mayBeAtStart {
			return program[pc+1].first
		}
	case opLineEnd:
		first = in.class.units
		fallthrough
	case opEnd:
		first.add(endOfText)
	default:
		return program[pc+1].first
	}
	return first
}
