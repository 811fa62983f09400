package evidence

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const byteOrderMark = "\ufeff"

// localPath returns the file that a script's name or URL stands for, or "".
func localPath(name string) string {
	if u, err := url.Parse(name); err == nil && u.Scheme == "file" {
		name = filepath.FromSlash(u.Path)
		if drive := strings.TrimPrefix(name, `\`); filepath.VolumeName(drive) != "" {
			name = drive
		}
	}
	// A snapshot must not make heapscope open a network share.
	if !filepath.IsAbs(name) || strings.HasPrefix(filepath.VolumeName(name), `\\`) {
		return ""
	}
	return name
}

// readFile returns nil for anything but an ordinary file of a sane size: the path comes
// from a heap, and may name a device or a pipe.
func readFile(path string) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > TextLimit {
		return nil
	}
	text, _ := os.ReadFile(path)
	return text
}

// sourceMapURL returns the address in the script's last sourceMappingURL comment, or "".
func sourceMapURL(source string) string {
	const marker = "//# sourceMappingURL="
	at := strings.LastIndex(source, marker)
	if at < 0 {
		return ""
	}
	address, _, _ := strings.Cut(source[at+len(marker):], "\n")
	if address = strings.TrimSpace(address); strings.ContainsAny(address, "\"'` ") {
		return "" // It is a string in a tool that writes such comments.
	}
	return address
}

// SourceMapBeside returns the source map that lies with a script's file, or nil. If the
// file is no longer the source that ran, the map is of another build, and is not used.
func SourceMapBeside(scriptURL, source string) []byte {
	path := localPath(scriptURL)
	if path == "" || source == "" {
		return nil
	}
	sourceMap := readFile(sourceMapPath(path, source))
	if sourceMap == nil || strings.TrimPrefix(string(readFile(path)), byteOrderMark) != strings.TrimPrefix(source, byteOrderMark) {
		return nil
	}
	return sourceMap
}

// sourceMapPath follows the script's comment. Builds often leave that out, and then the
// map has the script's name.
func sourceMapPath(scriptPath, source string) string {
	address := sourceMapURL(source)
	if path := localPath(address); path != "" {
		return path
	}
	if u, err := url.Parse(address); err == nil && u.Scheme == "" && u.Host == "" && u.Path != "" {
		return filepath.Join(filepath.Dir(scriptPath), filepath.FromSlash(u.Path))
	}
	return scriptPath + ".map"
}
