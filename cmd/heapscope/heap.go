package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/snapshot/evidence"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

// sourceMapFolder is the value of --source-maps.
type sourceMapFolder string

func (f *sourceMapFolder) addFlag(cmd *cobra.Command) {
	cmd.Flags().Var(f, "source-maps", "look for source maps in `DIR`")
}

func (f *sourceMapFolder) Set(folder string) error {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", folder)
	}
	*f = sourceMapFolder(folder)
	return nil
}

func (f *sourceMapFolder) String() string { return string(*f) }

func (*sourceMapFolder) Type() string { return "DIR" }

// askHeap reads one snapshot and calls ask with it, showing progress until that returns.
func askHeap(cmd *cobra.Command, path string, sourceMaps sourceMapFolder, ask func(*inspect.Heap) error) error {
	p := startProgress()
	defer p.stop()
	g, err := readSnapshot(cmd.Context(), path, p)
	if err != nil {
		return err
	}
	h := inspect.NewHeap(g)
	h.Code = evidence.Open(g, evidence.Options{Series: []string{path}, SourceMaps: string(sourceMaps)})
	defer h.Code.Close()
	return ask(h)
}
