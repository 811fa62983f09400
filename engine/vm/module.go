package vm

import (
	"slices"

	"github.com/heapscope/heapscope/internal/scope"
)

// The slots of a module's cell. As in Node, a module never dies.
const (
	moduleData = iota // the *module
	moduleScript
	moduleEnvironment // for a synthetic module, a list of boxes
	moduleBody        // for a synthetic module, the function that gives its exports
	moduleNamespace   // a box
	moduleMeta
	modulePromise
	moduleError
	moduleSlots
)

type moduleStatus uint8

const (
	statusNew moduleStatus = iota
	statusLinked
	statusEvaluating
	statusEvaluatingAsync
	statusEvaluated
)

// module is a cyclic module record, or a synthetic one if it has no code.
type module struct {
	cell      Value
	name      string
	linkage   scope.Linkage
	top, init *code
	requested map[string]*module
	exported  map[string]*scope.ExportEntry
	bindings  map[Key]Value // the namespace's boxes, which never move
	keys      []Key

	status       moduleStatus
	failed       bool
	index, low   int // of the search for cycles
	cycleRoot    *module
	asyncOrder   int // 0 unless it is waiting to finish
	pending      int // how many dependencies it waits for
	asyncParents []*module
}

func (vm *VM) moduleOf(cell Value) *module { return vm.Heap.External(cell).(*module) }

func (vm *VM) newModule(name string, linkage scope.Linkage) *module {
	m := &module{
		cell: vm.keep(vm.Heap.NewPinned(KindModule, moduleSlots)), name: name, linkage: linkage,
		requested: map[string]*module{}, exported: map[string]*scope.ExportEntry{},
	}
	for i := range linkage.Exports {
		m.exported[linkage.Exports[i].Name] = &linkage.Exports[i]
	}
	vm.Heap.Attach(m.cell, m, 0)
	return m
}

// CompileModule returns an ES module, which never moves or dies. It throws a SyntaxError.
func (vm *VM) CompileModule(source Source) Value {
	program := vm.parse(source, scope.Options{Goal: scope.Module})
	codes := vm.compile(source, false, program)
	m := vm.newModule(source.Name, *program.Module)
	m.top, m.init = codes[0], codes[1]
	m.cell.Init(moduleScript, m.top.unit.cell)
	m.top.unit.cell.Init(scriptModule, m.cell)
	return m.cell
}

// NewSyntheticModule returns a module with the given exports. To evaluate it,
// the function evaluate is called, and returns an object that has them as properties.
func (vm *VM) NewSyntheticModule(name string, exports []string, evaluate Value) Value {
	var linkage scope.Linkage
	boxes := make([]Value, environmentVariables, environmentVariables+len(exports))
	for i, export := range exports {
		linkage.Exports = append(linkage.Exports, scope.ExportEntry{Name: export, Variable: &scope.Variable{Slot: i}})
		boxes = append(boxes, vm.newBox(Undefined))
	}
	m := vm.newModule(name, linkage)
	m.cell.Init(moduleEnvironment, vm.NewList(boxes))
	m.cell.Init(moduleBody, evaluate)
	return m.cell
}

func (vm *VM) resolveModule(referrer, specifier string) *module {
	if vm.Hooks.ResolveModule == nil {
		panic(vm.TypeError("Cannot find module '%s'", specifier))
	}
	pin := vm.Heap.Pin()
	cell := vm.Hooks.ResolveModule(vm, referrer, specifier)
	vm.Heap.Unpin(pin)
	return vm.moduleOf(cell)
}

// LinkModule loads all that a module needs and binds their imports, or throws.
func (vm *VM) LinkModule(cell Value) {
	var fresh []*module
	seen := map[*module]bool{}
	for queue := []*module{vm.moduleOf(cell)}; len(queue) > 0; queue = queue[1:] {
		m := queue[0]
		if m.status != statusNew || seen[m] {
			continue
		}
		fresh, seen[m] = append(fresh, m), true
		for _, specifier := range m.linkage.Requests {
			if m.requested[specifier] == nil {
				m.requested[specifier] = vm.resolveModule(m.name, specifier)
			}
			queue = append(queue, m.requested[specifier])
		}
		if m.init != nil && m.cell.Slot(moduleBody) == Undefined {
			environment := vm.Call(vm.newClosure(m.init, Undefined), Undefined)
			vm.Heap.Store(m.cell, moduleEnvironment, environment)
			vm.Heap.Store(m.cell, moduleBody, vm.newClosure(m.top, environment))
		}
	}
	for _, m := range fresh {
		vm.bindImports(m)
	}
	for _, m := range fresh {
		m.status = statusLinked
	}
}

func (vm *VM) bindImports(m *module) {
	for _, e := range m.linkage.Exports {
		if e.Variable == nil && !e.Namespace {
			vm.requireExport(m, e.From, e.Import, e.Offset)
		}
	}
	for _, e := range m.linkage.Imports {
		var box Value
		if e.Namespace {
			box = vm.namespaceBox(m.requested[e.From])
		} else {
			box = vm.requireExport(m, e.From, e.Name, e.Variable.Offset)
		}
		vm.SetItem(m.cell.Slot(moduleEnvironment), environmentVariables+e.Variable.Slot, box)
	}
}

func (vm *VM) requireExport(m *module, from, name string, offset int) Value {
	problem := "does not provide an export named"
	switch box := vm.resolveExport(m.requested[from], name, map[exportQuery]bool{}); box {
	case ambiguous:
		problem = "contains conflicting star exports for name"
	case Undefined:
	default:
		return box
	}
	u := m.top.unit
	panic(vm.SyntaxErrorAt(u.mapped(u.lineAndColumn(offset)), "The requested module '"+from+"' "+problem+" '"+name+"'"))
}

type exportQuery struct {
	module *module
	name   string
}

const ambiguous = Null

// resolveExport returns the box of an export, or undefined, or ambiguous.
func (vm *VM) resolveExport(m *module, name string, asked map[exportQuery]bool) Value {
	if asked[exportQuery{m, name}] {
		return Undefined
	}
	asked[exportQuery{m, name}] = true
	switch e := m.exported[name]; {
	case e == nil:
	case e.Variable != nil:
		return m.cell.Slot(moduleEnvironment).Item(environmentVariables + e.Variable.Slot)
	case e.Namespace:
		return vm.namespaceBox(m.requested[e.From])
	default:
		return vm.resolveExport(m.requested[e.From], e.Import, asked)
	}
	found := Undefined
	for _, from := range m.linkage.Stars {
		if name == "default" {
			break
		}
		if box := vm.resolveExport(m.requested[from], name, asked); box != Undefined {
			if box == ambiguous || found != Undefined && found != box {
				return ambiguous
			}
			found = box
		}
	}
	return found
}

func (m *module) collectNames(names map[string]bool, seen map[*module]bool) {
	seen[m] = true
	for name := range m.exported {
		names[name] = true
	}
	for _, from := range m.linkage.Stars {
		if !seen[m.requested[from]] {
			m.requested[from].collectNames(names, seen)
		}
	}
}

// Namespace returns the namespace object of a module that has been linked.
func (vm *VM) Namespace(cell Value) Value { return vm.namespaceBox(vm.moduleOf(cell)).Slot(0) }

func (vm *VM) namespaceBox(m *module) Value {
	if m.cell.Slot(moduleNamespace) == Undefined {
		o := vm.NewObjectOf(KindNamespace, Null, m.cell)
		vm.addOwn(o, vm.Names.SymbolToStringTag, Value(vm.Key("Module")), Fixed, false)
		vm.OrdinaryPreventExtensions(o)
		vm.Heap.Store(m.cell, moduleNamespace, vm.newBox(o))
	}
	return m.cell.Slot(moduleNamespace)
}

// namespaceModule returns the module of a namespace object, with its bindings resolved.
func (vm *VM) namespaceModule(o Value) *module {
	m := vm.moduleOf(o.Internal(0))
	if m.bindings == nil {
		m.bindings = map[Key]Value{}
		set := map[string]bool{}
		m.collectNames(set, map[*module]bool{})
		names := make([]string, 0, len(set))
		for name := range set {
			names = append(names, name)
		}
		slices.SortFunc(names, func(a, b string) int { return TextOf(a).Compare(TextOf(b)) })
		for _, name := range names {
			if box := vm.resolveExport(m, name, map[exportQuery]bool{}); box.IsCell() {
				m.keys, m.bindings[vm.Key(name)] = append(m.keys, vm.Key(name)), box
			}
		}
	}
	return m
}

func namespaceExotic() *Exotic {
	has := func(vm *VM, o Value, k Key) bool { return vm.namespaceModule(o).bindings[k] != 0 }
	describe := func(vm *VM, o Value, k Key) (Descriptor, bool) {
		box := vm.namespaceModule(o).bindings[k]
		if box == 0 {
			return Descriptor{}, false
		}
		if box.Slot(0) == Hole {
			panic(vm.deadZoneError(vm.KeyString(k)))
		}
		return DataDescriptor(box.Slot(0), DontDelete), true
	}
	return &Exotic{
		Claims:         func(_ *VM, _ Value, k Key) bool { return !k.IsSymbol() },
		Has:            has,
		GetOwnProperty: describe,
		DefineOwnProperty: func(vm *VM, o Value, k Key, d Descriptor) bool {
			current, ok := describe(vm, o, k)
			return ok && vm.IsCompatibleDescriptor(d, current) && (d.Has&HasWritable == 0 || d.Writable()) &&
				(d.Has&HasValue == 0 || vm.SameValue(d.Value, current.Value))
		},
		Set:    func(*VM, Value, Key, Value, Value) bool { return false },
		Delete: func(vm *VM, o Value, k Key) bool { return !has(vm, o, k) },
		OwnKeys: func(vm *VM, o Value) []Key {
			return slices.Concat(vm.namespaceModule(o).keys, vm.OrdinaryOwnKeys(o))
		},
	}
}

// file returns the unit that a unit was evaluated from, or itself.
func (vm *VM) file(u *unit) *unit {
	for u.cell.Slot(scriptOuter) != Undefined {
		u = vm.Heap.External(u.cell.Slot(scriptOuter)).(*unit)
	}
	return u
}

func (vm *VM) importMeta(u *unit) Value {
	m := u.cell.Slot(scriptModule)
	if m.Slot(moduleMeta) == Undefined {
		vm.Heap.Store(m, moduleMeta, vm.NewObjectOf(KindObject, Null))
		if vm.Hooks.ImportMeta != nil {
			vm.Hooks.ImportMeta(vm, u.Name, m.Slot(moduleMeta))
		}
	}
	return m.Slot(moduleMeta)
}

func (vm *VM) dynamicImport(u *unit, specifier Value) Value {
	result, referrer := vm.NewPromise(), vm.file(u).Name
	if exception, threw := vm.Try(func() { specifier = vm.ToString(specifier) }); threw {
		vm.RejectPromise(result, exception)
		return result
	}
	load := vm.NewFunction("", 1, func(vm *VM, args Args) Value {
		m := vm.resolveModule(referrer, vm.GoString(args.At(0)))
		evaluated, loaded := vm.EvaluateModule(m.cell), vm.NewPromise()
		vm.react(evaluated, vm.NewFunction("", 0, func(vm *VM, _ Args) Value { return vm.Namespace(m.cell) }), Undefined, loaded)
		return loaded
	})
	vm.jobs.push(jobFulfill, vm.newCell(KindReaction, Undefined, load, Undefined, result), specifier, Undefined)
	return result
}
