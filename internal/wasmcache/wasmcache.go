// Package wasmcache gives go-graphviz a private, intact cache of its compiled WebAssembly.
//
// go-graphviz compiles Graphviz while the program starts, and keeps the result in
// $TMPDIR/go-graphviz. There a second user gets a panic before main, or native code that the first
// one wrote, and a damaged file is a panic too. So this package points the temporary folder
// elsewhere for as long as that takes.
//
// Go initialises packages in the order of their import paths, as far as their imports allow. This
// one comes before go-graphviz because it imports nothing that go-graphviz does not, and
// go-graphviz waits for packages that sort after it. The tests of cmd/heapscope check that.
package wasmcache

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

const (
	sealName = "seal"
	// room is more than the cache needs. wazero would panic on a full disk.
	room = 12 << 20
)

// redirect is how the environment was changed.
type redirect struct {
	variable, was string
	wasSet        bool
	cache         string // the folder of a good cache
	draft         string // the folder of a new one, if there was none
}

var pending = start()

func start() redirect {
	r := redirect{variable: "TMPDIR"}
	if runtime.GOOS == "windows" {
		r.variable = "TMP"
	}
	r.was, r.wasSet = os.LookupEnv(r.variable)
	_ = os.Setenv(r.variable, r.choose()) // cannot fail: the name is valid
	return r
}

// choose returns the folder for go-graphviz to use. Under os.DevNull it does without a cache.
func (r *redirect) choose() string {
	home, err := os.UserCacheDir()
	if err != nil {
		return os.DevNull
	}
	private := filepath.Join(home, "heapscope")
	if os.MkdirAll(private, 0o700) != nil || !isPrivate(private) {
		return os.DevNull
	}
	r.cache = filepath.Join(private, "graphviz")
	if isIntact(r.cache) {
		return r.cache
	}
	// A new cache is made aside, so that programs that start together do not meet in it.
	if r.draft, err = os.MkdirTemp(private, "draft"); err != nil {
		return os.DevNull
	}
	trial := filepath.Join(r.draft, sealName)
	if os.WriteFile(trial, make([]byte, room), 0o600) != nil || os.Remove(trial) != nil {
		_ = os.RemoveAll(r.draft)
		r.draft = ""
		return os.DevNull
	}
	return r.draft
}

func isIntact(cache string) bool {
	seal, err := os.ReadFile(filepath.Join(cache, sealName))
	return err == nil && string(seal) == describe(cache)
}

// describe lists the files of a cache with their sizes and times, which any damage changes.
func describe(cache string) string {
	listing := ""
	_ = filepath.WalkDir(cache, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != sealName {
			if info, err := entry.Info(); err == nil {
				listing += entry.Name() + " " + strconv.FormatInt(info.Size(), 10) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 10) + "\n"
			}
		}
		return nil
	})
	return listing
}

// Finish restores the environment and keeps a new cache for the next start. The package that
// imports go-graphviz calls it from its init. If it fails, the next start only compiles again.
func Finish() {
	r := pending
	if r.wasSet {
		_ = os.Setenv(r.variable, r.was)
	} else {
		_ = os.Unsetenv(r.variable)
	}
	if r.draft == "" {
		return
	}
	defer os.RemoveAll(r.draft)
	if os.WriteFile(filepath.Join(r.draft, sealName), []byte(describe(r.draft)), 0o600) != nil {
		return
	}
	if !isIntact(r.cache) {
		_ = os.RemoveAll(r.cache)
		_ = os.Rename(r.draft, r.cache)
	}
}
