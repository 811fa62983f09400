package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/snapshot"
)

// readSnapshot reads the file that an argument names, or standard input for "-".
func readSnapshot(ctx context.Context, path string, p *progress) (*snapshot.Graph, error) {
	if path == "-" {
		p.show("Reading standard input", 0, -1)
		return snapshot.Read(ctx, os.Stdin, "standard input", -1)
	}
	return snapshot.ReadFile(ctx, path, func(read, size int64) { p.show("Reading "+path, read, size) })
}

// listSnapshots replaces each folder among the arguments with the snapshots in it.
func listSnapshots(args []string) ([]string, error) {
	paths, err := diff.ListPaths(args)
	if i := slices.Index(paths, "-"); i >= 0 && slices.Contains(paths[i+1:], "-") {
		return nil, errors.New("only one snapshot can come from standard input")
	}
	return paths, err
}

// seriesOf makes a source of each path. What cannot be read twice, such as a pipe, is kept.
func seriesOf(ctx context.Context, paths []string, p *progress) []diff.Source {
	sources := make([]diff.Source, len(paths))
	for i, path := range paths {
		read := func() (*snapshot.Graph, error) { return readSnapshot(ctx, path, p) }
		if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() {
			read = sync.OnceValues(read)
		}
		sources[i] = diff.Source{Name: path, Read: func(context.Context) (*snapshot.Graph, error) { return read() }}
	}
	return sources
}

func completeSnapshots(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"heapsnapshot", "heaptimeline", "gz", "zst", "json"}, cobra.ShellCompDirectiveFilterFileExt
}
