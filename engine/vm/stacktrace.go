package vm

import (
	"cmp"
	"strings"

	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/internal/scope"
)

// An error's private stack trace is a list: these fields, then the function,
// receiver and site of each frame. As in V8, it is turned into text when first
// read, and keeps those functions and receivers alive until then.
const (
	traceHeading = iota
	traceFields
	traceStride = 3
)

const (
	defaultTraceLimit = 10
	maxTraceLimit     = 200
)

// CaptureStack is Error.captureStackTrace. If above is a function, the frames
// from its latest call inwards are left out.
func (vm *VM) CaptureStack(o, above Value) {
	pair := vm.intrinsics[stackAccessor]
	vm.DefineOrThrow(o, vm.Names.Stack, AccessorDescriptor(pair.Slot(0), pair.Slot(1), DontEnum))
	vm.setTrace(o, vm.newTrace(o, above))
}

func (vm *VM) setTrace(o, trace Value) {
	if p := vm.findOwn(o, vm.Names.stackTrace); p.cell != 0 {
		vm.Heap.Store(p.cell, p.slot, trace)
	} else {
		vm.addOwn(o, vm.Names.stackTrace, trace, DontEnum, false)
	}
}

func (vm *VM) newTrace(o, above Value) Value {
	limit := defaultTraceLimit
	if constructor := vm.intrinsics[ErrorConstructor]; constructor != Undefined {
		if n := vm.Peek(constructor, vm.Names.stackTraceLimit); n.IsNumber() {
			limit = min(vm.ToInt(n), maxTraceLimit)
		}
	}
	heading := vm.Peek(o, vm.Names.Name)
	if !heading.IsString() {
		heading = Value(vm.Key("Error"))
	}
	if message := vm.Peek(o, vm.Names.Message); message.IsString() && message.Len() > 0 && message.Len() < MaxStringLength/2 {
		heading = vm.Concat(vm.Concat(heading, Value(vm.Key(": "))), message)
	}
	items := append(make([]Value, 0, traceFields+defaultTraceLimit*traceStride), heading)
	skipping := above.IsCallable()
	for fp, pc := range vm.frames {
		f, this := *slotAt(fp, frameCallee), *slotAt(fp, frameThis)
		if len(items) >= traceFields+limit*traceStride {
			break
		}
		// The constructors of the error's own class are not where it came from.
		if skipping {
			skipping = f != above
		} else if len(items) > traceFields || !isConstructing(fp) || codeOf(f).Kind != scope.DerivedConstructor || !vm.isInstance(o, *slotAt(fp, frameNewTarget)) {
			items = append(items, f, Value(uint32(pc))|heap.IntTag, Undefined)
			if this != Hole && !isConstructing(fp) {
				items[len(items)-1] = this
			}
		}
	}
	return vm.NewList(items)
}

func (vm *VM) isInstance(o, constructor Value) bool {
	return vm.peekOwn(constructor, vm.Names.Prototype) == vm.shapeOf(o).prototype()
}

// SyntaxErrorAt throws a SyntaxError whose stack starts at a place in a source that never ran.
func (vm *VM) SyntaxErrorAt(where Location, message string) Thrown {
	e := vm.NewError(vm.intrinsics[SyntaxErrorPrototype], vm.String(message))
	trace := vm.peekOwn(e, vm.Names.stackTrace)
	vm.SetItem(trace, traceHeading, vm.String("SyntaxError: "+message+"\n    at "+where.String()))
	vm.addOwn(e, vm.Names.errorLocation, vm.NewExternal(where, 0), DontEnum, false)
	return vm.Throw(e)
}

func getStack(vm *VM, args Args) Value {
	for o := args.This(); o.IsObject(); o = vm.shapeOf(o).prototype() {
		p := vm.findOwn(o, vm.Names.stackTrace)
		if p.cell == 0 {
			continue
		}
		if trace := p.value(); trace.Is(heap.KindList) {
			if where := vm.traceLocation(trace); where.File != "" && vm.findOwn(o, vm.Names.errorLocation).cell == 0 {
				vm.addOwn(o, vm.Names.errorLocation, vm.NewExternal(where, 0), DontEnum, false)
			}
			frames := vm.String(vm.formatFrames(trace))
			vm.setTrace(o, vm.Concat(trace.Item(traceHeading), frames))
			if vm.Hooks.PrepareStack != nil {
				if prepare := vm.Peek(vm.intrinsics[ErrorConstructor], vm.Key("prepareStackTrace")); prepare.IsCallable() {
					vm.setTrace(o, vm.Hooks.PrepareStack(prepare, o, frames))
				}
			}
		}
		return vm.peekOwn(o, vm.Names.stackTrace)
	}
	return Undefined
}

func setStack(vm *VM, args Args) Value {
	if args.This().IsObject() {
		vm.setTrace(args.This(), args.At(0))
	}
	return Undefined
}

func (vm *VM) siteLocation(site uint32) (*code, Location) {
	c, pc := vm.code.find(site)
	if c == nil {
		return nil, Location{}
	}
	return c, c.location(pc)
}

func (vm *VM) formatFrames(trace Value) string {
	var out strings.Builder
	for frame := trace.Items()[traceFields:]; len(frame) > 0; frame = frame[traceStride:] {
		_, where := vm.siteLocation(uint32(frame[1]))
		where.File = cmp.Or(where.File, "<anonymous>")
		name, this := vm.FunctionName(frame[0]), frame[2]
		switch {
		case codeOf(frame[0]).isClass():
			name = "new " + name
		case !this.IsObject() || this == vm.Global() || strings.Contains(name, ".") || codeOf(frame[0]).Kind == scope.Arrow:
		case this.IsCallable():
			name = vm.FunctionName(this) + "." + cmp.Or(name, "<anonymous>")
		default:
			name = vm.ClassName(this) + "." + cmp.Or(name, "<anonymous>")
		}
		if name == "" {
			out.WriteString("\n    at " + where.String())
		} else {
			out.WriteString("\n    at " + name + " (" + where.String() + ")")
		}
	}
	return out.String()
}

// traceLocation returns the innermost place of a trace that is in the user's files.
func (vm *VM) traceLocation(trace Value) Location {
	for frame := trace.Items()[traceFields:]; len(frame) > 0; frame = frame[traceStride:] {
		if c, where := vm.siteLocation(uint32(frame[1])); where.File != "" && !c.unit.Internal {
			return where
		}
	}
	return Location{}
}

func (vm *VM) noteThrow() { vm.throwSite = uint32(vm.pc) }

// throwLocation returns where an error was made, or where any other value was last thrown.
func (vm *VM) throwLocation(v Value) Location {
	if v.IsObject() {
		if cell := vm.peekOwn(v, vm.Names.errorLocation); cell != Undefined {
			return vm.External(cell).(Location)
		}
		if trace := vm.peekOwn(v, vm.Names.stackTrace); trace.Is(heap.KindList) {
			return vm.traceLocation(trace)
		}
	}
	_, where := vm.siteLocation(vm.throwSite)
	return where
}

// Caller returns the innermost place in the user's files that is running, if there is one.
func (vm *VM) Caller() Location {
	for fp, pc := range vm.frames {
		if c := frameCode(fp); c.unit.Name != "" && !c.unit.Internal {
			return c.location(c.offset(pc))
		}
	}
	return Location{}
}
