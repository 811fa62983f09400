package column

import (
	"syscall"
	"unsafe"
)

// adviseHugePages widens memory to whole huge pages. The Go heap is mapped in larger, aligned
// steps, so the ends belong to it too.
func adviseHugePages(memory []byte) {
	start := uintptr(unsafe.Pointer(&memory[0]))
	from := start &^ (hugePage - 1)
	to := (start + uintptr(len(memory)) + hugePage - 1) &^ (hugePage - 1)
	// Advice that the kernel declines costs only speed.
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, from, to-from, syscall.MADV_HUGEPAGE)
}

// discardPages narrows memory to whole huge pages, as the ends are shared with other arrays.
func discardPages(memory []byte) {
	skipped := -uintptr(unsafe.Pointer(&memory[0])) % hugePage
	whole := memory[skipped:]
	_ = syscall.Madvise(whole[:len(whole)&^(hugePage-1)], syscall.MADV_DONTNEED)
}
