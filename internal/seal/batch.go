package seal

import (
	"bytes"
	"crypto/sha256"
)

// A Batch is a run of consecutive sealed records under one Merkle root.
type Batch struct {
	Records []Record
	Tree    *Tree
	// Shares holds the records' shares of the [OriginalSeed], packed. Only
	// [Header.Seal] sets it, and only if the header says Original.
	Shares []byte

	encoded []byte
}

// A Summary is what an anchor must say of a batch.
type Summary struct {
	First, Records, Entities int
	Root, HashesDigest       []byte
}

// Seal seals the contents as records numbered from first. seeds holds [Size]
// bytes for each, which must be random and never be used again.
func (h *Header) Seal(first int, seeds []byte, contents []Content) *Batch {
	size := 12
	for _, c := range contents {
		size += 256 + len(c.Raw) + len(c.Raw)/8 + 224*len(c.Values)
	}
	b := &Batch{Records: make([]Record, len(contents))}
	out := appendCount(appendNumber(make([]byte, 0, size), first), len(contents))

	var s sealer
	digest := h.Digest()
	leaves := make([][]byte, len(contents))
	for i, c := range contents {
		start := len(out)
		out = s.appendRecord(out, h.place(first+i), seeds[i*Size:(i+1)*Size], c)
		r := parseRecord(&cursor{rest: out[start:]}, first+i)
		b.Records[i], leaves[i] = r, leafHash(digest, r.Number, r.Hashes, r.SectionsDigest())
		out = append(out, leaves[i][:checkSize]...)
		if h.Original {
			b.Shares = append(b.Shares, share(s.keys)...)
		}
	}
	b.encoded, b.Tree = out, newTree(leaves)
	return b
}

func parseRecord(c *cursor, number int) Record {
	r := Record{Number: number, Hashes: c.take(c.items(Size) * Size)}
	sections := c.rest
	for range c.items(Size + 4) {
		c.take(Size)
		c.field()
	}
	r.sections = sections[:len(sections)-len(c.rest)]
	return r
}

// parseBatch decodes a batch and rebuilds its tree.
func parseBatch(header [Size]byte, encoded []byte) (*Batch, error) {
	c := cursor{rest: encoded}
	first, count := c.number(), c.items(8+checkSize)
	if count == 0 {
		return nil, Invalidf(NoRecord, "a batch is damaged")
	}
	b := &Batch{Records: make([]Record, count), encoded: encoded}
	leaves := make([][]byte, count)
	for i := range count {
		r := parseRecord(&c, first+i)
		b.Records[i], leaves[i] = r, leafHash(header, r.Number, r.Hashes, r.SectionsDigest())
		if !bytes.Equal(c.take(checkSize), leaves[i][:checkSize]) {
			return nil, Invalidf(r.Number, "it was changed, moved or removed after sealing")
		}
	}
	if len(c.rest) > 0 {
		return nil, Invalidf(first+count, "it is not part of its batch")
	}
	b.Tree = newTree(leaves)
	return b, nil
}

// Hashes returns the entity hashes of all records, packed.
func (b *Batch) Hashes() []byte {
	size := 0
	for i := range b.Records {
		size += len(b.Records[i].Hashes)
	}
	packed := make([]byte, 0, size)
	for i := range b.Records {
		packed = append(packed, b.Records[i].Hashes...)
	}
	return packed
}

// Summary returns the figures and digests that identify the batch.
func (b *Batch) Summary() Summary {
	s := Summary{First: b.Records[0].Number, Records: len(b.Records), Root: b.Tree.Root()}
	digest := sha256.New()
	for i := range b.Records {
		digest.Write(b.Records[i].Hashes)
		s.Entities += len(b.Records[i].Hashes) / Size
	}
	s.HashesDigest = digest.Sum(nil)
	return s
}

// Equal reports whether both summaries are of the same batch.
func (s Summary) Equal(t Summary) bool {
	return s.First == t.First && s.Records == t.Records && s.Entities == t.Entities &&
		bytes.Equal(s.Root, t.Root) && bytes.Equal(s.HashesDigest, t.HashesDigest)
}
