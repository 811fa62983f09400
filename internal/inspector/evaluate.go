package inspector

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
)

// Exception is a value that evaluated code threw.
type Exception struct {
	// Description is an Error's message and stack, or else the value as text.
	Description string
}

func (e *Exception) Error() string { return e.Description }

// ErrNeverSettles is the error of awaiting a promise that nothing can settle any more.
var ErrNeverSettles = errors.New("it awaits a promise that nothing can settle")

// Evaluate runs JavaScript, and decodes its value into result unless that is nil. The value
// is copied, so the inspector holds on to no object. On Node, require is in scope, and the
// code runs at once, even in the middle of other code.
func (s *Session) Evaluate(ctx context.Context, code string, result any) error {
	return s.evaluate(ctx, code, false, result)
}

// Await is Evaluate for an expression whose value is a pending promise.
func (s *Session) Await(ctx context.Context, expression string, result any) error {
	// The inspector holds the promise weakly. These handlers keep it from the collector
	// between its settling and the inspector's own handler.
	err := s.evaluate(ctx, `(promise => {
		const hold = () => Promise.resolve().then(() => void promise);
		promise.then(hold, hold);
		return promise;
	})(`+expression+`)`, true, result)
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Message == "Promise was collected" {
		return ErrNeverSettles
	}
	return err
}

func (s *Session) evaluate(ctx context.Context, code string, await bool, result any) error {
	type remoteObject struct {
		Value       json.RawMessage
		Description string
	}
	var reply struct {
		Result           remoteObject
		ExceptionDetails *struct {
			Text      string
			Exception remoteObject
		}
	}
	err := s.Call(ctx, "Runtime.evaluate", Params{
		"expression": code, "awaitPromise": await, "returnByValue": true,
		"includeCommandLineAPI": true, "silent": true,
	}, &reply)
	if err != nil {
		return err
	}
	if thrown := reply.ExceptionDetails; thrown != nil {
		return &Exception{cmp.Or(thrown.Exception.Description, string(thrown.Exception.Value), thrown.Text)}
	}
	if result == nil || reply.Result.Value == nil {
		return nil
	}
	return json.Unmarshal(reply.Result.Value, result)
}
