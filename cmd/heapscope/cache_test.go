//go:build linux

package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/heapscope/heapscope/internal/wasmstart"
)

// TestGraphvizCache starts the program in the situations in which go-graphviz would panic.
func TestGraphvizCache(t *testing.T) {
	t.Parallel()
	// Another user must be able to reach all of it, which t.TempDir does not allow.
	work, err := os.MkdirTemp("", "heapscope")
	check(t, err)
	defer os.RemoveAll(work)
	check(t, os.Chmod(work, 0o777))
	self, err := os.Executable()
	check(t, err)
	program, snapshot := filepath.Join(work, "heapscope"), filepath.Join(work, "1.gz")
	for from, to := range map[string]string{self: program, "../../testdata/samples/bun-1.heapsnapshot.gz": snapshot} {
		content, err := os.ReadFile(from)
		check(t, err)
		check(t, os.WriteFile(to, content, 0o755))
	}
	draw := func(home string, user *syscall.Credential) {
		t.Helper()
		// Through a shell, as a file that this process has just written may still be busy.
		cmd := exec.Command("/bin/sh", "-c", `sleep 0.05; exec "$0" diff "$1" "$1" --format svg`, program, snapshot)
		cmd.Env, cmd.Dir = []string{"HOME=" + home, "TMPDIR=" + work, "PATH=/bin:/usr/bin"}, work
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: user}
		if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("</svg>")) {
			t.Fatalf("%v\n%.2000s", err, out)
		}
		if _, err := os.Stat(filepath.Join(work, "go-graphviz")); err == nil {
			t.Fatal("the cache is in the shared temporary folder")
		}
	}
	home := filepath.Join(work, "home")
	version := exec.Command("/bin/sh", "-c", `sleep 0.05; exec "$0" version`, program)
	version.Env = []string{"HOME=" + home, "TMPDIR=" + work, "PATH=/bin:/usr/bin"}
	check(t, version.Run())
	if _, err := os.Stat(home); err == nil && strings.HasPrefix(runtime.Version(), wasmstart.CheckedRelease) {
		t.Error("a command that draws nothing started Graphviz")
	}
	draw(home, nil)
	cached := largestFile(t, home)
	before, err := os.Stat(cached)
	check(t, err)
	draw(home, nil)
	if after, err := os.Stat(cached); err != nil || !os.SameFile(before, after) {
		t.Error("the second start did not use the cache")
	}

	check(t, os.Truncate(cached, before.Size()/2))
	draw(home, nil)
	if after, err := os.Stat(cached); err != nil || after.Size() < before.Size() {
		t.Error("the damaged cache was not replaced")
	}

	draw("/dev/null/home", nil) // a home in which nothing can be made
	if os.Geteuid() == 0 {
		draw(home, &syscall.Credential{Uid: 65534, Gid: 65534})
	}
}

func largestFile(t *testing.T, folder string) (largest string) {
	t.Helper()
	most := int64(0)
	check(t, filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && info.Size() > most {
			largest, most = path, info.Size()
		}
		return err
	}))
	return largest
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
