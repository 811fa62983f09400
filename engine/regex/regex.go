// Package regex is ECMAScript's regular expressions, on top of regexp2.
//
// It closes the gaps between the two: regexp2 accepts some .NET syntax, has no sticky flag, and counts in
// runes where JavaScript counts in UTF-16 code units. All indexes here are code units.
package regex

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2"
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

func (f Flags) options() regexp2.RegexOptions {
	options := regexp2.ECMAScript
	for flag, option := range map[Flags]regexp2.RegexOptions{
		IgnoreCase: regexp2.IgnoreCase, Multiline: regexp2.Multiline, DotAll: regexp2.Singleline, Unicode: regexp2.Unicode,
	} {
		if f&flag != 0 {
			options |= option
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

// Check reports whether a literal is valid, more cheaply than Compile.
func Check(pattern, flagText string) error {
	flags, err := ParseFlags(flagText)
	if err != nil {
		return err
	}
	units := utf16.Encode([]rune(pattern))
	translated, err := translate(units, flags)
	if err == nil {
		_, err = syntax.Parse(translated, syntax.ParseOptions{RegexOptions: syntax.RegexOptions(flags.options())})
	}
	if err != nil {
		return syntaxError(units, flags, err)
	}
	return nil
}

// Regexp is a compiled pattern. It is not safe for concurrent use.
type Regexp struct {
	Flags Flags
	// Groups counts the capturing groups, with the whole match as group 0.
	Groups int
	// Names has each group's name, or "". It is nil if no group has one.
	Names []string

	matcher  *regexp2.Regexp
	captures []int
	found    bool
	record   func(regexp2.MatchView) bool
}

// maxBacktracking is the most words that a match may stack up, 512 MB.
const maxBacktracking = 1 << 26

// Compile compiles a pattern. Its error is a *SyntaxError.
func Compile(pattern []uint16, flags Flags) (*Regexp, error) {
	translated, err := translate(pattern, flags)
	if err == nil && flags&Sticky != 0 {
		// Wrapped, a pattern such as ")(" would pass.
		_, err = syntax.Parse(translated, syntax.ParseOptions{RegexOptions: syntax.RegexOptions(flags.options())})
		translated = `(?u:\G)(?:` + translated + ")"
	}
	re := &Regexp{Flags: flags}
	if err == nil {
		re.matcher, err = regexp2.Compile(translated, flags.options(), regexp2.OptionMaxBacktrackingStackSize(maxBacktracking))
	}
	if err != nil {
		return nil, syntaxError(pattern, flags, err)
	}
	names := re.matcher.GetGroupNames()
	if slices.ContainsFunc(names, func(name string) bool { return name != "" }) {
		re.Names = names
	}
	re.Groups, re.captures, re.record = len(names), make([]int, 2*len(names)), re.recordMatch
	return re, nil
}

func (re *Regexp) recordMatch(match regexp2.MatchView) bool {
	for group := range re.Groups {
		start, length, ok := match.GroupRange(group)
		if !ok {
			start = -1
		}
		re.captures[2*group], re.captures[2*group+1] = start, start+length
	}
	re.found = true
	return false
}

// ErrTooComplex ends a match that needs too much memory for backtracking.
var ErrTooComplex = errors.New("regular expression is too complex for its input")

// Find returns the first match that starts at or after start, or nil. A match has the start and end of each
// group, or -1 twice, and is valid until the next call. A search that takes long calls poll now and then, which
// may panic to end it.
func (re *Regexp) Find(subject Subject, start int, poll func()) ([]int, error) {
	text, first := subject.text, 0
	runes := text.units[subject.from:subject.to]
	byCodePoint := re.Flags&Unicode != 0 && text.hasSurrogates
	if byCodePoint {
		first = text.codePointAt(subject.from)
		runes, start = text.codePoints[first:text.codePointAt(subject.to)], text.codePointAt(subject.from+start)-first
	}
	re.found = false
	// regexp2 cannot be paused, so a slow search starts again with twice the time.
	for re.matcher.MatchTimeout = time.Second; ; re.matcher.MatchTimeout *= 2 {
		err := re.matcher.FindRunesMatches(runes, start, re.record)
		if err == nil {
			break
		}
		if !errors.Is(err, regexp2.ErrMatchTimeout) {
			return nil, ErrTooComplex
		}
		poll()
	}
	if !re.found {
		return nil, nil
	}
	if byCodePoint {
		for i, at := range re.captures {
			if at >= 0 {
				re.captures[i] = int(text.offsets[first+at]) - subject.from
			}
		}
	}
	return re.captures, nil
}
