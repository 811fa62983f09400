package capture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/heapscope/heapscope/snapshot/evidence"
)

// transcript collects what a capture prints.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// trial is one capture in a folder of its own.
type trial struct {
	testing.TB
	ctx       context.Context
	interrupt func()
	dir       string
	folder    *Folder
	opts      Options
	printed   *transcript
}

func newTrial(t testing.TB) *trial {
	tr := &trial{TB: t, dir: t.TempDir(), printed: &transcript{}}
	tr.ctx, tr.interrupt = context.WithCancel(t.Context())
	var err error
	if tr.folder, err = NewFolder(filepath.Join(tr.dir, "out"), "none"); err != nil {
		t.Fatal(err)
	}
	tr.opts = Options{
		Count: 2, Warmup: 2, Steps: 3, Every: 10 * time.Millisecond, Timeout: time.Minute,
		Output:   tr.printed,
		Note:     func(text string) { fmt.Fprintln(tr.printed, "note:", text) },
		Progress: func(string) {},
	}
	return tr
}

func (t *trial) write(name, text string) string {
	t.Helper()
	path := filepath.Join(t.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// succeed runs the capture, and checks that it is complete.
func (t *trial) succeed(target Target) {
	t.Helper()
	if err := Run(t.ctx, target, t.folder, t.opts); err != nil {
		t.Fatalf("%v\n%s", err, t.printed)
	}
	t.checkFiles(t.opts.Count)
}

// fail runs the capture, and checks its message and that it kept so many snapshots.
func (t *trial) fail(target Target, kept int, message string) {
	t.Helper()
	if err := Run(t.ctx, target, t.folder, t.opts); err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("error = %v\nwant one with %q\n%s", err, message, t.printed)
	}
	t.checkFiles(kept)
}

// checkFiles demands whole, private snapshots, and no other file but their evidence.
func (t *trial) checkFiles(snapshots int) {
	t.Helper()
	var got, want []string
	entries, _ := os.ReadDir(t.folder.path)
	for _, entry := range entries {
		if info, _ := entry.Info(); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", entry.Name(), info.Mode())
		}
		if entry.Name() != evidence.FileName {
			got = append(got, entry.Name())
		}
	}
	for n := 1; n <= snapshots; n++ {
		want = append(want, fmt.Sprintf("%d.heapsnapshot", n))
		if !strings.HasSuffix(strings.TrimSpace(t.snapshot(n)), "]}") {
			t.Errorf("snapshot %d is not whole", n)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("files = %q, want %q", got, want)
	}
}

func (t *trial) snapshot(n int) string {
	text, _ := os.ReadFile(filepath.Join(t.folder.path, fmt.Sprintf("%d.heapsnapshot", n)))
	return string(text)
}

// checkHolds demands that snapshot n has a string that the program put together.
func (t *trial) checkHolds(n int, text string) {
	t.Helper()
	if !strings.Contains(t.snapshot(n), `"`+text+`"`) {
		t.Errorf("snapshot %d does not hold %q", n, text)
	}
}

func (t *trial) checkPrinted(text string) {
	t.Helper()
	if !strings.Contains(t.printed.String(), text) {
		t.Errorf("printed %q, want %q in it", t.printed, text)
	}
}

func (t *trial) archive() *evidence.Archive {
	t.Helper()
	file, _ := os.ReadFile(filepath.Join(t.folder.path, evidence.FileName))
	archive, err := evidence.ReadArchive(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// recorder is a target that notes what it is asked.
type recorder struct {
	program Program
	asked   []string
}

func (r *recorder) note(format string, args ...any) error {
	r.asked = append(r.asked, fmt.Sprintf(format, args...))
	return nil
}

func (r *recorder) Start(context.Context, *Folder) (Program, error) { return r.program, nil }
func (r *recorder) Call(_ context.Context, name string) error       { return r.note("%s", name) }
func (r *recorder) Step(_ context.Context, count int) error         { return r.note("%d steps", count) }
func (r *recorder) Settle(context.Context) error                    { return r.note("settle") }
func (r *recorder) Wait(_ context.Context, d time.Duration) error   { return r.note("wait %v", d) }
func (r *recorder) Close()                                          { _ = r.note("close") }

func (r *recorder) Snapshot(_ context.Context, w io.Writer, _ bool) error {
	_, _ = io.WriteString(w, `{"strings":[]}`)
	return r.note("snapshot")
}

func TestSchedule(t *testing.T) {
	for program, want := range map[Program]string{
		{HasStep: true}: "setup, 2 steps, settle, settle, settle, snapshot, 3 steps, settle, settle, settle, snapshot, teardown, close",
		{}:              "wait 10ms, snapshot, wait 10ms, snapshot, close",
		{Warm: true}:    "snapshot, wait 10ms, snapshot, close",
	} {
		target := &recorder{program: program}
		newTrial(t).succeed(target)
		if got := strings.Join(target.asked, ", "); got != want {
			t.Errorf("%+v:\n got %s\nwant %s", program, got, want)
		}
	}
}

func TestCompression(t *testing.T) {
	readers := map[string]func(io.Reader) (io.Reader, error){
		"gzip": func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		"zstd": func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r) },
	}
	for compression, open := range readers {
		folder, _ := NewFolder(t.TempDir(), compression)
		if err := folder.AddSnapshot(func(w io.Writer) error { return new(recorder).Snapshot(t.Context(), w, true) }); err != nil {
			t.Fatal(err)
		}
		file, _ := os.ReadFile(folder.Snapshots()[0])
		r, err := open(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if text, err := io.ReadAll(r); err != nil || string(text) != `{"strings":[]}` {
			t.Errorf("%s: read %q, %v", compression, text, err)
		}
	}
}

func TestNeverOverwrites(t *testing.T) {
	tr := newTrial(t)
	rival, _ := NewFolder(tr.folder.path, "none")
	tr.succeed(&recorder{})
	if _, err := NewFolder(tr.folder.path, "gzip"); err == nil || !strings.Contains(err.Error(), "already holds a capture") {
		t.Errorf("a second capture: %v", err)
	}
	if err := rival.AddSnapshot(func(io.Writer) error { return nil }); err == nil {
		t.Error("a capture that started at the same time replaced a snapshot")
	}
	tr.checkFiles(2)
}

func TestFullDisk(t *testing.T) {
	tr := newTrial(t)
	err := tr.folder.AddSnapshot(func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return &fs.PathError{Op: "write", Path: "partial", Err: syscall.ENOSPC}
	})
	if err == nil || !strings.Contains(err.Error(), "1.heapsnapshot: the disk is full") {
		t.Errorf("error = %v", err)
	}
	tr.checkFiles(0)
	tr.folder.RemoveIfUnused()
	if _, err := os.Stat(tr.folder.path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the empty folder is left: %v", err)
	}
}
