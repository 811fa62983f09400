package engine_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/heapscope/heapscope/engine"
)

// FuzzScript runs any text, and then takes a snapshot. The script may fail, but the engine must not.
func FuzzScript(f *testing.F) {
	for _, path := range languageScripts(f) {
		text, err := os.ReadFile(path)
		must(f, err)
		for paragraph := range strings.SplitSeq(string(text), "\n\n") {
			f.Add(paragraph)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		e := newEngine(t, engine.Options{MaxHeap: 16 << 20})
		defer e.Close()
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		must(t, e.Run(t.Context(), "", "function same() { heapscope.gc() }", nil))
		if err := e.Run(ctx, "fuzz.js", source, nil); errors.Is(err, engine.ErrInternal) {
			t.Fatal(err)
		}
		_, err := e.Snapshot()
		must(t, err)
	})
}
