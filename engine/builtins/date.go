package builtins

import (
	"math"
	"time"

	"github.com/heapscope/heapscope/engine/date"
	js "github.com/heapscope/heapscope/engine/vm"
)

func (l *library) installDate(vm *VM) {
	prototype, utc := newPrototype(vm, DatePrototype, js.ObjectPrototype, ""), date.NewZone(time.UTC)
	defineMethods(vm, defineClass(vm, "Date", 7, DatePrototype, l.newDate), []method{
		{"now", 0, func(*VM, Args) Value { return js.Number(date.Clip(l.Now())) }},
		{"parse", 1, func(vm *VM, args Args) Value { return js.Number(date.Parse(goString(vm, args.At(0)), l.zone)) }},
		{"UTC", 7, func(vm *VM, args Args) Value { return js.Number(date.Clip(timeOfArguments(vm, args))) }},
	})
	getTime := func(vm *VM, args Args) Value { return js.Number(thisTime(vm, args)) }
	defineMethods(vm, prototype, []method{
		{"getTime", 0, getTime},
		{"valueOf", 0, getTime},
		{"setTime", 1, func(vm *VM, args Args) Value { thisTime(vm, args); return setTime(vm, args, vm.ToNumber(args.At(0))) }},
		{"getTimezoneOffset", 0, dateGetter(utc, func(t float64) float64 { return (0 - date.Offset(t, l.zone)) / 60000 })},
		{"getYear", 0, dateGetter(l.zone, func(t float64) float64 { return date.Split(t)[date.Year] - 1900 })},
		{"setYear", 1, dateSetter(l.zone, date.Year, 1, fullYear)},
		{"toString", 0, dateFormatter(l.zone, date.String)},
		{"toDateString", 0, dateFormatter(l.zone, date.DateString)},
		{"toTimeString", 0, dateFormatter(l.zone, date.TimeString)},
		{"toUTCString", 0, dateFormatter(utc, date.UTCString)},
		{"toLocaleString", 0, dateFormatter(l.zone, date.LocaleString)},
		{"toLocaleDateString", 0, dateFormatter(l.zone, date.LocaleDateString)},
		{"toLocaleTimeString", 0, dateFormatter(l.zone, date.LocaleTimeString)},
		{"toISOString", 0, dateToISOString},
		{"toJSON", 1, dateToJSON},
	})
	defineAlias(vm, prototype, vm.Key("toGMTString"), "toUTCString")
	defineDateFields(vm, prototype, "", l.zone)
	defineDateFields(vm, prototype, "UTC", utc)
	defineToPrimitive(vm, prototype, dateToPrimitive)
}

func defineDateFields(vm *VM, prototype Value, infix string, zone *date.Zone) {
	for field, name := range []string{"FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"} {
		// A setter also takes the later fields of the day, or of the time of day.
		count := date.Millisecond - field + 1
		if field <= date.Day {
			count = date.Day - field + 1
		}
		defineMethods(vm, prototype, []method{
			{"get" + infix + name, 0, dateGetter(zone, func(t float64) float64 { return date.Split(t)[field] })},
			{"set" + infix + name, count, dateSetter(zone, field, count, math.Trunc)},
		})
	}
	defineMethods(vm, prototype, []method{
		{"get" + infix + "Day", 0, dateGetter(zone, func(t float64) float64 { return float64(date.Weekday(t)) })},
	})
}

func (l *library) newDate(vm *VM, args Args) Value {
	var t float64
	switch v := args.At(0); {
	case args.NewTarget() == undefined:
		return vm.String(date.Format(l.Now(), date.String, l.zone))
	case args.Len() == 0:
		t = l.Now()
	case args.Len() > 1:
		t = date.FromLocal(timeOfArguments(vm, args), l.zone)
	case v.Is(js.KindDate):
		t = v.Internal(0).Float()
	default:
		if v = vm.ToPrimitive(v, js.HintDefault); v.IsString() {
			t = date.Parse(vm.GoString(v), l.zone)
		} else {
			t = vm.ToNumber(v)
		}
	}
	return vm.NewObjectOf(js.KindDate, prototypeFor(vm, args, DatePrototype), js.Number(date.Clip(t)))
}

// fullYear takes a year of two digits to be in the twentieth century.
func fullYear(year float64) float64 {
	if year = math.Trunc(year); year >= 0 && year <= 99 {
		return 1900 + year
	}
	return year
}

func timeOfArguments(vm *VM, args Args) float64 {
	fields := date.Fields{date.Year: math.NaN(), date.Day: 1}
	for i := range min(args.Len(), len(fields)) {
		fields[i] = vm.ToNumber(args.At(i))
	}
	fields[date.Year] = fullYear(fields[date.Year])
	return fields.Time()
}

func thisTime(vm *VM, args Args) float64 {
	if !args.This().Is(js.KindDate) {
		panic(vm.TypeError("this is not a Date object."))
	}
	vm.Use(args.This())
	return args.This().Internal(0).Float()
}

func setTime(vm *VM, args Args, t float64) Value {
	v := js.Number(date.Clip(t))
	vm.SetInternal(args.This(), 0, v)
	return v
}

// dateGetter makes a method that reads a valid date as the zone's clocks show it.
func dateGetter(zone *date.Zone, read func(local float64) float64) js.Native {
	return func(vm *VM, args Args) Value {
		t := thisTime(vm, args)
		if math.IsNaN(t) {
			return js.NaN
		}
		return js.Number(read(t + date.Offset(t, zone)))
	}
}

// dateSetter makes a method that sets up to count fields.
func dateSetter(zone *date.Zone, first, count int, convert func(float64) float64) js.Native {
	return func(vm *VM, args Args) Value {
		t, fields := thisTime(vm, args), date.Split(0)
		if !math.IsNaN(t) {
			fields = date.Split(t + date.Offset(t, zone))
		}
		for i := range max(1, min(args.Len(), count)) {
			fields[first+i] = convert(vm.ToNumber(args.At(i)))
		}
		if math.IsNaN(t) && first != date.Year {
			return js.NaN
		}
		return setTime(vm, args, date.FromLocal(fields.Time(), zone))
	}
}

func dateFormatter(zone *date.Zone, layout string) js.Native {
	return func(vm *VM, args Args) Value { return vm.String(date.Format(thisTime(vm, args), layout, zone)) }
}

func dateToISOString(vm *VM, args Args) Value {
	t := thisTime(vm, args)
	if math.IsNaN(t) {
		panic(vm.RangeError("Invalid time value"))
	}
	return vm.String(date.ISO(t))
}

func dateToJSON(vm *VM, args Args) Value {
	o := vm.ToObject(args.This())
	if t := vm.ToPrimitive(o, js.HintNumber); t.IsNumber() && !isFinite(t.Float()) {
		return null
	}
	return vm.Invoke(o, vm.Key("toISOString"))
}

func dateToPrimitive(vm *VM, args Args) Value {
	o := thisObject(vm, args)
	if args.At(0).IsString() {
		switch js.Hint(vm.GoString(args.At(0))) {
		case js.HintNumber:
			return vm.OrdinaryToPrimitive(o, js.HintNumber)
		case js.HintString, js.HintDefault:
			return vm.OrdinaryToPrimitive(o, js.HintString)
		}
	}
	panic(vm.TypeError("Invalid hint: %s", vm.Describe(args.At(0))))
}
