package vm

import (
	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/engine/heap"
)

// callSize is the length of every instruction that pushes a frame.
const callSize = 2 * heap.WordSize

// interpreter is the part of the machine that only bytecode needs.
type interpreter struct {
	argumentCount  int // of the latest call
	code           codeSpace
	lastScript     int
	moduleClock    int
	typeOfKind     [256]compile.Type
	elementSizes   [256]uint8 // by the kind of a typed array
	typeOfConstant [4]compile.Type
	throwSite      uint32
	framesEnd      uintptr // as liveStack found it
	literalGuards  []*uint32
	plainArrays    plainArrays
	missing        Value // always undefined; the cache for a missing property points here
	aliases        [aliasCount]alias
	loads, stores  [sharedCacheSize]sharedEntry
}

func isConstructing(fp uintptr) bool {
	op := at(uintptr(*slotAt(fp, frameReturn)) - callSize).op
	return op == compile.New || op == compile.Construct
}

// caller returns the frame below one, and the instruction that it is in. If Go
// made the call, that is the frame that called Go, or 0.
func (vm *VM) caller(fp uintptr) (callerFP, pc uintptr, throughGo bool) {
	next := uintptr(*slotAt(fp, frameReturn))
	if next < vm.code.first {
		return uintptr(*slotAt(fp, frameCallerFP)), uintptr(*slotAt(fp, frameCallerPC)), next != vm.code.afterAccessor
	}
	pc = next - callSize
	return fp - uintptr(at(pc).b)*heap.WordSize, pc, false
}

// frames yields the frames of bytecode, innermost first.
func (vm *VM) frames(yield func(fp, pc uintptr) bool) {
	for fp, pc := vm.fp, vm.pc; fp != 0 && yield(fp, pc); {
		fp, pc, _ = vm.caller(fp)
	}
}

// liveStack clears the dead registers and returns the stack.
func (vm *VM) liveStack() []Value {
	vm.framesEnd = vm.sp
	for fp, pc := range vm.frames {
		c := frameCode(fp)
		live, end := c.Live(c.offset(pc)), c.Registers
		vm.framesEnd = max(vm.framesEnd, fp+uintptr(end)*heap.WordSize)
		// From its window on, the registers of a call belong to the callee.
		switch in := compile.Decode(c.Code[c.offset(pc)]); {
		case in.Op == compile.New || in.Op == compile.Construct:
			end = int(in.B) + frameNewTarget
		case in.Op.IsCall():
			end = int(in.B) + frameReturn
		}
		for r := range end {
			if !live.Has(r) {
				*slotAt(fp, r) = Undefined
			}
		}
	}
	return heap.Span(vm.stack.Start, int(vm.sp-vm.stack.Start)/heap.WordSize)
}

func (vm *VM) trimStack() {
	clear(heap.Span(vm.sp, int(vm.stackHigh-vm.sp)/heap.WordSize))
	vm.setStackHigh(min(vm.stackHigh, vm.framesEnd+stackStep))
}

// run interprets from vm.fp and vm.pc, a frame that Go has pushed, until that frame returns.
func (vm *VM) run() Value {
	// The fast loop never panics, and most callbacks need no more.
	if why := vm.runFast(); at(vm.pc).op != opExit {
		for state := vm.checkpoint(); !vm.interpret(why); why = vm.runFast() {
			vm.depth = state.depth
			vm.Heap.Unpin(state.pin)
			if !vm.unwind() {
				panic(Thrown{})
			}
		}
	}
	fp := vm.fp
	vm.fp, vm.pc = uintptr(*slotAt(fp, frameCallerFP)), uintptr(*slotAt(fp, frameCallerPC))
	vm.Heap.Site = uint32(vm.pc)
	return *slotAt(fp, frameCallee)
}

// interpret goes on from an exit of the fast loop. It returns true at opExit,
// and false with an exception at vm.pc.
func (vm *VM) interpret(why exit) (finished bool) {
	defer func() {
		if !finished {
			if r := recover(); r != nil && r != any(Thrown{}) {
				panic(r)
			}
		}
	}()
	for ; ; why = vm.runFast() {
		if vm.stackLimit.Load() == 0 && vm.pc >= vm.code.first {
			vm.safepointBetween() // where Hooks.Stopping still sees the frames
			vm.growStack(vm.stackHigh - stackStep)
			continue
		}
		in := at(vm.pc)
		vm.Heap.Site = uint32(vm.pc)
		switch {
		case why == exitNative:
			vm.callNative(in)
		case why == exitAccessor:
			vm.callAccessor()
		case why == exitInterrupted:
		case in.op == opExit:
			return true
		case in.op.IsCall() && in.op != compile.CallEval:
			vm.call(in)
		case in.op == compile.Throw:
			if vm.exception = *reg(vm.fp, in.a); in.x == 0 {
				vm.noteThrow()
			}
			return false
		default:
			vm.runSlow(in)
		}
		if vm.Heap.Due() {
			vm.safepointBetween()
		}
	}
}

// safepointBetween is Safepoint before the instruction at vm.pc, if there can be one.
func (vm *VM) safepointBetween() {
	// Until a function has collected its extra arguments, they lie in dead registers.
	if next := at(vm.pc).op; vm.pc >= vm.code.first && next != compile.Arguments && next != compile.Rest {
		vm.sp = vm.frameEnd()
		vm.Safepoint()
	}
}

func (vm *VM) frameEnd() uintptr {
	return vm.fp + uintptr(headerAt(uintptr(slotAt(vm.fp, frameCallee).Internal(functionCode))).frameBytes)
}

// unwind moves to the handler of the exception. If there is none before Go's
// frame, it moves to the frame that called Go and returns false.
func (vm *VM) unwind() bool {
	for throughGo := false; !throughGo; vm.fp, vm.pc, throughGo = vm.caller(vm.fp) {
		c := frameCode(vm.fp)
		if h := c.HandlerAt(c.offset(vm.pc)); h != nil && at(vm.pc).op != compile.DerivedResult {
			*reg(vm.fp, h.Register) = vm.takeException()
			vm.pc = c.instruction(h.Target).address()
			return true
		}
	}
	return false
}

// leave returns from the innermost frame.
func (vm *VM) leave(result Value) {
	vm.pc = uintptr(*slotAt(vm.fp, frameReturn))
	call := at(vm.pc - callSize)
	vm.fp -= uintptr(call.b) * heap.WordSize
	*reg(vm.fp, call.a) = result
}
