//go:build !linux

package inspector

import "net"

func acknowledgePromptly(conn net.Conn) (net.Conn, error) { return conn, nil }
