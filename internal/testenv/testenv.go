// Package testenv finds the programs that tests need besides Go.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Need returns the path of the first of these programs that is installed. Without one the
// test is skipped, except in CI, where a skip would hide that it never runs.
func Need(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", names[0])
	}
	t.Skipf("%s is not installed", names[0])
	return ""
}

// Node returns the path of node.
func Node(t testing.TB) string {
	t.Helper()
	return Need(t, "node")
}

// Chrome returns the path of Chromium or Chrome.
func Chrome(t testing.TB) string {
	t.Helper()
	return Need(t, "chromium", "chromium-browser", "google-chrome", os.Getenv("CHROME"))
}
