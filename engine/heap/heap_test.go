package heap

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// world is a client that keeps a plain model of the graph beside the heap.
// Cells are known by their IDs, and every slot of the model holds an ID or 0.
type world struct {
	*Heap
	roots     [4]Value
	held      []Value // in "Go variables" under a Pin
	pins      []Pin
	model     map[uint32]*modelCell
	survivors int // counted by Marked
}

type modelCell struct {
	kind  Kind
	slots []uint32
}

const tableEntries = 3

func newWorld(t interface{ Fatal(...any) }, options Options) *world {
	w := &world{Heap: new(Heap), model: map[uint32]*modelCell{}}
	if err := w.Init(w, options); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *world) Roots(visit func(string, []Value)) { visit("roots", w.roots[:]) }
func (w *world) Scavenged()                        {}
func (w *world) Clear(int) bool                    { return true }
func (w *world) Marked()                           { w.survivors = w.liveBytes }

// modelSlots returns the indexes of the slots that the model mirrors.
func modelSlots(v Value) []int {
	switch v.Kind() {
	case KindWeakCell:
		return []int{WeakTarget, WeakHoldings}
	case KindWeakTable:
		var slots []int
		for i := range tableEntries {
			slots = append(slots, 1+TableFields+i*TableStride, 2+TableFields+i*TableStride)
		}
		return slots
	case KindList:
		return []int{1, v.Len()}
	case KindExternal:
		return nil
	}
	return []int{0, 1}
}

func (w *world) create(t *rapid.T) Value {
	var v Value
	switch rapid.IntRange(0, 7).Draw(t, "kind") {
	case 0:
		v = w.NewCell(uint32(KindWeakCell), WeakCellSlots)
	case 1, 2:
		v = w.NewList(KindWeakTable, TableFields+tableEntries*TableStride, Hole)
		copy(v.Items(), []Value{Int(0), Int(tableEntries), Int(0), Undefined})
	case 3:
		v = w.NewList(KindList, rapid.SampledFrom([]int{2, 40, 300, maxSmallWords + 1, LongList, maxYoungWords + 1}).Draw(t, "length"), Undefined)
	case 4:
		v = w.NewPinned(FirstRecordKind, 2)
	case 5:
		v = w.NewExternal(KindExternal, nil, 100)
	default:
		v = w.NewCell(uint32(FirstObjectKind), 2)
	}
	w.model[w.ID(v)] = &modelCell{v.Kind(), make([]uint32, len(modelSlots(v)))}
	return v
}

func idOf(v Value) uint32 {
	if !v.IsCell() {
		return 0
	}
	return v.Header().ID
}

// pick walks from a root, or from a value held under a Pin, along any references, weak ones too.
func (w *world) pick(t *rapid.T) Value {
	v := rapid.SampledFrom(append(w.roots[:], w.held...)).Draw(t, "start")
	for range rapid.IntRange(0, 4).Draw(t, "steps") {
		if !v.IsCell() || len(modelSlots(v)) == 0 {
			break
		}
		next := v.Slot(rapid.SampledFrom(modelSlots(v)).Draw(t, "slot"))
		if !next.IsCell() {
			break
		}
		v = next
	}
	return v
}

func (w *world) store(t *rapid.T, holder, v Value) {
	if !holder.IsCell() || len(modelSlots(holder)) == 0 {
		return
	}
	slots, m := modelSlots(holder), w.model[idOf(holder)]
	i := rapid.IntRange(0, len(slots)-1).Draw(t, "slot")
	if holder.Kind() == KindWeakTable {
		key := w.pick(t)
		if i |= 1; !key.IsCell() {
			return
		}
		w.Store(holder, slots[i-1], key)
		m.slots[i-1] = idOf(key)
	}
	w.Store(holder, slots[i], v)
	m.slots[i] = idOf(v)
}

// reachable is the definition of liveness, by repeating until nothing changes.
func (w *world) reachable() []uint32 {
	live := map[uint32]bool{}
	for _, v := range w.roots {
		live[idOf(v)] = true
	}
	for before := 0; before != len(live); {
		before = len(live)
		for id, m := range w.model {
			for i, to := range m.slots {
				weak := m.kind == KindWeakCell && i == 0 || m.kind == KindWeakTable && (i%2 == 0 || m.slots[i-1] == 0 || !live[m.slots[i-1]])
				if live[id] && !weak {
					live[to] = true
				}
			}
		}
	}
	delete(live, 0)
	return slices.Sorted(maps.Keys(live))
}

// check compares the census, and every slot of its cells, with the model. It returns their bytes.
func (w *world) check(t *rapid.T) (bytes int) {
	want := w.reachable()
	w.Trace(func(c *Census) {
		var got []uint32
		for _, v := range c.Cells {
			got, bytes = append(got, idOf(v)), bytes+v.Words()*WordSize
			m := w.model[idOf(v)]
			for i, slot := range modelSlots(v) {
				if idOf(v.Slot(slot)) != m.slots[i] {
					t.Fatalf("slot %d of cell %d holds %d, not %d", i, idOf(v), idOf(v.Slot(slot)), m.slots[i])
				}
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("the census has %v, and the model %v", got, want)
		}
	})
	return bytes
}

// followClearing accepts that a collection has cleared weak references, but only to cells that were unreachable.
func (w *world) followClearing(t *rapid.T, live []uint32, complete bool) {
	seen := map[Value]bool{}
	for queue := append(w.roots[:], w.held...); len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if !v.IsCell() || seen[v] {
			continue
		}
		if seen[v] = true; !w.marking && !w.Survives(v) {
			t.Fatalf("the reachable cell %d was freed", idOf(v))
		}
		m := w.model[idOf(v)]
		for i, slot := range modelSlots(v) {
			if m.kind == KindWeakTable && i%2 == 0 && w.IsDead(v.Slot(slot)) {
				// The entry is as good as cleared, and pick must not take it.
				v.Init(slot, Hole)
				v.Init(slot+1, Undefined)
			}
			queue = append(queue, v.Slot(slot))
			if m.slots[i] == 0 || m.kind != KindWeakCell && m.kind != KindWeakTable || i%2 == 1 {
				continue
			}
			switch alive, cleared := slices.Contains(live, m.slots[i]), !v.Slot(slot).IsCell(); {
			case alive && cleared && slices.Contains(live, idOf(v)):
				t.Fatalf("a weak reference to the live cell %d was cleared", m.slots[i])
			case !alive && !cleared && complete:
				t.Fatalf("a weak reference to the dead cell %d was kept", m.slots[i])
			case cleared && m.kind == KindWeakTable:
				m.slots[i], m.slots[i+1] = 0, 0
			case cleared:
				m.slots[i] = 0
			}
		}
	}
}

func TestCollectorKeepsWhatTheModelKeeps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, Options{Stress: true, Limit: 256 << 20})
		defer w.Close()
		step := func(t *rapid.T) {
			live := w.reachable()
			for range rapid.IntRange(1, 5).Draw(t, "steps") {
				w.Step()
			}
			w.followClearing(t, live, false)
		}
		attach := func(t *rapid.T) { w.store(t, w.pick(t), w.create(t)) }
		t.Repeat(map[string]func(*rapid.T){
			"":        func(t *rapid.T) { w.check(t) },
			"root":    func(t *rapid.T) { w.roots[rapid.IntRange(0, len(w.roots)-1).Draw(t, "root")] = w.create(t) },
			"reroot":  func(t *rapid.T) { w.roots[rapid.IntRange(0, len(w.roots)-1).Draw(t, "root")] = w.pick(t) },
			"attach":  attach,
			"attach2": attach,
			"link":    func(t *rapid.T) { w.store(t, w.pick(t), w.pick(t)) },
			"cut":     func(t *rapid.T) { w.store(t, w.pick(t), Undefined) },
			"step":    step,
			"pin": func(t *rapid.T) {
				if len(w.pins) > 0 && rapid.Bool().Draw(t, "unpin") {
					w.Unpin(w.pins[0])
					w.pins, w.held = nil, nil
					return
				}
				w.held = append(w.held, w.create(t), w.pick(t))
				w.pins = append(w.pins, w.Pin())
			},
			"collect": func(t *rapid.T) {
				live := w.reachable()
				w.Collect()
				if w.followClearing(t, live, len(w.pins) == 0); len(w.pins) > 0 {
					return
				}
				if bytes := w.check(t); bytes != w.survivors || bytes != w.old.bytes {
					t.Fatalf("the collector kept %d bytes and counts %d, but %d are reachable", w.survivors, w.old.bytes, bytes)
				}
				externals := len(slices.DeleteFunc(live, func(id uint32) bool { return w.model[id].kind != KindExternal }))
				if w.externals.bytes != 100*externals {
					t.Fatalf("the side table has %d bytes for %d cells", w.externals.bytes, externals)
				}
			},
		})
	})
}

// chain puts in a root a list of n cells, each of which holds the one before.
func (w *world) chain(root, n int) {
	for range n {
		v := w.NewCell(uint32(FirstObjectKind), 2)
		v.Init(0, w.roots[root])
		if w.roots[root] = v; w.Due() {
			w.Step()
		}
	}
}

func TestEphemeronChain(t *testing.T) {
	const n = 200_000
	w := newWorld(t, Options{})
	defer w.Close()
	// Each value is the key of the entry before it, the worst order for a collector that rescans.
	table := w.NewList(KindWeakTable, TableFields+n*TableStride, Undefined)
	copy(table.Items(), []Value{Int(n), Int(n), Int(0), Undefined})
	key := w.NewCell(uint32(FirstObjectKind), 0)
	for e := table.Entries(); len(e) > 0; e = e[TableStride:] {
		e[0], e[1] = w.NewCell(uint32(FirstObjectKind), 0), key
		key = e[0]
	}
	w.roots[0], w.roots[1] = table, key
	for _, want := range []int{n, 0} {
		w.Collect()
		if got := w.roots[0].Item(TableCount).Int(); got != want {
			t.Errorf("%d entries are left, not %d", got, want)
		}
		w.roots[1] = Undefined
	}
}

func TestIncrementalMarkingKeepsMemorySteady(t *testing.T) {
	kinds := map[string]int{}
	w := newWorld(t, Options{Observe: func(p Pause) { kinds[p.Kind]++ }})
	defer w.Close()
	const cells, size = 600_000, 32
	w.chain(0, cells)
	for range 20 {
		w.roots[1] = Undefined
		w.chain(1, cells)
	}
	if kinds["mark-finish"] < 3 || kinds["mark-step"] < 3*kinds["mark-finish"] {
		t.Errorf("the pauses were %v", kinds)
	}
	if held := len(w.old.blocks) * blockSize; held > 5*2*cells*size {
		t.Errorf("the old space grew to %d bytes for %d live ones", held, 2*cells*size)
	}
}

func TestGarbageUnderAPinIsFreed(t *testing.T) {
	w := newWorld(t, Options{Limit: 16 << 20})
	defer w.Close()
	w.chain(0, 10)
	w.Collect()
	old, young := w.roots[0], w.NewCell(uint32(FirstObjectKind), 2)
	w.roots[0] = Undefined
	w.Pin()
	for range 10 {
		w.roots[1] = Undefined
		w.chain(1, 300_000)
	}
	w.roots[1] = Undefined
	if w.Collect(); w.Size() != 11*32 || !w.Survives(old) || young.Kind() != FirstObjectKind {
		t.Errorf("%d bytes are left of 11 pinned cells", w.Size())
	}
}

func TestIdleTimeFinishesMarking(t *testing.T) {
	w := newWorld(t, Options{})
	defer w.Close()
	w.chain(0, (minThreshold-minThreshold/16)/32)
	w.scavenge()
	w.roots[0] = Undefined
	for w.Idle() {
	}
	if w.Size() != 0 {
		t.Errorf("%d bytes are left", w.Size())
	}
}

func TestCompactionReturnsBlocks(t *testing.T) {
	w := newWorld(t, Options{})
	defer w.Close()
	const cells, kept = 2_000_000, 10
	w.chain(0, cells)
	w.Collect()
	for v := w.roots[0]; v != Undefined; v = v.Slot(0) {
		next := v
		for range kept {
			next = next.Slot(0)
		}
		w.Store(v, 0, next)
	}
	w.Collect()
	w.Collect()
	used := len(slices.DeleteFunc(slices.Clone(w.old.blocks), func(b block) bool { return !b.used }))
	if need := cells / kept * 32 / blockSize; used > need+need/10 {
		t.Errorf("%d blocks are in use where %d would do", used, need)
	}
	n := 0
	for v := w.roots[0]; v != Undefined; v = v.Slot(0) {
		n++
	}
	if n != cells/kept {
		t.Errorf("the list has %d cells", n)
	}
}

func TestLimit(t *testing.T) {
	w := newWorld(t, Options{Limit: 4 << 20})
	defer w.Close()
	defer func() {
		if err, _ := recover().(error); !errors.Is(err, ErrLimit) {
			t.Errorf("the panic was %v", err)
		}
	}()
	w.chain(0, 1<<20)
}

func TestVerifierFindsAMissedBarrier(t *testing.T) {
	w := newWorld(t, Options{Stress: true})
	defer w.Close()
	w.chain(0, 1)
	w.roots[0].Init(1, w.NewCell(uint32(FirstObjectKind), 0))
	defer func() {
		if recover() == nil {
			t.Error("the verifier saw nothing")
		}
	}()
	w.Step()
}
