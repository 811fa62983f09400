package builtins

import js "github.com/heapscope/heapscope/engine/vm"

// A replacement builds the result of replace, one match at a time. It collects if it calls a function.
type replacement struct {
	subject, with js.Held
	// literal is set if with is a string without $, so that the groups of a match do not matter.
	literal bool
	out     *js.Builder
	copied  int // how much of the subject is dealt with
}

func (l *library) startReplacement(vm *VM, subject, with Value) replacement {
	literal := false
	if !with.IsCallable() {
		with = vm.ToString(with)
		literal = indexOf(vm, with, vm.Character('$'), 0) < 0
	}
	return replacement{subject: vm.Hold(subject), with: vm.Hold(with), literal: literal}
}

// replace substitutes the part of the subject from start to end. groups has the match and its captures, and
// room for three more values. named is the object of the named groups, or undefined.
func (l *library) replace(vm *VM, r *replacement, start, end int, groups []Value, named Value) {
	with, isTemplate := r.with.Get(), !r.literal
	if with.IsCallable() {
		if groups = append(groups, js.Int(start), r.subject.Get()); named != undefined {
			groups = append(groups, named)
		}
		with, isTemplate = vm.ToString(vm.Callback(with, undefined, groups...)), false
	} else if named != undefined {
		named = vm.ToObject(named)
	}
	if start < r.copied {
		return
	}
	if r.out == nil {
		r.out = l.builder()
	}
	writeRange(vm, r.out, r.subject.Get(), r.copied, start)
	if r.copied = end; isTemplate {
		subject := vm.Text(r.subject.Get())
		expand(vm, r.out, vm.Text(with), subject.Slice(0, start), subject.Slice(min(end, subject.Len()), subject.Len()), groups, named)
	} else {
		write(vm, r.out, with)
	}
}

func (l *library) finishReplacement(vm *VM, r *replacement) Value {
	s := r.subject.Get()
	if r.out == nil {
		return s
	}
	writeRange(vm, r.out, s, min(r.copied, s.Len()), s.Len())
	return l.finish(vm, r.out)
}

// expand is GetSubstitution.
func expand(vm *VM, out *js.Builder, template, before, after js.Text, groups []Value, named Value) {
	at := func(i int) uint16 {
		if i < template.Len() {
			return template.At(i)
		}
		return 0
	}
	for i := 0; i < template.Len(); i++ {
		if template.At(i) != '$' {
			out.WriteUnit(template.At(i))
			continue
		}
		checkLength(vm, out.Len())
		i++
		group, size := int(at(i)-'0'), 1
		if second := int(at(i+1) - '0'); group <= 9 && second <= 9 && 10*group+second < len(groups) {
			group, size = 10*group+second, 2
		}
		value := undefined
		switch c := at(i); {
		case c == '$':
			out.WriteUnit('$')
		case c == '&':
			value = groups[0]
		case c == '`':
			out.WriteText(before)
		case c == '\'':
			out.WriteText(after)
		case c-'0' <= 9 && group > 0 && group < len(groups):
			value, i = groups[group], i+size-1
		case c == '<' && named != undefined && template.Index(js.TextOf(">"), i) >= 0:
			end := template.Index(js.TextOf(">"), i)
			value, i = vm.Get(named, vm.TextKey(template.Slice(i+1, end))), end
		default:
			out.WriteUnit('$')
			i--
		}
		if value != undefined {
			write(vm, out, vm.ToString(value))
		}
	}
}

// stringReplace is replace or replaceAll.
func (l *library) stringReplace(all bool) js.Native {
	return func(vm *VM, args Args) Value {
		if f := delegate(vm, args, vm.Names.SymbolReplace, all); f != undefined {
			return vm.Callback(f, args.At(0), args.This(), args.At(1))
		}
		s := thisString(vm, args)
		part := vm.Hold(vm.ToString(args.At(0)))
		r, length := l.startReplacement(vm, s, args.At(1)), part.Get().Len()
		groups := make([]Value, 1, 4)
		for from := 0; from == 0 || all; {
			at := indexOf(vm, r.subject.Get(), part.Get(), from)
			if at < 0 {
				break
			}
			groups[0], from = part.Get(), at+max(length, 1)
			l.replace(vm, &r, at, at+length, groups, undefined)
		}
		return l.finishReplacement(vm, &r)
	}
}
