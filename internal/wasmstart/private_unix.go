//go:build unix

package wasmstart

import (
	"os"
	"syscall"
)

// isPrivate reports whether only this user can write to a folder. Under sudo the home folder may
// be someone else's.
func isPrivate(folder string) bool {
	info, err := os.Stat(folder)
	if err != nil {
		return false
	}
	owner, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(owner.Uid) == os.Geteuid() && info.Mode().Perm()&0o022 == 0
}
