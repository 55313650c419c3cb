package seal

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/transparency-dev/merkle/rfc6962"

	"sealbook/internal/entity"
)

// Content is a record before sealing.
type Content struct {
	Raw []byte
	// Values ascend and do not overlap. An index is the entity's position.
	Values []Value
}

// A Value is an entity, and the range of the record's bytes that spells it.
type Value struct {
	Type, Path, Text string
	Start, End       int
	// StandIn takes the range's place for a reader who has the body but not this type.
	StandIn []byte
}

// A Record is a sealed record. Its slices point into its batch.
type Record struct {
	Number int
	// Hashes holds the entity hashes, packed in order of position.
	Hashes []byte
	// sections is the encoded list of commitments and ciphertexts.
	sections []byte
}

// checkSize is how much of its leaf hash a record carries. It proves nothing,
// since the root does that; it lets a failed verification name the record.
const checkSize = 8

// SectionsDigest stands for the record's ciphertexts and key commitments in its leaf.
func (r *Record) SectionsDigest() [Size]byte { return sha256.Sum256(r.sections) }

func leafHash(header [Size]byte, number int, hashes []byte, sections [Size]byte) []byte {
	b := make([]byte, 0, 128+len(hashes))
	b = appendField(b, labelLeaf)
	b = append(b, header[:]...)
	b = appendNumber(b, number)
	b = appendField(b, hashes)
	return rfc6962.DefaultHasher.HashLeaf(append(b, sections[:]...))
}

// A sealer holds the buffers that the records of a batch reuse.
type sealer struct {
	keys      []sectionKey
	plaintext []byte
}

// appendRecord seals c and appends its hashes and sections to dst. It leaves
// the record's keys in s.keys, in the order of the sections.
func (s *sealer) appendRecord(dst []byte, p place, seed []byte, c Content) []byte {
	s.keys = s.keys[:0]
	fromSeed := newExpander(seed)
	s.key(p, &fromSeed, entity.Body)
	dst = appendCount(dst, len(c.Values))
	for position, v := range c.Values {
		hash := EntityHash(s.key(p, &fromSeed, v.Type).salt(position), v.Type, v.Path, position, v.Text)
		dst = append(dst, hash[:]...)
	}

	// The order of the commitments is random, so it says nothing of the types.
	slices.SortFunc(s.keys, func(a, b sectionKey) int { return bytes.Compare(a.commitment[:], b.commitment[:]) })
	dst = appendCount(dst, len(s.keys))
	for i := range s.keys {
		k := &s.keys[i]
		if k.keyType == entity.Body {
			s.plaintext = pad(appendBody(s.plaintext[:0], c))
		} else {
			s.plaintext = pad(appendValues(s.plaintext[:0], c, k.keyType))
		}
		dst = append(dst, k.commitment[:]...)
		dst = k.encrypt(appendCount(dst, len(s.plaintext)+tagSize), s.plaintext)
	}
	return dst
}

// key returns the record's key of a type, deriving it on first use.
func (s *sealer) key(p place, fromSeed *expander, keyType string) *sectionKey {
	for i := range s.keys {
		if s.keys[i].keyType == keyType {
			return &s.keys[i]
		}
	}
	s.keys = append(s.keys, newSectionKey(p, keyType, fromSeed.typeKey(p, keyType)))
	return &s.keys[len(s.keys)-1]
}

// appendBody writes the text around the entities, and their stand-ins. It holds
// neither an entity nor its length.
func appendBody(b []byte, c Content) []byte {
	at := 0
	for _, v := range c.Values {
		b = appendField(b, c.Raw[at:v.Start])
		b = appendField(b, v.StandIn)
		at = v.End
	}
	return appendField(b, c.Raw[at:])
}

// appendValues writes the entities of one type. The spelling is left empty
// where it equals the value.
func appendValues(b []byte, c Content, entityType string) []byte {
	n := 0
	for i := range c.Values {
		if c.Values[i].Type == entityType {
			n++
		}
	}
	b = appendCount(b, n)
	for position := range c.Values {
		v := &c.Values[position]
		if v.Type != entityType {
			continue
		}
		spelling := c.Raw[v.Start:v.End]
		if string(spelling) == v.Text {
			spelling = nil
		}
		b = appendField(appendField(appendField(appendCount(b, position), v.Path), v.Text), spelling)
	}
	return b
}
