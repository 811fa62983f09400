//go:build !unix

package wasmstart

// isPrivate trusts Windows, where the user's cache folder has an access list of its own.
func isPrivate(string) bool { return true }
