package snapshot

import (
	"bytes"
	"runtime"
	"sync"
)

const (
	chunkSize    = 256 << 10 // of text: it stays in a core's own cache
	batchNumbers = 3 << 10   // parsed before they are stored, likewise
	mostWorkers  = 8         // more would only wait for the one stream
)

// table says what to do with a section that is a flat array of numbers, in rows.
type table struct {
	name    string // of the rows, in the plural
	width   int    // numbers in a row
	claimed int    // rows according to the header, or -1
	likely  int    // rows to make room for at first, if none are claimed
	// resize makes the columns that many rows long. It is never called during store.
	resize func(rows int)
	// store checks rows and puts them in the columns. It is called from several goroutines.
	store func(first int, values []uint64) error
}

// tableReader parses a table on all cores. Workers take turns to read a chunk and count its
// commas, which tells the next worker at which row its own chunk starts.
type tableReader struct {
	table
	in *input

	turn     sync.Mutex // guards in and what follows
	carry    []byte     // the unfinished row at the end of the latest chunk
	rows     int
	capacity int
	done     bool
	err      error
	errRow   int

	columns sync.RWMutex // held for writing while the columns move
}

// readTable reads up to and including the closing bracket, and returns the number of rows.
// The columns may be left longer than that if the header claimed no count.
func readTable(in *input, t table) (int, error) {
	r := &tableReader{table: t, in: in}
	var workers sync.WaitGroup
	r.work(func() {
		for range min(runtime.GOMAXPROCS(0), mostWorkers) - 1 {
			workers.Go(func() { r.work(nil) })
		}
	})
	workers.Wait()
	if r.err == nil && t.claimed >= 0 && r.rows != t.claimed {
		r.err = damaged("its header promises %s %s, but it has %s", grouped(t.claimed), t.name, grouped(r.rows))
	}
	return r.rows, r.err
}

// work parses chunks until none is left. It calls recruit once it knows that there are several.
func (r *tableReader) work(recruit func()) {
	buffer := make([]byte, chunkSize+numberPadding)
	values := make([]uint64, max(batchNumbers/r.width, 1)*r.width)
	for {
		r.turn.Lock()
		first, rows := r.rows, 0
		var err error
		if !r.done {
			rows, err = r.nextChunk(buffer)
		}
		done := r.done
		r.turn.Unlock()

		if recruit != nil && !done {
			recruit()
			recruit = nil
		}
		if err == nil {
			err = r.parse(buffer, values, first, rows)
		}
		if err != nil {
			r.fail(first, err)
		}
		if done || err != nil {
			return
		}
	}
}

// fail keeps the error that comes first in the file, so that the message does not depend on timing.
func (r *tableReader) fail(row int, err error) {
	r.turn.Lock()
	defer r.turn.Unlock()
	r.done = true
	if r.err == nil || row < r.errRow {
		r.err, r.errRow = err, row
	}
}

// nextChunk fills buffer with whole rows, each number followed by a comma, and makes room for them.
func (r *tableReader) nextChunk(buffer []byte) (rows int, err error) {
	r.done = true
	carried := copy(buffer, r.carry)
	n, err := r.in.fill(buffer[carried:chunkSize])
	if err != nil {
		return 0, err
	}
	text := buffer[:carried+n]
	end := bytes.IndexByte(text, ']')
	if end >= 0 {
		r.in.unread(text[end+1:])
		if r.rows == 0 && len(bytes.TrimSpace(text[:end])) == 0 {
			return 0, nil
		}
		text[end] = ','
		text = text[:end+1]
	}
	numbers := bytes.Count(text, []byte{','})
	rows = numbers / r.width
	switch {
	case end >= 0 && numbers%r.width != 0:
		return 0, damaged("the last of its %s is incomplete", r.name)
	case end < 0 && len(text) < chunkSize && r.claimed >= 0:
		return 0, cutOff("it ends after %s of %s %s", grouped(r.rows+rows), grouped(r.claimed), r.name)
	case end < 0 && len(text) < chunkSize:
		return 0, cutOff("it ends among its %s", r.name)
	case rows == 0:
		return 0, damaged("its %s are not a list of numbers", r.name)
	case r.claimed >= 0 && r.rows+rows > r.claimed:
		return 0, damaged("it has more %s than the %s that its header promises", r.name, grouped(r.claimed))
	}
	cut := len(text)
	for range numbers%r.width + 1 {
		cut = bytes.LastIndexByte(text[:cut], ',')
	}
	r.carry = append(r.carry[:0], text[cut+1:]...)
	r.rows += rows
	r.reserve()
	r.done = end >= 0
	return rows, nil
}

// reserve makes the columns long enough for the rows counted so far. A claimed count gets memory
// at once only if the rest of the file could hold it, and otherwise in steps as the rows arrive.
func (r *tableReader) reserve() {
	const step = 8
	if r.rows <= r.capacity {
		return
	}
	r.capacity = r.likely
	if r.rows > r.likely {
		r.capacity = r.rows * 2
	}
	if r.claimed >= 0 {
		r.capacity = r.claimed
		possible := r.rows + int(r.in.remaining()+int64(len(r.carry)))/(2*r.width)
		for r.capacity > possible && r.capacity/step >= r.rows {
			r.capacity /= step
		}
	}
	r.columns.Lock()
	defer r.columns.Unlock()
	r.resize(r.capacity)
}

func (r *tableReader) parse(text []byte, values []uint64, first, rows int) error {
	r.columns.RLock()
	defer r.columns.RUnlock()
	at := 0
	for rows > 0 {
		batch := min(rows, len(values)/r.width)
		var ok bool
		if at, ok = parseNumbers(text, at, values[:batch*r.width]); !ok {
			return damaged("its %s have %q where a whole number should be", r.name, text[at:at+1])
		}
		if err := r.store(first, values[:batch*r.width]); err != nil {
			return err
		}
		first += batch
		rows -= batch
	}
	return nil
}
