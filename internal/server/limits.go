package server

import (
	"io"
	"net/http"
	"runtime"
	"time"
)

const (
	// maxHeldBytes bounds what is read into memory whole: the JSON of Presidio's routes, a form field or a policy.
	maxHeldBytes = 16 << 20
	// A body is large past largeBodyBytes. Few are under way at once, since each may hold many times its size.
	largeBodyBytes = 1 << 20
	// stallTime is how long a client may send or accept nothing, while it holds a slot.
	stallTime = 30 * time.Second
	// lingerTime is how long the rest of a refused body is read.
	lingerTime = 5 * time.Second
)

func maxLargeBodies() int { return max(8, 2*runtime.GOMAXPROCS(0)) }

var errBusy = refuse(http.StatusTooManyRequests, "busy", "the service is at its limit of requests; try again shortly")

func tooLarge(limit int64) *problem {
	return refuse(http.StatusRequestEntityTooLarge, "too_large", "the body is over the limit of %d bytes", limit)
}

// slots is a semaphore that refuses and does not queue.
type slots chan struct{}

func (s slots) take() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s slots) give() { <-s }

// A body reads a request within the limits. Where the request declares its
// length they apply before the first byte is read, and else as they are crossed.
type body struct {
	source  io.Reader
	control *http.ResponseController
	large   slots

	declared, limit, read int64
	isLarge, ended        bool
	failure               *problem
}

func (s *Server) newBody(c *call) *body {
	length := c.request.ContentLength
	return &body{source: c.request.Body, control: c.control, large: s.largeBodies, declared: length, limit: s.config.MaxBody, ended: length == 0}
}

func (b *body) Read(p []byte) (n int, err error) {
	if b.checkSize(); b.failure == nil && !b.ended {
		_ = b.control.SetReadDeadline(time.Now().Add(stallTime)) // a dead connection fails the read
		n, err = b.source.Read(p)
		b.read += int64(n)
		if b.ended = err == io.EOF; err != nil && !b.ended {
			b.failure = refuse(http.StatusBadRequest, "bad_request", "the body stopped before its end")
		}
		b.checkSize()
	}
	switch {
	case b.failure != nil:
		return 0, b.failure
	case b.ended:
		return n, io.EOF
	}
	return n, nil
}

func (b *body) checkSize() {
	switch size := max(b.declared, b.read); {
	case b.failure != nil:
	case size > b.limit:
		b.failure = tooLarge(b.limit)
	case size > largeBodyBytes && !b.isLarge:
		if b.isLarge = b.large.take(); !b.isLarge {
			b.failure = errBusy
		}
	}
}

// mayBeLarge is true of a body that declares no length.
func (b *body) mayBeLarge() bool { return b.declared < 0 || b.declared > largeBodyBytes }

// all reads the body into memory.
func (b *body) all() ([]byte, error) {
	b.limit = min(b.limit, maxHeldBytes)
	return io.ReadAll(b)
}

func (b *body) release() {
	if b.isLarge {
		b.large.give()
	}
}

// linger reads on for a while after a refusal has been sent. Many clients look
// at the response only when they have sent all, and would see a broken connection instead.
func (b *body) linger() {
	_ = b.control.SetReadDeadline(time.Now().Add(lingerTime))
	_, _ = io.Copy(io.Discard, b.source)
}

// readHeld reads into memory a part of a request.
func readHeld(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxHeldBytes+1))
	if len(data) > maxHeldBytes {
		return nil, tooLarge(maxHeldBytes)
	}
	return data, err
}
