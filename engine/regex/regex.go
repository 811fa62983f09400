// Package regex is ECMAScript's regular expressions. All indexes are UTF-16 code units.
//
// regexp2 parses a pattern, once translate has made it read as ECMAScript does. It knows the Unicode properties
// and the rules of case, and simplifies the tree. The tree is compiled here, for a backtracking matcher that
// reads a string where it lies, in one or two bytes for each unit. regexp2's own matcher needs a copy in runes,
// has no sticky flag and cannot be interrupted.
package regex

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2/syntax"
)

// Flags is a set of flags.
type Flags uint8

// The flags, in the order of their letters.
const (
	HasIndices Flags = 1 << iota
	Global
	IgnoreCase
	Multiline
	DotAll
	Unicode
	UnicodeSets
	Sticky
)

const flagLetters = "dgimsuvy"

// ParseFlags reads flags such as "gi".
func ParseFlags(text string) (Flags, error) {
	var flags Flags
	for _, letter := range text {
		i := strings.IndexRune(flagLetters, letter)
		if i < 0 || flags&(1<<i) != 0 {
			return 0, fmt.Errorf("Invalid regular expression flags '%s'", text) //nolint:staticcheck // V8's wording
		}
		flags |= 1 << i
	}
	return flags, nil
}

func (f Flags) String() string {
	var letters []byte
	for i := range flagLetters {
		if f&(1<<i) != 0 {
			letters = append(letters, flagLetters[i])
		}
	}
	return string(letters)
}

func (f Flags) options() syntax.RegexOptions {
	options := syntax.ECMAScript
	for _, pair := range [...]struct {
		flag   Flags
		option syntax.RegexOptions
	}{{IgnoreCase, syntax.IgnoreCase}, {Multiline, syntax.Multiline}, {DotAll, syntax.Singleline}, {Unicode, syntax.Unicode}} {
		if f&pair.flag != 0 {
			options |= pair.option
		}
	}
	return options
}

// SyntaxError is a pattern that is not valid.
type SyntaxError struct {
	Pattern string
	Flags   Flags
	Reason  string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("Invalid regular expression: /%s/%s: %s", e.Pattern, e.Flags, e.Reason)
}

func syntaxError(pattern []uint16, flags Flags, cause error) error {
	reason, _, _ := strings.Cut(strings.TrimPrefix(cause.Error(), "error parsing regexp: "), " in `")
	return &SyntaxError{string(utf16.Decode(pattern)), flags, reason}
}

func parse(pattern []uint16, flags Flags) (*syntax.RegexTree, error) {
	translated, err := translate(pattern, flags)
	if err != nil {
		return nil, syntaxError(pattern, flags, err)
	}
	tree, err := syntax.Parse(translated, syntax.ParseOptions{RegexOptions: flags.options()})
	if err != nil {
		return nil, syntaxError(pattern, flags, err)
	}
	return tree, nil
}

// Check reports whether a literal is valid, more cheaply than Compile.
func Check(pattern, flagText string) error {
	flags, err := ParseFlags(flagText)
	if err == nil {
		_, err = parse(utf16.Encode([]rune(pattern)), flags)
	}
	return err
}

// Regexp is a compiled pattern.
type Regexp struct {
	Flags Flags
	// Groups counts the capturing groups, with the whole match as group 0.
	Groups int
	// Names has each group's name, or "". It is nil if no group has one.
	Names []string

	program     []instruction
	registers   int
	minLength   int
	laterStarts unitSet // what a match may start with, other than at the start of the text
	onlyStart   int     // the one member of laterStarts, or -1
	leadingRun  *class  // if a match fails at one position, it fails in the rest of a run of these
}

// Compile compiles a pattern. Its error is a *SyntaxError.
func Compile(pattern []uint16, flags Flags) (*Regexp, error) {
	tree, err := parse(pattern, flags)
	if err != nil {
		return nil, err
	}
	re := &Regexp{Flags: flags, Groups: tree.Captop, minLength: tree.Root.ComputeMinLength()}
	if slices.ContainsFunc(tree.Caplist, func(name string) bool { return name != "" }) {
		re.Names = tree.Caplist
	}
	re.compile(tree.Root)
	return re, nil
}
