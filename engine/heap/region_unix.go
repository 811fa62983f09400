//go:build unix

package heap

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

type mapping []byte

func reserve(size int) (mapping, uintptr, error) {
	m, err := unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return m, uintptr(unsafe.Pointer(unsafe.SliceData(m))), err
}

func (m mapping) commit(from, to int) error {
	return unix.Mprotect(m[from:to], unix.PROT_READ|unix.PROT_WRITE)
}

// Failing to discard or release only wastes memory, so neither reports it.
func (m mapping) discard(from, to int) { _ = unix.Madvise(m[from:to], unix.MADV_DONTNEED) }
func (m mapping) release()             { _ = unix.Munmap(m) }
