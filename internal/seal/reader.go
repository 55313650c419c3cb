package seal

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"iter"
	"runtime"
	"strings"

	"sealbook/internal/ordered"
)

// A Reader reads a sealed file one batch at a time. It checks that the file is
// consistent in itself; the caller compares each [Summary] with its anchor.
type Reader struct {
	Header *Header
	// Receipts is set once [Reader.Batches] has reached the end.
	Receipts [][]byte

	r io.Reader
}

// NewReader reads the header of a sealed file.
func NewReader(r io.Reader) (*Reader, error) {
	line := make([]byte, len(magic))
	n, err := io.ReadFull(r, line)
	switch {
	case err != nil && !endsEarly(err):
		return nil, err
	case !strings.HasPrefix(string(line[:n]), magicPrefix):
		return nil, Invalidf(NoRecord, "it is not a sealed file")
	case string(line) != magic:
		return nil, Invalidf(NoRecord, "it is damaged, or in a format that needs a later Sealbook")
	}

	sr := &Reader{r: r}
	kind, payload, err := sr.frame()
	if err != nil {
		return nil, err
	}
	if kind != frameHeader {
		return nil, Invalidf(NoRecord, "the header is missing")
	}
	if sr.Header, err = parseHeader(payload); err != nil {
		return nil, err
	}
	return sr, nil
}

// Batches yields the rest of the file, in order, and hashes some batches ahead
// on all cores. It ends without an error only at the proper end of the file.
func (r *Reader) Batches(ctx context.Context) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		digest, next := r.Header.Digest(), NoRecord
		parse := func(_ context.Context, payload []byte) (*Batch, error) { return parseBatch(digest, payload) }
		for b, err := range ordered.Map(ctx, runtime.GOMAXPROCS(0)+1, r.payloads, parse) {
			if err == nil && next == NoRecord {
				next = min(b.Records[0].Number, 1)
			}
			if errors.Is(err, errNoBatch) {
				err = Invalidf(next, "the file is damaged where a batch should start")
			} else if err == nil && b.Records[0].Number != next {
				b, err = nil, Invalidf(next, "record %d stands in its place", b.Records[0].Number)
			}
			if !yield(b, err) || err != nil {
				return
			}
			next += len(b.Records)
		}
	}
}

var errNoBatch = errors.New("a frame is not a batch")

// payloads yields the encoded batches, and then reads the receipts.
func (r *Reader) payloads(yield func([]byte, error) bool) {
	for first := true; ; first = false {
		kind, payload, err := r.frame()
		switch {
		case err == nil && kind == frameReceipts && !first:
			if err = r.finish(payload); err == io.EOF {
				return
			}
		case err == nil && kind != frameBatch:
			err = errNoBatch
		}
		if !yield(payload, err) || err != nil {
			return
		}
	}
}

func (r *Reader) finish(payload []byte) error {
	c := cursor{rest: payload}
	for range c.items(4) {
		r.Receipts = append(r.Receipts, c.field())
	}
	sum := sha256.Sum256(payload[:len(payload)-len(c.rest)])
	if c.bad || !bytes.Equal(c.rest, sum[:]) {
		return Invalidf(NoRecord, "its receipts are damaged")
	}
	_, err := io.ReadFull(r.r, make([]byte, 1))
	if err == nil {
		return Invalidf(NoRecord, "something was added after its end")
	}
	return err
}

// trustedSize is how much memory a frame's stated length can claim before the bytes arrive.
const trustedSize = 16 << 20

func (r *Reader) frame() (kind byte, payload []byte, err error) {
	var head [5]byte
	if _, err = io.ReadFull(r.r, head[:]); err == nil {
		c := cursor{rest: head[1:]}
		size := c.count()
		if c.bad {
			return 0, nil, Invalidf(NoRecord, "a frame's length is damaged")
		}
		buf := bytes.NewBuffer(make([]byte, 0, min(size, trustedSize)+bytes.MinRead))
		_, err = io.CopyN(buf, r.r, int64(size))
		payload = buf.Bytes()
	}
	if endsEarly(err) {
		err = Invalidf(NoRecord, "the file ends early")
	}
	return head[0], payload, err
}

func endsEarly(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
