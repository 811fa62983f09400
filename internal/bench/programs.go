package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const packagesFolder = "testdata/packages"

// program is a classic script that does a fixed amount of work. Every engine runs the same text.
type program struct {
	name   string
	script []byte
}

// octanePrograms returns eight programs of Octane. Each throws if its result is wrong.
func octanePrograms() []program {
	const harness = `var performance = { now: Date.now };
function alert(message) { throw new Error(message); }
%s
%s
BenchmarkSuite.ResetRNG();
BenchmarkSuite.suites[0].benchmarks.forEach(function (benchmark) {
  benchmark.Setup();
  for (var round = 0; round < %d; round++) benchmark.run();
  benchmark.TearDown();
});
`
	read := func(name string) []byte {
		text, err := os.ReadFile(filepath.Join(packagesFolder, "node_modules/benchmark-octane/lib/octane", name+".js"))
		if err != nil {
			log.Fatalf("%v\nRun: npm ci --ignore-scripts --prefix %s", err, packagesFolder)
		}
		return text
	}
	var programs []program
	for _, p := range []struct {
		name   string
		rounds int // for a second or two on goja
	}{
		{"richards", 100}, {"deltablue", 60}, {"raytrace", 10}, {"earley-boyer", 3},
		{"splay", 100}, {"navier-stokes", 6}, {"crypto", 3}, {"regexp", 1},
	} {
		programs = append(programs, program{p.name, fmt.Appendf(nil, harness, read("base"), read(p.name), p.rounds)})
	}
	return programs
}

// packagePrograms bundles each workload with its packages, as the other engines cannot load modules.
func packagePrograms() []program {
	files, err := filepath.Glob(filepath.Join(packagesFolder, "workloads/*"))
	must(err)
	folder, err := filepath.Abs(packagesFolder)
	must(err)
	var programs []program
	for _, file := range files {
		name := filepath.Base(file)
		result := api.Build(api.BuildOptions{
			AbsWorkingDir: folder, EntryPoints: []string{"workloads/" + name}, Bundle: true,
			Format: api.FormatIIFE, Platform: api.PlatformBrowser, Target: api.ES2022, LogLevel: api.LogLevelError,
			Define: map[string]string{"process.argv": "[]", "process.env.NODE_ENV": `"production"`},
			// The rest of react-dom/server needs streams, which none of the engines has.
			Alias: map[string]string{"react-dom/server": "./node_modules/react-dom/cjs/react-dom-server-legacy.browser.production.js"},
		})
		if len(result.Errors) > 0 {
			log.Fatalf("cannot bundle %s", file)
		}
		programs = append(programs, program{strings.TrimSuffix(name, filepath.Ext(name)), result.OutputFiles[0].Contents})
	}
	return programs
}
