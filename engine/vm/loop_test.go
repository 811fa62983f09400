package vm

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// A function that is no longer inlined into the fast loop would slow every instruction.
func TestFastLoopCallsNothing(t *testing.T) {
	listing, err := exec.Command("go", "build", "-gcflags=-S", ".").CombinedOutput()
	_, loop, found := strings.Cut(string(listing), ".(*VM).runFast STEXT")
	if err != nil || !found {
		t.Fatalf("%v\n%.1000s", err, listing)
	}
	loop, _, _ = strings.Cut(loop, " STEXT")
	for _, call := range regexp.MustCompile(`\((\S+)\)\s+CALL\s+(\S+)`).FindAllStringSubmatch(loop, -1) {
		if !strings.HasPrefix(call[2], "runtime.panic") && !strings.HasPrefix(call[2], "runtime.morestack") {
			t.Errorf("%s calls %s", call[1], call[2])
		}
	}
}
