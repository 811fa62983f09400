package snapshot

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
)

// The kinds of input that Read refuses, for errors.Is.
var (
	ErrCutOff      = errors.New("cut off")
	ErrDamaged     = errors.New("damaged")
	ErrNotSnapshot = errors.New("not a V8 heap snapshot")
	ErrUnsupported = errors.New("beyond what this version of heapscope reads")
)

// refusal is a sentence that lacks only its subject, the file's name.
type refusal struct {
	kind   error
	reason string
}

func (r *refusal) Error() string { return fmt.Sprintf("is %v: %s", r.kind, r.reason) }
func (r *refusal) Unwrap() error { return r.kind }

func cutOff(format string, args ...any) error {
	return &refusal{ErrCutOff, fmt.Sprintf(format, args...) +
		".\nThe process may have run out of memory while writing it, or a copy may have stopped early."}
}

func damaged(format string, args ...any) error {
	return &refusal{ErrDamaged, fmt.Sprintf(format, args...) + ".\nCopy the original again, or take a new snapshot."}
}

func notSnapshot(reason string) error {
	return &refusal{ErrNotSnapshot, reason +
		".\nTake one with heapscope capture, v8.writeHeapSnapshot(), or the Memory panel of Chrome DevTools."}
}

// foreignFormat recognises other profilers' files by a top-level key that only they have.
func foreignFormat(key string) error {
	switch key {
	case "timeDeltas", "startTime":
		return errCPUProfile()
	case "head":
		return notSnapshot("it is a sampling heap profile, which has stacks but no objects")
	case "traceEvents":
		return notSnapshot("it is a performance trace")
	case "nodeClassNames":
		return &refusal{ErrNotSnapshot, "it is in JavaScriptCore's format, from Bun or Safari.\n" +
			`In Bun, use v8.writeHeapSnapshot() or Bun.generateHeapSnapshot("v8").`}
	}
	return nil
}

func errCPUProfile() error { return notSnapshot("it is a CPU profile") }

func grouped[T int | uint64](n T) string { return humanize.Comma(int64(n)) }
