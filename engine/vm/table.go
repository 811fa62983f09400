package vm

import (
	"github.com/heapscope/heapscope/engine/heap"
)

// Table is a hash table that keeps insertion order, named by the slot that
// holds it, since growing replaces its cell. It serves the collections and
// objects in dictionary mode. Keys are compared by SameValueZero.
//
// A bucket holds the item index of its first entry. An entry is key, value and
// link; the link packs the next entry, the attributes and the hash.
type Table struct {
	vm    *VM
	owner Value
	slot  int
}

const (
	minBuckets     = 2
	entriesPerSlot = 2 // of capacity, for each bucket

	linkAttributesShift = 32
	linkHashShift       = 36
	linkHashMask        = 1<<27 - 1
	linkTag             = 1 << 63
)

// NewTable returns an empty table's cell, to be put in an internal slot.
func (vm *VM) NewTable() Value { return vm.newTable(heap.KindTable, minBuckets) }

// NewWeakTable is NewTable for ephemerons. Its keys must be objects or symbols.
func (vm *VM) NewWeakTable() Value { return vm.newTable(heap.KindWeakTable, minBuckets) }

func (vm *VM) newTable(k Kind, buckets int) Value {
	cell := vm.Heap.NewSized(k, heap.TableFields+buckets*(1+entriesPerSlot*heap.TableStride), false)
	items := cell.Items()
	clear(items)
	items[heap.TableCount], items[heap.TableUsed], items[heap.TableBuckets] = Int(0), Int(0), Int(buckets)
	return cell
}

// TableOf returns the table in an internal slot of o.
func (vm *VM) TableOf(o Value, internal int) Table { return Table{vm, o, objectSlots + internal} }

func (vm *VM) dictionary(o Value) Table { return Table{vm, o, slotProperties} }

// Cell returns the table's present cell, from which to start a Cursor.
func (t Table) Cell() Value { return t.owner.Slot(t.slot) }

// Len returns the number of entries.
func (t Table) Len() int { return t.Cell().Item(heap.TableCount).Int() }

func mix(x uint64) uint32 { return uint32(x * 0x9E3779B97F4A7C15 >> 32) }

// hashOf returns a key in its canonical form, and its hash.
func (vm *VM) hashOf(key Value) (Value, uint32) {
	if !key.IsCell() {
		if key.IsNumber() && !key.IsInt() {
			if key = Number(key.Double()); key.Float() == 0 {
				key = Int(0)
			}
		}
		return key, mix(uint64(key ^ key>>32))
	}
	switch k := key.Kind(); {
	case k >= heap.FirstObjectKind || k > heap.KindBigInt:
		return key, mix(uint64(vm.Heap.ID(key)))
	case k == heap.KindSymbol:
		return key, *storedHash(key)
	case k == heap.KindBigInt:
		return key, mix(vm.BigInt(key).Uint64())
	}
	return key, vm.stringHash(key)
}

// find returns the item index of the entry with a canonical key, or 0.
func (t Table) find(key Value, hash uint32) int {
	cell := t.Cell()
	at := cell.Item(heap.TableFields + int(hash)&(cell.Item(heap.TableBuckets).Int()-1)).Int()
	for at != 0 {
		other, link := cell.Item(at), cell.Item(at+2)
		if other == key {
			return at
		}
		if uint32(link>>linkHashShift)&linkHashMask == hash&linkHashMask && key.IsCell() && t.vm.StrictEquals(key, other) {
			return at
		}
		at = int(uint32(link))
	}
	return 0
}

// Get returns the value of a key. It is a use of the table's owner.
func (t Table) Get(key Value) (Value, bool) {
	t.vm.Use(t.owner)
	if at := t.find(t.vm.hashOf(key)); at != 0 {
		return t.Cell().Item(at + 1), true
	}
	return Undefined, false
}

// Set adds or replaces an entry.
func (t Table) Set(key, value Value) {
	key, hash := t.vm.hashOf(key)
	if at := t.find(key, hash); at != 0 {
		t.vm.SetItem(t.Cell(), at+1, value)
	} else {
		t.add(key, hash, value, 0)
	}
}

func (t Table) isFull() bool {
	cell := t.Cell()
	return cell.Item(heap.TableUsed).Int() == cell.Item(heap.TableBuckets).Int()*entriesPerSlot
}

func (t Table) add(key Value, hash uint32, value Value, a Attributes) {
	if t.isFull() {
		buckets := t.Cell().Item(heap.TableBuckets).Int()
		if t.Len() >= buckets*entriesPerSlot/2 {
			buckets *= 2
		}
		t.rehash(buckets)
	}
	cell := t.Cell()
	at := appendEntry(cell.Items(), key, value, linkTag|Value(hash&linkHashMask)<<linkHashShift|Value(a)<<linkAttributesShift)
	t.vm.SetItem(cell, at, key) // again, for the barrier
	t.vm.SetItem(cell, at+1, value)
}

// appendEntry returns the item index of the new entry.
func appendEntry(items []Value, key, value, link Value) int {
	buckets := items[heap.TableBuckets].Int()
	at := heap.TableFields + buckets + items[heap.TableUsed].Int()*heap.TableStride
	bucket := &items[heap.TableFields+int(link>>linkHashShift)&linkHashMask&(buckets-1)]
	items[at], items[at+1], items[at+2] = key, value, link>>32<<32|Value(uint32(*bucket))
	*bucket = Int(at)
	items[heap.TableUsed]++
	items[heap.TableCount]++
	return at
}

func linkAttributes(link Value) Attributes { return Attributes(link>>linkAttributesShift) & 15 }

func (t Table) rehash(buckets int) {
	old := t.Cell()
	cell := t.vm.newTable(old.Kind(), buckets)
	items := cell.Items()
	for e := old.Entries(); len(e) > 0; e = e[heap.TableStride:] {
		if e[0] != Hole && !t.vm.Heap.IsDead(e[0]) {
			appendEntry(items, e[0], e[1], e[2])
			// A cursor needs only the holes, and must not keep what is deleted later.
			e[0], e[1] = Undefined, Undefined
		}
	}
	if old.Kind() == heap.KindTable && t.slot != slotProperties {
		t.vm.SetItem(old, heap.TableNext, cell)
	}
	t.vm.Heap.Store(t.owner, t.slot, cell)
}

// Delete removes an entry and reports whether there was one.
func (t Table) Delete(key Value) bool {
	at := t.find(t.vm.hashOf(key))
	if at == 0 {
		return false
	}
	items := t.Cell().Items()
	items[at], items[at+1] = Hole, Undefined
	items[heap.TableCount]--
	if buckets := items[heap.TableBuckets].Int(); buckets > 2*minBuckets && t.Len() < buckets*entriesPerSlot/4 {
		t.rehash(buckets / 2)
	}
	return true
}

// Clear removes every entry.
func (t Table) Clear() {
	for e := t.Cell().Entries(); len(e) > 0; e = e[heap.TableStride:] {
		e[0], e[1] = Hole, Undefined
	}
	t.rehash(minBuckets)
}

// Cursor is a position in a table that stays right as the table changes.
// Start with Cursor{Cell: table.Cell()}. Cell is a Value like any other.
type Cursor struct {
	Cell     Value
	Position int
}

// Next returns the next entry, if there is one.
func (c *Cursor) Next() (key, value Value, ok bool) {
	for c.Cell.Item(heap.TableNext) != Undefined {
		passed := c.Cell.Entries()[:c.Position*heap.TableStride]
		for ; len(passed) > 0; passed = passed[heap.TableStride:] {
			if passed[0] == Hole {
				c.Position--
			}
		}
		c.Cell = c.Cell.Item(heap.TableNext)
	}
	entries, fromStart := c.Cell.Entries(), c.Position == 0
	// A cache that evicts its oldest entry would pass the same holes each time, so the first
	// of them remembers how many follow.
	if fromStart && len(entries) > 0 && entries[0] == Hole && entries[1].IsInt() {
		c.Position = entries[1].Int()
	}
	for e := entries[c.Position*heap.TableStride:]; len(e) > 0; e = e[heap.TableStride:] {
		if c.Position++; e[0] != Hole {
			if fromStart && c.Position > 1 {
				entries[1] = Int(c.Position - 1)
			}
			return e[0], e[1], true
		}
	}
	return Undefined, Undefined, false
}
