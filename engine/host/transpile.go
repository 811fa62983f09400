package host

import (
	"encoding/base64"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	js "github.com/heapscope/heapscope/engine/vm"
)

// readSource returns the JavaScript of a module whose declared type is kind. Plain JavaScript stays as it is,
// because esbuild renames variables.
func (h *Host) readSource(file, kind string) js.Source {
	text := h.read(file)
	switch filepath.Ext(file) {
	case ".ts", ".cts", ".mts", ".tsx", ".jsx":
		return h.transpile(file, text, kind)
	}
	// Node wants an attribute on the import of a JSON file, and the parser knows none.
	if strings.Contains(text, "with {") || strings.Contains(text, "with{") {
		if regexp.MustCompile(`["']\s*with ?\{\s*type\s*:\s*["']json`).MatchString(text) {
			return h.transpile(file, text, kind)
		}
	}
	return js.Source{Name: file, Text: text}
}

// transpile removes types and JSX, as the nearest tsconfig.json says. The result ends with its source map,
// by which reports lead back to the original; stacks go by Map.
func (h *Host) transpile(file, original, kind string) js.Source {
	options := api.BuildOptions{
		EntryPoints: []string{file}, Outfile: file + ".js", AbsWorkingDir: filepath.Dir(file),
		Platform: api.PlatformNode, Charset: api.CharsetUTF8, Sourcemap: api.SourceMapInline, LogLevel: api.LogLevelSilent,
		Supported: map[string]bool{"decorators": false, "using": false, "import-attributes": false, "import-assertions": false},
	}
	// esbuild finds tsconfig.json from the file's path, but knows only UTF-8.
	options.Plugins = []api.Plugin{{Name: "text", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: "."}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: &original, Loader: api.LoaderDefault}, nil
		})
	}}}
	if kind == "commonjs" {
		options.Format = api.FormatCommonJS
	}
	if !strings.Contains(original, "React") && !strings.Contains(original, "@jsx ") {
		options.JSX = api.JSXAutomatic
	}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		panic(h.transpileError(file, result.Errors[0]))
	}
	text := string(result.OutputFiles[0].Contents)
	return js.Source{Name: file, Text: text, Map: mapBack(file, text), Rename: renameBack(original)}
}

func (h *Host) transpileError(file string, failure api.Message) js.Thrown {
	at := js.Location{File: file, Line: 1, Column: 1}
	if l := failure.Location; l != nil {
		at = js.Location{File: filepath.Join(filepath.Dir(file), l.File), Line: l.Line, Column: js.TextOf(l.LineText[:l.Column]).Len() + 1}
	}
	return h.vm.SyntaxErrorAt(at, failure.Text)
}

// mapBack reads the map at the end of esbuild's output when a position is first asked for.
func mapBack(file, text string) func(line, column int) (js.Location, bool) {
	parse := sync.OnceValues(func() (*sourcemap.Consumer, error) {
		encoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text[strings.LastIndexByte(text, ',')+1:]))
		if err != nil {
			return nil, err
		}
		return sourcemap.Parse("", encoded)
	})
	return func(line, column int) (js.Location, bool) {
		consumer, err := parse()
		if err != nil {
			return js.Location{}, false
		}
		_, _, line, column, ok := consumer.Source(line, column-1)
		return js.Location{File: file, Line: line, Column: column + 1}, ok
	}
}

// renameBack undoes the number that esbuild adds to a variable which shadows another: a name that the
// original lacks loses digits until it is one that the original has.
func renameBack(original string) func(string) string {
	words := sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for _, word := range regexp.MustCompile(`[\p{L}\d_$]+`).FindAllString(original, -1) {
			words[word] = true
		}
		return words
	})
	return func(name string) string {
		stem := len(strings.TrimRight(name, "0123456789"))
		for end := len(name); stem < len(name) && end >= stem; end-- {
			if words()[name[:end]] {
				return name[:end]
			}
		}
		return name
	}
}
