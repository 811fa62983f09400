package wasmstart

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

// redirectCache points the temporary folder elsewhere while go-graphviz starts. It would keep its
// compiled code in $TMPDIR/go-graphviz, where a second user gets a panic, or native code that the
// first one wrote, and where a damaged file is a panic too.
func redirectCache() *redirect {
	r := &redirect{variable: "TMPDIR"}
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

// finish restores the environment and keeps a new cache for the next start. If that fails, the next
// start only compiles again.
func (r *redirect) finish() {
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
