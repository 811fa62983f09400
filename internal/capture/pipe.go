package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/heapscope/heapscope/internal/inspector"
)

// errNoPipe means that nothing was written, and that the inspector must carry the snapshot.
var errNoPipe = errors.New("the program cannot write to a pipe of ours")

// snapshotThroughPipe has Node write the snapshot itself, which takes a fifth less time than
// wrapping it in messages. Node then waits whenever heapscope does, so this is only for a program
// that heapscope launched: a service must not hang because someone pressed Ctrl-Z.
func (r *remote) snapshotThroughPipe(ctx context.Context, w io.Writer, built func()) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return errNoPipe
	}
	defer reader.Close()
	path := sharePipe(writer)
	answer := make(chan error, 1)
	go func() {
		// Even if nobody waits any more, the path must not pass to another file while Node may
		// still open it.
		ctx := context.WithoutCancel(ctx)
		defer writer.Close()
		answer <- r.heap.Await(ctx, "(v8 => "+r.afterTurn(fmt.Sprintf("v8.writeHeapSnapshot(%q);", path))+")(require('v8'))", nil)
	}()
	defer context.AfterFunc(ctx, func() { reader.Close() })()

	first, err := io.CopyN(w, reader, 1)
	if err == nil {
		built()
		_, err = io.Copy(w, reader)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	err = <-answer
	if _, threw := errors.AsType[*inspector.Exception](err); first == 0 && (threw || err == nil) {
		return errNoPipe // It runs as another user, say, or under --permission.
	}
	return err
}
