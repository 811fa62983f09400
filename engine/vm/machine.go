package vm

import (
	"sync/atomic"

	"github.com/heapscope/heapscope/engine/heap"
)

// A frame is a run of slots on the stack, which overlaps the end of its
// caller's: the caller puts the callee, this and the arguments in its last
// registers, and those become the callee's first.
const (
	frameCallerFP  = -4 // only where no call instruction made the call
	frameCallerPC  = -3 // likewise
	frameNewTarget = -2 // only for new; an accessor has the resume bits here
	frameReturn    = -1 // the instruction after the call
	frameCallee    = 0
	frameThis      = 1
	frameArguments = 2
)

// How the instruction that called an accessor goes on.
const (
	resumeSizeMask     = 31 // its length in bytes
	resumeWithReceiver = 32
	resumeAfterSetter  = 64
)

const (
	stackSlots = 512 << 10
	stackStep  = 4 << 10
	// maxDepth bounds the recursion of Go code, well within Go's own limit.
	maxDepth = 10000
)

// machine is the state of the interpreter.
//
// Every word on the stack is either no address in the heap or that of a cell
// that the last collection kept or that is newer, because each collection
// clears the stack from its top to stackHigh. So a register that is scanned
// before it is written does no harm.
type machine struct {
	fp, pc uintptr // of the innermost frame of bytecode, or 0
	sp     uintptr // the first free slot, whenever Go code runs
	// stackLimit is stackHigh, or 0 to make the next call or loop notice an interrupt.
	stackLimit atomic.Uintptr
	epoch      uint16
	stackHigh  uintptr
	depth      int
	stack      *heap.Region
	interrupt  atomic.Pointer[error]
	interpreter
}

func (vm *VM) initMachine() (err error) {
	if vm.stack, err = heap.Reserve(stackSlots * heap.WordSize); err != nil {
		return err
	}
	vm.sp, vm.stackHigh, vm.epoch = vm.stack.Start, vm.stack.Start, 1
	return vm.code.init()
}

func (vm *VM) closeMachine() {
	vm.stack.Release()
	vm.code.region.Release()
}

// Interrupt ends the running script, or the next one, with err or
// ErrInterrupted. Any goroutine may call it.
func (vm *VM) Interrupt(err error) {
	if err == nil {
		err = ErrInterrupted
	}
	vm.interrupt.Store(&err)
	vm.stackLimit.Store(0)
}

// CheckInterrupt ends the script if Interrupt was called. A native function that may loop for long calls it.
func (vm *VM) CheckInterrupt() {
	if vm.interrupt.Load() != nil {
		panic(Abort{*vm.interrupt.Swap(nil)})
	}
}

// Descend counts a level of recursion in Go, and throws a RangeError when there
// are too many. Ascend ends the level; an exception does so by itself.
func (vm *VM) Descend() {
	if vm.depth++; vm.depth > maxDepth {
		panic(vm.stackOverflow())
	}
}

// Ascend ends a level that Descend began.
func (vm *VM) Ascend() { vm.depth-- }

func (vm *VM) stackOverflow() Thrown { return vm.RangeError("Maximum call stack size exceeded") }

// reserve takes n slots from the stack and returns the address of the first.
func (vm *VM) reserve(n int) uintptr {
	start := vm.sp
	vm.needStack(start + uintptr(n)*heap.WordSize)
	vm.sp += uintptr(n) * heap.WordSize
	return start
}

func (vm *VM) needStack(end uintptr) {
	if end > vm.stackLimit.Load() {
		vm.growStack(end)
	}
}

func (vm *VM) growStack(end uintptr) {
	if end > vm.stack.End-stackStep {
		panic(vm.stackOverflow())
	}
	vm.stack.Commit(end + stackStep)
	vm.setStackHigh(max(vm.stackHigh, end+stackStep))
	vm.CheckInterrupt()
}

func (vm *VM) setStackHigh(high uintptr) {
	vm.stackHigh = high
	vm.stackLimit.Store(high)
	if vm.interrupt.Load() != nil {
		vm.stackLimit.Store(0)
	}
}

// enterFrame descends a level, and takes room for a frame that Go pushes.
func (vm *VM) enterFrame(registers int) (fp uintptr) {
	fp = vm.sp + -frameCallerFP*heap.WordSize
	end := fp + uintptr(registers)*heap.WordSize
	if vm.depth++; vm.depth > maxDepth {
		panic(vm.stackOverflow())
	}
	vm.needStack(end)
	vm.sp = end
	*slotAt(fp, frameCallerFP), *slotAt(fp, frameCallerPC), *slotAt(fp, frameReturn) = Value(vm.fp), Value(vm.pc), Value(vm.code.afterCall)
	return fp
}

// enter makes a call from Go, with new if newTarget is not undefined.
func (vm *VM) enter(f, this, newTarget Value, args []Value) (result Value) {
	sp := vm.sp
	fp := vm.enterFrame(frameArguments + len(args))
	*slotAt(fp, frameNewTarget), *slotAt(fp, frameCallee), *slotAt(fp, frameThis) = newTarget, f, this
	for i, v := range args {
		*slotAt(fp, frameArguments+i) = v
	}
	call, pushed := Args{fp, int32(len(args)), newTarget != Undefined}, true
	if call.construct {
		*slotAt(fp, frameReturn) = Value(vm.code.afterConstruct)
	}
	if f.Is(KindFunction) {
		vm.Use(f)
		vm.push(call, f)
	} else {
		result, pushed = vm.dispatch(call)
	}
	if pushed {
		result = vm.run()
	}
	vm.Ascend()
	vm.sp = sp
	return result
}
