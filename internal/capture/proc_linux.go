package capture

import (
	"debug/elf"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// This file is what heapscope learns from /proc.

// dieWithParent covers the one case that no code of ours can: heapscope being killed.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// availableMemory returns the bytes that this machine can still give out, or 0 if unknown.
func availableMemory() uint64 {
	kibibytes, _ := strconv.ParseUint(procField("/proc/meminfo", "MemAvailable:"), 10, 64)
	return kibibytes << 10
}

// procField returns the word that follows a label in a file such as /proc/meminfo.
func procField(path, label string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == label {
			return words[1]
		}
	}
	return ""
}

func procPath(pid int, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

func commandLine(pid int) string {
	text, _ := os.ReadFile(procPath(pid, "cmdline"))
	return strings.TrimSpace(strings.ReplaceAll(string(text), "\x00", " "))
}

// checkNode makes sure that the process is Node, and that its inspector is within reach.
func checkNode(pid int) error {
	executable, err := os.Readlink(procPath(pid, "exe"))
	switch {
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("process %d belongs to another user. Run heapscope as that user", pid)
	case err != nil:
		return fmt.Errorf("there is no running process %d", pid)
	case !isNodeExecutable(procPath(pid, "exe"), executable):
		return fmt.Errorf("process %d is %s, not Node, so it was sent no signal. For Deno or Chrome, use --inspect", pid, executable)
	}
	if !sharesNamespace(pid, "net") {
		return fmt.Errorf("process %d has a network of its own, as in a container. "+
			"Run heapscope there, or under: nsenter --target %d --net", pid, pid)
	}
	return nil
}

// isNodeExecutable looks for node::Start, since a name proves nothing: Bun installs
// itself as "node", and packagers rename Node. Only a static build has no symbols to show.
func isNodeExecutable(path, name string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	symbols, err := file.DynamicSymbols()
	if errors.Is(err, elf.ErrNoSymbols) {
		return filepath.Base(name) == "node" && file.Section(".go.buildinfo") == nil
	}
	return slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == "_ZN4node5StartEiPPc" })
}

// openInspector sends SIGUSR1, unless the process has no handler and would die of it.
func openInspector(pid int) error {
	caught, _ := strconv.ParseUint(procField(procPath(pid, "status"), "SigCgt:"), 16, 64)
	if caught&(1<<(syscall.SIGUSR1-1)) == 0 {
		return fmt.Errorf("process %d does not handle SIGUSR1, so it was sent no signal. Start it with --inspect", pid)
	}
	if err := syscall.Kill(pid, syscall.SIGUSR1); err != nil {
		return fmt.Errorf("cannot signal process %d: %w", pid, err)
	}
	return nil
}

// openFiles returns the process's descriptors by what they lead to, such as "socket:[4711]".
func openFiles(pid int) map[string]int {
	descriptors := map[string]int{}
	entries, _ := os.ReadDir(procPath(pid, "fd"))
	for _, entry := range entries {
		link, _ := os.Readlink(procPath(pid, "fd/"+entry.Name()))
		descriptors[link], _ = strconv.Atoi(entry.Name())
	}
	return descriptors
}

// listeningAddresses returns a host:port for each of some open files that is a listening TCP socket,
// by descriptor, which puts those that were opened at the start first. The kernel's table may
// skip one while other sockets come and go.
func listeningAddresses(pid int, descriptors map[string]int) []string {
	const localColumn, stateColumn, inodeColumn, listening = 1, 3, 9, "0A"
	found := map[string]int{}
	for _, table := range []string{"net/tcp", "net/tcp6"} {
		text, _ := os.ReadFile(procPath(pid, table))
		for line := range strings.Lines(string(text)) {
			row := strings.Fields(line)
			if len(row) <= inodeColumn || row[stateColumn] != listening {
				continue
			}
			if descriptor, ok := descriptors["socket:["+row[inodeColumn]+"]"]; ok {
				found[socketAddress(row[localColumn]).String()] = descriptor
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b string) int { return found[a] - found[b] })
}

// socketAddress decodes "0100007F:240D": 32-bit words in the machine's order, and a port.
func socketAddress(text string) netip.AddrPort {
	host, portText, _ := strings.Cut(text, ":")
	words, _ := hex.DecodeString(host)
	for i := 0; i+4 <= len(words); i += 4 {
		binary.NativeEndian.PutUint32(words[i:], binary.BigEndian.Uint32(words[i:]))
	}
	addr, _ := netip.AddrFromSlice(words)
	if addr.IsUnspecified() {
		addr = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	port, _ := strconv.ParseUint(portText, 16, 16)
	return netip.AddrPortFrom(addr, uint16(port))
}

// sharePipe returns a path by which another process of this user can open a pipe's end.
func sharePipe(end *os.File) string {
	fd := end.Fd()
	_, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) // Fewer waits; the default works too.
	return procPath(os.Getpid(), fmt.Sprintf("fd/%d", fd))
}

// seesOurProcesses reports whether a path under /proc means the same to another process.
func seesOurProcesses(pid int) bool {
	return sharesNamespace(pid, "pid") && sharesNamespace(pid, "mnt")
}

func sharesNamespace(pid int, kind string) bool {
	theirs, _ := os.Readlink(procPath(pid, "ns/"+kind))
	ours, _ := os.Readlink("/proc/self/ns/" + kind)
	return theirs == ours
}
