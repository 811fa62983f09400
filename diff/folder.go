package diff

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// ListPaths replaces each folder among some paths with the snapshots in it.
func ListPaths(args []string) ([]string, error) {
	var paths []string
	for _, arg := range args {
		if info, err := os.Stat(arg); err != nil || !info.IsDir() {
			paths = append(paths, arg)
			continue
		}
		inside, err := ListFolder(arg)
		if err != nil {
			return nil, err
		}
		if len(inside) == 0 {
			return nil, fmt.Errorf("%s has no .heapsnapshot files", arg)
		}
		paths = append(paths, inside...)
	}
	return paths, nil
}

// ListFolder returns the paths of the snapshots in a folder, in the likely order of their taking.
// Names that differ only in their numbers are ordered by those, and others by modification time.
// Where the snapshots share their ids, Compare then checks the order.
func ListFolder(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	type file struct {
		name, padded string
		modified     time.Time
	}
	var files []file
	extension := regexp.MustCompile(`(?i)\.heap(snapshot|timeline)(\.gz|\.zst)?$`)
	digits := regexp.MustCompile(`[0-9]+`)
	patterns := map[string]bool{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || strings.HasPrefix(name, ".") || !extension.MatchString(name) {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		stem := extension.ReplaceAllString(name, "")
		patterns[digits.ReplaceAllString(stem, "0")] = true
		padded := digits.ReplaceAllStringFunc(stem, func(n string) string { return strings.Repeat("0", max(20-len(n), 0)) + n })
		files = append(files, file{name, padded, info.ModTime()})
	}
	slices.SortStableFunc(files, func(a, b file) int {
		if len(patterns) == 1 {
			return cmp.Compare(a.padded, b.padded)
		}
		return cmp.Or(a.modified.Compare(b.modified), cmp.Compare(a.padded, b.padded))
	})
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = filepath.Join(folder, f.name)
	}
	return paths, nil
}
