package capture

import (
	"os"
	"regexp"
)

var (
	snapshotCall = regexp.MustCompile(`\bheapscope\??\.snapshot\b`)
	stepName     = regexp.MustCompile(`\bstep\b`)
	comment      = regexp.MustCompile(`(?ms)(^|\s)(//[^\n]*|/\*.*?\*/)`)
)

// mentions reports whether a script has some words outside its comments.
func mentions(path string, words *regexp.Regexp) bool {
	text, _ := os.ReadFile(path) // The runtime reports a file that cannot be read.
	return words.Match(text) && words.Match(comment.ReplaceAll(text, nil))
}
