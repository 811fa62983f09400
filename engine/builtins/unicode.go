package builtins

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/heapscope/heapscope/engine/regex"
	js "github.com/heapscope/heapscope/engine/vm"
)

// This file has the methods of String that know about Unicode.

// codePointAt returns the code point that starts at i, which may be a lone surrogate, and its size in units.
func codePointAt(text js.Text, i int) (c rune, size int) {
	if c = rune(text.At(i)); utf16.IsSurrogate(c) && i+1 < text.Len() {
		if pair := utf16.DecodeRune(c, rune(text.At(i+1))); pair != utf8.RuneError {
			return pair, 2
		}
	}
	return c, 1
}

// loneSurrogate returns the index of the first lone surrogate at or after from, or else the length.
func loneSurrogate(text js.Text, from int) int {
	for i := from; i < len(text.Wide); {
		c, size := codePointAt(text, i)
		if utf16.IsSurrogate(c) {
			return i
		}
		i += size
	}
	return text.Len()
}

// convert transforms the parts of a text between its lone surrogates. The result may be many times as long, so
// it comes in pieces.
func convert(vm *VM, text js.Text, t transform.Transformer) Value {
	var b js.Builder
	piece := make([]byte, 2*norm.MaxTransformChunkSize)
	for start := 0; start < text.Len(); {
		end := loneSurrogate(text, start)
		t.Reset()
		for rest := []byte(text.Slice(start, end).String()); len(rest) > 0; {
			written, read, _ := t.Transform(piece, rest, true) // the one error is that the piece is full
			b.WriteString(string(piece[:written]))
			checkLength(vm, b.Len())
			rest = rest[read:]
		}
		if end < text.Len() {
			b.WriteUnit(text.At(end))
		}
		start = end + 1
	}
	return vm.NewString(b.Text())
}

func stringIsWellFormed(vm *VM, args Args) Value {
	text := vm.Text(thisString(vm, args))
	return js.Bool(loneSurrogate(text, 0) == text.Len())
}

func stringToWellFormed(vm *VM, args Args) Value { return vm.String(vm.GoString(thisString(vm, args))) }

func (l *library) stringToLowerCase(vm *VM, args Args) Value {
	return l.changeCase(vm, l.markFinalSigmas(vm, thisString(vm, args)), 'A', cases.Lower)
}

// markFinalSigmas turns each Σ that ends a word into ς. Package cases would lose track of the word between pieces.
func (l *library) markFinalSigmas(vm *VM, s Value) Value {
	const cased, ignorable = `[^\P{Cased}\p{CI}]`, `\p{CI}*`
	if _, isLatin1 := js.Latin1(s); isLatin1 || !slices.Contains(vm.Text(s).Wide, 'Σ') {
		return s
	}
	final := l.patternFor(js.TextOf("Σ(?<="+cased+ignorable+"Σ)(?!"+ignorable+cased+")"), regex.Unicode).compile(vm)
	marked := vm.NewString(vm.Text(s))
	units := vm.Text(marked).Wide
	for match, _ := regex.Find(&l.matcher, final, units, 0); match != nil; match, _ = regex.Find(&l.matcher, final, units, match[1]) {
		units[match[0]] = 'ς'
	}
	return marked
}

func (l *library) stringToUpperCase(vm *VM, args Args) Value {
	return l.changeCase(vm, thisString(vm, args), 'a', cases.Upper)
}

// changeCase maps s. In ASCII that is flipping the case of the 26 letters from a.
func (l *library) changeCase(vm *VM, s Value, a byte, caser func(language.Tag, ...cases.Option) cases.Caser) Value {
	text, b := vm.Text(s), l.builder()
	b.WriteText(text)
	chars, changes := b.Text().Latin1, false
	isASCII := len(chars) == s.Len()
	for i, c := range chars {
		if isASCII = isASCII && c < utf8.RuneSelf; c-a < 26 {
			chars[i], changes = c^('a'-'A'), true
		}
	}
	if isASCII && changes {
		return l.finish(vm, b)
	}
	if l.release(b); isASCII {
		return s
	}
	return convert(vm, text, caser(language.Und, cases.HandleFinalSigma(false)))
}

func stringNormalize(vm *VM, args Args) Value {
	s, form := thisString(vm, args), 0
	if args.At(0) != undefined {
		if form = slices.Index([]string{"NFC", "NFD", "NFKC", "NFKD"}, goString(vm, args.At(0))); form < 0 {
			panic(vm.RangeError("The normalization form should be one of NFC, NFD, NFKC, NFKD."))
		}
	}
	return convert(vm, vm.Text(s), []norm.Form{norm.NFC, norm.NFD, norm.NFKC, norm.NFKD}[form])
}

// collators are made on demand, by sensitivity and whether they are numeric.
type collators map[collation]*collate.Collator

type collation struct {
	sensitivity string
	numeric     bool
}

// stringLocaleCompare uses Unicode's default order whatever the locale.
func (l *library) stringLocaleCompare(vm *VM, args Args) Value {
	a, b := vm.GoString(thisString(vm, args)), goString(vm, args.At(0))
	var c collation
	if options := args.At(2); options.IsObject() {
		c.numeric = vm.ToBoolean(vm.Get(options, vm.Key("numeric")))
		if v := vm.Get(options, vm.Key("sensitivity")); v != undefined {
			c.sensitivity = goString(vm, v)
		}
	}
	if l.collators[c] == nil {
		options, known := map[string][]collate.Option{
			"": nil, "variant": nil, "base": {collate.Loose}, "accent": {collate.IgnoreCase}, "case": {collate.IgnoreDiacritics},
		}[c.sensitivity]
		if !known {
			panic(vm.RangeError("Value %s out of range for options property sensitivity", c.sensitivity))
		}
		if c.numeric {
			options = append(options, collate.Numeric)
		}
		l.collators[c] = collate.New(language.Und, options...)
	}
	return js.Int(l.collators[c].CompareString(norm.NFD.String(a), norm.NFD.String(b)))
}
