package seal

import (
	"crypto/sha256"

	"sealbook/internal/entity"
)

// A Header is the public part of a sealed file. Apart from the format and
// encoding, nothing in it depends on the document.
type Header struct {
	Owner    string
	Document string
	Format   string
	Encoding string
	// Model names the detector, and Types lists what it can find beyond the built-in types.
	Model string
	Types []string
	// Original says that the records are a rendering of a workbook or PDF, and
	// that one more record follows them with the file itself.
	Original bool
}

func (h *Header) fields() []*string {
	return []*string{&h.Owner, &h.Document, &h.Format, &h.Encoding, &h.Model}
}

func (h *Header) encode() []byte {
	var b []byte
	for _, field := range h.fields() {
		b = appendField(b, *field)
	}
	b = appendCount(b, len(h.Types))
	for _, t := range h.Types {
		b = appendField(b, t)
	}
	if h.Original {
		return append(b, 1)
	}
	return append(b, 0)
}

func parseHeader(b []byte) (*Header, error) {
	c := cursor{rest: b}
	h := new(Header)
	for _, field := range h.fields() {
		*field = string(c.field())
	}
	for range c.items(4) {
		h.Types = append(h.Types, string(c.field()))
	}
	flag := c.integer(1)
	if c.bad || flag > 1 || len(c.rest) > 0 || len(h.Types) > entity.MaxTypes {
		return nil, Invalidf(NoRecord, "the header is damaged")
	}
	h.Original = flag == 1
	return h, nil
}

// Digest is the hash through which every leaf covers the header.
func (h *Header) Digest() [Size]byte { return sha256.Sum256(h.encode()) }

func (h *Header) place(record int) place { return place{h.Owner, h.Document, record} }
