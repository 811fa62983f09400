package snapshot

import (
	"bytes"

	"github.com/heapscope/heapscope/internal/column"
)

const (
	firstBlockSize   = 1 << 20
	largestBlockSize = 16 << 20 // unless one string needs more
	longestString    = 1 << 30
)

// stringReader reads the string table straight into the blocks that keep it, and only notes
// where each entry starts and ends.
type stringReader struct {
	in      *input
	strings *Strings
	block   []byte // the latest block, as far as it is filled
	at      int    // the first byte of block that is not yet accounted for
}

func (r *reader) readStrings(in *input) error {
	if err := expect(in, '['); err != nil {
		return err
	}
	if empty, err := in.take(']'); empty || err != nil {
		return err
	}
	g := r.graph
	likely := min(r.highestName+1, uint64(g.NodeCount()+g.EdgeCount()))
	g.Strings.spans = column.Make[span](int(likely))[:0]
	s := &stringReader{in: in, strings: &g.Strings}
	for {
		if err := s.entry(); err != nil {
			return err
		}
		switch after, err := s.punctuation(); {
		case err != nil:
			return err
		case after == ']':
			in.unread(s.block[s.at:])
			g.Strings.blocks[len(g.Strings.blocks)-1] = s.block[:s.at:s.at]
			return nil
		case after != ',':
			return errSyntax
		}
	}
}

// punctuation consumes and returns the next byte that is not white space.
func (s *stringReader) punctuation() (byte, error) {
	for {
		for s.at < len(s.block) {
			c := s.block[s.at]
			s.at++
			if !isSpace(c) {
				return c, nil
			}
		}
		if err := s.more(); err != nil {
			return 0, err
		}
	}
}

func (s *stringReader) entry() error {
	if quote, err := s.punctuation(); err != nil {
		return err
	} else if quote != '"' {
		return errSyntax
	}
	for length := 0; ; {
		text := s.block[s.at:]
		quote := bytes.IndexByte(text[length:], '"')
		if quote < 0 {
			length = len(text)
			if err := s.more(); err != nil {
				return err
			}
			continue
		}
		length += quote
		backslashes := 0
		for backslashes < length && text[length-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			s.strings.spans = append(s.strings.spans, span{uint32(len(s.strings.blocks) - 1), uint32(s.at), uint32(s.at + length)})
			s.at += length + 1
			return nil
		}
		length++
	}
}

// more reads on. When the block is full, what is not yet accounted for moves to a new one.
func (s *stringReader) more() error {
	if len(s.block) == cap(s.block) {
		unfinished := s.block[s.at:]
		if len(unfinished) > longestString {
			return damaged("one of its strings is longer than any that V8 can hold")
		}
		size := min(max(2*cap(s.block), firstBlockSize), largestBlockSize)
		if left := s.in.remaining(); left >= 0 {
			size = int(min(left+1, largestBlockSize))
		}
		block := column.Make[byte](len(unfinished) + max(size, len(unfinished)))
		s.strings.blocks = append(s.strings.blocks, block)
		s.block, s.at = block[:copy(block, unfinished)], 0
	}
	filled := len(s.block)
	n, err := s.in.fill(s.block[filled:min(filled+chunkSize, cap(s.block))])
	if err == nil && n == 0 {
		return cutOff("it ends after %s strings", grouped(s.strings.Len()))
	}
	s.block = s.block[:filled+n]
	return err
}
