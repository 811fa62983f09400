package scope

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/parser"
)

// Goal says what a source text is.
type Goal uint8

// The goals.
const (
	Script       Goal = iota
	Module            // an ES module
	FunctionBody      // the body of a function of Options.Params, as a CommonJS module is
	Eval              // the argument of eval
)

// Options say how to read a source text.
type Options struct {
	Goal Goal
	// Params names the parameters of a FunctionBody.
	Params []string
	// Outer is the scope of a direct eval's call, from Program.EvalScope. It is nil for an indirect eval.
	Outer *Scope
	// CheckRegExp, if set, judges each regular expression literal.
	CheckRegExp func(pattern, flags string) error
	// Word, if set, is told of each mention of a variable, each name after a dot, and each key in quotes.
	Word func(name string, quoted bool)
}

// CommonJS returns the parameters that Node gives a CommonJS module.
func CommonJS() []string { return []string{"exports", "require", "module", "__filename", "__dirname"} }

// Error is a syntax error.
type Error struct {
	Name    string // of the source
	Message string
	Offset  int
	// Line and Column count from 1, the column in UTF-16 code units.
	Line, Column int
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.Name, e.Line, e.Column, e.Message)
}

// Parse parses and resolves source. Its error is an *Error.
func Parse(name, source string, opts Options) (*Program, error) {
	return analyze(name, source, opts, func(r *resolver) { r.program(r.parse()) })
}

// ParseFunction parses what the Function constructor is given. The keyword is "function", "async function"
// or either with a star. The result is a script that consists of the function as an expression.
func ParseFunction(keyword, params, body string, opts Options) (*Program, error) {
	head := "(" + keyword + " anonymous(" + params + "\n) "
	opts.Goal = Script
	return analyze("", head+"{\n"+body+"\n})", opts, func(r *resolver) {
		statements := r.parse()
		literal := soleFunction(statements)
		if literal == nil || r.Offset(literal.Body.LeftBrace) != len(head) {
			r.failAt(0, "Arg string terminates parameters early")
		}
		r.program(statements)
	}, func(r *resolver) { r.Functions[1].named = false })
}

// analyze runs the steps that build the scopes, then resolves the names. The resolver reports an error by
// panicking, and so on some malformed input does the parser.
func analyze(name, source string, opts Options, steps ...func(*resolver)) (program *Program, err error) {
	r := newResolver(name, source, opts)
	defer func() {
		if failure := recover(); failure != nil {
			syntax, ok := failure.(*Error)
			if !ok {
				syntax = r.errorAt(0, fmt.Sprintf("Invalid or unexpected token (%v)", failure))
			}
			program, err = nil, syntax
		}
	}()
	for _, step := range steps {
		step(r)
	}
	r.finish()
	return r.Program, nil
}

// parse returns the statements of the source.
func (r *resolver) parse() []ast.Statement {
	text := r.Source
	if rest := strings.TrimPrefix(text, "\ufeff"); strings.HasPrefix(rest, "#!") {
		text = text[:len(text)-len(rest)] + "//" + rest[2:]
	}
	options := []parser.Option{parser.WithDisableSourceMaps}
	switch r.opts.Goal {
	case Module:
		options = append(options, parser.IsModule)
	case FunctionBody:
		const head = "(function(){"
		text = head + text + "\n})"
		r.base += len(head)
	}
	tree, err := parser.ParseFile(nil, r.Name, text, 0, options...)
	if list := (parser.ErrorList{}); errors.As(err, &list) {
		offset := list[0].Offset + 1 - r.base
		if offset >= len(r.Source) {
			r.failAt(len(r.Source), "Unexpected end of input")
		}
		r.failAt(offset, "%s", list[0].Message)
	} else if err != nil {
		r.failAt(0, "%v", err)
	}
	if r.opts.Goal != FunctionBody {
		return tree.Body
	}
	wrapper := soleFunction(tree.Body)
	if wrapper == nil {
		r.failAt(len(r.Source), "Unexpected token }")
	}
	return wrapper.Body.List
}

// soleFunction returns the function expression that is all of a program, or nil. Text put between braces can
// close them itself, which this detects.
func soleFunction(statements []ast.Statement) *ast.FunctionLiteral {
	if len(statements) == 1 {
		if statement, ok := statements[0].(*ast.ExpressionStatement); ok {
			literal, _ := statement.Expression.(*ast.FunctionLiteral)
			return literal
		}
	}
	return nil
}

func (r *resolver) errorAt(offset int, message string) *Error {
	offset = min(max(offset, 0), len(r.Source))
	e := &Error{Name: r.Name, Message: message, Offset: offset, Line: 1, Column: 1}
	for i, c := range r.Source[:offset] {
		if isLineEnd(c) && !strings.HasPrefix(r.Source[i:], "\r\n") {
			e.Line, e.Column = e.Line+1, 1
		} else {
			e.Column += utf16.RuneLen(c)
		}
	}
	return e
}

func (r *resolver) failAt(offset int, format string, args ...any) {
	panic(r.errorAt(offset, fmt.Sprintf(format, args...)))
}

func (r *resolver) fail(node ast.Node, format string, args ...any) {
	r.failAt(r.Offset(node.Idx0()), format, args...)
}

func isLineEnd(c rune) bool { return c == '\n' || c == '\r' || c == '\u2028' || c == '\u2029' }

// nextToken returns the offset of the first token at or after offset. The syntax tree omits a few that matter.
func (r *resolver) nextToken(offset int) int {
	for offset < len(r.Source) {
		rest := r.Source[offset:]
		c, size := utf8.DecodeRuneInString(rest)
		switch {
		case strings.HasPrefix(rest, "//"):
			if size = strings.IndexFunc(rest, isLineEnd); size < 0 {
				return len(r.Source)
			}
		case strings.HasPrefix(rest, "/*"):
			size = strings.Index(rest[2:], "*/") + len("/**/")
		case !unicode.IsSpace(c) && c != '\ufeff':
			return offset
		}
		offset += size
	}
	return len(r.Source)
}

// followedBy reports whether the first token at or after offset starts with text.
func (r *resolver) followedBy(offset int, text string) bool {
	return strings.HasPrefix(r.Source[r.nextToken(offset):], text)
}
