package inspector

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
)

// listLimit is far above the list of a browser with thousands of tabs.
const listLimit = 16 << 20

// Endpoint is something that an inspector offers to debug: a process, a page or a worker.
type Endpoint struct {
	Type, Title, URL string
	// Socket is the address for Dial.
	Socket string `json:"webSocketDebuggerUrl"`
}

// List asks the inspector at host:port what it offers.
func List(ctx context.Context, address string) ([]Endpoint, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/json/list", nil)
	if err != nil {
		return nil, fmt.Errorf("%q is not HOST:PORT", address)
	}
	resp, err := directClient().Do(req)
	if err != nil {
		return nil, fmt.Errorf("no inspector answers at %s: %w", address, errors.Unwrap(err))
	}
	defer resp.Body.Close()
	var listed, endpoints []Endpoint
	if json.NewDecoder(io.LimitReader(resp.Body, listLimit)).Decode(&listed) != nil {
		return nil, fmt.Errorf("the server at %s is not an inspector: it answered %s, with no list of targets", address, resp.Status)
	}
	for _, endpoint := range listed {
		// Behind a tunnel the inspector may not know the address that reaches it.
		if socket, err := url.Parse(endpoint.Socket); err == nil && socket.Scheme == "ws" {
			socket.Host = address
			endpoint.Socket = socket.String()
			endpoints = append(endpoints, endpoint)
		}
	}
	return endpoints, nil
}

// directClient follows no proxy and no redirect: a heap goes only where the user said.
func directClient() *http.Client {
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return acknowledgePromptly(conn)
	}
	return &http.Client{
		Transport:     &http.Transport{DialContext: dial, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}
