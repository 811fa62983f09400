package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/redact"
)

func newRedactCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "redact FILE... -o OUT",
		Short: "Make copies of snapshots without their data, to attach to a bug report",
		Long: `redact replaces the contents of strings, keys, regular expressions, symbols and scripts with
stand-ins, and keeps sizes and structure. The names of classes, functions, variables, fields and
script files survive where there is proof that they come from code.

Redact a series in one run: each run has its own random key, so the stand-ins of two runs differ.
OUT is a folder for several snapshots. A name that ends in .gz or .zst is written compressed.`,
		Example: `  heapscope redact crash.heapsnapshot -o shared.heapsnapshot.gz
  heapscope redact snapshots/ -o shared/`,
		Args:              needs(1, -1, "one or more snapshots, or a folder of them"),
		ValidArgsFunction: completeSnapshots,
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return usageError(cmd, errors.New("redact needs -o, with a file or a folder for the copies"))
			}
			paths, err := listSnapshots(args)
			if err != nil {
				return err
			}
			targets, err := redactionTargets(paths, out, len(args) > 1 || paths[0] != args[0])
			if err != nil {
				return err
			}
			p := startProgress()
			err = redact.Series(cmd.Context(), seriesOf(cmd.Context(), paths, p), func(i int, g *snapshot.Graph) error {
				p.show("Writing "+targets[i], 0, -1)
				if targets[i] == "-" {
					return snapshot.Write(cmd.OutOrStdout(), g)
				} else if err := writeSnapshot(targets[i], g); err != nil {
					return fmt.Errorf("cannot write %s: %w", targets[i], err)
				}
				return nil
			})
			p.stop()
			if err == nil && out != "-" {
				note(cmd, "Wrote "+strings.Join(targets, ", "))
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "write the copy to the file `OUT`, or the copies into that folder")
	return cmd
}

// redactionTargets returns where each copy goes, and refuses what would lose a file.
func redactionTargets(paths []string, out string, several bool) ([]string, error) {
	info, err := os.Stat(out)
	isFolder := several || err == nil && info.IsDir() || os.IsPathSeparator(out[len(out)-1])
	switch {
	case out == "-" && !several:
		return []string{out}, nil
	case out == "-" || isFolder && err == nil && !info.IsDir():
		return nil, fmt.Errorf("-o %s is not a folder, which the copies of a series need", out)
	}
	var targets []string
	for _, path := range paths {
		target := out
		if path == "-" && isFolder {
			target = filepath.Join(out, "stdin.heapsnapshot")
		} else if isFolder {
			target = filepath.Join(out, filepath.Base(path))
		}
		if slices.Contains(targets, target) {
			return nil, fmt.Errorf("two snapshots would both be written to %s. Rename one of them", target)
		}
		if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("cannot write %s: it is not an ordinary file", target)
		}
		if err := spareInputs(target, paths); err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// writeSnapshot writes an owner-only file, whole or not at all.
func writeSnapshot(path string, g *snapshot.Graph) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".heapscope-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	var packer io.WriteCloser
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gz":
		packer = gzip.NewWriter(file)
	case ".zst":
		packer, _ = zstd.NewWriter(file) // only an option can be wrong
	}
	if packer == nil {
		err = snapshot.Write(file, g)
	} else {
		err = errors.Join(snapshot.Write(packer, g), packer.Close())
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
