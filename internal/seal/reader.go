package seal

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"strings"
)

// A Reader reads a sealed file one batch at a time. It checks that the file is
// consistent in itself; the caller compares each [Summary] with its anchor.
type Reader struct {
	Header *Header
	// Receipts is set once Next has returned [io.EOF].
	Receipts [][]byte

	r      io.Reader
	digest [Size]byte
	// next is the number of the record that must come next, or NoRecord at the start.
	next int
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

	sr := &Reader{r: r, next: NoRecord}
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
	sr.digest = sr.Header.Digest()
	return sr, nil
}

// Next returns the next batch, or [io.EOF] at the proper end of the file.
func (r *Reader) Next() (*Batch, error) {
	kind, payload, err := r.frame()
	switch {
	case err != nil:
		return nil, err
	case kind == frameReceipts && r.next != NoRecord:
		return nil, r.finish(payload)
	case kind != frameBatch:
		return nil, Invalidf(r.next, "the file is damaged where a batch should start")
	}
	b, err := parseBatch(r.digest, payload)
	if err != nil {
		return nil, err
	}
	first := b.Records[0].Number
	if r.next == NoRecord {
		r.next = min(first, 1)
	}
	if first != r.next {
		return nil, Invalidf(r.next, "record %d stands in its place", first)
	}
	r.next += len(b.Records)
	return b, nil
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
