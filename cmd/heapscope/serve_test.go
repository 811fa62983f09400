package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestServePrintsAnAddressThatAnswers(t *testing.T) {
	const series = "../../testdata/snapshots"
	run := func(ctx context.Context, stdout io.Writer, args ...string) error {
		cmd := newRootCommand()
		cmd.SetArgs(args)
		cmd.SetOut(stdout)
		cmd.SetErr(io.Discard)
		return cmd.ExecuteContext(ctx)
	}
	ctx, stop := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		defer stdout.Close()
		ended <- run(ctx, stdout, "serve", series, "--min-growth", "1GB")
	}()
	defer func() {
		stop()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	}()

	line, _ := bufio.NewReader(printed).ReadString('\n')
	address, err := url.Parse(strings.TrimSpace(line))
	if err != nil || address.Hostname() != "127.0.0.1" {
		t.Fatalf("serve printed %q", line)
	}
	response, err := http.Get(address.String())
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), "--min-growth hid 1 finding") {
		t.Errorf("the first page is %s", page)
	}

	if err := run(ctx, io.Discard, "serve", series, "--port", address.Port()); err == nil || !strings.Contains(err.Error(), "Choose another --port") {
		t.Errorf("on a port that is taken: %v", err)
	}
	if err := run(ctx, io.Discard, "serve", "main.go"); err == nil || !strings.Contains(err.Error(), "main.go") {
		t.Errorf("on a file that is no snapshot: %v", err)
	}
}
