package compile

import "slices"

// Registers is a set of registers.
type Registers []uint64

// Has reports whether r is in the set.
func (s Registers) Has(r int) bool { return s[r/64]>>(r%64)&1 != 0 }

func (s Registers) add(first uint16, n int) {
	for r := int(first); r < int(first)+n; r++ {
		s[r/64] |= 1 << (r % 64)
	}
}

func (s Registers) remove(first uint16, n int) {
	for r := int(first); r < int(first)+n; r++ {
		s[r/64] &^= 1 << (r % 64)
	}
}

func (s Registers) addAll(other Registers) {
	for i, w := range other {
		s[i] |= w
	}
}

// liveness holds what is live at the start of each basic block. It is worked
// out only for the functions in which the collector finds a frame.
type liveness struct {
	blocks  []int // their first instructions, and then the end of the code
	entry   []Registers
	answers map[int]Registers
	// A generator asks about the same yield again and again.
	latest   Registers
	latestPC int
}

// Live returns the registers that may be read from the instruction at pc on.
// The callee and this are always among them, and so, as in V8, are the
// parameters of a function that can be suspended.
func (f *Function) Live(pc int) Registers {
	if f.liveness == nil {
		f.solveLiveness()
	}
	l := f.liveness
	if l.latest != nil && l.latestPC == pc {
		return l.latest
	}
	live, ok := l.answers[pc]
	if !ok {
		block, _ := slices.BinarySearch(l.blocks, pc+1)
		live = f.liveFrom(block-1, pc)
		l.answers[pc] = live
	}
	l.latest, l.latestPC = live, pc
	return live
}

func (f *Function) solveLiveness() {
	l := &liveness{blocks: []int{0, len(f.Code)}, answers: map[int]Registers{}}
	f.liveness = l
	for _, h := range f.Handlers {
		l.blocks = append(l.blocks, h.Start, h.End, h.Target)
	}
	for pc := 0; pc < len(f.Code); {
		in := Decode(f.Code[pc])
		if in.Op.jumps() {
			l.blocks = append(l.blocks, pc+in.D())
		}
		if pc += in.Op.Words(); in.Op.jumps() || !in.Op.fallsThrough() {
			l.blocks = append(l.blocks, pc)
		}
	}
	slices.Sort(l.blocks)
	l.blocks = slices.Compact(l.blocks)
	l.entry = make([]Registers, len(l.blocks))
	for changed := true; changed; {
		changed = false
		for b := len(l.blocks) - 2; b >= 0; b-- {
			if live := f.liveFrom(b, l.blocks[b]); !slices.Equal(live, l.entry[b]) {
				l.entry[b], changed = live, true
			}
		}
	}
}

// liveFrom walks a block backwards as far as the instruction at start.
func (f *Function) liveFrom(block, start int) Registers {
	l := f.liveness
	at := func(pc int) Registers {
		b, _ := slices.BinarySearch(l.blocks, pc)
		return l.entry[b]
	}
	var pcs []int
	for pc := start; pc < l.blocks[block+1]; pc += Decode(f.Code[pc]).Op.Words() {
		pcs = append(pcs, pc)
	}
	live := make(Registers, f.Registers/64+1)
	last := Decode(f.Code[pcs[len(pcs)-1]])
	if last.Op.fallsThrough() {
		live.addAll(l.entry[block+1])
	}
	if last.Op.jumps() {
		live.addAll(at(pcs[len(pcs)-1] + last.D()))
	}
	var caught Registers
	if h := f.HandlerAt(start); h != nil && at(h.Target) != nil {
		caught = slices.Clone(at(h.Target))
		caught.remove(h.Register, 1)
	}
	for _, pc := range slices.Backward(pcs) {
		f.stepBack(live, pc)
		live.addAll(caught)
	}
	if live.add(0, int(firstParameter)); f.Async || f.Generator {
		live.add(0, f.Params)
	}
	return live
}

// stepBack turns what is live after an instruction into what is live before it.
func (f *Function) stepBack(live Registers, pc int) {
	in := Decode(f.Code[pc])
	writesA, readsA, readsB, readsC := in.Op.operands()
	live.remove(in.A, writesA)
	switch in.Op {
	case NewObject:
		readsB = len(f.Literals[in.D()].Keys)
	case NewArray:
		readsB = int(in.C)
	case ConstructResult:
		live.add(in.B+1, 1)
	case CallEval:
		live.add(uint16(f.Code[pc+1]>>32), 1)
	}
	if in.Op.IsCall() {
		// Whatever a call does not take from its caller, it writes before the collector can look.
		readsB = 1
		live.add(in.B+2, int(in.C))
		if in.Op == Call || in.Op == CallEval {
			readsB = 2
		} else {
			live.remove(in.B+1, 1)
		}
		if in.Op == Construct {
			live.add(in.B-2, 1)
		}
	}
	live.add(in.A, readsA)
	live.add(in.B, readsB)
	live.add(in.C, readsC)
}

// operands says how many registers an operation writes from a on, and reads from a, b and c on.
func (op Op) operands() (writesA, readsA, readsB, readsC int) {
	switch {
	case op >= Add && op <= Shr:
		return 1, 0, 1, 1
	case op >= JumpSame && op <= JumpNotSame, op >= JumpEqual && op <= JumpNotGreaterEqual:
		return 0, 1, 1, 0
	case op > Jump && op <= JumpNotGreaterEqualK:
		return 0, 1, 0, 0
	}
	switch op {
	case Jump, SloppyThis, ReturnUndefined, ThrowError:
		return 0, 0, 0, 0
	case Const, OwnEnvironment, GetOuter, PeekOuter, GetGlobal, DeleteGlobal, NewPrivate, NewBigInt, GetTemplate, Arguments,
		GetNewTarget, GlobalThis, ImportMeta, StartGenerator, StartAsync:
		return 1, 0, 0, 0
	case CopyEnvironment, SetOuter, CheckHole, SetGlobal, InitGlobal, DeclareGlobals, JumpNoBinding, ConstructResult,
		Return, Throw, CheckObject, CheckCoercible, CheckThisUnset:
		return 0, 1, 0, 0
	case SetVariable, SetBox, SetBinding, SetField, DefineField, SetPrototype, Append, AppendAll, SetName, SetHome,
		SetFields, MapArguments, ResolveAsync:
		return 0, 1, 1, 0
	case ToKey, InstanceOf, In, GetElement, Delete, GetPrivate, HasPrivate, NewRegExp, DerivedResult:
		return 1, 0, 1, 1
	case SetElement, Define, PrivateMethod, SetPrivate, DefinePrivate, CopyFields, Await:
		return 0, 1, 1, 1
	case GetSuper:
		return 1, 0, 2, 1
	case SetSuper:
		return 0, 1, 2, 1
	case GetMethod, GetIterator:
		return 2, 0, 1, 0
	case NewClass:
		return 2, 1, 1, 0
	case IteratorNext:
		return 1, 0, 2, 0
	case IteratorClose:
		return 0, 0, 2, 0
	case EnumerateKeys:
		return 4, 0, 1, 0
	case NextKey:
		return 0, 0, 4, 0
	case Yield:
		return 2, 1, 1, 1
	}
	return 1, 0, 1, 0
}
