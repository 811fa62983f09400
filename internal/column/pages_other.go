//go:build !linux

package column

// adviseHugePages has nothing to ask for outside Linux.
func adviseHugePages([]byte) {}

// discardPages leaves memory to the collector.
func discardPages([]byte) {}
