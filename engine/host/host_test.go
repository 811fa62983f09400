package host_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/heapscope/heapscope/engine/builtins"
	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/engine/host"
	js "github.com/heapscope/heapscope/engine/vm"
	"github.com/heapscope/heapscope/internal/testenv"
)

type world struct {
	*host.Host
	vm             *js.VM
	stdout, stderr strings.Builder
}

func newWorld(t testing.TB, stress bool, args ...string) *world {
	t.Helper()
	vm, err := js.New(js.Options{Heap: heap.Options{Stress: stress}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(vm.Close)
	w := &world{vm: vm}
	if err := builtins.Install(vm, builtins.Options{Now: func() float64 { return w.Now() }, Zone: time.UTC}); err != nil {
		t.Fatal(err)
	}
	w.Host = host.New(vm, host.Options{Stdout: &w.stdout, Stderr: &w.stderr, Args: args})
	return w
}

func (w *world) run(file string) error {
	return w.vm.Protect(func() {
		w.Load(file)
		w.Drain()
	})
}

// unpack writes the files of an archive to a new folder, and returns the path of the first.
func unpack(t testing.TB, archive string) string {
	t.Helper()
	folder, files := t.TempDir(), txtar.Parse([]byte(archive))
	if err := txtar.Write(files, folder); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(folder, files.Files[0].Name)
}

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// forEachScript visits the scripts and archives in testdata/same, with what Node 26 printed for each.
func forEachScript(t *testing.T, visit func(t *testing.T, script, want string)) {
	outputs, _ := filepath.Glob("testdata/same/*.out")
	if len(outputs) == 0 {
		t.Fatal("no scripts")
	}
	for _, output := range outputs {
		stem := strings.TrimSuffix(output, ".out")
		t.Run(filepath.Base(stem), func(t *testing.T) {
			t.Parallel()
			script := stem + ".js"
			if _, err := os.Stat(script); err != nil {
				script = unpack(t, read(t, stem+".txtar"))
			}
			visit(t, script, read(t, output))
		})
	}
}

func compare(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s", diff.Diff("want", []byte(want), "got", []byte(got)))
	}
}

func TestPrintsWhatNodePrinted(t *testing.T) {
	for name, stress := range map[string]bool{"plain": false, "stress": true} {
		t.Run(name, func(t *testing.T) {
			forEachScript(t, func(t *testing.T, script, want string) {
				w := newWorld(t, stress)
				if err := w.run(script); err != nil {
					t.Error(err)
				}
				compare(t, w.stdout.String(), want)
			})
		})
	}
}

func TestNodeStillPrintsThat(t *testing.T) {
	node := testenv.Node(t)
	forEachScript(t, func(t *testing.T, script, want string) {
		got, err := exec.Command(node, script).Output()
		if err != nil {
			t.Error(err)
		}
		compare(t, string(got), want)
	})
}

func TestEndings(t *testing.T) {
	for _, c := range []struct{ name, files, want string }{
		{"throw", "-- a.js --\n\nsetTimeout(() => { throw new Error('late'); });", "a.js:2:"},
		{"rejection", "-- a.js --\nPromise.reject(new RangeError('lost'));", "RangeError: lost"},
		{"exit", "-- a.js --\ntry { process.exit(3); } finally { throw 1; }", "status 3"},
		{"exit code", "-- a.js --\nprocess.exitCode = 4;", "status 4"},
		{"stuck", "-- a.mjs --\nsetInterval(() => {}, 5); await new Promise(() => {});", "never settles"},
		{"no fs", "-- a.js --\nrequire('fs');", "no module 'node:fs'. Run the script on Node: heapscope capture --runtime node"},
		{"no http", "-- a.mjs --\nimport { get } from 'node:http';", "--runtime node"},
		{"no Intl", "-- a.js --\nif (typeof Intl === 'undefined') new Intl.Collator();", "Intl is not defined on the built-in engine. Run"},
		{"no internals", "-- a.js --\nrequire('node:internal/timers');", "--runtime node"},
		{"stand-in", "-- a.js --\nrequire('p')();\n-- node_modules/p/index.js --\nconst fs = require('fs');\nmodule.exports = () => fs.statSync('.');",
			"no node:fs.statSync. Run the script on Node"},
		{"imported stand-in", "-- a.mjs --\nimport 'p/p.mjs';\n-- node_modules/p/p.mjs --\nimport { get } from 'http';\nget();", "no node:http.get."},
		{"no package", "-- a.js --\nrequire('absent');", "Cannot find module 'absent'"},
		{"not a module", "-- a.js --\nrequire('./key.pem');\n-- key.pem --\nsecret text", "key.pem is not a JavaScript"},
		{"bad JSON", "-- a.js --\nrequire('./b');\n-- b.json --\n{,}", "b.json: "},
		{"bad module", "-- a.js --\nimport 'path';\nlet = = 1;", "a.js:2:"},
		{"bad script", "-- a.js --\nif (0) return;\nlet = = 1;", "a.js:2:"},
		{"waiting module", "-- a.js --\nrequire('./b.mjs');\n-- b.mjs --\nawait 1;", "top-level await"},
		{"bad types", "-- a.ts --\n\nlet x: = 1;", "a.ts:2:8"},
		{"typed stack", "-- a.ts --\ninterface A {\n  a: 1\n}\nconst fail = 1;\n{\n  const fail = (a: A): never => { throw new Error(); };\n  fail({ a: 1 });\n}", "a.ts:6:41)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if err := newWorld(t, false).run(unpack(t, c.files)); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestTypeScriptAndJSX(t *testing.T) {
	w := newWorld(t, true)
	if err := w.run(unpack(t, read(t, "testdata/typed.txtar"))); err != nil {
		t.Fatal(err)
	}
	compare(t, w.stdout.String(), "Green 3 { type: 'b', props: { id: 1, children: 'x' } } 5\n")
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const source = "// caf\u00e9\nconsole.log(`a\nb`, new Error().stack.match(/:(\\d+):/)[1]);\n"
	windows := strings.ReplaceAll(source, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for name, text := range map[string]string{"BOM": "\ufeff" + windows, "UTF-16": utf16, "Latin-1": strings.ReplaceAll(source, "\u00e9", "\xe9")} {
		for _, extension := range []string{".js", ".mjs", ".ts"} {
			script, w := filepath.Join(t.TempDir(), "my #1 é%20"+extension), newWorld(t, false)
			if err := os.WriteFile(script, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			if err := w.run(script); err != nil || w.stdout.String() != "a\nb 3\n" {
				t.Errorf("%s in %s printed %q: %v", extension, name, w.stdout.String(), err)
			}
		}
	}
}

func TestVirtualClock(t *testing.T) {
	w := newWorld(t, false)
	script := unpack(t, "-- a.js --\nconst start = Date.now();\nsetInterval(() => console.log(Date.now() - start), 3600e3);")
	if err := w.vm.Protect(func() {
		w.Load(script)
		w.Turn()
		w.Advance(150 * time.Minute)
	}); err != nil {
		t.Fatal(err)
	}
	compare(t, w.stdout.String(), "3600000\n7200000\n")
	if err := w.vm.Protect(w.Drain); err != nil || !strings.Contains(w.stderr.String(), "timers never end") {
		t.Errorf("an endless interval gave %v and %q", err, w.stderr.String())
	}
}

func TestInterruptEndsTheLoop(t *testing.T) {
	w := newWorld(t, false)
	defer time.AfterFunc(20*time.Millisecond, func() { w.vm.Interrupt(nil) }).Stop()
	if err := w.run(unpack(t, "-- a.js --\n(function again() { setImmediate(again); })();")); !errors.Is(err, js.ErrInterrupted) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkStart(b *testing.B) {
	script := unpack(b, "-- a.js --\nconsole.log('hello');")
	for b.Loop() {
		if err := newWorld(b, false).run(script); err != nil {
			b.Fatal(err)
		}
	}
}
