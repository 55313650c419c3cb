package seal

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The formats are made of three things, each with one encoding: a count (4
// bytes, big-endian), a number (8 bytes) and a field (a count, then that many bytes).

func appendCount(b []byte, n int) []byte { return binary.BigEndian.AppendUint32(b, uint32(n)) }

func appendNumber(b []byte, n int) []byte { return binary.BigEndian.AppendUint64(b, uint64(n)) }

func appendField[T string | []byte](b []byte, field T) []byte {
	return append(appendCount(b, len(field)), field...)
}

// A cursor reads what the append functions write. After a read past the end it
// gives zero values, so that a caller checks bad once.
type cursor struct {
	rest []byte
	bad  bool
}

func (c *cursor) take(n int) []byte {
	if c.bad || n > len(c.rest) {
		c.bad = true
		return nil
	}
	out := c.rest[:n:n]
	c.rest = c.rest[n:]
	return out
}

// integer reads a big-endian integer of the given width that fits 31 bits.
func (c *cursor) integer(width int) int {
	var n uint64
	for _, b := range c.take(width) {
		n = n<<8 | uint64(b)
	}
	if n > math.MaxInt32 {
		c.bad = true
		return 0
	}
	return int(n)
}

func (c *cursor) count() int    { return c.integer(4) }
func (c *cursor) number() int   { return c.integer(8) }
func (c *cursor) field() []byte { return c.take(c.count()) }

// items reads a count of things that take at least size bytes each, so that a
// forged count cannot make the reader allocate more than the input is worth.
func (c *cursor) items(size int) int {
	n := c.count()
	if n > len(c.rest)/size {
		c.bad = true
		return 0
	}
	return n
}

// paddedSize is the length to which a plaintext of n bytes is filled with
// zeros. Short ones, whose length says most, go to a power of two from 128; long
// ones follow Padmé (Nikitin et al., 2019), which costs at most 7% from there.
func paddedSize(n int) int {
	if n <= 4096 {
		return max(128, 1<<bits.Len(uint(max(n, 1)-1)))
	}
	exponent := bits.Len(uint(n)) - 1
	mask := 1<<(exponent-bits.Len(uint(exponent))) - 1
	return (n + mask) &^ mask
}

func pad(plaintext []byte) []byte {
	return append(plaintext, make([]byte, paddedSize(len(plaintext))-len(plaintext))...)
}
