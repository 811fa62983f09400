// Package column allocates and walks the large, pointer-free arrays that a heap graph is made of.
package column

import (
	"runtime"
	"sync"
	"unsafe"
)

const (
	// hugePage is the size from which the kernel can back an array with huge pages. Faulting in a
	// fresh array 4 KiB at a time costs as much as parsing its contents.
	hugePage = 2 << 20

	// worthCollecting is the size from which an array should take the place of dead ones. The
	// collector would wait for the heap to double, though it has next to nothing to scan.
	worthCollecting = 24 << 20

	// worthSplitting is the number of items that pays for waking another core.
	worthSplitting = 1 << 15
)

// Make returns n zero values.
func Make[T any](n int) []T {
	var item T
	size := n * int(unsafe.Sizeof(item))
	if size >= worthCollecting {
		runtime.GC()
	}
	items := make([]T, n)
	if size >= hugePage/2 {
		adviseHugePages(Reuse[byte](items))
	}
	return items
}

// Resize returns a copy of items that is n long.
func Resize[T any](items []T, n int) []T {
	resized := Make[T](n)
	copy(resized, items)
	return resized
}

// Split calls work on all cores at once, with ranges that together cover 0 to n, and waits.
func Split(n int, work func(from, to int)) {
	Parts(n, func(from, to int) struct{} {
		work(from, to)
		return struct{}{}
	})
}

// Parts is Split for work that has a result, and returns those of the ranges in order.
func Parts[T any](n int, work func(from, to int) T) []T {
	parts := min(runtime.GOMAXPROCS(0), n/worthSplitting+1)
	results := make([]T, parts)
	var group sync.WaitGroup
	for part := 1; part < parts; part++ {
		group.Go(func() { results[part] = work(n*part/parts, n*(part+1)/parts) })
	}
	results[0] = work(0, n/parts)
	group.Wait()
	return results
}

// Reuse returns the memory of items, contents included, as another type. Neither may have pointers.
func Reuse[To, From any](items []From) []To {
	var from From
	var to To
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(items))), uintptr(len(items))*unsafe.Sizeof(from)/unsafe.Sizeof(to))
}

// Release gives the memory of items, up to their capacity, back to the system now rather than some
// time after the next collection. Their contents are lost.
func Release[T any](items []T) {
	if memory := Reuse[byte](items[:cap(items)]); len(memory) >= 2*hugePage {
		discardPages(memory)
	}
}

// Append is append for a column of unknown length. It doubles, and releases what it outgrows,
// where append would leave four times the final size behind.
func Append[T any](items []T, item T) []T {
	if len(items) == cap(items) {
		grown := Resize(items, 2*len(items)+4)[:len(items)]
		Release(items)
		items = grown
	}
	return append(items, item)
}
