package scope

import (
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
)

func (r *resolver) expressions(list []ast.Expression) {
	for _, e := range list {
		r.expression(e)
	}
}

// expression walks node, which may be nil.
func (r *resolver) expression(node ast.Expression) {
	r.descend()
	switch n := node.(type) {
	case nil, *ast.NullLiteral, *ast.BooleanLiteral, *ast.DynamicImportExpression:
	case *ast.Identifier:
		r.read(n)
	case *ast.ThisExpression:
		useImplicit(r.fn, This)
	case *ast.StringLiteral:
		if n.Sloppy && r.strict {
			r.fail(n, "Octal escape sequences are not allowed in strict mode")
		}
	case *ast.NumberLiteral:
		if n.Kind != ast.NumberLiteralPlain && r.strict {
			r.fail(n, "Octal literals are not allowed in strict mode")
		}
	case *ast.RegExpLiteral:
		if check := r.opts.CheckRegExp; check != nil {
			if err := check(n.Pattern, n.Flags); err != nil {
				r.fail(n, "%v", err)
			}
		}
	case *ast.DotExpression:
		r.expression(n.Left)
		if r.opts.Word != nil {
			r.opts.Word(n.Identifier.Name.String(), false)
		}
	case *ast.PrivateDotExpression:
		r.expression(n.Left)
		r.mention(&n.Identifier.Identifier, false)
	case *ast.BracketExpression:
		r.expression(n.Left)
		r.expression(n.Member)
	case *ast.SuperExpression:
		if r.fn.Receiver.Kind < Method {
			r.fail(n, "'super' keyword unexpected here")
		}
		useImplicit(r.fn, This, Callee)
	case *ast.CallExpression:
		r.call(n)
	case *ast.NewExpression:
		if next := r.nextToken(r.Offset(n.New) + len("new")); r.followedBy(next, "import") && r.followedBy(next+len("import"), "(") {
			r.fail(n, "Cannot use new with import")
		}
		r.expression(n.Callee)
		r.expressions(n.ArgumentList)
	case *ast.BinaryExpression:
		if private, ok := n.Left.(*ast.PrivateIdentifier); ok && n.Operator == token.IN {
			r.mention(&private.Identifier, false)
		} else {
			r.expression(n.Left)
		}
		r.expression(n.Right)
	case *ast.UnaryExpression:
		r.unary(n)
	case *ast.AssignExpression:
		r.assignment(n)
	case *ast.ConditionalExpression:
		r.expression(n.Test)
		r.expression(n.Consequent)
		r.expression(n.Alternate)
	case *ast.SequenceExpression:
		r.expressions(n.Sequence)
	case *ast.ArrayLiteral:
		r.expressions(n.Value)
	case *ast.ObjectLiteral:
		r.object(n)
	case *ast.TemplateLiteral:
		r.expression(n.Tag)
		r.expressions(n.Expressions)
	case *ast.SpreadElement:
		r.expression(n.Expression)
	case *ast.OptionalChain:
		r.expression(n.Expression)
	case *ast.Optional:
		r.expression(n.Expression)
	case *ast.FunctionLiteral:
		f := r.newFunction(n, Ordinary)
		f.named = n.Name != nil
		r.function(f)
	case *ast.ArrowFunctionLiteral:
		r.arrow(n)
	case *ast.ClassLiteral:
		r.class(n)
	case *ast.YieldExpression:
		if !r.fn.Generator || r.inParams {
			r.fail(n, "Yield expression not allowed here")
		}
		r.expression(n.Argument)
	case *ast.AwaitExpression:
		r.await(n)
		r.expression(n.Argument)
	case *ast.MetaProperty:
		r.metaProperty(n)
	default:
		r.fail(n, "Invalid or unexpected token")
	}
	r.depth--
}

func (r *resolver) read(id *ast.Identifier) {
	r.checkName(id)
	if id.Name == "arguments" && r.fn.Receiver.Kind == Initializer {
		r.fail(id, "'arguments' is not allowed in class field initializer or static initialization block")
	}
	r.mention(id, false)
}

// assign walks the target of an assignment.
func (r *resolver) assign(target ast.Expression) {
	switch t := target.(type) {
	case *ast.Identifier:
		r.checkTarget(t)
		r.mention(t, true)
	case *ast.DotExpression, *ast.PrivateDotExpression, *ast.BracketExpression:
		r.expression(t)
	default:
		r.fail(t, "Invalid destructuring assignment target")
	}
}

func (r *resolver) assignment(n *ast.AssignExpression) {
	if _, isPattern := n.Left.(ast.Pattern); isPattern {
		r.expression(n.Right)
		r.pattern(n.Left, r.assign)
		return
	}
	r.assign(n.Left)
	r.expression(n.Right)
}

func (r *resolver) unary(n *ast.UnaryExpression) {
	switch n.Operator {
	case token.INCREMENT, token.DECREMENT:
		r.assign(n.Operand)
		return
	case token.DELETE:
		operand := n.Operand
		if chain, ok := operand.(*ast.OptionalChain); ok {
			operand = chain.Expression
		}
		switch operand.(type) {
		case *ast.Identifier:
			if r.strict {
				r.fail(n, "Delete of an unqualified identifier in strict mode")
			}
		case *ast.PrivateDotExpression:
			r.fail(n, "Private fields can not be deleted")
		}
	}
	r.expression(n.Operand)
}

func (r *resolver) call(n *ast.CallExpression) {
	switch callee := n.Callee.(type) {
	case *ast.SuperExpression:
		if r.fn.Receiver.Kind != DerivedConstructor {
			r.fail(callee, "'super' keyword unexpected here")
		}
		useImplicit(r.fn, This, NewTarget, Callee)
	case *ast.DynamicImportExpression:
		callee.Idx = n.LeftParenthesis // the parser leaves it unset
	case *ast.Identifier:
		if callee.Name == "eval" {
			r.fn.CallsEval = true
			r.evals[n] = r.scope
			if last := len(r.evalCalls) - 1; last < 0 || r.evalCalls[last] != r.scope {
				r.evalCalls = append(r.evalCalls, r.scope)
			}
		}
	}
	r.expression(n.Callee)
	r.expressions(n.ArgumentList)
}

func (r *resolver) await(n ast.Node) {
	if r.fn.Kind == ModuleCode {
		r.fn.Async = true
	}
	if !r.fn.Async || r.inParams {
		r.fail(n, "await is only valid in async functions and the top level bodies of modules")
	}
}

func (r *resolver) metaProperty(n *ast.MetaProperty) {
	if !strings.HasPrefix(r.Source[r.Offset(n.Property.Idx):], string(n.Property.Name)) {
		r.fail(n, "Keyword must not contain escaped characters")
	}
	if n.Meta.Name != "new" {
		return
	}
	if r.fn.Receiver.Kind <= EvalCode {
		r.fail(n, "new.target expression is not allowed here")
	}
	useImplicit(r.fn, NewTarget)
}

func (r *resolver) object(n *ast.ObjectLiteral) {
	hasProto := false
	for _, property := range n.Value {
		switch p := property.(type) {
		case *ast.PropertyShort:
			if p.Initializer != nil {
				r.fail(p, "Invalid shorthand property initializer")
			}
			r.read(&p.Name)
		case *ast.PropertyKeyed:
			r.key(p.Key)
			if p.Kind != ast.PropertyKindValue {
				r.function(r.newFunction(p.Value.(*ast.FunctionLiteral), methodKind(p.Kind)))
				continue
			}
			if !p.Computed && isKey(p.Key, "__proto__") {
				if hasProto {
					r.fail(p, "Duplicate __proto__ fields are not allowed in object literals")
				}
				hasProto = true
			}
			r.expression(p.Value)
		default:
			r.expression(p)
		}
	}
}

func isKey(key ast.Expression, name string) bool {
	text, ok := key.(*ast.StringLiteral)
	return ok && string(text.Value) == name
}

// key resolves the key of a member of an object literal or a class.
func (r *resolver) key(key ast.Expression) {
	if text, ok := key.(*ast.StringLiteral); ok && r.opts.Word != nil && text.Literal != text.Value.String() {
		r.opts.Word(text.Value.String(), true)
	}
	r.expression(key)
}
