package vm

import "slices"

// This file follows the specification's Evaluate for cyclic module records,
// which orders modules that await at their top level.

// EvaluateModule links a module, throwing if that fails, and runs it and its
// dependencies unless they have run. It returns a promise of the end. It collects.
func (vm *VM) EvaluateModule(cell Value) Value {
	vm.LinkModule(cell)
	m := vm.moduleOf(cell)
	if m.cycleRoot != nil {
		m = m.cycleRoot
	}
	if m.cell.Slot(modulePromise) != Undefined {
		return m.cell.Slot(modulePromise)
	}
	vm.Heap.Store(m.cell, modulePromise, vm.NewPromise())
	var stack []*module
	if exception, threw := vm.Try(func() { vm.evaluate(m, &stack) }); threw {
		for _, m := range stack {
			vm.markFailed(m, exception)
		}
		vm.RejectPromise(m.cell.Slot(modulePromise), exception)
	} else if m.asyncOrder == 0 {
		vm.ResolvePromise(m.cell.Slot(modulePromise), Undefined)
	}
	return m.cell.Slot(modulePromise)
}

func (vm *VM) markFailed(m *module, exception Value) {
	m.status, m.failed, m.asyncOrder = statusEvaluated, true, 0
	vm.Heap.Store(m.cell, moduleError, exception)
}

func (m *module) awaits() bool { return m.top != nil && m.top.Async }

func (vm *VM) evaluate(m *module, stack *[]*module) {
	if m.failed {
		panic(vm.Throw(m.cell.Slot(moduleError)))
	}
	if m.status != statusLinked {
		return
	}
	vm.Descend()
	vm.moduleClock++
	m.status, m.index, m.low = statusEvaluating, vm.moduleClock, vm.moduleClock
	*stack = append(*stack, m)
	for _, specifier := range m.linkage.Requests {
		required := m.requested[specifier]
		if vm.evaluate(required, stack); required.status == statusEvaluating {
			m.low = min(m.low, required.low)
		} else if required = required.cycleRoot; required.failed {
			panic(vm.Throw(required.cell.Slot(moduleError)))
		}
		if required.asyncOrder != 0 {
			m.pending++
			required.asyncParents = append(required.asyncParents, m)
		}
	}
	if m.pending > 0 || m.awaits() {
		vm.moduleClock++
		m.asyncOrder = vm.moduleClock
	}
	if m.pending == 0 {
		vm.execute(m)
	}
	if i := slices.Index(*stack, m); m.low == m.index {
		for _, member := range (*stack)[i:] {
			if member.status, member.cycleRoot = statusEvaluated, m; member.asyncOrder != 0 {
				member.status = statusEvaluatingAsync
			}
		}
		*stack = (*stack)[:i]
	}
	vm.Ascend()
}

func (vm *VM) execute(m *module) {
	result := vm.Callback(m.cell.Slot(moduleBody), Undefined)
	if m.awaits() {
		vm.react(result,
			vm.NewFunction("", 0, func(vm *VM, _ Args) Value { vm.moduleFulfilled(m); return Undefined }),
			vm.NewFunction("", 1, func(vm *VM, args Args) Value { vm.moduleRejected(m, args.At(0)); return Undefined }),
			Undefined)
	} else if m.top == nil {
		for _, e := range m.linkage.Exports {
			box := m.cell.Slot(moduleEnvironment).Item(environmentVariables + e.Variable.Slot)
			vm.Heap.Store(box, 0, vm.Get(result, vm.Key(e.Name)))
		}
	}
}

func (vm *VM) markFulfilled(m *module) {
	m.status, m.asyncOrder = statusEvaluated, 0
	if p := m.cell.Slot(modulePromise); p != Undefined {
		vm.ResolvePromise(p, Undefined)
	}
}

func (vm *VM) moduleFulfilled(m *module) {
	if m.status == statusEvaluated {
		return
	}
	vm.markFulfilled(m)
	ready := m.gatherReady(nil)
	slices.SortFunc(ready, func(a, b *module) int { return a.asyncOrder - b.asyncOrder })
	for _, parent := range ready {
		if parent.status == statusEvaluated {
			continue
		}
		if exception, threw := vm.Try(func() { vm.execute(parent) }); threw {
			vm.moduleRejected(parent, exception)
		} else if !parent.awaits() {
			vm.markFulfilled(parent)
		}
	}
}

// gatherReady appends the modules that have nothing more to wait for once m has finished.
func (m *module) gatherReady(ready []*module) []*module {
	for _, parent := range m.asyncParents {
		if parent.failed || parent.cycleRoot != nil && parent.cycleRoot.failed {
			continue
		}
		if parent.pending--; parent.pending == 0 {
			if ready = append(ready, parent); !parent.awaits() {
				ready = parent.gatherReady(ready)
			}
		}
	}
	return ready
}

func (vm *VM) moduleRejected(m *module, exception Value) {
	if m.status == statusEvaluated {
		return
	}
	vm.markFailed(m, exception)
	if p := m.cell.Slot(modulePromise); p != Undefined {
		vm.RejectPromise(p, exception)
	}
	for _, parent := range m.asyncParents {
		vm.moduleRejected(parent, exception)
	}
}
