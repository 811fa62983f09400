package evidence

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-sourcemap/sourcemap"
)

// sourceMap leads from a generated script back to the files that people wrote.
type sourceMap struct {
	consumer *sourcemap.Consumer
	// address is the map's own path or URL, against which its sources are resolved.
	address   string
	originals map[string]*text // nil for a source that is not at hand
}

// sourceMapOf returns the script's map, or nil.
func (c *Code) sourceMapOf(s *script) *sourceMap {
	if s.mapped {
		return s.sourceMap
	}
	s.mapped = true
	if s.isRuntime() {
		return nil
	}
	encoded, address := c.findSourceMap(s)
	if encoded == nil {
		return nil
	}
	consumer, err := parseSourceMap(encoded)
	if err != nil {
		c.note("the source map of %s is damaged, so its lines are those of the generated file", baseName(s.name))
		return nil
	}
	s.sourceMap = &sourceMap{consumer: consumer, address: address, originals: map[string]*text{}}
	return s.sourceMap
}

// findSourceMap prefers a map that is known to be of this very build.
func (c *Code) findSourceMap(s *script) (encoded []byte, address string) {
	source := ""
	if t := c.source(s); t != nil {
		source = t.source
	}
	file, comment := c.fileOf(s), sourceMapURL(source)
	if header, data, ok := strings.Cut(comment, ","); ok && strings.HasPrefix(header, "data:") {
		if strings.HasSuffix(header, ";base64") {
			encoded, _ = base64.StdEncoding.DecodeString(data)
			return encoded, file
		}
		data, _ = url.PathUnescape(data)
		return []byte(data), file
	}
	address = file + ".map"
	if comment != "" {
		address = resolve(file, comment)
	}
	if saved := c.saved[s.id]; saved.SourceMap != "" && s.certain {
		if encoded, err := c.archive.Text(saved.SourceMap); err == nil {
			return encoded, address
		}
	}
	if found := c.filesNamedLike(address); len(found) > 0 {
		return readFile(found[0]), found[0]
	}
	if encoded = SourceMapBeside(file, source); encoded == nil && comment != "" && !strings.Contains(file, "node_modules") {
		c.note("the source map of %s was not found; name its folder with --source-maps", baseName(file))
	}
	return encoded, address
}

// parseSourceMap turns the library's panics on malformed maps into errors.
func parseSourceMap(encoded []byte) (consumer *sourcemap.Consumer, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	return sourcemap.Parse("", []byte(strings.TrimPrefix(string(encoded), byteOrderMark)))
}

// original maps a position that counts from 0. The site has a name only if the map or the
// original source has one at that very place.
func (m *sourceMap) original(line, column int) (site Site, ok bool) {
	defer func() {
		if recover() != nil { // The library does not check a map's indexes.
			ok = false
		}
	}()
	file, name, line, column, ok := m.consumer.Source(line+1, column)
	if !ok || file == "" || line < 1 || column < 0 {
		return Site{}, false
	}
	site = Site{File: resolve(m.address, file), Line: line, Column: column + 1, Name: name}
	t, tried := m.originals[file]
	if !tried {
		if content := cmp.Or(m.consumer.SourceContent(file), originalOnDisk(site.File)); content != "" {
			t = newText(content)
		}
		m.originals[file] = t
	}
	if t != nil {
		if offset, ok := t.offset(line-1, column); ok {
			site.Quote, site.Name = t.quote(offset), cmp.Or(name, t.declaredName(offset))
		}
	}
	return site, true
}

// originalOnDisk reads only what looks like a program. A map can name any file, and a line
// of it goes into the report.
func originalOnDisk(file string) string {
	if !slices.Contains(strings.Fields(".js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .coffee"), path.Ext(file)) {
		return ""
	}
	return string(readFile(localPath(file)))
}

// resolve interprets a reference from the file at base, which is a path or a URL.
func resolve(base, reference string) string {
	if strings.Contains(reference, "://") {
		return reference
	}
	if u, err := url.Parse(base); err == nil && strings.Contains(base, "://") {
		return u.ResolveReference(&url.URL{Path: reference}).String()
	}
	if filepath.IsAbs(reference) {
		return reference
	}
	return filepath.Join(filepath.Dir(base), filepath.FromSlash(reference))
}

// filesNamedLike returns the files under Options.SourceMaps that have the base name of a path
// or URL. Those that also share its folders come first.
func (c *Code) filesNamedLike(name string) []string {
	if c.opts.SourceMaps == "" {
		return nil
	}
	if c.mapFiles == nil {
		c.mapFiles = map[string][]string{}
		root, _ := filepath.Abs(c.opts.SourceMaps)
		// With the separator, a link to a folder is followed.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && entry.Name() == "node_modules" {
				return filepath.SkipDir
			}
			if err == nil && !entry.IsDir() {
				c.mapFiles[entry.Name()] = append(c.mapFiles[entry.Name()], file)
			}
			return nil
		})
	}
	wanted := strings.Split(slashedPath(name), "/")
	shared := func(file string) (count int) {
		parts := strings.Split(filepath.ToSlash(file), "/")
		for count < min(len(parts), len(wanted)) && parts[len(parts)-1-count] == wanted[len(wanted)-1-count] {
			count++
		}
		return count
	}
	// An installed package's index.js is not the program's.
	if slices.Contains(wanted, "node_modules") {
		return nil
	}
	return slices.SortedStableFunc(slices.Values(c.mapFiles[baseName(name)]), func(a, b string) int { return shared(b) - shared(a) })
}
