package inspector

import (
	"net"
	"syscall"
)

// Node holds back a small message until its previous one is acknowledged, and Linux
// delays acknowledgements by 40 ms. Together they would stall every burst of replies.
type promptConn struct {
	net.Conn
	raw syscall.RawConn
}

func acknowledgePromptly(conn net.Conn) (net.Conn, error) {
	raw, err := conn.(*net.TCPConn).SyscallConn()
	return promptConn{conn, raw}, err
}

// Read sets the option each time, because the kernel clears it.
func (c promptConn) Read(p []byte) (int, error) {
	_ = c.raw.Control(func(fd uintptr) {
		_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1)
	})
	return c.Conn.Read(p)
}
