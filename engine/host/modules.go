package host

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	js "github.com/heapscope/heapscope/engine/vm"
	"github.com/heapscope/heapscope/internal/scope"
)

// modules is the state of loading. The cache of CommonJS modules is in js/module.js, where scripts can
// change it; that of ES modules is in js/internal/load_cache.js.
type modules struct {
	resolver
	main     string
	imported map[string]bool // the keys of the cache of ES modules
	// compiled has CommonJS files that were compiled to learn their format, until they are run.
	compiled map[string]js.Root
	lexer    *exportLexer
}

func newModules() modules {
	return modules{
		found: map[request]string{}, types: map[string]string{},
		imported: map[string]bool{},
		compiled: map[string]js.Root{},
	}
}

// facadePrefix starts the key of an ES module that stands for one of another kind.
const facadePrefix = "facade of "

func (h *Host) cached(key string) (js.Value, bool) {
	if !h.imported[key] {
		return js.Undefined, false
	}
	return h.vm.Call(h.export("internal/load_cache", "find"), js.Undefined, h.vm.String(key)), true
}

func (h *Host) cache(key string, module js.Value) js.Value {
	h.vm.Call(h.export("internal/load_cache", "keep"), js.Undefined, h.vm.String(key), module)
	h.imported[key] = true
	return module
}

// Load runs a file as Node runs its main script, and returns its exports: module.exports, or the namespace
// of an ES module once any top-level await is over.
func (h *Host) Load(path string) js.Value {
	vm := h.vm
	file := h.findMain(path)
	if h.main == "" {
		h.main = file
	}
	// Starting takes time, so that setTimeout(f) comes before setImmediate(g), as it mostly does in Node.
	defer func() { h.clock += time.Millisecond }()

	exports := vm.Hold(js.Undefined)
	if module, ok := h.esModule(file, ""); ok {
		exports.Set(module)
		promise := vm.Hold(vm.EvaluateModule(module))
		h.markHandled(promise.Get())
		// Node runs a module's body in a job, so other jobs come before ticks.
		h.guard(vm.RunJobs)
		if h.outlastsPatience(promise) {
			return js.Undefined
		}
		h.guard(func() { h.Await(promise.Get()) })
		return vm.Namespace(exports.Get())
	}
	h.guard(func() { exports.Set(h.requireFile(file)) })
	h.runJobs()
	return exports.Get()
}

// outlastsPatience reports whether a module's top level is still running after LoadPatience. If it
// throws later, that is an unhandled rejection.
func (h *Host) outlastsPatience(promise js.Held) bool {
	pending := func() bool { state, _ := js.PromiseResult(promise.Get()); return state == js.Pending }
	end := h.clock + h.options.LoadPatience
	if h.options.LoadPatience <= 0 || !h.waitFor(func() bool { return !pending() || h.clock >= end }) || !pending() {
		return false
	}
	h.vm.Invoke(promise.Get(), h.vm.Key("then"))
	return true
}

// LoadScript runs a file as a classic script.
func (h *Host) LoadScript(path string) {
	file := h.findMain(path)
	h.guard(func() { h.vm.Callback(h.vm.CompileScript(js.Source{Name: file, Text: h.read(file)}), h.vm.Global()) })
	h.runJobs()
}

func (h *Host) findMain(path string) string {
	absolute, err := filepath.Abs(path)
	if err == nil {
		if absolute, err = h.resolve(request{specifier: absolute}); err != nil {
			err = fmt.Errorf("%s: there is no such script", path)
		}
	}
	if err != nil {
		panic(js.Abort{Err: err})
	}
	return absolute
}

// requireFile returns the exports of a CommonJS or JSON file, running it if it is not in the cache.
func (h *Host) requireFile(file string) js.Value {
	return h.vm.Callback(h.export("module", "_loadFile"), js.Undefined, h.vm.String(file), js.Undefined, js.Bool(file == h.main))
}

// esModule compiles a file if need be, and returns it if it is an ES module.
func (h *Host) esModule(file, query string) (js.Value, bool) {
	if module, ok := h.cached(file + query); ok {
		return module, true
	}
	if _, ok := h.compiled[file]; ok || filepath.Ext(file) == ".json" {
		return js.Undefined, false
	}
	code := h.compile(file)
	if !code.Is(js.KindModule) {
		h.compiled[file] = h.vm.NewRoot(libraryRoots, code)
		return js.Undefined, false
	}
	return h.cache(file+query, code), true
}

// compile returns an ES module, or the function whose body is a CommonJS module.
func (h *Host) compile(file string) (code js.Value) {
	vm, kind := h.vm, h.declaredType(file)
	source := h.readSource(file, kind)
	if kind == "module" {
		return vm.CompileModule(source)
	}
	if kind == "commonjs" {
		return vm.CompileFunction(source, scope.CommonJS()...)
	}
	if _, threw := vm.Try(func() { code = vm.CompileFunction(source, scope.CommonJS()...) }); !threw {
		return code
	}
	// With no type declared, a file is an ES module if only that reading parses. If neither does, the one
	// that gets further has the error that its author needs.
	if parsedLength(source, scope.Options{Goal: scope.Module}) > parsedLength(source, scope.Options{Goal: scope.FunctionBody, Params: scope.CommonJS()}) {
		return vm.CompileModule(source)
	}
	return vm.CompileFunction(source, scope.CommonJS()...)
}

func parsedLength(source js.Source, options scope.Options) int {
	_, err := scope.Parse(source.Name, source.Text, options)
	if syntax := (*scope.Error)(nil); errors.As(err, &syntax) {
		return syntax.Offset
	}
	return len(source.Text) + 1
}

// declaredType returns "module" or "commonjs" if a file's extension or package says which it is.
func (h *Host) declaredType(file string) string {
	switch filepath.Ext(file) {
	case ".mjs", ".mts":
		return "module"
	case ".cjs", ".cts":
		return "commonjs"
	}
	return h.packageType(filepath.Dir(file))
}

// read returns the text of a module. Any other file is refused, as even a syntax error would quote it.
func (h *Host) read(file string) string {
	text, err := readText(file)
	if err != nil {
		panic(h.errorWithCode("MODULE_NOT_FOUND", "%v", err))
	}
	switch filepath.Ext(file) {
	case ".js", ".cjs", ".mjs", ".json", ".jsx", ".ts", ".cts", ".mts", ".tsx":
	case ".node":
		panic(h.errorWithCode("ERR_DLOPEN_DISABLED", "The built-in engine cannot load the native addon %s. %s", file, useNode))
	default:
		if file != h.main && !strings.HasPrefix(text, "#!") {
			panic(h.errorWithCode("ERR_UNKNOWN_FILE_EXTENSION", "%s is not a JavaScript, TypeScript or JSON file", file))
		}
	}
	return text
}

const useNode = "Run the script on Node: heapscope capture --runtime node"

// mustResolve throws if there is no such module. A module of Node's that the library lacks is an error only
// in the user's own code: packages load many that they seldom use, so they get a stand-in that fails when called.
func (h *Host) mustResolve(referrer, specifier string, isImport bool) string {
	folder := filepath.Dir(referrer)
	if !filepath.IsAbs(referrer) {
		folder, _ = os.Getwd()
	}
	name, err := h.resolve(request{folder, specifier, isImport})
	if failure := (*resolveError)(nil); errors.As(err, &failure) {
		panic(h.errorWithCode(failure.code, "%s", failure.message))
	}
	if builtin, ok := strings.CutPrefix(name, builtinPrefix); ok && !isBuiltin(builtin) && !inPackage(referrer) {
		panic(h.errorWithCode("ERR_UNKNOWN_BUILTIN_MODULE", "The built-in engine has no module '%s'. %s", name, useNode))
	}
	return name
}

// resolveForScript is resolve(referrer, specifier, isImport).
func (h *Host) resolveForScript(vm *js.VM, args js.Args) js.Value {
	return vm.String(h.mustResolve(text(vm, args, 0), text(vm, args, 1), args.At(2) == js.True))
}

// compileForRequire is compile(file). It returns the text of a JSON file, the function of a CommonJS module,
// or the namespace of an ES module, which it runs.
func (h *Host) compileForRequire(vm *js.VM, args js.Args) js.Value {
	file := text(vm, args, 0)
	if filepath.Ext(file) == ".json" {
		return vm.String(h.read(file))
	}
	if module, ok := h.esModule(file, ""); ok {
		return h.requireModule(file, module)
	}
	body := h.compiled[file]
	delete(h.compiled, file)
	defer body.Release()
	return body.Get()
}

func (h *Host) requireModule(file string, module js.Value) js.Value {
	vm := h.vm
	namespace := h.evaluateNow(file, module)
	if !vm.HasOwn(namespace, vm.Names.Default) || vm.HasOwn(namespace, vm.Key("__esModule")) {
		return namespace
	}
	// Compiled code looks for __esModule before it believes in a default export.
	from := strconv.Quote(fileURL(file))
	text := "export * from " + from + "; export { default } from " + from + "; export const __esModule = true;"
	return h.evaluateNow(file, vm.CompileModule(js.Source{Name: "node:internal/require_module", Text: text, Internal: true}))
}

func (h *Host) evaluateNow(file string, module js.Value) js.Value {
	vm := h.vm
	held := vm.Hold(module)
	promise := vm.EvaluateModule(module)
	h.markHandled(promise)
	switch state, reason := js.PromiseResult(promise); state {
	case js.Rejected:
		panic(vm.Throw(reason))
	case js.Pending:
		panic(h.errorWithCode("ERR_REQUIRE_ASYNC_MODULE", "require() cannot load %s, which uses top-level await. Use import()", file))
	}
	return vm.Namespace(held.Get())
}

func fileURL(file string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()
}

// splitURL turns the specifier of an import, which may be a URL, into a path and a query. Each query makes
// a new instance of the module, which is a well-known leak.
func splitURL(specifier string) (path, query string) {
	u, err := url.Parse(specifier)
	if err != nil || u.Scheme != "file" && !strings.HasPrefix(specifier, ".") && !strings.HasPrefix(specifier, "/") {
		return specifier, ""
	}
	if i := strings.IndexAny(specifier, "?#"); i >= 0 {
		query = specifier[i:]
	}
	if rest := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(rest) != "" {
		return rest, query
	}
	return u.Path, query
}

// importModule returns the module that an import names. It runs none of the user's code.
func (h *Host) importModule(referrer, specifier string) js.Value {
	specifier, query := splitURL(specifier)
	name := h.mustResolve(referrer, specifier, true)
	builtin, isNodes := strings.CutPrefix(name, builtinPrefix)
	if !isNodes {
		if module, ok := h.cached(facadePrefix + name); ok {
			return module
		}
		if module, ok := h.esModule(name, query); ok {
			return module
		}
		return h.facade(name, name, func() []string { return h.exportNames(name, map[string]bool{}) })
	}
	if !isBuiltin(builtin) {
		return h.facade(name+" in "+referrer, name, func() []string { return h.importedNames(referrer, specifier) })
	}
	return h.facade(name, name, func() (names []string) {
		for _, key := range h.vm.EnumerableKeys(h.builtin(builtin)) {
			names = append(names, h.vm.KeyString(key))
		}
		return names
	})
}

// facade returns an ES module that stands for one which require loads. Its default export is module.exports.
func (h *Host) facade(key, name string, exportNames func() []string) js.Value {
	if module, ok := h.cached(facadePrefix + key); ok {
		return module
	}
	names := append(exportNames(), "default")
	slices.Sort(names)
	names = slices.Compact(names)
	evaluate := h.vm.NewFunction("evaluate", 0, func(vm *js.VM, _ js.Args) js.Value {
		exports, values := h.requireFile(name), vm.NewObjectOf(js.KindObject, js.Null)
		for _, name := range names {
			key, value := vm.TextKey(js.TextOf(name)), exports
			if name != "default" {
				value = js.Undefined
				vm.Try(func() { value = vm.Get(exports, key) }) // A getter that throws leaves it undefined.
			}
			vm.Define(values, key, value, 0)
		}
		return values
	})
	return h.cache(facadePrefix+key, h.vm.NewSyntheticModule(name, names, evaluate))
}

// importedNames returns the names that an ES module imports from a specifier.
func (h *Host) importedNames(referrer, specifier string) (names []string) {
	text, _ := readText(referrer)
	if program, err := scope.Parse(referrer, text, scope.Options{Goal: scope.Module}); err == nil {
		for _, entry := range program.Module.Imports {
			if entry.From == specifier && !entry.Namespace {
				names = append(names, entry.Name)
			}
		}
	}
	return names
}
