// Package evidence joins a heap snapshot to the program's code.
//
// A snapshot says what holds an object, but not whether anything will use it, nor where its
// holder is declared. The sources do. Code finds them, in the archive that a capture saves, in
// the snapshot itself or on disk, and answers three kinds of question: where in the original
// source is this function, variable or property; which closure variables can no live function
// read; and did this function run.
//
// Every diff asks, so nothing is read or parsed until a question needs it.
package evidence

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/heapscope/heapscope/snapshot"
)

// Options say where evidence may be found.
type Options struct {
	// Series has the paths of the snapshots that are compared, in order. The graph is the last.
	Series []string
	// SourceMaps is a folder to search for source maps, and for the bundles that they map.
	SourceMaps string
}

// Code is the code of the program in one snapshot. It is not safe for concurrent use.
type Code struct {
	g    *snapshot.Graph
	opts Options
	// folder and taken are those of the snapshot's file, if it has one.
	folder string
	taken  time.Time

	archiveFile *os.File
	archive     *Archive
	saved       map[int]SavedScript
	// intervals are those between the first and last snapshots of the series, if all are known.
	intervals []Interval

	heap     *closures           // built on first use
	mapFiles map[string][]string // the files under opts.SourceMaps by base name; built on first use
	problems []string
}

// Open prepares to answer questions about g. An archive that cannot be read is no error,
// since the snapshots are still good: NotChecked tells of it.
func Open(g *snapshot.Graph, opts Options) *Code {
	c := &Code{g: g, opts: opts}
	if len(opts.Series) == 0 {
		return c
	}
	last := opts.Series[len(opts.Series)-1]
	info, err := os.Stat(last)
	if err != nil || !info.Mode().IsRegular() {
		return c
	}
	c.folder, c.taken = filepath.Dir(last), info.ModTime()
	if err := c.openArchive(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.problems = append(c.problems, fmt.Sprintf("%s was not used: %v", FileName, err))
	}
	return c
}

func (c *Code) openArchive() (err error) {
	path := filepath.Join(c.folder, FileName)
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a file")
	}
	if c.archiveFile, err = os.Open(path); err != nil {
		return err
	}
	archive, err := ReadArchive(c.archiveFile, info.Size())
	if err != nil {
		return err
	}
	first, last := archive.position(c.folder, c.opts.Series[0]), archive.position(c.folder, c.opts.Series[len(c.opts.Series)-1])
	if last < 0 {
		return nil // It is of other snapshots that share the folder.
	}
	c.archive, c.saved = archive, make(map[int]SavedScript, len(archive.Scripts))
	for _, script := range archive.Scripts {
		c.saved[script.ID] = script
	}
	if 0 <= first && first < last && last <= len(archive.Intervals) {
		c.intervals = archive.Intervals[first:last]
	}
	return nil
}

// position returns a snapshot's place in the capture, or -1. It may have been compressed or
// unpacked since.
func (a *Archive) position(folder, path string) int {
	stem := func(name string) string { return strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst") }
	if filepath.Dir(path) != folder {
		return -1
	}
	return slices.IndexFunc(a.Snapshots, func(name string) bool { return stem(name) == stem(filepath.Base(path)) })
}

// NotChecked says what the questions so far could not look into, and why.
func (c *Code) NotChecked() []string { return c.problems }

func (c *Code) note(format string, args ...any) {
	if problem := fmt.Sprintf(format, args...); !slices.Contains(c.problems, problem) {
		c.problems = append(c.problems, problem)
	}
}

// Close releases the archive.
func (c *Code) Close() {
	if c.archiveFile != nil {
		c.archiveFile.Close()
	}
}
