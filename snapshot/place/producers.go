package place

import (
	"strings"

	"github.com/heapscope/heapscope/snapshot/evidence"
)

// This file has all that the package knows of V8's, Node's and Blink's own objects.

// trait is something that the name of a class tells.
type trait uint16

const (
	internal       trait = 1 << iota // made by the runtime for itself; its growth is warm-up
	handles                          // a root through which native code holds objects
	realm                            // V8's record of a global object and its built-ins
	stack                            // a root that holds passing values
	container                        // says nothing of what it is for, so one inside another is no recursion
	plumbing                         // between two objects that a developer knows; not shown
	weakCollection                   // holds nothing by itself
	binary                           // cannot grow in place
	element                          // part of the DOM, in which everything leads to everything
)

func traitsOf(class string) trait {
	if name, ok := strings.CutPrefix(class, "system / "); ok && name != "JSProxy" {
		return systemTraits(name) | plumbing
	}
	switch class {
	case "(GC roots)", "(Global handles)", "(Traced handles)", "(Eternal handles)", "(Document DOM trees)":
		return handles
	case "(Stack roots)", "(Handle scope)", "(Micro tasks)", "C++ native stack roots":
		return stack
	case "(Builtins)", "(Compilation cache)", "(Debugger)", "(Extensions)", "(External strings)",
		"(Internalized strings)", "(Read-only roots)", "(Retain maps)", "(Shareable object cache)",
		"(Startup object cache)", "(Strong root list)", "(Strong roots)", "(Weak roots)", "(Weak collections)",
		"(Relocatable)", "(Write barrier)", "(Remembered set)":
		return internal
	case "Node / CleanupQueue": // has a hook for each of Node's C++ objects, whoever holds that
		return internal
	case "Object", "Array", "Map", "Set", "SafeMap", "SafeSet":
		return container
	case "WeakMap", "WeakSet", "SafeWeakMap", "SafeWeakSet":
		return weakCollection | container
	case "Buffer", "FastBuffer", "ArrayBuffer", "SharedArrayBuffer", "DataView":
		return binary
	case "Text", "Comment":
		return element
	case "(array)", "InternalNode": // a table; any C++ object in Chrome before version 140
		return container | plumbing
	case "V8Function", "V8EventListener", "EventListener", "ScheduledAction": // Blink's wrappers of a callback
		return plumbing
	}
	switch {
	case strings.HasPrefix(class, "<"):
		return element
	case strings.HasPrefix(class, "Node / "), strings.Contains(class, "::"):
		return plumbing
	case strings.HasPrefix(class, "C++ "):
		return handles
	case strings.HasSuffix(class, "Array") && (strings.Contains(class, "nt") || strings.HasPrefix(class, "Float")) && strings.ContainsAny(class, "8624"):
		return binary // a typed array
	}
	return 0
}

func systemTraits(name string) trait {
	switch name {
	case "Context":
		return container
	case "NativeContext":
		return realm
	case "Map", "DescriptorArray", "TransitionArray", "PrototypeInfo", "EnumCache", "ClassBoilerplate":
		return internal // hidden classes, which appear as code warms up
	case "FunctionTemplateInfo", "FunctionTemplateRareData", "ObjectTemplateInfo", "AccessorInfo":
		return internal // made when an API is first used
	case "RegExpMatchInfo":
		return internal // holds the subject of the latest match, whoever else does
	case "IrRegExpData", "AtomRegExpData", "RegExpDataWrapper", "WeakArrayList", "WeakFixedArray":
		return internal
	}
	return 0
}

// learnsAtRunTime recognises the code that refers to values that the program met, as well as to
// those in its source: inline caches, machine code with its constants, and compiled patterns.
func learnsAtRunTime(code []byte) bool {
	for _, start := range [...]string{
		"system / Feedback", "(feedback", "system / LoadHandler", "system / StoreHandler",
		"system / InstructionStream", "(instruction stream", "(code ", "(BASELINE", "(MAGLEV", "(TURBOFAN",
		"system / TrustedWeakFixedArray", "system / AtomRegExpData", "system / IrRegExpData",
	} {
		if len(code) >= len(start) && string(code[:len(start)]) == start {
			return true
		}
	}
	return false
}

// isScope recognises the environments of JavaScriptCore, which Bun writes as code.
func isScope(name string) bool {
	return name == "JSLexicalEnvironment" || name == "JSModuleEnvironment"
}

// isStoreEdge recognises the internal edges to memory that is part of an object.
func isStoreEdge(name string) bool {
	switch name {
	case "elements", "properties", "table", "backing_store", "first", "second", "parent":
		return true
	}
	return false
}

// isRealmCache recognises the slots of a realm in which V8 keeps what it has made lately.
func isRealmCache(name string) bool { return strings.HasSuffix(name, "_cache") }

// IsRuntimeScript reports whether a script is part of Node, Deno or the built-in engine.
func IsRuntimeScript(file string) bool {
	return evidence.IsRuntimeScript(file)
}

// isLibrary reports whether a script belongs to a dependency.
func isLibrary(file string) bool { return strings.Contains(file, "node_modules") }

// listEdgeCause recognises the properties through which Node keeps timers and listeners.
func listEdgeCause(name string) Cause {
	switch name {
	case "_idleNext", "_idlePrev":
		return Timer
	case "_events", "<symbol kEvents>":
		return Listener
	}
	return ""
}

// listClassCause recognises the objects in which V8 and Blink keep callbacks.
func listClassCause(name string) Cause {
	switch {
	case name == "system / PromiseReaction":
		return Promise
	case strings.Contains(name, "DOMTimer"):
		return Timer
	case strings.Contains(name, "EventTargetData"), strings.Contains(name, "EventListener"):
		return Listener
	}
	return ""
}

// globalName returns what a program calls its global object.
func globalName(class string) string {
	if class == "Window" {
		return "window"
	}
	return "globalThis"
}

// displayName words the few of V8's own objects that a path shows.
func displayName(class string) string {
	if class == "system / JSProxy" {
		return "Proxy"
	}
	return strings.TrimPrefix(class, "system / ")
}

// wrapperEdge leads from one of Node's C++ objects to the JavaScript object that it serves.
const wrapperEdge = "native_to_javascript"

// propertyName words the private symbols behind which Blink caches a property.
func propertyName(name string) string {
	if name == "<symbol Window#DocumentCachedAccessor>" {
		return "document"
	}
	return name
}

// ConsoleEdge ends the names of the handles through which the inspector keeps what was logged.
const ConsoleEdge = "DevTools console"

// internalEdgeName words those of V8's internal edges that a developer has other words for.
func internalEdgeName(name string) string {
	switch name {
	case "reactions_or_result":
		return "(then or result)"
	case "bindings":
		return "(bound argument)"
	case "bound_this":
		return "(bound this)"
	case "bound_function":
		return "(bound function)"
	case "cppgc_object", wrapperEdge:
		return "(internal)"
	case "parameters_and_registers":
		return "(local variable)"
	}
	return name
}
