package host

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A request is a specifier as seen from one folder. Packages may answer import and require differently.
type request struct {
	folder, specifier string
	isImport          bool
}

// builtinPrefix starts the name of each module of Node's, whether or not the library has it.
const builtinPrefix = "node:"

// resolveError is a failure to find a module, with the code that Node gives it.
type resolveError struct{ code, message string }

func (e *resolveError) Error() string { return e.message }

// resolver finds modules as Node does. The rules for packages are esbuild's.
type resolver struct {
	found    map[request]string
	types    map[string]string // by folder: the "type" of the nearest package.json
	packages func(string, api.ResolveOptions) api.ResolveResult
}

// resolve returns a real path, or a name with the builtinPrefix.
func (r *resolver) resolve(req request) (name string, err error) {
	if strings.HasPrefix(req.specifier, builtinPrefix) {
		return req.specifier, nil
	}
	if isBuiltin(req.specifier) {
		return builtinPrefix + req.specifier, nil
	}
	name, ok := r.found[req]
	if !ok {
		if name, ok = plainFile(req); !ok {
			if name, err = r.search(req); err != nil {
				return "", err
			}
		}
		r.found[req] = name
	}
	return name, nil
}

// plainFile answers most requests, those for a file by its path, without esbuild, which lists every folder
// up to the root each time.
func plainFile(req request) (string, bool) {
	path := req.specifier
	if last := path[strings.LastIndexByte(path, '/')+1:]; strings.Trim(last, ".") == "" {
		return "", false
	} else if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		path = filepath.Join(req.folder, path)
	} else if !filepath.IsAbs(path) {
		return "", false
	}
	for _, file := range [...]string{path, path + ".js"} {
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			if filepath.Dir(file) != req.folder {
				file, err = filepath.EvalSymlinks(file)
			}
			return file, err == nil
		}
	}
	return "", false
}

func (r *resolver) search(req request) (string, error) {
	if r.packages == nil {
		// The resolver is offered only to a plugin. It goes on working though no build is ever run.
		_, err := api.Context(api.BuildOptions{
			Bundle: true, Platform: api.PlatformNode, LogLevel: api.LogLevelSilent,
			MainFields: []string{"main"}, Conditions: []string{"module-sync"},
			ResolveExtensions: []string{".js", ".json", ".ts", ".tsx", ".jsx"},
			Plugins:           []api.Plugin{{Name: "resolver", Setup: func(build api.PluginBuild) { r.packages = build.Resolve }}},
		})
		if err != nil {
			return "", &resolveError{"ERR_INTERNAL_ASSERTION", err.Error()}
		}
	}
	kind, code := api.ResolveJSRequireCall, "MODULE_NOT_FOUND"
	if req.isImport {
		kind, code = api.ResolveJSImportStatement, "ERR_MODULE_NOT_FOUND"
	}
	result := r.packages(req.specifier, api.ResolveOptions{ResolveDir: req.folder, Kind: kind})
	if len(result.Errors) == 0 && result.Namespace == "file" && !result.External {
		return result.Path, nil
	}
	// What esbuild leaves to the runtime is one of Node's modules, or a URL.
	if result.External && !strings.Contains(result.Path, "//") {
		return builtinPrefix + strings.TrimPrefix(result.Path, builtinPrefix), nil
	}
	message := fmt.Sprintf("Cannot find module '%s' from %s", req.specifier, req.folder)
	if file, ok := restrictingManifest(req); ok {
		return "", &resolveError{"ERR_PACKAGE_PATH_NOT_EXPORTED", message + `: the "exports" of ` + file + " do not offer it"}
	}
	return "", &resolveError{code, message}
}

// manifest is what the host needs of a package.json. One that is damaged says nothing.
type manifest struct {
	Type    string
	Exports any
}

func readManifest(file string) (m manifest, found bool) {
	text, err := readText(file)
	_ = json.Unmarshal([]byte(text), &m)
	return m, err == nil
}

// restrictingManifest returns the package.json of the package that a request names, if that has exports.
// esbuild does not tell a plugin why it found nothing.
func restrictingManifest(req request) (string, bool) {
	parts := strings.SplitN(req.specifier, "/", 3)
	name := parts[0]
	if strings.HasPrefix(name, "@") && len(parts) > 1 {
		name += "/" + parts[1]
	}
	for folder, last := req.folder, ""; folder != last && filepath.IsLocal(name) && name != "."; folder, last = filepath.Dir(folder), folder {
		file := filepath.Join(folder, "node_modules", name, "package.json")
		if m, found := readManifest(file); found {
			return file, m.Exports != nil
		}
	}
	return "", false
}

// packageType returns "module", "commonjs" or "" for the files of a folder.
func (r *resolver) packageType(folder string) string {
	kind, ok := r.types[folder]
	if ok {
		return kind
	}
	if m, found := readManifest(filepath.Join(folder, "package.json")); found {
		kind = m.Type
	} else if parent := filepath.Dir(folder); parent != folder && filepath.Base(folder) != "node_modules" {
		kind = r.packageType(parent)
	}
	r.types[folder] = kind
	return kind
}

// readText reads a regular file, as a pipe or a device might never end. A byte order mark may say that
// it is UTF-16. Like Node, it replaces bytes that are not UTF-8.
func readText(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	data, err := os.ReadFile(path)
	if err == nil && !utf8.Valid(data) {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		data, _ = unicode.UTF8.NewDecoder().Bytes(data) // It replaces, and never fails.
	}
	return strings.TrimPrefix(string(data), "\ufeff"), err
}

// inPackage reports whether a file was installed rather than written by the user.
func inPackage(path string) bool { return strings.Contains(filepath.ToSlash(path), "/node_modules/") }
