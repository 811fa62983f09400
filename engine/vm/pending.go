package vm

import (
	"fmt"

	"github.com/heapscope/heapscope/engine/heap"
)

type interpreter struct{}
type forInCache struct{}

// Location is a place in a script. Lines and columns start at 1.
type Location struct {
	File         string
	Line, Column int
}

func (l Location) String() string { return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column) }

func (vm *VM) initInterpreter() error              { return nil }
func (vm *VM) closeInterpreter()                   {}
func (vm *VM) initLanguage()                       {}
func (vm *VM) sweepCode()                          {}
func (vm *VM) trimStack()                          {}
func (vm *VM) noteThrow()                          {}
func (vm *VM) throwLocation(Value) Location        { return Location{} }
func (vm *VM) materializeClosure(Value)            {}
func (vm *VM) closureName(Value) string            { return "" }
func isClosureConstructor(Value) bool              { return false }
func (vm *VM) resumeAfterAwait(_, _ Value, _ bool) {}

func (vm *VM) liveStack() []Value {
	return heap.Span(vm.stack.Start, int(vm.sp-vm.stack.Start)/heap.WordSize)
}

// CaptureStack is Error.captureStackTrace(o, above).
func (vm *VM) CaptureStack(o, above Value) {}

// SourceText returns the text of a function that was written in JavaScript.
func (vm *VM) SourceText(f Value) (Value, bool) { return Undefined, false }

// NewDynamicFunction is CreateDynamicFunction. The keyword is "function", "function*", "async function" or "async function*".
func (vm *VM) NewDynamicFunction(keyword string, args Args) Value {
	panic(vm.TypeError("no compiler"))
}

func (vm *VM) callFromGo(args Args) Value {
	return nativeOf(vm.RequireCallable(args.Callee())).call(vm, args)
}
