package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/snapshot/place"
)

// advise says why a finding grows and what to change.
func advise(f *Finding) string {
	advice := adviceFor(f)
	if len(f.AlsoHeldBy) > 0 {
		advice += " The other holders must let go too."
	}
	if at := f.Holder.Location; at != nil && f.Holder.Foreignness() == 1 {
		advice += " The holder is inside a dependency: look for its way to clear or limit this, or for a fixed release."
	}
	return advice
}

func adviceFor(f *Finding) string {
	switch f.Cause {
	case place.Listener:
		if f.Member().Detail == "(bound)" {
			return "Listeners are added and never removed. Each bind() makes a new function, so keep the one " +
				"that was added and remove that one when its owner is done."
		}
		return "Listeners are added and never removed. Remove each one when its owner is done, or add it with once."
	case place.Timer:
		if strings.HasPrefix(f.Holder.Name, "setTimeout") {
			return "Pending timeouts pile up, and each keeps its callback's variables. Call clearTimeout when the work is done."
		}
		return "Timers are started and never cleared, and each keeps its callback's variables. " +
			"Keep the handle, and call clearInterval or clearTimeout when the work is done."
	case place.Promise:
		if f.Class == "Promise" {
			return "Each round returns or awaits the promise of the next, so none of them settles. " +
				"Use a loop, or start the next round without returning its promise."
		}
		return "Each then, await or Promise.race on this promise adds a reaction that stays until it settles. " +
			"Wait on a new promise each time, or use a listener that can be removed."
	case place.ClosureScope:
		variable := f.Path[f.Cut()].Edge
		return fmt.Sprintf("Closures made in one scope share all of its captured variables, so each new object keeps the one "+
			"before through %s. Set %s to null after its last use, or make the long-lived closure elsewhere.", variable, variable)
	case place.DetachedDOM:
		return "Elements that were removed from the page are still referred to, and each keeps its whole tree. " +
			"Drop the reference when the element is removed."
	case place.NativeHandle:
		return fmt.Sprintf("Each %s stays open, so the runtime keeps it and its callbacks. "+
			"Close, disconnect or destroy it when the work is done.", f.Class)
	case place.WeakMapKey:
		weak := f.Keeps[slices.IndexFunc(f.Keeps, func(s place.Step) bool { return s.Kind == place.WeakStep })]
		return fmt.Sprintf("The bytes are in the values of %s, which stay as long as their keys do, and this holder keeps the keys. "+
			"Delete the keys from it, or hold them in a WeakSet.", weak.Edge)
	case place.StringSlice:
		return "Each short string is a slice that keeps its whole parent. Copy it before keeping it, " +
			"for example with structuredClone(text), and remove the entries that are no longer needed."
	case place.BufferView:
		return "Each entry is a view that keeps its whole ArrayBuffer. Remove the entries that are no longer needed, " +
			"and copy a small part, with Buffer.from(view) or Uint8Array.from(view), before keeping it."
	case place.Global:
		return "A global variable gains entries and never loses them. If it was meant to be local, declare it with let or const; " +
			"otherwise delete the entries that are done with."
	case place.Chain:
		return "Each object links to further ones, so the first keeps them all. Unlink those that are done with, or limit the length."
	case place.GrowingValue:
		return "Data is appended and never dropped. Keep a summary or only the latest part, or write it out and start again."
	case place.Collection:
		return collectionAdvice(f)
	}
	return "More and more objects are kept here. Clear the reference when they are done with."
}

func collectionAdvice(f *Finding) string {
	switch {
	case f.Callback != nil && f.Member().Node == f.Callback.Node:
		return "Functions are added and never removed, and each keeps its variables. Remove or unsubscribe each one when its owner is done."
	case f.Holder.Class == "Array":
		return "Items are added and never removed. Remove each when it is done with, or keep only the latest."
	case f.Holder.Class == "Set":
		return "Members are added and never deleted. Delete each when it is done with, or use a WeakSet."
	}
	return "Entries are added and never deleted. Delete each when it is done with, limit the size, or use a WeakMap if the keys are objects."
}

// doubtText says what keeps a verdict from being sure, and which capture would settle it.
func doubtText(d doubt, snapshots int) string {
	switch d {
	case burst:
		return "It grew in one part of the series only. More snapshots over a longer time would tell a recurring burst from a single one."
	case slowing:
		return "Its growth is slowing, as that of a cache that is filling. More snapshots over a longer time would tell."
	case slight:
		return "It grew by very little. More work between the snapshots would tell."
	case fixedSlots:
		return "It fills slots that already exist, so it may stop when they are full. A longer capture would tell."
	case turnover:
		return "Its older contents are replaced, so it may follow the load. Snapshots under an even load would tell."
	case unborn:
		return "It did not exist in the first snapshot. A third would tell whether it goes on growing."
	}
	if snapshots == 2 {
		return "Two snapshots cannot tell a leak from a cache that is filling. A third would."
	}
	return ""
}
