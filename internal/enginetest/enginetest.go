// Package enginetest gives tests snapshots of the built-in engine.
package enginetest

import (
	"testing"

	"github.com/heapscope/heapscope/engine"
	"github.com/heapscope/heapscope/snapshot"
)

// Snapshots loads a script, and then runs each piece of code, collects and takes a snapshot.
func Snapshots(t testing.TB, script string, steps ...string) []*snapshot.Graph {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	e, err := engine.New(engine.Options{})
	must(err)
	defer e.Close()
	must(e.Load(t.Context(), script))
	var graphs []*snapshot.Graph
	for _, step := range steps {
		must(e.Run(t.Context(), "step", step, nil))
		must(e.Collect())
		g, err := e.Snapshot()
		must(err)
		graphs = append(graphs, g)
	}
	return graphs
}
