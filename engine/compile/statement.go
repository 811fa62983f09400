package compile

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/internal/scope"
)

// A control is a statement that a break or continue may name, or one that
// must do something when they or a return pass through it.
type control struct {
	labels            []Text
	plain             bool // a break without a label may mean it
	onBreak, onRepeat *label

	intercepts bool
	value      register // keeps the result of a return that is passing through
	passing    []*passage
}

// A passage is a jump that waits for a control that intercepts.
type passage struct {
	stub   label
	target *control // nil for a return
	to     *label
}

func (c *compiler) push(k *control) *control {
	c.controls = append(c.controls, k)
	return k
}

func (c *compiler) pop() { c.controls = c.controls[:len(c.controls)-1] }

// exit jumps to a label of the target, or returns the value if there is none.
func (c *compiler) exit(target *control, to *label, value register) {
	for _, k := range slices.Backward(c.controls) {
		if k == target {
			break
		}
		if !k.intercepts {
			continue
		}
		if target == nil && value == discard {
			c.constant(k.value, heap.Undefined)
		} else if target == nil {
			c.move(k.value, value)
		}
		i := slices.IndexFunc(k.passing, func(p *passage) bool { return p.to == to })
		if i < 0 {
			i, k.passing = len(k.passing), append(k.passing, &passage{target: target, to: to})
		}
		c.goTo(&k.passing[i].stub)
		return
	}
	if target == nil {
		c.finishReturn(value)
	} else {
		c.goTo(to)
	}
}

func (c *compiler) branch(n *ast.BranchStatement) {
	for _, k := range slices.Backward(c.controls) {
		to := k.onBreak
		if n.Token == token.CONTINUE {
			to = k.onRepeat
		}
		if to != nil && (n.Label == nil && k.plain || n.Label != nil && slices.Contains(k.labels, n.Label.Name)) {
			c.exit(k, to, discard)
			return
		}
	}
}

func (c *compiler) statements(list []ast.Statement) {
	for _, s := range list {
		c.statement(s, nil)
	}
}

func (c *compiler) statement(node ast.Statement, labels []Text) {
	defer c.release(c.top)
	switch n := node.(type) {
	case *ast.ExpressionStatement:
		if c.completion == discard {
			c.into(n.Expression, discard)
		} else {
			c.move(c.completion, c.value(n.Expression))
		}
	case *ast.VariableStatement:
		c.declare(n.List, false)
	case *ast.LexicalDeclaration:
		c.declare(n.List, true)
	case *ast.FunctionDeclaration:
		c.copyBlockFunction(c.program.FunctionOf(n.Function))
	case *ast.ClassDeclaration:
		c.initializeWith(c.program.Ref(n.Class.Name).Variable, func(r register) { c.class(n.Class, r, naming{}) })
	case *ast.ReturnStatement:
		c.returnStatement(n)
	case *ast.ThrowStatement:
		value := c.value(n.Argument)
		c.at(n.Throw)
		c.op(Throw, value, 0, 0)
	case *ast.BranchStatement:
		c.branch(n)
	case *ast.BlockStatement:
		c.block(n)
	case *ast.LabelledStatement:
		var end label
		labels = append(labels, n.Label.Name)
		c.push(&control{labels: labels[len(labels)-1:], onBreak: &end})
		c.statement(n.Statement, labels)
		c.pop()
		c.place(&end)
	case *ast.ExportDeclaration:
		c.export(n)
	case *ast.EmptyStatement, *ast.DebuggerStatement, *ast.ImportDeclaration:
	default:
		c.resetCompletion()
		c.compound(node, labels)
	}
}

func (c *compiler) resetCompletion() {
	if c.completion != discard {
		c.constant(c.completion, heap.Undefined)
	}
}

func (c *compiler) compound(node ast.Statement, labels []Text) {
	switch n := node.(type) {
	case *ast.IfStatement:
		var otherwise, end label
		c.test(n.Test, false, &otherwise)
		c.statement(n.Consequent, nil)
		if n.Alternate != nil {
			c.goTo(&end)
		}
		c.place(&otherwise)
		if n.Alternate != nil {
			c.statement(n.Alternate, nil)
		}
		c.place(&end)
	case *ast.WhileStatement:
		c.loop(labels, true, n.Test, n.Body, nil)
	case *ast.DoWhileStatement:
		c.loop(labels, false, n.Test, n.Body, nil)
	case *ast.ForStatement:
		c.forStatement(n, labels)
	case *ast.ForInStatement:
		c.forIn(n, labels)
	case *ast.ForOfStatement:
		c.forOf(n, labels)
	case *ast.SwitchStatement:
		c.switchStatement(n)
	case *ast.TryStatement:
		c.tryStatement(n)
	case *ast.WithStatement:
		object := c.temp()
		c.op(ToObject, object, c.value(n.Object), 0)
		s := c.program.ScopeOf(n)
		defer c.leave(c.enter(s))
		c.initialize(s.Object, object)
		c.statement(n.Body, nil)
	}
}

func (c *compiler) block(n *ast.BlockStatement) {
	defer c.leave(c.enter(c.program.ScopeOf(n)))
	c.statements(n.List)
}

func (c *compiler) copyBlockFunction(f *scope.Function) {
	if v := f.VarCopy; v != nil && v.Storage == scope.Global {
		c.withText(c.opX(InitGlobal, InitBlockFunction, c.variable(f.Binding, false, discard), 0, 0), nameOf(v))
	} else if v != nil {
		c.initialize(v, c.variable(f.Binding, false, discard))
	}
}

func (c *compiler) declare(list []*ast.Binding, lexical bool) {
	defer c.release(c.top)
	for _, b := range list {
		top := c.top
		id, isName := b.Target.(*ast.Identifier)
		switch {
		case !isName:
			c.destructure(b.Target, c.copyOf(b.Initializer), lexical)
		case lexical:
			c.initializeWith(c.program.Ref(id).Variable, func(r register) {
				if b.Initializer == nil {
					c.constant(r, heap.Undefined)
				} else {
					c.named(b.Initializer, r, naming{text: id.Name})
				}
			})
		case b.Initializer != nil:
			c.assignTo(id, b.Initializer, discard, naming{text: id.Name})
		}
		c.release(top)
	}
}

func (c *compiler) export(n *ast.ExportDeclaration) {
	value := n.AssignExpression
	switch {
	case n.Variable != nil:
		c.statement(n.Variable, nil)
	case n.LexicalDeclaration != nil:
		c.statement(n.LexicalDeclaration, nil)
	case n.ClassDeclaration != nil && n.ClassDeclaration.Class.Name != nil:
		c.statement(n.ClassDeclaration, nil)
	case n.ClassDeclaration != nil:
		value = n.ClassDeclaration.Class
	}
	if value != nil {
		c.initializeWith(c.program.Module.Default, func(r register) { c.named(value, r, naming{text: "default"}) })
	}
}

func (c *compiler) returnStatement(n *ast.ReturnStatement) {
	value := discard
	if n.Argument != nil && c.Async && c.Generator {
		value = c.copyOf(n.Argument)
		c.await(value)
	} else if n.Argument != nil {
		value = c.value(n.Argument)
	}
	c.exit(nil, nil, value)
}

// loop puts the test after the body, so that a turn takes one jump.
func (c *compiler) loop(labels []Text, testFirst bool, test ast.Expression, body ast.Statement, update func()) {
	var top, repeat, check, end label
	if testFirst && test != nil {
		c.goTo(&check)
	}
	c.place(&top)
	c.push(&control{labels: labels, plain: true, onBreak: &end, onRepeat: &repeat})
	c.statement(body, nil)
	c.pop()
	c.place(&repeat)
	if update != nil {
		update()
	}
	c.place(&check)
	if test == nil {
		c.goTo(&top)
	} else {
		c.test(test, true, &top)
	}
	c.place(&end)
}

func (c *compiler) forStatement(n *ast.ForStatement, labels []Text) {
	s := c.program.ScopeOf(n)
	defer c.leave(c.enter(s))
	renew := func() {}
	switch init := n.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		c.into(init.Expression, discard)
	case *ast.ForLoopInitializerVarDeclList:
		c.declare(init.List, false)
	case *ast.ForLoopInitializerLexicalDecl:
		c.declare(init.LexicalDeclaration.List, true)
		if s.HasEnvironment() && init.LexicalDeclaration.Token != token.CONST {
			renew = func() { c.opD(CopyEnvironment, c.environment, 0, c.scopeNumber) }
		}
	}
	renew()
	c.loop(labels, true, n.Test, n.Body, func() {
		if renew(); n.Update != nil {
			c.into(n.Update, discard)
		}
	})
}

// loopSource evaluates the expression after in or of.
func (c *compiler) loopSource(into ast.ForInto, source ast.Expression, op Op, x uint8, state register) {
	if v, ok := into.(*ast.ForIntoVar); ok && v.Binding.Initializer != nil {
		c.declare([]*ast.Binding{v.Binding}, false)
	}
	defer c.leave(c.enter(c.program.ScopeOf(into)))
	value := c.value(source)
	c.at(source.Idx0())
	c.opX(op, x, state, value, 0)
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// loopTurn binds the loop's variables to value and runs its body.
func (c *compiler) loopTurn(loop ast.Statement, into ast.ForInto, value register, body ast.Statement) {
	s := c.program.ScopeOf(loop)
	var target ast.Expression
	switch into := into.(type) {
	case *ast.ForIntoExpression:
		target = into.Expression
	case *ast.ForIntoVar:
		target = into.Binding.Target
	case *ast.ForDeclaration:
		target = into.Target
		if id, ok := target.(*ast.Identifier); ok && !c.program.Ref(id).Variable.DeadZone {
			c.useRegister(c.program.Ref(id).Variable, value)
		}
	}
	defer c.leave(c.enter(s))
	c.bindElement(target, nil, s != nil, func() register { return value })
	c.statement(body, nil)
}

func (c *compiler) forIn(n *ast.ForInStatement, labels []Text) {
	state, key := c.take(4), c.temp()
	c.loopSource(n.Into, n.Source, EnumerateKeys, 0, state)
	var repeat, end label
	c.place(&repeat)
	c.jump(NextKey, key, state, &end)
	c.push(&control{labels: labels, plain: true, onBreak: &end, onRepeat: &repeat})
	c.loopTurn(n, n.Into, key, n.Body)
	c.pop()
	c.goTo(&repeat)
	c.place(&end)
}

func (c *compiler) forOf(n *ast.ForOfStatement, labels []Text) {
	iterator, value := c.take(2), c.temp()
	kind := uint8(IterateAny)
	if n.Await {
		kind = IterateAsync
	}
	c.loopSource(n.Into, n.Source, GetIterator, kind, iterator)
	var repeat, end label
	c.place(&repeat)
	if n.Await {
		done := c.temp()
		c.invoke(value, iterator+1, iterator)
		c.await(value)
		c.op(CheckObject, value, 0, 0)
		c.site(GetField, done, value, "done")
		c.jump(JumpTrue, done, 0, &end)
		c.site(GetField, value, value, "value")
	} else {
		c.jump(IteratorNext, value, iterator, &end)
	}
	c.push(&control{labels: labels, plain: true, onBreak: &end})
	c.closingOnExit(iterator, n.Await, func() {
		c.push(&control{labels: labels, plain: true, onRepeat: &repeat})
		c.loopTurn(n, n.Into, value, n.Body)
		c.pop()
		c.goTo(&repeat)
	})
	c.pop()
	c.place(&end)
}

// closingOnExit emits body, which must end in a jump, and closes the iterator
// when an exception, a break or a return leaves it.
func (c *compiler) closingOnExit(iterator register, async bool, body func()) {
	k := c.push(&control{intercepts: true, value: c.temp()})
	start := len(c.Code)
	body()
	c.pop()
	c.catch(start, len(c.Code), k.value)
	c.closeIterator(iterator, async, true)
	c.opX(Throw, 1, k.value, 0, 0)
	for _, p := range k.passing {
		c.place(&p.stub)
		c.closeIterator(iterator, async, false)
		c.exit(p.target, p.to, k.value)
	}
}

func (c *compiler) closeIterator(iterator register, async, quietly bool) {
	if !async {
		c.opX(IteratorClose, uint8(boolToInt(quietly)), 0, iterator, 0)
		return
	}
	defer c.release(c.top)
	var done label
	start, r := len(c.Code), c.temp()
	c.site(GetField, r, iterator, "return")
	c.jump(JumpNullish, r, 0, &done)
	c.invoke(r, r, iterator)
	c.await(r)
	if c.op(CheckObject, r, 0, 0); quietly {
		c.catch(start, len(c.Code), r)
	}
	c.place(&done)
}

func (c *compiler) tryCatch(n *ast.TryStatement) {
	start := len(c.Code)
	if c.block(n.Body); n.Catch == nil {
		return
	}
	var end label
	c.goTo(&end)
	exception := c.temp()
	c.catch(start, len(c.Code), exception)
	c.resetCompletion()
	outer := c.enter(c.program.ScopeOf(n.Catch))
	if n.Catch.Parameter != nil {
		c.bindElement(n.Catch.Parameter, nil, true, func() register { return exception })
	}
	c.block(n.Catch.Body)
	c.leave(outer)
	c.place(&end)
}

func (c *compiler) tryStatement(n *ast.TryStatement) {
	if n.Finally == nil {
		c.tryCatch(n)
		return
	}
	const normally, throwing, firstPassage = 0, 1, 2
	why := c.temp()
	k := c.push(&control{intercepts: true, value: c.constantTemp(heap.Undefined)})
	start := len(c.Code)
	c.tryCatch(n)
	c.pop()
	end := len(c.Code)
	var finally, done label
	c.constant(why, heap.Int(normally))
	for i, p := range k.passing {
		c.goTo(&finally)
		c.place(&p.stub)
		c.constant(why, heap.Int(firstPassage+i))
	}
	c.goTo(&finally)
	c.catch(start, end, k.value)
	c.constant(why, heap.Int(throwing))

	c.place(&finally)
	// The clause's own value counts only if it jumps out.
	saved := discard
	if c.completion != discard {
		saved = c.temp()
		c.move(saved, c.completion)
		c.resetCompletion()
	}
	c.block(n.Finally)
	c.move(c.completion, saved)
	c.jumpK(JumpSameK, why, heap.Int(normally), &done)
	for i, p := range k.passing {
		var next label
		c.jumpK(JumpNotSameK, why, heap.Int(firstPassage+i), &next)
		c.exit(p.target, p.to, k.value)
		c.place(&next)
	}
	c.opX(Throw, 1, k.value, 0, 0)
	c.place(&done)
}
