// Package vm is the JavaScript object model and the interpreter of its bytecode.
//
// # Values and the collector
//
// Cells move and die, and the collector cannot see Go's variables. The rule
// that keeps Go code safe is that nothing here collects what Go can hold:
// allocation never collects, and Call, Get, ToString and all else that may run
// a script first pin every existing cell. So inside a native function, a Value
// or a Text in a Go variable is valid until that function returns. It must not
// be kept longer: put it in a slot, a captured value or a Root.
//
// The exceptions are named in their comments with the word "collects":
// Callback, RunJobs and the few others under which a whole program may run.
// After those, only Args, Held, Root and Key values are still valid.
//
// # Exceptions
//
// Throw panics, and the interpreter or Try recovers. Running out of memory and
// an interrupt panic past every catch clause, up to Protect.
package vm

import (
	"github.com/heapscope/heapscope/engine/heap"
)

// Options configure a VM.
type Options struct {
	Heap heap.Options
	// NoCaches turns off inline caches and specialisation, for testing them.
	NoCaches bool
}

// VM is one realm with its heap. Only Interrupt may be called concurrently.
type VM struct {
	// Heap comes first, so that the interpreter reaches its fields by short offsets.
	Heap heap.Heap
	machine

	// Names holds the keys that are needed often.
	Names Names
	// Hooks connect the VM to its host.
	Hooks Hooks

	options    Options
	intrinsics [maxIntrinsics]Value
	keys       map[string]Key
	permanent  []Value // the cells of keys, and the hidden classes in common
	interned   internTable
	characters [256]Value
	empty      Value // ""
	noElements Value

	shapes     []*shape // by class number
	freeShapes []uint32
	roots      map[rootKey]*shape
	recent     [64]*shape // of roots
	common     commonShapes
	exotics    [256]*Exotic
	// indexedPrototypes is set once a hole may no longer be read as undefined.
	indexedPrototypes bool
	watchers          watchers

	handles     map[string]*rootList
	handleKinds []string
	exception   Value
	jobs        jobQueue
	keptAlive   []Value
	snapshotID  uint32 // the cells with a greater ID are newer than the latest snapshot
}

// Hooks are what the host provides. Each may be nil.
type Hooks struct {
	// CheckRegExp reports a syntax error in a regular expression literal.
	CheckRegExp func(pattern, flags string) error
	// NewRegExp evaluates a regular expression literal. Both strings are interned.
	NewRegExp func(vm *VM, pattern, flags Value) Value
	// Rejection is told when a promise is rejected without a handler, and when it later gets one.
	Rejection func(vm *VM, promise Value, handled bool)
	// ResolveModule returns the module that a specifier names in the script
	// called referrer, or throws. The same module must come back each time.
	ResolveModule func(vm *VM, referrer, specifier string) Value
	// ImportMeta fills the import.meta object of the module with the given name.
	ImportMeta func(vm *VM, name string, meta Value)
	// PrepareStack gives an error's stack where Error.prepareStackTrace is set. It must not collect.
	PrepareStack func(prepare, err, frames Value) Value
	// AbsentGlobals has words to add to the ReferenceError for a name that other hosts define.
	AbsentGlobals map[string]string
	// Stopping is told when an interrupt or a full heap ends the script at a safepoint. The
	// stack is still there, and it may take a snapshot.
	Stopping func()
}

// New returns a VM with an empty global object and empty prototypes, which
// package builtins fills. Close frees it.
func New(options Options) (*VM, error) {
	vm := &VM{
		options: options,
		keys:    make(map[string]Key, 1024),
		shapes:  make([]*shape, 1, 1024),
		roots:   map[rootKey]*shape{},
		handles: map[string]*rootList{},
	}
	if err := vm.Heap.Init((*collectorClient)(vm), options.Heap); err != nil {
		return nil, err
	}
	if err := vm.initMachine(); err != nil {
		vm.Close()
		return nil, err
	}
	if err := vm.Protect(vm.initRealm); err != nil {
		vm.Close()
		return nil, err
	}
	return vm, nil
}

// Close frees the VM's memory. No Value from it may be used afterwards.
func (vm *VM) Close() {
	vm.Heap.Close()
	vm.closeMachine()
}

// Global returns the global object.
func (vm *VM) Global() Value { return vm.intrinsics[GlobalObject] }

// Use records that the program has read from the object o.
func (vm *VM) Use(o Value) { o.Header().Used = vm.epoch }

// NewRecord returns a cell that scripts never see, with the given slots.
// Read them with Slot and write them with Heap.Store.
func (vm *VM) NewRecord(slots ...Value) Value { return vm.newCell(KindRecord, slots...) }

func (vm *VM) newCell(k Kind, slots ...Value) Value {
	words := heap.HeaderWords + len(slots)
	v := vm.Heap.Allocate(heap.MakeHeader(uint32(k), words), words)
	for i, x := range slots {
		v.Init(i, x)
	}
	return v
}

// NewList returns a list of any length that scripts never see. Read it with
// Len, Item and Items, and write it with SetItem.
func (vm *VM) NewList(items []Value) Value {
	v := vm.Heap.NewSized(heap.KindList, len(items), false)
	copy(v.Items(), items)
	return v
}

// SetItem sets item i of a list.
func (vm *VM) SetItem(list Value, i int, v Value) { vm.Heap.Store(list, 1+i, v) }

// SetInternal sets internal slot i of an object.
func (vm *VM) SetInternal(o Value, i int, v Value) { vm.Heap.Store(o, objectSlots+i, v) }

// NewExternal returns a cell that keeps Go data alive, which must hold no Value.
// The bytes count toward the heap limit.
func (vm *VM) NewExternal(data any, bytes int) Value {
	return vm.Heap.NewExternal(heap.KindExternal, data, bytes)
}

// External returns the data of a cell from NewExternal.
func (vm *VM) External(cell Value) any { return vm.Heap.External(cell) }
