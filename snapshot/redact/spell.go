package redact

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/heapscope/heapscope/snapshot/class"
	"github.com/heapscope/heapscope/snapshot/evidence"
)

// This file knows how V8, Node and Blink put data into names of their own. Each rule keeps what
// fits a known form, so a name in a form that it has not met loses too much, and not too little.

const (
	scriptPrefix   = "system / Script / "
	functionPrefix = "system / SharedFunctionInfo / "
	usualCut       = 1024
)

// forms are the patterns of the names that have parts.
type forms struct {
	environmentName, objectName, codeFor, labelName, edgeLabel, scriptFile, runtimeFile *regexp.Regexp
}

func newForms() forms {
	return forms{
		environmentName: regexp.MustCompile(`^system / (Context( / scope @\d+)?|CppHeapExternal)$`),
		// A class, what V8 adds to it, and the page that it belongs to.
		objectName: regexp.MustCompile(`(?s)^(.*?)( \((?:prototype|internal cache|global\*?)\)| \[JSGlobal(?:Object|Proxy)\])?(?: / (.*))?$`),
		codeFor:    regexp.MustCompile(`(?s)^(\([\w ]+? for )(.*)\)$`),
		// The name of a C++ type or of a root, and whatever comes after it.
		labelName:   regexp.MustCompile(`(?s)^((?:system / |Node / )?[\w :<>,*&()+\[\]-]*)(.*)$`),
		edgeLabel:   regexp.MustCompile(`^(\d+ / )?[\w ]*$`),
		scriptFile:  regexp.MustCompile(`(node_modules[/\\][\w@.+~/\\-]*)?[\w@.+~-]+\.[cm]?[jt]sx?$`),
		runtimeFile: regexp.MustCompile(`^[\w:./-]+$`),
	}
}

// spell returns what becomes of a name in a role, or false if nothing of it survives.
func (r *Redactor) spell(as role, name string) (string, bool) {
	switch as {
	case constantRole:
		return r.constant(name)
	case sourceRole:
		// Of V8's usual length for a string that it has cut, so that no reader takes it for a whole script.
		return (r.standIn(name) + strings.Repeat("_", usualCut))[:usualCut], true
	case propertyRole:
		return r.property(name)
	case variableRole:
		return name, true
	case functionRole:
		if function, ok := strings.CutPrefix(name, functionPrefix); ok {
			return functionPrefix + r.function(function), true
		} else if name == "system / SharedFunctionInfo" {
			return name, true
		}
		return r.function(name), true
	case classRole:
		return r.object(name), true
	case scriptRole:
		if file, ok := strings.CutPrefix(name, scriptPrefix); ok {
			return scriptPrefix + r.script(file), true
		} else if name == "system / Script" {
			return name, true
		}
		return r.script(name), true
	case codeRole:
		if parts := r.codeFor.FindStringSubmatch(name); parts != nil {
			return parts[1] + r.function(parts[2]) + ")", true
		} else if strings.HasPrefix(name, "(") || strings.HasPrefix(name, "system / ") {
			return r.label(name), true
		}
		return r.function(name), true
	case labelRole:
		return r.label(name), true
	case edgeLabelRole:
		return name, isNumber(name) || r.edgeLabel.MatchString(name)
	}
	return name, slices.Contains([]string{
		"(concatenated string)", "(sliced string)", "symbol", "private symbol", "bigint", "heap number", "smi number", "number", "int", "bool",
	}, name)
}

func isNumber(name string) bool { return strings.Trim(name, "0123456789") == "" }

func (r *Redactor) constant(text string) (string, bool) {
	if r.scripts[text] || strings.HasPrefix(text, "/") && r.scripts["file://"+text] {
		return r.script(text), true
	}
	return text, r.words[text]
}

func (r *Redactor) property(name string) (string, bool) {
	if text, ok := r.constant(name); ok || name == "<symbol>" {
		return text, true
	}
	for _, form := range [][2]string{{"get ", ""}, {"set ", ""}, {"#", ""}, {"<symbol ", ">"}} {
		if inner, ok := strings.CutPrefix(name, form[0]); ok && strings.HasSuffix(inner, form[1]) {
			if inner = strings.TrimSuffix(inner, form[1]); !r.isPhrase(inner) {
				inner = r.standIn(inner)
			}
			return form[0] + inner + form[1], true
		}
	}
	return "", false
}

// isPhrase reports whether a name is made of proven words, as "Map Iterator" and "Intl.Locale" are.
func (r *Redactor) isPhrase(name string) bool {
	for word := range strings.SplitSeq(strings.ReplaceAll(name, ".", " "), " ") {
		if !r.words[word] {
			return false
		}
	}
	return true
}

// function also does for a class, whose name may be a Symbol.toStringTag and so any text.
func (r *Redactor) function(name string) string {
	if r.isPhrase(name) {
		return name
	}
	return r.numbered(name)
}

func (r *Redactor) object(name string) string {
	if r.environmentName.MatchString(name) {
		return name
	}
	parts := r.objectName.FindStringSubmatch(name)
	name = r.function(parts[1]) + parts[2]
	if parts[3] != "" {
		name += " / " + r.standIn(parts[3])
	}
	return name
}

func (r *Redactor) label(name string) string {
	if element, ok := strings.CutPrefix(name, class.DetachedPrefix); ok {
		return class.DetachedPrefix + r.label(element)
	}
	if strings.HasPrefix(name, "<") {
		tag := strings.Trim(class.WithoutAttributes(name), "<>")
		if atom.Lookup([]byte(tag)) == 0 {
			tag = r.function(tag)
		}
		return "<" + tag + ">"
	}
	parts := r.labelName.FindStringSubmatch(name)
	if parts[2] == "" {
		return name
	}
	return strings.TrimSpace(parts[1]) + " / " + r.standIn(parts[2])
}

// script keeps the name of a JavaScript file, and its path within node_modules.
func (r *Redactor) script(name string) string {
	if name == "" || evidence.IsRuntimeScript(name) && r.runtimeFile.MatchString(name) {
		return name
	}
	if path, ok := strings.CutPrefix(name, "file://"); ok {
		return "file://" + r.script(path)
	}
	file, query := name, ""
	if at := strings.IndexAny(name, "?#"); at >= 0 {
		file, query = name[:at], "?"+r.standIn(name[at:])
	}
	at := r.scriptFile.FindStringIndex(file)
	if at == nil || strings.HasPrefix(name, "data:") {
		return r.numbered(file) + query
	}
	return "/" + r.numbered(file[:at[0]]) + "/" + file[at[0]:] + query
}
