package scope

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, source string, opts Options) *Program {
	t.Helper()
	p, err := Parse("test.js", source, opts)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return p
}

func names(variables []*Variable) string {
	var list []string
	for _, v := range variables {
		list = append(list, v.Name)
	}
	slices.Sort(list)
	return strings.Join(list, " ")
}

func TestEnvironments(t *testing.T) {
	for source, want := range map[string]string{
		`let a, b; () => a`:                              "a",
		`let a; { let b, c; () => a + c }`:               "a | c",
		`let a; (function (a) { return a })`:             "",
		`() => this`:                                     "this",
		`() => () => arguments`:                          "arguments",
		`function f(a, b) { arguments }`:                 "a b",
		`function f(a, b) { 'use strict'; arguments }`:   "",
		`function f(a, b = () => a) { let c; () => c }`:  "a | c",
		`(function f() { return () => f })`:              "f",
		`try {} catch (e) { () => 1 }`:                   "e",
		`try {} catch (e) { e }`:                         "",
		`let a, b; with ({}) a`:                          "a | .with",
		`'use strict'; let a; { let b } eval('')`:        ".new.target .this_function a arguments this",
		`class A { #x; [1] = 2; m() { return A } }`:      "#x .class-field-1 A",
		`for (let i of []) () => i`:                      "i",
		`{ function f() {} } () => f`:                    "f",
		`({ m() { return () => super.x } })`:             ".this_function this",
		"#!/usr/bin/env node\nlet a; return () => a // ": "a",
	} {
		var got []string
		var visit func(*Scope)
		visit = func(s *Scope) {
			if s.HasEnvironment() {
				got = append(got, names(s.Slots))
			}
			for _, child := range s.Children {
				visit(child)
			}
		}
		visit(mustParse(t, source, Options{Goal: FunctionBody}).Top.Scope)
		if got := strings.Join(got, " | "); got != want {
			t.Errorf("%s: environments %q, want %q", source, got, want)
		}
	}
}

func TestFree(t *testing.T) {
	for source, want := range map[string]string{
		`let a, b, c; function f(b) { let d; return () => a + b + d }`: "a",
		`let a, b; class f { x = a; m() { b } }`:                       "a",
		`let a; { let b; function f() { eval('') } }`:                  "a b f f",
		`let a; with ({}) (function f() { a })`:                        ".with a",
	} {
		p := mustParse(t, source, Options{Goal: FunctionBody})
		f := p.Functions[slices.IndexFunc(p.Functions, func(f *Function) bool { return f.Name == "f" })]
		if got := names(f.Free()); got != want {
			t.Errorf("%s: free %q, want %q", source, got, want)
		}
	}
}

func TestDeadZoneChecks(t *testing.T) {
	for source, want := range map[string]bool{
		`let x; x`:                               false,
		`x; let x`:                               true,
		`let x = x`:                              true,
		`let x; () => x`:                         false,
		`let x = () => x`:                        true,
		`let x; function f() { x }`:              true,
		`let x; { function f() { x } }`:          false,
		`switch (0) { case 0: let x; case 1: x}`: true,
		`for (let x of x);`:                      true,
		`(function (a = x, x) {})`:               true,
		`(function (x, a = x) {})`:               false,
		`(class x { m() { x } })`:                false,
		`(class x { [x]() {} })`:                 true,
	} {
		p := mustParse(t, source, Options{Goal: FunctionBody})
		if got := slices.ContainsFunc(p.refs, func(r Ref) bool { return r.Check }); got != want {
			t.Errorf("%s: check is %v", source, got)
		}
	}
}

func TestDirectEval(t *testing.T) {
	outer := mustParse(t, `function f(a) { let b; eval('') }`, Options{}).Functions[1].Scope
	p := mustParse(t, `var a, c; b`, Options{Goal: Eval, Outer: outer})
	if got := names(p.Hoisted); got != "c" || p.EvalVars != outer.Object {
		t.Errorf("hoisted %q into %v", got, p.EvalVars)
	}
	if ref := p.refs[2]; ref.Variable != outer.Lookup("b") || !ref.Check {
		t.Errorf("b is %+v", ref)
	}
	if _, err := Parse("", `var b`, Options{Goal: Eval, Outer: outer}); err == nil {
		t.Error("var b passed let b")
	}
}

func TestModule(t *testing.T) {
	source := `import a, {b as c} from "x"; export {c as d}; export default function () {}; export let e = await 1`
	p := mustParse(t, source, Options{Goal: Module})
	m, f := p.Module, p.Functions[1]
	if e := m.Exports[0]; e.Name != "d" || e.From != "x" || e.Import != "b" {
		t.Errorf("re-export is %+v", e)
	}
	if m.Exports[1].Variable != f.Binding || source[f.Start:f.End] != "function () {}" || !p.Top.Async {
		t.Errorf("default export is %+v", f)
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"let a\r\n{ var a }":                    "test.js:2:7: Identifier 'a' has already been declared",
		"'😀'; a b":                              "test.js:1:9: Unexpected identifier",
		"}); (function () {":                    "Unexpected token }",
		"if (a) {":                              "Unexpected end of input",
		"class A { m() { this.#x } }":           "must be declared",
		"a" + strings.Repeat("+a", 2*maxDepth):  "nesting depth",
		strings.Repeat("[", 1_000_000):          "nesting depth",
		"function f(a = 1) { 'use strict' }":    "non-simple",
		"class A { constructor() { super() } }": "'super' keyword",
	} {
		_, err := Parse("test.js", source, Options{Goal: FunctionBody})
		if syntax := (*Error)(nil); !errors.As(err, &syntax) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: error %v, want %q", source, err, want)
		}
	}
	if _, err := ParseFunction("function", "/*", "*/) {", Options{}); err == nil {
		t.Error("a comment spanned the parameters and the body")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("class A extends B { #x = 1; static { var y } constructor() { super(); eval('') } }", uint8(Script))
	f.Add("import a, * as b from 'c'; export default async function* ([d = 1], ...e) { for await (const f of d); }", uint8(Module))
	f.Fuzz(func(t *testing.T, source string, goal uint8) {
		p, err := Parse("", source, Options{Goal: Goal(goal % 4)})
		if err != nil {
			return
		}
		for _, fn := range p.Functions {
			if fn.Start < 0 || fn.Start > fn.ParamsAt || fn.ParamsAt > fn.End || fn.End > len(source) {
				t.Errorf("function spans %d, %d, %d", fn.Start, fn.ParamsAt, fn.End)
			}
			for _, v := range fn.Free() {
				if v.Storage == InFrame {
					t.Errorf("%s is free but in a frame", v.Name)
				}
			}
		}
	})
}
