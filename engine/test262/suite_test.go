package test262

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// leftOut are the features that the engine does not aim at.
var leftOut = []string{
	// Large parts that a leak test does not need.
	"Temporal", "Atomics", "Atomics.pause", "Atomics.waitAsync", "SharedArrayBuffer", "cross-realm",
	"tail-call-optimization",
	// document.all, which only browsers have. Its tests are all in annexB.
	"IsHTMLDDA",
	// What the parser and the regular expression library lack.
	"import-attributes", "explicit-resource-management", "regexp-v-flag",
	// Newer than ECMAScript 2025.
	"Array.fromAsync", "Error.isError", "Iterator.prototype.join", "Math.sumPrecise", "ShadowRealm",
	"await-dictionary", "decorators", "error-stack-accessor", "export-defer", "immutable-arraybuffer",
	"import-bytes", "import-defer", "import-text", "iterator-chunking", "iterator-includes",
	"iterator-sequencing", "joint-iteration", "json-parse-with-source", "legacy-regexp",
	"nonextensible-applies-to-private", "source-phase-imports", "source-phase-imports-module-source",
	"regexp-buffer-boundaries", "uint8array-base64", "upsert",
}

// changedLater are the tests of rules that changed after ECMAScript 2025, which no feature name marks.
// The engine keeps the rule of 2025, as Node 26 does.
var changedLater = regexp.MustCompile(`Promise/try/avoids-wrap|DataView/prototype/byte(Length|Offset)/(detached-buffer|resizable-array-buffer-)`)

// A testCase is one file of the suite, with its front matter. See the suite's INTERPRETING.md.
type testCase struct {
	path     string // below test/, with slashes
	source   string
	Includes []string
	Flags    []string
	Features []string
	Negative struct{ Phase, Type string }
}

func (c *testCase) has(flag string) bool { return slices.Contains(c.Flags, flag) }

// prologues returns what to put before the source in each of its runs.
func (c *testCase) prologues() []string {
	const strict = `"use strict";`
	switch {
	case c.has("onlyStrict"):
		return []string{strict}
	case c.has("noStrict"), c.has("raw"), c.has("module"):
		return []string{""}
	}
	return []string{"", strict}
}

// suiteRoot returns the suite's folder, or skips the test.
func suiteRoot(t *testing.T) string {
	root := os.Getenv("TEST262")
	if root == "" {
		t.Skip("set TEST262 to a checkout of github.com/tc39/test262")
	}
	return root
}

// listCases returns the paths of the tests that -only selects.
func listCases(t *testing.T, root string) (paths []string) {
	tests, selected := os.DirFS(filepath.Join(root, "test")), regexp.MustCompile(*only)
	for _, part := range []string{"annexB", "built-ins", "language"} {
		err := fs.WalkDir(tests, part, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".js") && !strings.Contains(path, "_FIXTURE") && !changedLater.MatchString(path) &&
				selected.MatchString(path) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

// loadCase returns nil for a test of a feature that is left out.
func loadCase(root, path string) (*testCase, error) {
	source, err := os.ReadFile(filepath.Join(root, "test", path))
	if err != nil {
		return nil, err
	}
	c := &testCase{path: path, source: string(source)}
	_, matter, _ := strings.Cut(c.source, "/*---")
	matter, _, _ = strings.Cut(matter, "---*/")
	if err := yaml.Unmarshal([]byte(matter), c); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(c.Features, func(feature string) bool { return slices.Contains(leftOut, feature) }) {
		return nil, nil
	}
	return c, nil
}
