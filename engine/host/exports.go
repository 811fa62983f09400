package host

import (
	"path/filepath"
	"regexp"
	"strings"
)

// exportLexer finds the names that a CommonJS module exports without running it, because an ES module is
// linked before anything runs. Like Node, it knows the forms that people and compilers write. It may find
// a name too many, which is then undefined.
type exportLexer struct {
	assigned, literal, key, reexport *regexp.Regexp
}

func newExportLexer() *exportLexer {
	const name = `([\p{L}\d_$]+)`
	const quoted = `["']([^"'\n]+)["']`
	return &exportLexer{
		// exports.a = …, exports["a"] = …, Object.defineProperty(exports, "a", …)
		assigned: regexp.MustCompile(`exports(?:\.` + name + `\s*=[^=]|\[` + quoted + `\]\s*=[^=]|,\s*` + quoted + `\s*,\s*\{)`),
		literal:  regexp.MustCompile(`module\.exports\s*=\s*\{`),
		key:      regexp.MustCompile(`^(?:\s|//.*|/\*(?s:.*?)\*/)*(?:(?:async|get)\s+)?(?:` + name + `|` + quoted + `)`),
		reexport: regexp.MustCompile(`require\(` + quoted + `\)`),
	}
}

// exportNames returns the names that a CommonJS file exports, with those of the files that it passes on.
func (h *Host) exportNames(file string, seen map[string]bool) (names []string) {
	if seen[file] || filepath.Ext(file) == ".json" || strings.HasPrefix(file, builtinPrefix) {
		return nil
	}
	seen[file] = true
	if h.lexer == nil {
		h.lexer = newExportLexer()
	}
	text := h.readSource(file, "commonjs").Text
	for _, match := range h.lexer.assigned.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1]+match[2]+match[3])
	}
	for _, span := range h.lexer.literal.FindAllStringIndex(text, -1) {
		names = append(names, h.lexer.keys(text[span[1]:])...)
	}
	for _, span := range h.lexer.reexport.FindAllStringSubmatchIndex(text, -1) {
		if !isReexport(text[:span[0]], text[span[1]:]) {
			continue
		}
		if other, err := h.resolve(request{folder: filepath.Dir(file), specifier: text[span[2]:span[3]]}); err == nil {
			h.vm.Try(func() { names = append(names, h.exportNames(other, seen)...) }) // It may never be required.
		}
	}
	return names
}

// isReexport judges a call of require by the text around it.
func isReexport(before, after string) bool {
	before = strings.TrimRight(before, " \t\r\n=")
	for _, form := range [...]string{"module.exports", "...", "__exportStar(", "__export("} {
		if strings.HasSuffix(before, form) {
			return true
		}
	}
	return strings.HasPrefix(strings.TrimLeft(after, "; \t\r\n"), "Object.keys(") // Babel's export *
}

// keys returns the keys of the object literal whose opening brace came just before text.
func (l *exportLexer) keys(text string) (names []string) {
	for more := true; more; text, more = skipProperty(text) {
		if match := l.key.FindStringSubmatch(text[:min(len(text), 4096)]); match != nil {
			names = append(names, match[1]+match[2])
		}
	}
	return names
}

// skipProperty returns what follows the next comma of an object literal, or false at the literal's end.
func skipProperty(text string) (string, bool) {
	for depth := 0; text != ""; {
		c := text[0]
		text = text[1:]
		switch {
		case c == '{', c == '(', c == '[':
			depth++
		case c == '}', c == ')', c == ']':
			if depth--; depth < 0 {
				return "", false
			}
		case c == ',' && depth == 0:
			return text, true
		case c == '"', c == '\'', c == '`':
			_, text, _ = strings.Cut(text, string(c))
		case c == '/' && strings.HasPrefix(text, "/"):
			_, text, _ = strings.Cut(text, "\n")
		case c == '/' && strings.HasPrefix(text, "*"):
			_, text, _ = strings.Cut(text, "*/")
		}
	}
	return "", false
}
