//go:build !linux

package capture

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

func dieWithParent(*syscall.SysProcAttr) {}

func availableMemory() uint64 { return 0 }

func openFiles(int) map[string]int { return nil }

func listeningAddresses(int, map[string]int) []string { return nil }

func sharePipe(*os.File) string { return "" }

func seesOurProcesses(int) bool { return false }

func commandLine(int) string { return "" }

func openInspector(pid int) error { return checkNode(pid) }

func checkNode(int) error {
	return errors.New("--pid needs Linux. On " + runtime.GOOS + ", open the inspector with " +
		"node -e 'process._debugProcess(PID)', and use --inspect 127.0.0.1:9229")
}
