package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Packages skips the test unless the npm packages of a folder are installed. In CI it fails instead.
func Packages(t testing.TB, folder string) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(folder, "node_modules")); err == nil {
		return
	}
	stop := t.Skipf
	if os.Getenv("CI") != "" {
		stop = t.Fatalf
	}
	folder, _ = filepath.Abs(folder)
	stop("packages are missing. Run: npm ci --ignore-scripts --prefix %s", folder)
}
