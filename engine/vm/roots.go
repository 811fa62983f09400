package vm

import (
	"unsafe"

	"github.com/heapscope/heapscope/engine/heap"
)

// Root keeps a value alive for Go code until it is released.
type Root struct {
	list  *rootList
	index int
}

type rootList struct {
	values []Value
	free   []int
}

// NewRoot returns a root that holds v. Snapshots show it under "(kind)".
func (vm *VM) NewRoot(kind string, v Value) Root {
	list := vm.handles[kind]
	if list == nil {
		list = new(rootList)
		vm.handles[kind], vm.handleKinds = list, append(vm.handleKinds, kind)
	}
	r := Root{list, len(list.values)}
	if n := len(list.free); n > 0 {
		r.index, list.free = list.free[n-1], list.free[:n-1]
	} else {
		list.values = append(list.values, v)
	}
	r.Set(v)
	return r
}

// Get returns the root's value.
func (r Root) Get() Value { return r.list.values[r.index] }

// Set replaces the root's value.
func (r Root) Set(v Value) { r.list.values[r.index] = v }

// Release ends the root. It must be called at most once.
func (r Root) Release() {
	r.Set(Undefined)
	r.list.free = append(r.list.free, r.index)
}

// Held is a root that lasts until the native function, Try or Protect in
// which it was made returns.
type Held uintptr

// Hold keeps v valid across a call that collects.
func (vm *VM) Hold(v Value) Held {
	h := Held(vm.reserve(1))
	h.Set(v)
	return h
}

// Get returns the held value.
func (h Held) Get() Value { return *(*Value)(unsafe.Add(nil, h)) }

// Set replaces the held value.
func (h Held) Set(v Value) { *(*Value)(unsafe.Add(nil, h)) = v }

// collectorClient is the VM as its heap sees it.
type collectorClient VM

func (c *collectorClient) Roots(visit func(kind string, roots []Value)) {
	vm := (*VM)(c)
	visit("Builtins", vm.intrinsics[:])
	visit("Strong roots", vm.permanent)
	visit("Stack roots", vm.liveStack())
	visit("Stack roots", unsafe.Slice(&vm.exception, 1))
	visit("Stack roots", vm.keptAlive)
	visit("Micro tasks", vm.jobs.pending())
	for _, kind := range vm.handleKinds {
		visit(kind, vm.handles[kind].values)
	}
}

func (c *collectorClient) Scavenged() {
	c.watchers.dropYoung()
	clear(c.aliases[:]) // Marking, too, ends only after a scavenge.
	(*VM)(c).trimStack()
}

func (c *collectorClient) Marked() {
	vm := (*VM)(c)
	vm.watchers.dropAll()
	vm.interned.swept = 0
	vm.sweepShapes()
	vm.sweepCode()
}

func (c *collectorClient) Clear(n int) bool { return c.interned.sweep(&c.Heap, n) }

// Collect runs a full collection and queues the finalizers that are due. It collects.
func (vm *VM) Collect() {
	vm.Heap.Collect()
	vm.queueFinalizers()
}

// Idle gives the collector one bounded piece of spare time, and reports
// whether it could use more. It collects.
func (vm *VM) Idle() bool {
	more := vm.Heap.Idle()
	vm.queueFinalizers()
	return more
}

// Safepoint lets the collector run if it is due, and ends the script if it
// was interrupted. It collects.
func (vm *VM) Safepoint() {
	if vm.Heap.Due() || vm.interrupt.Load() != nil {
		vm.stopOrCollect()
	}
}

func (vm *VM) stopOrCollect() {
	passed := false
	defer func() {
		if !passed && vm.Hooks.Stopping != nil {
			vm.Hooks.Stopping()
		}
	}()
	vm.CheckInterrupt()
	vm.Heap.Step()
	vm.queueFinalizers()
	passed = true
}

// NewWeakCell returns a cell that refers to target and token weakly; see
// heap.WeakTarget. If registry is a KindFinalizationRegistry, then once the
// target has died a job deletes the cell from the registry's table (internal
// slot 1) and, if it was still there, calls internal slot 0 with holdings.
func (vm *VM) NewWeakCell(target, token, holdings, registry Value) Value {
	return vm.newCell(heap.KindWeakCell, target, token, holdings, registry)
}

// KeepAlive keeps v until the job queue is next empty, as a WeakRef must.
func (vm *VM) KeepAlive(v Value) {
	if n := len(vm.keptAlive); n == 0 || vm.keptAlive[n-1] != v {
		vm.keptAlive = append(vm.keptAlive, v)
	}
}

func (vm *VM) queueFinalizers() {
	for _, cell := range vm.Heap.TakeCleared() {
		vm.jobs.push(jobFinalize, cell, Undefined, Undefined)
	}
}

func (vm *VM) finalize(cell Value) {
	if registry := cell.Slot(heap.WeakRegistry); vm.TableOf(registry, 1).Delete(cell) {
		vm.Callback(registry.Internal(0), Undefined, cell.Slot(heap.WeakHoldings))
	}
}
