package vm

import (
	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/internal/scope"
)

// The items of an environment. The names of its variables are known from the
// instruction that allocated it.
const (
	environmentParent = iota
	environmentVariables
)

// variableNames returns the names of an environment's variables, given its allocation site.
func (vm *VM) variableNames(site uint32) (*unit, []string) {
	c, pc := vm.code.find(site)
	return c.unit, c.Scopes[compile.Decode(c.Code[pc]).D()]
}

func (vm *VM) deadZoneError(name string) Thrown {
	if name == "this" {
		return vm.ReferenceError("Must call super constructor in derived class before accessing 'this' or returning from derived constructor")
	}
	return vm.ReferenceError("Cannot access '%s' before initialization", name)
}

func (vm *VM) newBox(v Value) Value {
	box := vm.Heap.NewPinned(KindBox, 1)
	box.Init(0, v)
	return box
}

// runVariable returns false if it has set vm.pc.
func (vm *VM) runVariable(in *instruction, c *code) bool {
	a := reg(vm.fp, in.a)
	switch in.op {
	case compile.NewEnvironment:
		e := vm.Heap.NewList(KindEnvironment, environmentVariables+int(in.k), Undefined)
		e.Items()[environmentParent] = vm.environment(in.b)
		*a = e
	case compile.CopyEnvironment:
		e := vm.Heap.NewSized(KindEnvironment, a.Len(), false)
		copy(e.Items(), a.Items())
		*a = e
	case compile.OwnEnvironment:
		*a = vm.environment(frameCallee)
	case compile.GetVariable, compile.GetOuter, compile.PeekVariable, compile.PeekOuter:
		var e Value
		if in.op == compile.GetVariable || in.op == compile.PeekVariable {
			e = *reg(vm.fp, in.b)
		} else {
			e = vm.environment(frameCallee)
			for range in.b {
				e = e.Item(environmentParent)
			}
		}
		if in.op < compile.PeekVariable {
			_, names := vm.variableNames(e.Header().Site)
			panic(vm.deadZoneError(names[in.d()]))
		}
		*a = e.Item(environmentVariables + in.d())
	case compile.CheckHole, compile.GetBox:
		panic(vm.deadZoneError(vm.GoString(in.k)))
	case compile.NewBox:
		*a = vm.newBox(*reg(vm.fp, in.b))
	case compile.SetBox:
		vm.Heap.Store(*reg(vm.fp, in.b), 0, *a)
	case compile.GetGlobal:
		*a = vm.getGlobal(in, c.site(in.d()).key, c.Sites[in.d()].Quiet)
	case compile.SetGlobal:
		vm.setGlobal(in, c.site(in.d()).key, *a, c.strictAt(vm.pc))
	case compile.InitGlobal:
		vm.initGlobal(Key(in.k), *a, in.x, c.Kind == scope.EvalCode)
	case compile.DeleteGlobal:
		*a = Bool(vm.findLexical(Key(in.k)).cell == 0 && vm.Delete(vm.Global(), Key(in.k)))
	case compile.DeclareGlobals:
		vm.declareGlobals(c, *a)
	case compile.JumpNoBinding:
		if !vm.hasBinding(*a, Key(in.k), in.b == 1) {
			vm.pc += uintptr(in.d() * heap.WordSize)
			return false
		}
	case compile.GetBinding:
		if o := *reg(vm.fp, in.b); vm.stillBound(o, Key(in.k), c.strictAt(vm.pc)) {
			*a = vm.Get(o, Key(in.k))
		} else {
			*a = Undefined
		}
	case compile.SetBinding:
		o := *reg(vm.fp, in.b)
		vm.stillBound(o, Key(in.k), c.strictAt(vm.pc))
		vm.assign(o, Key(in.k), *a, c.strictAt(vm.pc), false)
	}
	return true
}

func (vm *VM) hasBinding(o Value, k Key, unscopables bool) bool {
	if !vm.Has(o, k) {
		return false
	}
	if unscopables {
		hidden := vm.Get(o, vm.Names.SymbolUnscopables)
		return !hidden.IsObject() || !vm.ToBoolean(vm.Get(hidden, k))
	}
	return true
}

// stillBound reports whether o has k, and if not throws when that is required.
func (vm *VM) stillBound(o Value, k Key, required bool) bool {
	has := vm.Has(o, k)
	if !has && required {
		name := vm.KeyString(k)
		panic(vm.ReferenceError("%s is not defined%s", name, vm.Hooks.AbsentGlobals[name]))
	}
	return has
}

// findLexical looks for a let, const or class of a script. A const is ReadOnly.
func (vm *VM) findLexical(k Key) place { return vm.findOwn(vm.intrinsics[globalLexicals], k) }

// findGlobal returns the place of a global that is a lexical declaration or the global object's own data.
func (vm *VM) findGlobal(k Key) place {
	p := vm.findLexical(k)
	if p.cell != 0 && p.value() == Hole {
		panic(vm.deadZoneError(vm.KeyString(k)))
	}
	if p.cell == 0 {
		p = vm.findOwn(vm.Global(), k)
	}
	if p.attributes&Accessor != 0 {
		return place{}
	}
	return p
}

func (vm *VM) cacheGlobal(in *instruction, p place, e cacheEntry) {
	if !vm.options.NoCaches {
		*in.cache() = e
		guard := &in.cache().guard
		vm.watch(vm.Global(), guard)
		vm.watch(vm.intrinsics[globalLexicals], guard)
		vm.watchPlace(p, guard)
	}
}

func (vm *VM) getGlobal(in *instruction, k Key, quiet bool) Value {
	if p := vm.findGlobal(k); p.cell != 0 {
		vm.cacheGlobal(in, p, cacheEntry{guard: 1, where: uintptr(p.cell) + slotOffset(p.slot)})
		return p.value()
	}
	if !vm.stillBound(vm.Global(), k, !quiet) {
		return Undefined
	}
	return vm.Get(vm.Global(), k)
}

func (vm *VM) setGlobal(in *instruction, k Key, v Value, strict bool) {
	switch p := vm.findGlobal(k); {
	case p.cell != 0 && p.attributes&ReadOnly == 0:
		vm.cacheGlobal(in, p, cacheEntry{1, uint32(slotOffset(p.slot)), uintptr(p.cell)})
		vm.Heap.Store(p.cell, p.slot, v)
	case vm.findLexical(k).cell != 0:
		panic(vm.TypeError("Assignment to constant variable."))
	default:
		vm.stillBound(vm.Global(), k, strict)
		vm.assign(vm.Global(), k, v, strict, false)
	}
}

func declaredAttributes(inEval bool) Attributes {
	if inEval {
		return 0
	}
	return DontDelete
}

func (vm *VM) initGlobal(k Key, v Value, kind uint8, inEval bool) {
	switch p := vm.findLexical(k); {
	case kind == compile.InitLexical:
		vm.Heap.Store(p.cell, p.slot, v)
	case p.cell != 0:
	case kind == compile.InitFunction && vm.findOwn(vm.Global(), k).attributes&DontDelete == 0:
		vm.Define(vm.Global(), k, v, declaredAttributes(inEval))
	default:
		vm.assign(vm.Global(), k, v, false, false)
	}
}

// declareGlobals makes the declarations of a script or a sloppy eval, on an
// eval's own object if that is given. It makes none if one is not allowed.
func (vm *VM) declareGlobals(c *code, evalVars Value) {
	holder := evalVars
	if holder == Undefined {
		holder = vm.Global()
		for _, g := range c.Globals {
			vm.checkGlobal(g)
		}
	}
	for _, g := range c.Globals {
		switch k := Key(vm.internConstant(g.Name)); {
		case g.Kind == scope.Const:
			vm.addOwn(vm.intrinsics[globalLexicals], k, Hole, ReadOnly, false)
		case g.Kind != scope.Var:
			vm.addOwn(vm.intrinsics[globalLexicals], k, Hole, 0, false)
		case !vm.HasOwn(holder, k) && (holder == evalVars || vm.findLexical(k).cell == 0):
			vm.DefineOwnProperty(holder, k, DataDescriptor(Undefined, declaredAttributes(c.Kind == scope.EvalCode)))
		}
	}
}

func (vm *VM) checkGlobal(g compile.Global) {
	k := Key(vm.internConstant(g.Name))
	p := vm.findOwn(vm.Global(), k)
	switch {
	case g.AnnexB:
	case vm.findLexical(k).cell != 0, g.Kind != scope.Var && p.attributes&DontDelete != 0:
		panic(vm.SyntaxError("Identifier '%s' has already been declared", vm.KeyString(k)))
	case g.Kind == scope.Var && p.cell == 0 && !vm.IsExtensible(vm.Global()),
		g.IsFunction && p.attributes&DontDelete != 0 && p.attributes != DontDelete:
		panic(vm.TypeError("Cannot declare the global '%s'", vm.KeyString(k)))
	}
}
