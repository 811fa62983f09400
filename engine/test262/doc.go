// Package test262 holds only tests: it runs ECMAScript's conformance suite on the engine.
//
// The suite is not in the repository. Name a checkout of github.com/tc39/test262 in the environment:
//
//	TEST262=~/test262 go test ./engine/test262 -v
//
// The tests that fail are listed in known-failures.txt, which may only shrink: a failure that is not listed is
// an error, and so is a listed test that passes. The flags are:
//
//	-only REGEXP  run the tests whose path matches
//	-known        run the known failures, and show why they fail
//	-update       strike out the known failures that pass
//	-every N      take one test in N for the collector's stress mode
package test262
