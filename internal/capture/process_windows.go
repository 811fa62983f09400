package capture

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func shellCommand(line string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	// cmd.exe does not follow the quoting rules that package exec applies to arguments.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return cmd
}

func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags = syscall.CREATE_NEW_PROCESS_GROUP
}

// terminateGroup kills, as Windows cannot ask a console program to end.
func terminateGroup(leader *os.Process) { killGroup(leader) }

func killGroup(leader *os.Process) {
	// While the handle is open, the process id cannot pass to another process.
	_ = leader.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(leader.Pid)).Run()
	})
	_ = leader.Kill()
}

func processExists(pid int) bool {
	p, err := os.FindProcess(pid)
	return err == nil && p.Release() == nil
}
