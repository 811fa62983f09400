package vm

import (
	"slices"
	"sort"
	"unsafe"

	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/internal/scope"
)

// The slots of a script's cell, which keeps all its linked functions alive.
const (
	scriptData = iota // the *unit
	scriptFunctions
	scriptOuter // for a direct eval, the script that called it
	scriptModule
	scriptName
	scriptSlots
)

// The slots of the cell that all closures of one function share.
const (
	sharedCode = iota // the address of the first instruction
	sharedScript
	sharedName
	sharedConstants // the strings that the code refers to
	sharedTemplates
	sharedSlots
)

const codeSpaceSize = 1 << 30

// Linked code lies outside Go's heap, in a space whose addresses are reused
// only when it runs out. So the low half of an instruction's address names an
// allocation site, at no cost to the instruction that allocates.
type codeSpace struct {
	region *heap.Region
	units  []*unit // by address
	// A frame that no call instruction pushed returns to one of these, which lie before first.
	// Each follows a call instruction, and goes on with opExit, or for an accessor with opResume.
	afterCall, afterConstruct, afterAccessor, first uintptr
}

// A unit is a compiled source text.
type unit struct {
	Source
	cell       Value // 0 once it has died
	start, end uintptr
	codes      []*code // by address
	id         int
	sourceID   uint32 // of its text in snapshots
	dynamic    bool   // made by eval or Function
	lines      []int  // the offset of each line, once needed
	ascii      bool
}

// code is one function of a unit.
type code struct {
	*compile.Function
	unit     *unit
	index    int
	entry    uintptr
	shared   Value // 0 until it is linked
	children []*code
	sites    []*site // by the number in an instruction; nil until it runs
}

// codeHeader lies just before a function's first instruction.
type codeHeader struct {
	code            uintptr
	frameBytes      uint32
	params, cleared uint16
	extra           uint8 // the first value of functionExtra
	derived         bool
}

const headerSize = unsafe.Sizeof(codeHeader{})

// instruction is a view of linked code. Only the words that the operation has may be touched.
type instruction struct {
	op      compile.Op
	x       uint8
	c, a, b uint16
	k       Value
	where   uintptr
	entry   uintptr
}

func at(pc uintptr) *instruction               { return (*instruction)(unsafe.Add(nil, pc)) }
func (in *instruction) address() uintptr       { return uintptr(unsafe.Pointer(in)) }
func (in *instruction) d() int                 { return int(*(*int32)(unsafe.Pointer(in)) >> 8) }
func (in *instruction) cache() *cacheEntry     { return (*cacheEntry)(unsafe.Pointer(&in.k)) }
func headerAt(entry uintptr) *codeHeader       { return (*codeHeader)(unsafe.Add(nil, entry-headerSize)) }
func codeAt(entry Value) *code                 { return (*code)(unsafe.Add(nil, headerAt(uintptr(entry)).code)) }
func codeOf(f Value) *code                     { return codeAt(f.Internal(functionCode)) }
func frameCode(fp uintptr) *code               { return codeOf(*slotAt(fp, frameCallee)) }
func (c *code) offset(pc uintptr) int          { return int(pc-c.entry) / heap.WordSize }
func (c *code) instruction(i int) *instruction { return at(c.entry + uintptr(i)*heap.WordSize) }

func (in *instruction) isMegamorphic() bool { return in.x&compile.Megamorphic != 0 }

// stores reports whether the site at an offset writes a property.
func (c *code) stores(pc int) bool {
	op := compile.Decode(c.Code[pc]).Op
	return op == compile.SetField || op == compile.DefineField
}

func (c *code) calleeText(call compile.CallSite) string {
	return c.unit.Text[min(call.Start, call.End):call.End]
}

// strictAt reports whether the instruction at pc is strict code.
func (c *code) strictAt(pc uintptr) bool {
	return c.Strict || slices.ContainsFunc(c.StrictRanges, func(r [2]int) bool { return r[0] <= c.offset(pc) && c.offset(pc) < r[1] })
}

func (s *codeSpace) init() (err error) {
	if s.region, err = heap.Reserve(codeSpaceSize); err != nil {
		return err
	}
	start := s.region.Start
	s.region.Commit(start + 1)
	s.afterCall, s.afterConstruct, s.afterAccessor, s.first = start+16, start+40, start+72, start+80
	at(start).op, at(s.afterCall).op = compile.Call, opExit
	at(start+24).op, at(s.afterConstruct).op, at(s.afterConstruct+8).op = compile.Construct, compile.ConstructResult, opExit
	at(start+56).op, at(s.afterAccessor).op = compile.Call, opResume
	return nil
}

// place finds room for a unit of the given size.
func (s *codeSpace) place(u *unit, size uintptr) {
	i, start := len(s.units), s.first
	if i > 0 && s.units[i-1].end+size <= s.region.End {
		start = s.units[i-1].end
	} else {
		for i = 0; i < len(s.units) && start+size > s.units[i].start; i++ {
			start = s.units[i].end
		}
	}
	s.region.Commit(start + size)
	u.start, u.end = start, start+size
	s.units = slices.Insert(s.units, i, u)
}

// find returns the function that has an allocation site, and the site's offset in it.
func (s *codeSpace) find(site uint32) (*code, int) {
	pc := s.region.Start + uintptr(site-uint32(s.region.Start))
	i := sort.Search(len(s.units), func(i int) bool { return s.units[i].end > pc })
	if site == 0 || i == len(s.units) || s.units[i].start > pc {
		return nil, 0
	}
	codes := s.units[i].codes
	c := codes[max(0, sort.Search(len(codes), func(i int) bool { return codes[i].entry > pc })-1)]
	return c, c.offset(pc)
}

// newUnit lays out compiled functions, and returns the code of each.
func (vm *VM) newUnit(source Source, dynamic bool, functions ...*compile.Function) []*code {
	vm.lastScript++
	u := &unit{Source: source, dynamic: dynamic, id: vm.lastScript, sourceID: vm.Heap.NewID()}
	size := uintptr(0)
	var add func(functions []*compile.Function) []*code
	add = func(functions []*compile.Function) []*code {
		codes := make([]*code, len(functions))
		for i, f := range functions {
			c := &code{Function: f, unit: u, index: len(u.codes), entry: size + headerSize}
			u.codes, codes[i] = append(u.codes, c), c
			size = c.entry + uintptr(len(f.Code))*heap.WordSize
			c.children = add(f.Children)
		}
		return codes
	}
	codes := add(functions)
	u.cell = vm.Heap.NewPinned(KindScript, scriptSlots)
	u.cell.Init(scriptFunctions, vm.Heap.NewList(heap.KindList, len(u.codes), Undefined))
	u.cell.Init(scriptName, vm.String(source.Name))
	vm.Heap.Attach(u.cell, u, len(source.Text)+2*int(size))
	vm.code.place(u, size)
	for _, c := range u.codes {
		c.entry += u.start
	}
	return codes
}

func (vm *VM) internConstant(t compile.Text) Value {
	if wide := t.AsUtf16(); wide != nil {
		return vm.internText(Text{Wide: wide[1:]})
	}
	return vm.internText(TextOf(string(t)))
}

// link copies a function's code to where it runs, with its constants in place.
func (vm *VM) link(c *code) {
	header := codeHeader{
		code: uintptr(unsafe.Pointer(c)), frameBytes: uint32(c.Registers * heap.WordSize),
		params: uint16(c.Params), cleared: uint16(c.Cleared), derived: c.Kind == scope.DerivedConstructor,
	}
	if c.Kind != scope.Ordinary && !c.isClass() || c.Async || c.Generator {
		header.extra = uint8(Null)
	}
	*headerAt(c.entry) = header
	words := heap.Span(c.entry, len(c.Code))
	for i, w := range c.Code {
		words[i] = Value(w)
	}
	constants := make([]Value, 0, len(c.Sites)+len(c.Strings))
	for _, s := range c.Sites {
		constants = append(constants, vm.internConstant(s.Name))
	}
	for _, s := range c.Strings {
		words[s.At] = vm.internConstant(s.Text)
		constants = append(constants, words[s.At])
	}
	for _, l := range c.Literals {
		for _, key := range l.Keys {
			constants = append(constants, vm.internConstant(key))
		}
	}
	c.sites = make([]*site, len(c.Sites))
	c.shared = vm.Heap.NewPinned(KindShared, sharedSlots)
	c.shared.Init(sharedCode, Value(c.entry))
	c.shared.Init(sharedScript, c.unit.cell)
	c.shared.Init(sharedName, vm.internConstant(c.unit.originalName(c.Name)))
	c.shared.Init(sharedConstants, vm.NewList(constants))
	vm.SetItem(c.unit.cell.Slot(scriptFunctions), c.index, c.shared)
}

func (c *code) isClass() bool {
	return c.Kind == scope.BaseConstructor || c.Kind == scope.DerivedConstructor
}

// sweepCode forgets the code of dead scripts, and empties the caches of the
// rest, which hold hidden classes weakly.
func (vm *VM) sweepCode() {
	s := &vm.code
	before := len(s.units)
	s.units = slices.DeleteFunc(s.units, func(u *unit) bool {
		if u.cell != 0 && !vm.Heap.Survives(u.cell) {
			u.cell = 0
		}
		// What a file allocated may outlive its code, and must still be traced to it.
		return u.cell == 0 && u.dynamic
	})
	gap := s.first
	for _, u := range s.units {
		if len(s.units) < before {
			s.region.Discard(gap, u.start)
		}
		gap = u.end
		for _, c := range u.codes {
			if u.cell != 0 {
				vm.resetSites(c)
			}
		}
	}
	dropCaches(vm.literalGuards)
	vm.literalGuards = vm.literalGuards[:0]
	clear(vm.loads[:])
	clear(vm.stores[:])
}

func (vm *VM) newClosure(c *code, environment Value) Value {
	if c.shared == 0 {
		vm.link(c)
	}
	s := vm.common.functions[int(Bool(c.Async)-False)+2*int(Bool(c.Generator)-False)]
	if c.isClass() {
		s = vm.rootShape(KindClass, vm.intrinsics[FunctionPrototype], functionSlots+1, 0, shapeLazy)
	}
	f := vm.allocate(s)
	copy(f.Slots()[objectSlots:], []Value{environment, c.shared, Value(c.entry), Value(headerAt(c.entry).extra)})
	return f
}

func isClosureConstructor(f Value) bool {
	extra := f.Internal(functionExtra)
	return extra == Undefined || extra.Is(KindShape)
}

func (vm *VM) materializeClosure(f Value) {
	c, n := codeOf(f), &vm.Names
	vm.addOwn(f, n.Length, Int(c.Length), ReadOnly|DontEnum, false)
	vm.addOwn(f, n.Name, c.shared.Slot(sharedName), ReadOnly|DontEnum, false)
	switch {
	case c.Generator:
		vm.addOwn(f, n.Prototype, vm.NewObjectOf(KindObject, vm.intrinsics[generatorPrototypeOf(c)]), DontEnum|DontDelete, false)
	case c.Kind == scope.Ordinary && !c.Async:
		prototype := vm.NewObject()
		vm.addOwn(prototype, n.Constructor, f, DontEnum, false)
		vm.addOwn(f, n.Prototype, prototype, DontEnum|DontDelete, false)
	}
}

func (vm *VM) closureName(f Value) string { return codeOf(f).name() }

func (c *code) name() string {
	if c.Name == "" {
		return c.Inferred
	}
	return c.unit.originalName(c.Name).String()
}

// SourceText returns the text of a function that was written in JavaScript.
func (vm *VM) SourceText(f Value) (Value, bool) {
	if !f.Is(KindFunction) && !f.Is(KindClass) {
		return Undefined, false
	}
	c := codeOf(f)
	return vm.String(c.unit.Text[c.Start:c.End]), true
}
