package heap

import "golang.org/x/sys/windows"

type mapping uintptr

func reserve(size int) (mapping, uintptr, error) {
	start, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	return mapping(start), start, err
}

func (m mapping) commit(from, to int) error {
	_, err := windows.VirtualAlloc(uintptr(m)+uintptr(from), uintptr(to-from), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err
}

// Failing to discard or release only wastes memory, so neither reports it.
func (m mapping) discard(from, to int) {
	_, _ = windows.VirtualAlloc(uintptr(m)+uintptr(from), uintptr(to-from), windows.MEM_RESET, windows.PAGE_READWRITE)
}

func (m mapping) release() { _ = windows.VirtualFree(uintptr(m), 0, windows.MEM_RELEASE) }
