package scope

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
)

func (r *resolver) statements(list []ast.Statement) {
	for _, s := range list {
		r.statement(s)
	}
}

func (r *resolver) statement(node ast.Statement) {
	r.descend()
	switch n := node.(type) {
	case *ast.ExpressionStatement:
		r.expression(n.Expression)
	case *ast.VariableStatement:
		r.bindings(n.List, Var)
	case *ast.LexicalDeclaration:
		r.lexicalDeclaration(n)
	case *ast.FunctionDeclaration:
		r.functionDeclaration(n.Function)
	case *ast.ClassDeclaration:
		r.class(n.Class)
		r.bindName(n.Class.Name, Let, true)
	case *ast.ReturnStatement:
		if r.fn.Kind == Initializer {
			r.fail(n, "Illegal return statement")
		}
		r.expression(n.Argument)
	case *ast.ThrowStatement:
		r.expression(n.Argument)
	case *ast.BlockStatement:
		r.block(n)
	case *ast.IfStatement:
		r.expression(n.Test)
		r.branch(&n.Consequent)
		r.branch(&n.Alternate)
	case *ast.WhileStatement:
		r.expression(n.Test)
		r.substatement(n.Body)
	case *ast.DoWhileStatement:
		r.substatement(n.Body)
		r.expression(n.Test)
	case *ast.ForStatement:
		r.forStatement(n)
	case *ast.ForInStatement:
		r.forEach(n, n.Into, n.Source, n.Body)
	case *ast.ForOfStatement:
		if n.Await {
			r.await(n)
		}
		r.forEach(n, n.Into, n.Source, n.Body)
	case *ast.SwitchStatement:
		r.switchStatement(n)
	case *ast.TryStatement:
		r.tryStatement(n)
	case *ast.WithStatement:
		r.withStatement(n)
	case *ast.LabelledStatement:
		r.labelled(n)
	case *ast.BranchStatement:
		r.jump(n)
	case *ast.ImportDeclaration:
		r.importDeclaration(n)
	case *ast.ExportDeclaration:
		r.exportDeclaration(n)
	case *ast.BadStatement:
		r.fail(n, "Invalid or unexpected token")
	}
	r.depth--
}

func (r *resolver) bindings(list []*ast.Binding, kind VariableKind) {
	for _, b := range list {
		if kind == Const && b.Initializer == nil {
			r.fail(b, "Missing initializer in const declaration")
		}
		r.expression(b.Initializer)
		r.bind(b.Target, kind, b.Initializer != nil)
	}
}

func (r *resolver) lexicalDeclaration(n *ast.LexicalDeclaration) {
	r.bindings(n.List, lexicalKind(n.Token == token.CONST))
}

func lexicalKind(isConst bool) VariableKind {
	if isConst {
		return Const
	}
	return Let
}

func unlabelled(s ast.Statement) ast.Statement {
	for {
		labelled, ok := s.(*ast.LabelledStatement)
		if !ok {
			return s
		}
		s = labelled.Statement
	}
}

func isDeclaration(s ast.Statement) bool {
	switch unlabelled(s).(type) {
	case *ast.LexicalDeclaration, *ast.ClassDeclaration, *ast.FunctionDeclaration:
		return true
	}
	return false
}

func (r *resolver) block(n *ast.BlockStatement) {
	if slices.ContainsFunc(n.List, isDeclaration) {
		r.open(BlockScope, n, r.Offset(n.LeftBrace), r.Offset(n.RightBrace)+1)
		defer r.close()
	}
	r.statements(n.List)
}

// substatement walks the body of a loop, an if or a with.
func (r *resolver) substatement(s ast.Statement) {
	if isDeclaration(s) {
		r.fail(s, "A declaration cannot appear in a single-statement context")
	}
	r.statement(s)
}

// isSloppyFunction reports whether s is a declaration that Annex B allows in place of a statement.
func (r *resolver) isSloppyFunction(s ast.Statement) bool {
	d, ok := s.(*ast.FunctionDeclaration)
	return ok && !r.strict && !d.Function.Async && !d.Function.Generator
}

// branch walks an arm of an if statement. A function there acts as if it had a block of its own, and gets one.
func (r *resolver) branch(arm *ast.Statement) {
	if s := *arm; r.isSloppyFunction(s) {
		*arm = &ast.BlockStatement{LeftBrace: s.Idx0(), List: []ast.Statement{s}, RightBrace: s.Idx1() - 1}
	}
	r.substatement(*arm)
}

func (r *resolver) forStatement(n *ast.ForStatement) {
	switch init := n.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		r.expression(init.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		r.bindings(init.List, Var)
	case *ast.ForLoopInitializerLexicalDecl:
		r.open(BlockScope, n, 0, 0)
		defer r.close()
		r.lexicalDeclaration(&init.LexicalDeclaration)
	}
	r.expression(n.Test)
	r.substatement(n.Body)
	r.expression(n.Update)
}

func (r *resolver) forEach(loop ast.Statement, into ast.ForInto, source ast.Expression, body ast.Statement) {
	switch into := into.(type) {
	case *ast.ForIntoExpression:
		r.expression(source)
		r.pattern(into.Expression, r.assign)
	case *ast.ForIntoVar:
		if r.strict && into.Binding.Initializer != nil {
			r.fail(into, "for-in loop variable declaration may not have an initializer")
		}
		r.expression(into.Binding.Initializer)
		r.expression(source)
		r.bind(into.Binding.Target, Var, true)
	case *ast.ForDeclaration:
		r.open(BlockScope, into, 0, 0)
		boundNames(into.Target, func(id *ast.Identifier) {
			r.declareLexical(id.Name.String(), Let, r.Offset(id.Idx)).ready = never
		})
		r.expression(source)
		r.close()
		r.open(BlockScope, loop, 0, 0)
		defer r.close()
		r.bind(into.Target, lexicalKind(into.IsConst), true)
	}
	r.substatement(body)
}

func (r *resolver) switchStatement(n *ast.SwitchStatement) {
	if n.RightBrace == 0 {
		r.failAt(len(r.Source), "Unexpected end of input")
	}
	r.expression(n.Discriminant)
	declares := func(c *ast.CaseStatement) bool { return slices.ContainsFunc(c.Consequent, isDeclaration) }
	if slices.ContainsFunc(n.Body, declares) {
		r.open(SwitchScope, n, r.Offset(n.Switch), r.Offset(n.RightBrace)+1)
		defer r.close()
	}
	for _, c := range n.Body {
		r.expression(c.Test)
		r.statements(c.Consequent)
	}
}

func (r *resolver) tryStatement(n *ast.TryStatement) {
	r.block(n.Body)
	if c := n.Catch; c != nil && c.Parameter == nil {
		r.block(c.Body)
	} else if c != nil {
		r.open(CatchScope, c, r.Offset(c.Catch), r.Offset(c.Body.RightBrace)+1)
		kind := Let
		if _, isName := c.Parameter.(*ast.Identifier); isName {
			kind = CatchName
		}
		r.bind(c.Parameter, kind, true)
		r.block(c.Body)
		r.close()
	}
	if n.Finally != nil {
		r.block(n.Finally)
	}
}

func (r *resolver) withStatement(n *ast.WithStatement) {
	if r.strict {
		r.fail(n, "Strict mode code may not include a with statement")
	}
	r.expression(n.Object)
	s := r.open(WithScope, n, 0, 0)
	s.Object = s.add(".with", WithObject, r.Offset(n.With))
	capture(s.Object)
	r.substatement(n.Body)
	r.close()
}

func (r *resolver) labelled(n *ast.LabelledStatement) {
	r.checkName(n.Label)
	if _, isFunction := n.Statement.(*ast.FunctionDeclaration); isFunction && !r.isSloppyFunction(n.Statement) {
		r.fail(n.Statement, "A declaration cannot appear in a single-statement context")
	}
	entry := label{name: n.Label.Name.String()}
	switch unlabelled(n).(type) {
	case *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement, *ast.WhileStatement, *ast.DoWhileStatement:
		entry.isLoop = true
	}
	r.labels = append(r.labels, entry)
	r.statement(n.Statement)
	r.labels = r.labels[:len(r.labels)-1]
}

func (r *resolver) jump(n *ast.BranchStatement) {
	if n.Label != nil && n.Token == token.CONTINUE && !slices.Contains(r.labels, label{n.Label.Name.String(), true}) {
		r.fail(n, "Illegal continue statement: '%s' does not denote an iteration statement", n.Label.Name)
	}
}

// useStrict returns the "use strict" directive of a body, or nil.
func (r *resolver) useStrict(body []ast.Statement) ast.Node {
	for _, s := range body {
		statement, ok := s.(*ast.ExpressionStatement)
		if !ok {
			break
		}
		text, ok := statement.Expression.(*ast.StringLiteral)
		if !ok || r.followedBy(r.Offset(text.Idx1()), ")") {
			break
		}
		if text.Literal[1:len(text.Literal)-1] == "use strict" {
			return text
		}
	}
	return nil
}
