package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Progress is told how many bytes of a file have been read. size is -1 for a pipe.
type Progress func(read, size int64)

// ReadFile reads the snapshot in a file. progress may be nil.
func ReadFile(ctx context.Context, path string, progress Progress) (*Graph, error) {
	file, err := os.Open(path)
	if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
		return nil, fmt.Errorf("cannot open %s: %w", path, pathError.Err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, fmt.Errorf("%s is a folder. Name one snapshot in it", path)
	}
	size := int64(-1)
	if info.Mode().IsRegular() {
		size = info.Size()
	}
	if progress == nil {
		return Read(ctx, file, path, size)
	}
	return Read(ctx, &reporting{Reader: file, size: size, progress: progress}, path, size)
}

type reporting struct {
	io.Reader
	read, size int64
	progress   Progress
}

func (r *reporting) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.read += int64(n)
	r.progress(r.read, r.size)
	return n, err
}
