package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/heapscope/heapscope/internal/wasmstart"
)

func TestMain(m *testing.M) { testscript.Main(afterGraphviz{m}, map[string]func(){"heapscope": main}) }

// afterGraphviz starts Graphviz before the tests, which use the temporary folder side by side.
type afterGraphviz struct{ *testing.M }

func (m afterGraphviz) Run() int {
	wasmstart.Ensure()
	return m.M.Run()
}

// TestScripts runs the transcripts in testdata/script. $TESTDATA is the repository's testdata
// folder. The conditions [node], [chrome] and [express] are always true in CI.
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	cache, _ := os.UserCacheDir() // without one, each command compiles Graphviz
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			env.Setenv("XDG_CACHE_HOME", cache)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name == "express" {
				_, err := os.Stat(filepath.Join(testdata, "leaks", "node_modules", name))
				return err == nil || os.Getenv("CI") != "", nil
			}
			program, ok := map[string]string{"node": "node", "chrome": "chromium"}[name]
			if !ok {
				return false, errors.New("unknown condition " + name)
			}
			_, err := exec.LookPath(program)
			return err == nil || os.Getenv("CI") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": statusCommand, "json": jsonCommand, "esbuild": esbuildCommand},
	})
}

// statusCommand is "status N COMMAND...": it runs a command that must exit with that status.
func statusCommand(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit := (*exec.ExitError)(nil); errors.As(ts.Exec(args[1], args[2:]...), &exit) {
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// esbuildCommand is "esbuild ENTRY BUNDLE": it writes a minified bundle for Node, and its source map.
func esbuildCommand(ts *testscript.TestScript, _ bool, args []string) {
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{ts.MkAbs(args[0])}, Outfile: ts.MkAbs(args[1]),
		Bundle: true, Write: true, Platform: api.PlatformNode, Sourcemap: api.SourceMapLinked,
		MinifyIdentifiers: true, MinifyWhitespace: true, MinifySyntax: true,
	})
	if len(built.Errors) > 0 {
		ts.Fatalf("%v", built.Errors)
	}
}

// jsonCommand is "json FILE PATH VALUE": what is at a path such as findings.0.holder.name must be
// that JSON text. The path's last part may be "length".
func jsonCommand(ts *testscript.TestScript, negated bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	for part := range strings.SplitSeq(args[1], ".") {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		if i, err := strconv.Atoi(part); err == nil && i < len(list) {
			value = list[i]
		} else if part == "length" && list != nil {
			value = len(list)
		} else {
			value = object[part]
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	ts.Check(encoder.Encode(value))
	if got := strings.TrimSpace(text.String()); (got == args[2]) == negated {
		ts.Fatalf("%s is %s, compared with %s", args[1], got, args[2])
	}
}
