package evidence

import (
	"regexp"
	"strings"

	"github.com/heapscope/heapscope/internal/scope"
)

// newerSyntax is what V8 runs and the parser lacks. Each has a stand-in of the same length and
// with the same scopes, so a match inside a string or a comment does no harm.
var newerSyntax = []struct {
	pattern *regexp.Regexp // whose first group is replaced
	standIn string         // padded with spaces
}{
	{regexp.MustCompile(`["']\s*((?:with|assert)\s*\{\s*type\s*:\s*["']\w+["']\s*,?\s*\})`), ""},
	{regexp.MustCompile(`(,\s*\{\s*(?:with|assert)\s*:\s*\{\s*type\s*:\s*["']\w+["']\s*,?\s*\}\s*,?\s*\})\s*\)`), ""},
	{regexp.MustCompile(`\b(await using) +[\w$]+ *=`), "await 0;let"},
	{regexp.MustCompile(`\b(using) +[\w$]+ *=`), "const"},
}

// parseSource returns the scopes of a script or a module, or nil.
func parseSource(name, source string) *scope.Program {
	if program := parseAnyGoal(name, source); program != nil {
		return program
	}
	older := []byte(source)
	for _, syntax := range newerSyntax {
		for _, match := range syntax.pattern.FindAllSubmatchIndex(older, -1) {
			copy(older[match[2]:], syntax.standIn+strings.Repeat(" ", match[3]-match[2]-len(syntax.standIn)))
		}
	}
	return parseAnyGoal(name, string(older))
}

func parseAnyGoal(name, source string) *scope.Program {
	// Read as a function's body, a classic script and a CommonJS module have the same scopes.
	for _, goal := range []scope.Goal{scope.FunctionBody, scope.Module} {
		if program, err := scope.Parse(name, source, scope.Options{Goal: goal}); err == nil {
			return program
		}
	}
	return nil
}
