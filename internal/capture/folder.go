package capture

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/heapscope/heapscope/snapshot/evidence"
)

// ReportName is the name of the picture in a capture's folder.
const ReportName = "report.svg"

// Folder receives the files of one capture. They are for the owner only, and each gets
// its name only when it is whole.
type Folder struct {
	path      string
	created   bool
	suffix    string
	compress  func(io.Writer) (io.WriteCloser, error) // nil for none
	snapshots []string
}

// UnusedFolderName names a folder, in the working one, for a capture that starts at a given time.
func UnusedFolderName(now time.Time) string {
	name := now.Format("heapscope-20060102-150405")
	for n, path := 2, name; ; n, path = n+1, fmt.Sprintf("%s-%d", name, n) {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
	}
}

// NewFolder creates the folder if need be, and refuses one that holds a capture.
// Compression is "none", "gzip" or "zstd".
func NewFolder(path, compression string) (*Folder, error) {
	f := &Folder{path: path}
	// The fastest levels: what heapscope has not yet read piles up in the program's memory.
	switch compression {
	case "none":
	case "gzip":
		f.suffix = ".gz"
		f.compress = func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriterLevel(w, gzip.BestSpeed) }
	case "zstd":
		f.suffix = ".zst"
		f.compress = func(w io.Writer) (io.WriteCloser, error) {
			return zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest))
		}
	default:
		return nil, fmt.Errorf("unknown compression %q: choose none, gzip or zstd", compression)
	}
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		f.created, err = true, os.MkdirAll(path, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the capture's folder: %w", path, err)
	}
	for _, entry := range entries {
		if name := entry.Name(); strings.Contains(name, ".heapsnapshot") || name == evidence.FileName || name == ReportName {
			return nil, fmt.Errorf("%s already holds a capture (%s). Name another folder with -o", path, name)
		}
	}
	return f, nil
}

// Snapshots returns the paths of the finished snapshots, in order.
func (f *Folder) Snapshots() []string {
	paths := make([]string, len(f.snapshots))
	for i, name := range f.snapshots {
		paths[i] = filepath.Join(f.path, name)
	}
	return paths
}

// AddSnapshot stores what write produces as the next snapshot.
func (f *Folder) AddSnapshot(write func(io.Writer) error) error {
	name := fmt.Sprintf("%d.heapsnapshot%s", len(f.snapshots)+1, f.suffix)
	err := f.WriteFile(name, func(file io.Writer) error {
		if f.compress == nil {
			return write(file)
		}
		compressor, err := f.compress(file)
		if err != nil {
			return err
		}
		return cmp.Or(write(compressor), compressor.Close())
	})
	if err == nil {
		f.snapshots = append(f.snapshots, name)
	}
	return err
}

// WriteFile stores what write produces under a name that is not yet taken, or leaves nothing.
func (f *Folder) WriteFile(name string, write func(io.Writer) error) error {
	path := filepath.Join(f.path, name)
	// One temporary name for each file, created exclusively, keeps two captures that share
	// a folder from both passing the check below. No glob for snapshots matches it.
	partial := filepath.Join(f.path, "."+strings.ReplaceAll(name, ".", "-")+".partial")
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("another capture is writing to %s, or was killed there. Name another folder with -o", f.path)
	}
	if err != nil {
		return describeWriteError(path, err)
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	err = cmp.Or(write(buffered), buffered.Flush(), file.Close())
	if _, statErr := os.Lstat(path); err == nil && statErr == nil {
		err = fmt.Errorf("%s already exists. Name another folder with -o", path)
	}
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial)
	}
	return describeWriteError(path, err)
}

// describeWriteError names the file that the user knows, in place of the temporary one.
func describeWriteError(path string, err error) error {
	var failed *fs.PathError
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("cannot write %s: the disk is full. Free some space, name another disk with -o, or use --compress zstd", path)
	case errors.As(err, &failed):
		return fmt.Errorf("cannot write %s: %w", path, failed.Err)
	}
	return err
}

// HideFromGit keeps the snapshots, and the secrets in them, out of a careless commit.
func (f *Folder) HideFromGit() {
	if len(f.snapshots) > 0 {
		_ = os.WriteFile(filepath.Join(f.path, ".gitignore"), []byte("*\n"), 0o600)
	}
}

// RemoveIfUnused removes a folder that NewFolder created and that is still empty.
func (f *Folder) RemoveIfUnused() {
	if f.created {
		_ = os.Remove(f.path)
	}
}

func (f *Folder) describeKept() string {
	switch len(f.snapshots) {
	case 0:
		return "No snapshot was finished."
	case 1:
		return fmt.Sprintf("1 finished snapshot is kept. To see it: heapscope summary %s", f.Snapshots()[0])
	}
	return fmt.Sprintf("%d finished snapshots are kept. To compare them: heapscope diff %s", len(f.snapshots), f.path)
}
