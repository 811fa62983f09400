// Command heapscope finds memory leaks in JavaScript programs from their heap snapshots.
//
// Each command has a file here, with its flags and wiring only.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	_ "unsafe" // for go:linkname

	"github.com/heapscope/heapscope/render"
)

// postponeGraphviz spares the commands that draw nothing the time of Graphviz's start.
//
//go:linkname postponeGraphviz github.com/heapscope/heapscope/internal/wasmstart.asked
var postponeGraphviz = true

// errFound ends a command that worked, and has already said what it found, with status 1.
var errFound = errors.New("the command found what it was to fail on")

func main() { os.Exit(execute()) }

func execute() int {
	err := newRootCommand().ExecuteContext(context.Background())
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	}
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	for i, line := range lines {
		lines[i] = render.Printable(strings.ReplaceAll(line, "\t", "  "))
	}
	fmt.Fprintln(os.Stderr, "heapscope:", strings.Join(lines, "\n"))
	return 2
}
