// Package heap holds JavaScript values and collects the unreachable ones.
//
// Cells live outside Go's heap, in two spaces. New cells are bump-allocated in
// the nursery, and a scavenge copies its survivors to the old space. The old
// space is made of blocks of equal-sized cells; it is marked incrementally,
// swept lazily, and compacted when it is fragmented. One write barrier serves
// both collectors: it logs an old cell the first time that it is given a young
// value or, while marking is under way, any value. Of a long list it logs the slot.
//
// Allocation never collects. It only uses up a budget, and the client calls
// Step at a point where it knows all its roots. Go code that calls back into
// such a point while it has values in local variables first calls Pin, and
// then nothing that existed before moves or dies until Unpin.
//
// The package knows kinds, slots and weakness, and nothing else of JavaScript.
package heap

import (
	"errors"
	"time"
)

// ErrLimit is the value of the panic that ends an allocation or a collection
// when the live cells do not fit in Options.Limit.
var ErrLimit = errors.New("the JavaScript heap is full")

// DefaultLimit is the heap limit when Options gives none.
const DefaultLimit = 4 << 30

const (
	nurserySize = 8 << 20
	// Larger cells go straight to the old space, as copying them costs too much.
	maxYoungWords = 512 << 10 / WordSize
	minThreshold  = 32 << 20
)

// Options configure a Heap.
type Options struct {
	// Limit is the most bytes that live cells and their side data may take.
	Limit int
	// Stress collects at the first chance after every allocation, moves all
	// that can move, spoils freed memory and verifies the heap.
	Stress bool
	// Observe, if set, is told of each pause.
	Observe func(Pause)
}

// Pause describes one piece of the collector's work.
type Pause struct {
	// Kind is "scavenge", or what followed the scavenge in the same pause: "mark-start",
	// "mark-step", "mark-finish" or "clear-step", perhaps after "idle ", or the whole of "mark-sweep" or "mark-compact".
	Kind          string
	Duration      time.Duration
	Before, After int // bytes in use
	Remembered    int // entries in the remembered set when it began
}

// Client is the program whose values the heap holds.
type Client interface {
	// Roots reports every root. The collector updates them in place. Words
	// that are not addresses in the heap are ignored.
	Roots(visit func(kind string, roots []Value))
	// Scavenged is called when young cells have moved.
	Scavenged()
	// Marked is called when marking is complete, to drop weak references to
	// the cells for which Survives is false.
	Marked()
	// Clear is then called until it returns true, for the weak references that are too many to
	// drop in one pause. It should look at about n of them, and ask IsDead.
	Clear(n int) (finished bool)
}

// Heap is one JavaScript heap. It is not safe for concurrent use.
//
// The exported fields let the interpreter allocate and log without a call.
type Heap struct {
	// Top is the next free address of the nursery. Up to Budget it may be
	// bumped freely; once it is beyond, Step is due.
	Top, Budget uintptr
	// A value v needs the barrier if v-BarrierBase < BarrierSpan.
	BarrierBase, BarrierSpan Value
	// LogTop is the next free address of the remembered set.
	LogTop uintptr
	// SlotTop is the next free address of the log of slots, which ends at SlotEnd.
	SlotTop, SlotEnd uintptr
	// Site is recorded in each new cell.
	Site uint32

	client  Client
	options Options

	young, log, slotLog *Region
	youngBase           Value
	youngSpan           Value
	pin                 Pin
	born                []Value // the cells that entered the old space under a Pin
	promoted            []Value // copied, and still to be scanned

	old       oldSpace
	threshold int // marking starts when this many bytes are in use
	compact   bool
	marker
	clearer
	nursery int // the bytes between scavenges

	classes   []Value // by class number; weak
	externals sideTable
	cleared   []Value
	lastID    uint32
	steps     int
}

// Init makes h an empty heap. Close frees it.
func (h *Heap) Init(client Client, options Options) error {
	if options.Limit <= 0 {
		options.Limit = DefaultLimit
	}
	*h = Heap{client: client, options: options, nursery: nurserySize, classes: make([]Value, 1, 1024)}
	// The nursery outgrows its budget while nothing can collect, and the old
	// space must be able to take all of it when already at the limit.
	youngSize := options.Limit + nurserySize
	oldSize := 3*options.Limit + 4*nurserySize
	var errs [4]error
	h.young, errs[0] = Reserve(youngSize)
	h.old.region, errs[1] = Reserve(oldSize)
	h.log, errs[2] = Reserve(oldSize / HeaderWords)
	h.slotLog, errs[3] = Reserve(slotLogSize)
	for _, err := range errs {
		if err != nil {
			h.Close()
			return err
		}
	}
	h.youngBase, h.youngSpan = Value(h.young.Start), Value(h.young.End-h.young.Start)
	h.Top, h.LogTop = h.young.Start, h.log.Start
	h.slotLog.Commit(h.slotLog.End)
	h.SlotTop, h.SlotEnd = h.slotLog.Start, h.slotLog.End
	h.old.init(h.log)
	h.threshold = min(minThreshold, options.Limit)
	h.setBarrier()
	h.renewBudget()
	return nil
}

// Close frees the heap's memory. No Value from it may be used afterwards.
func (h *Heap) Close() {
	h.young.Release()
	h.old.region.Release()
	h.log.Release()
	h.slotLog.Release()
}

// Limit returns the heap limit in bytes.
func (h *Heap) Limit() int { return h.options.Limit }

// Size returns the bytes in use, garbage that is not yet collected included.
func (h *Heap) Size() int { return int(h.Top-h.young.Start) + h.oldSize() }

func (h *Heap) oldSize() int { return h.old.bytes + h.externals.bytes }

// IsYoung reports whether v is a cell in the nursery.
func (h *Heap) IsYoung(v Value) bool { return v-h.youngBase < h.youngSpan }

// Contains reports whether the word v is the address of a cell in this heap.
func (h *Heap) Contains(v Value) bool { return h.IsYoung(v) || h.old.contains(v) }

// Allocate returns a young cell of at most 255 words whose first word is
// header. The caller must Init every slot.
func (h *Heap) Allocate(header uint64, words int) Value {
	p := h.Top
	top := p + uintptr(words)*WordSize
	if top > h.young.committed {
		h.growNursery(top)
	}
	h.Top = top
	*word(p), *word(p + 8) = Value(header), Value(h.Site)
	return Value(p)
}

func (h *Heap) growNursery(top uintptr) {
	if int(top-h.young.Start)+h.oldSize() > 2*h.options.Limit+nurserySize {
		panic(ErrLimit)
	}
	h.young.Commit(top)
}

// NewCell returns a cell whose slots are undefined.
func (h *Heap) NewCell(shape uint32, slots int) Value {
	v := h.Allocate(MakeHeader(shape, HeaderWords+slots), HeaderWords+slots)
	clear(Span(uintptr(v)+16, slots))
	return v
}

// NewPinned is NewCell for a cell that never moves.
func (h *Heap) NewPinned(k Kind, slots int) Value {
	v := h.allocateOld(k, HeaderWords+slots, FlagPinned)
	clear(v.Slots())
	return v
}

// NewList returns a cell of kind k with n items, each set to fill.
func (h *Heap) NewList(k Kind, n int, fill Value) Value {
	v := h.NewSized(k, n, false)
	items := v.Items()
	for i := range items {
		items[i] = fill
	}
	return v
}

// NewSized returns a string or list of length n. The caller must set all of
// its contents, which needs no barrier.
func (h *Heap) NewSized(k Kind, n int, pinned bool) Value {
	var v Value
	switch words := wordsFor(k, n); {
	case pinned:
		v = h.allocateOld(k, words, FlagPinned)
	case words > maxYoungWords:
		v = h.allocateOld(k, words, 0)
	default:
		v = h.Allocate(MakeHeader(uint32(k), words), words)
	}
	v.Init(0, Value(n)|IntTag)
	return v
}

// allocateOld returns a cell that is already logged, so that filling it needs no barrier.
func (h *Heap) allocateOld(k Kind, words int, flags Flags) Value {
	h.charge(words * WordSize)
	v := h.old.allocate(words)
	*v.Header() = Header{Site: h.Site}
	*word(uintptr(v)) = Value(MakeHeader(uint32(k), words))
	v.Header().Flags = flags | h.old.black | FlagUnlogged
	if h.marking || h.clearing {
		h.noteBlack(v, words)
	}
	if h.isPinned() {
		h.born = append(h.born, v)
	}
	if k > KindUTF16 {
		h.Log(v)
	}
	return v
}

// charge counts memory outside the nursery against its budget.
func (h *Heap) charge(bytes int) {
	if bytes > h.options.Limit || h.oldSize()+bytes > 2*h.options.Limit+nurserySize {
		panic(ErrLimit)
	}
	h.Budget -= min(uintptr(bytes), h.Budget)
}

// ID returns the cell's number, which never changes and is never given to another.
func (h *Heap) ID(v Value) uint32 {
	header := v.Header()
	if header.ID == 0 {
		header.ID = h.NewID()
	}
	return header.ID
}

// NewID returns a number that no cell has or will have.
func (h *Heap) NewID() uint32 {
	h.lastID++
	return h.lastID
}

// SetClass makes the pinned cell v the hidden class with the given number.
// Every cell of that class keeps it alive.
func (h *Heap) SetClass(class uint32, v Value) {
	if int(class) == len(h.classes) {
		h.classes = append(h.classes, v)
	}
	h.classes[class] = v
}

// TakeCleared returns the weak cells that have a registry and have lost their
// target since the last call. They are roots until then.
func (h *Heap) TakeCleared() []Value {
	cells := h.cleared
	h.cleared = nil
	return cells
}

func (h *Heap) roots(visit func(kind string, roots []Value)) {
	h.client.Roots(visit)
	visit("Finalization queue", h.cleared)
}
