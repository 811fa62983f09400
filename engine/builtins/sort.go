package builtins

import js "github.com/heapscope/heapscope/engine/vm"

func requireComparator(vm *VM, f Value) {
	if f != undefined && !f.IsCallable() {
		panic(vm.TypeError("The comparison function must be either a function or undefined"))
	}
}

func arraySort(vm *VM, args Args) Value {
	requireComparator(vm, args.At(0))
	o, length := thisArrayLike(vm, args)
	if length <= 1 {
		return o
	}
	held := vm.Hold(o)
	values := make([]Value, 0, min(length, 1<<16))
	for i := range length {
		if v, ok := element(vm, o, i); ok {
			values = gather(vm, values, v)
		}
	}
	sortValues(vm, args, values)
	o = held.Get()
	if _, ok := dense(vm, o, len(values)); ok {
		copy(vm.Resize(o, len(values)), values)
		return o
	}
	for i, v := range values {
		vm.Set(o, vm.IntKey(i), v)
	}
	for i := len(values); i < length; i++ {
		vm.CheckInterrupt()
		vm.DeleteOrThrow(o, vm.IntKey(i))
	}
	return o
}

func arrayToSorted(vm *VM, args Args) Value {
	requireComparator(vm, args.At(0))
	o, length := thisArrayLike(vm, args)
	values := elementsOf(vm, o, length)
	sortValues(vm, args, values)
	return vm.NewArray(values...)
}

// elementsOf reads the elements of o, with undefined for a hole.
func elementsOf(vm *VM, o Value, length int) []Value {
	vm.CheckListLength(length)
	values := make([]Value, 0, length)
	for i := range length {
		vm.CheckInterrupt()
		values = append(values, vm.GetIndex(o, i))
	}
	return values
}

// sortValues sorts by the first argument, or as strings if that is undefined. Undefined goes last. It
// collects, and leaves the values valid.
func sortValues(vm *VM, args Args, values []Value) {
	// The values stay in the heap and only their indexes are moved about, so the collector has nothing to miss.
	list := vm.Hold(vm.NewList(values))
	order := make([]int32, 0, len(values)*3/2+1)
	for i, v := range values {
		if v != undefined {
			order = append(order, int32(i))
		}
	}
	less := func(a, b int32) bool {
		items := list.Get()
		result := vm.Callback(args.At(0), undefined, items.Item(int(a)), items.Item(int(b)))
		if result.IsInt() {
			return result.Int() < 0
		}
		return vm.ToNumber(result) < 0
	}
	if args.At(0) == undefined && len(order) > 1 {
		texts := make([]js.Text, len(values))
		for _, i := range order {
			texts[i] = vm.Text(vm.ToString(values[i]))
		}
		less = func(a, b int32) bool {
			if vm.CheckInterrupt(); texts[a].Wide == nil && texts[b].Wide == nil {
				return string(texts[a].Latin1) < string(texts[b].Latin1)
			}
			return texts[a].Compare(texts[b]) < 0
		}
	}
	mergeSort(order, order[len(order):cap(order)], less)
	for to, from := range order {
		values[to] = list.Get().Item(int(from))
	}
	clear(values[len(order):])
}

// mergeSort is a stable sort that makes few comparisons, as each is a call of a script.
// Like V8, it always asks whether a later item is less than an earlier one, so a
// comparison function that never returns a negative number changes nothing. spare has half the room of items.
func mergeSort(items, spare []int32, less func(a, b int32) bool) {
	if len(items) < 2 {
		return
	}
	half := len(items) / 2
	mergeSort(items[:half], spare, less)
	mergeSort(items[half:], spare, less)
	const worthChecking = 8
	if len(items) >= worthChecking && !less(items[half], items[half-1]) {
		return
	}
	left, right, to := spare[:copy(spare, items[:half])], items[half:], 0
	for ; len(left) > 0 && len(right) > 0; to++ {
		if less(right[0], left[0]) {
			items[to], right = right[0], right[1:]
		} else {
			items[to], left = left[0], left[1:]
		}
	}
	copy(items[to:], left)
}
