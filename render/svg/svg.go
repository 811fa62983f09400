// Package svg lays out DOT as SVG, with Graphviz compiled to WebAssembly, so nothing need be
// installed. Graphviz is large, which is why no other package imports it.
package svg

import (
	"bytes"
	"context"
	"fmt"
	"sync"

	"github.com/goccy/go-graphviz"

	"github.com/heapscope/heapscope/internal/wasmstart"
)

func init() {
	if !wasmstart.Postponed {
		wasmstart.Ensure()
	}
}

// instance guards go-graphviz, which has one WebAssembly instance for the whole program.
var instance sync.Mutex

// Layout returns the picture of a graph in the DOT language.
func Layout(ctx context.Context, dot []byte) ([]byte, error) {
	wasmstart.Ensure()
	instance.Lock()
	defer instance.Unlock()
	engine, err := graphviz.New(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot start Graphviz: %w", err)
	}
	defer engine.Close()
	graph, err := graphviz.ParseBytes(dot)
	if err != nil {
		return nil, fmt.Errorf("cannot lay out the picture: %w", err)
	}
	defer graph.Close()
	var picture bytes.Buffer
	if err := engine.Render(ctx, graph, graphviz.SVG, &picture); err != nil {
		return nil, fmt.Errorf("cannot lay out the picture: %w", err)
	}
	// Graphviz measured the text in Helvetica. Where that is missing, these have the same widths.
	const asked, offered = `font-family="Helvetica,sans-Serif"`, `font-family="Arial,Liberation Sans,Helvetica,sans-serif"`
	return bytes.ReplaceAll(picture.Bytes(), []byte(asked), []byte(offered)), nil
}
