package engine_test

import (
	"path/filepath"
	"testing"

	"github.com/heapscope/heapscope/engine"
)

func languageScripts(t fataler) []string {
	paths, err := filepath.Glob("testdata/*.js")
	if len(paths) == 0 {
		t.Fatal("no scripts", err)
	}
	return paths
}

// The scripts pass on Node too. They are about the interpreter's fast paths; test262 covers the language.
func TestLanguage(t *testing.T) {
	for _, path := range languageScripts(t) {
		for _, stress := range []bool{false, true} {
			e := newEngine(t, engine.Options{Stress: stress})
			must(t, e.LoadScript(t.Context(), "builtins/testdata/assert/same.js"))
			if err := e.LoadScript(t.Context(), path); err != nil {
				t.Errorf("with stress %v: %v", stress, err)
			}
			e.Close()
		}
	}
}
