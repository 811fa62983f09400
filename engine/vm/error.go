package vm

import (
	"errors"
	"fmt"

	"github.com/heapscope/heapscope/engine/heap"
)

// Thrown is what to panic with to throw: panic(vm.TypeError("…")). The
// exception itself waits in the VM, where the collector sees it.
type Thrown struct{}

// Throw makes v the exception.
func (vm *VM) Throw(v Value) Thrown {
	vm.exception = v
	vm.noteThrow()
	return Thrown{}
}

// NewError returns an error with a stack. Unless message is undefined, it becomes a property.
func (vm *VM) NewError(prototype, message Value) Value {
	e := vm.NewObjectOf(KindError, prototype)
	// As in V8, stack is the first property, but its text starts with the message.
	vm.addOwn(e, vm.Names.Stack, vm.intrinsics[stackAccessor], DontEnum|Accessor, false)
	if message != Undefined {
		vm.Define(e, vm.Names.Message, message, DontEnum)
	}
	vm.setTrace(e, vm.newTrace(e, Undefined))
	return e
}

// Errorf throws a new error with one of the intrinsic prototypes.
func (vm *VM) Errorf(prototype Intrinsic, format string, args ...any) Thrown {
	return vm.Throw(vm.NewError(vm.intrinsics[prototype], vm.String(fmt.Sprintf(format, args...))))
}

// TypeError throws a new TypeError.
func (vm *VM) TypeError(format string, args ...any) Thrown {
	return vm.Errorf(TypeErrorPrototype, format, args...)
}

// RangeError throws a new RangeError.
func (vm *VM) RangeError(format string, args ...any) Thrown {
	return vm.Errorf(RangeErrorPrototype, format, args...)
}

// SyntaxError throws a new SyntaxError.
func (vm *VM) SyntaxError(format string, args ...any) Thrown {
	return vm.Errorf(SyntaxErrorPrototype, format, args...)
}

// ReferenceError throws a new ReferenceError.
func (vm *VM) ReferenceError(format string, args ...any) Thrown {
	return vm.Errorf(ReferenceErrorPrototype, format, args...)
}

// checkpoint is the state to go back to when a panic has unwound Go's stack.
type checkpoint struct {
	fp, pc, sp uintptr
	pin        heap.Pin
	depth      int
}

func (vm *VM) checkpoint() checkpoint {
	return checkpoint{vm.fp, vm.pc, vm.sp, vm.Heap.Pinned(), vm.depth}
}

func (vm *VM) restore(c checkpoint) {
	vm.fp, vm.pc, vm.sp, vm.depth = c.fp, c.pc, c.sp, c.depth
	vm.Heap.Unpin(c.pin)
}

func (vm *VM) takeException() Value {
	e := vm.exception
	vm.exception = Undefined
	return e
}

// Try runs f and returns what it throws.
func (vm *VM) Try(f func()) (exception Value, threw bool) {
	c := vm.checkpoint()
	defer func() {
		r := recover()
		if _, threw = r.(Thrown); r != nil && !threw {
			panic(r)
		}
		if vm.restore(c); threw {
			exception = vm.takeException()
		}
	}()
	f()
	return Undefined, false
}

// Abort is what to panic with to end the script. No catch or finally clause
// runs, and Protect returns Err.
type Abort struct{ Err error }

// ErrInterrupted ends a script after Interrupt(nil).
var ErrInterrupted = errors.New("the script was interrupted")

// Exception is an exception that nothing caught.
type Exception struct {
	// Text is an error's stack, which starts with its name and message, or else the value as text.
	Text string
	// Location is where it was thrown, or for a syntax error where that is. Its File is "" if unknown.
	Location Location
	// Value is what was thrown. It is valid until the next call that collects.
	Value Value
}

func (e *Exception) Error() string {
	if e.Location.File == "" {
		return "Uncaught " + e.Text
	}
	return fmt.Sprintf("%s: Uncaught %s", e.Location, e.Text)
}

// Protect runs f, the way in from Go. It returns an *Exception, heap.ErrLimit
// or the error of an Abort or an Interrupt. After heap.ErrLimit the VM is good
// only for a snapshot.
func (vm *VM) Protect(f func()) (err error) {
	c := vm.checkpoint()
	defer func() {
		r := recover()
		vm.restore(c)
		if abort, ok := r.(Abort); ok {
			err = abort.Err
		} else if r == any(heap.ErrLimit) {
			err = heap.ErrLimit
		} else if r != nil {
			panic(r)
		}
	}()
	if exception, threw := vm.Try(f); threw {
		return vm.Uncaught(exception)
	}
	return nil
}

// Uncaught describes a thrown value or the reason of a rejection.
func (vm *VM) Uncaught(v Value) *Exception {
	e := &Exception{Value: v, Text: vm.Describe(v), Location: vm.throwLocation(v)}
	if v.IsObject() {
		vm.Try(func() {
			if stack := vm.Get(v, vm.Names.Stack); stack.IsString() {
				e.Text = vm.GoString(stack)
			} else {
				e.Text = vm.GoString(vm.ToString(v))
			}
		})
	}
	return e
}
