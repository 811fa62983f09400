package heap

import "fmt"

// commitStep is a multiple of every platform's page size.
const commitStep = 256 << 10

// Region is a range of addresses outside Go's heap, which Go's collector
// neither scans nor counts. It costs memory only as far as it is committed.
type Region struct {
	Start, End uintptr
	committed  uintptr
	mapping    mapping
}

// Reserve sets aside at least size bytes of addresses.
func Reserve(size int) (*Region, error) {
	size = roundUp(size, commitStep)
	m, start, err := reserve(size)
	if err != nil {
		return nil, fmt.Errorf("reserving %d MiB of address space for the JavaScript heap: %w", size>>20, err)
	}
	return &Region{Start: start, End: start + uintptr(size), committed: start, mapping: m}, nil
}

// Commit makes the region usable up to the address end. It panics with
// ErrLimit when the region or the machine has no more room.
func (r *Region) Commit(end uintptr) {
	if end <= r.committed {
		return
	}
	if end > r.End {
		panic(ErrLimit)
	}
	from, to := int(r.committed-r.Start), roundUp(int(end-r.Start), commitStep)
	if err := r.mapping.commit(from, to); err != nil {
		panic(ErrLimit)
	}
	r.committed = r.Start + uintptr(to)
}

// Discard gives the memory between two addresses back to the system. It stays
// usable, with any contents.
func (r *Region) Discard(start, end uintptr) {
	const page = 64 << 10
	from, to := roundUp(int(start-r.Start), page), int(min(end, r.committed)-r.Start)&^(page-1)
	if from < to {
		r.mapping.discard(from, to)
	}
}

// Release frees the region. A nil Region is left alone.
func (r *Region) Release() {
	if r != nil && r.Start != 0 {
		r.mapping.release()
		*r = Region{}
	}
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }
