package seal

import (
	"bytes"

	"sealbook/internal/entity"
)

// Opened is what a set of keys reveals of a record.
type Opened struct {
	// Entities has an element for each position, with an empty Type where it stays sealed.
	Entities []Entity
	// Gaps holds the bytes before each entity and after the last. It is nil
	// without the body's key.
	Gaps [][]byte
	// Share is set if every section was opened. See [OriginalSeed].
	Share []byte
}

// An Entity is one position of an opened record.
type Entity struct {
	Type, Path, Text string
	Salt             [Size]byte
	// Raw is how the document spells the entity, or its stand-in while it is sealed.
	Raw []byte
}

// Open decrypts the sections of r that the keys fit, and checks each entity
// against its hash. keys[i] is the key of types[i].
func (h *Header) Open(r *Record, types []string, keys [][Size]byte) (*Opened, error) {
	derived := make([]sectionKey, len(keys))
	for i, key := range keys {
		derived[i] = newSectionKey(h.place(r.Number), types[i], key)
	}

	o := &Opened{Entities: make([]Entity, len(r.Hashes)/Size)}
	c := cursor{rest: r.sections}
	sections := c.count()
	used := make([]sectionKey, 0, len(keys))
	for range sections {
		commitment, ciphertext := c.take(Size), c.field()
		for i := range derived {
			k := &derived[i]
			if !bytes.Equal(k.commitment[:], commitment) {
				continue
			}
			plaintext, err := k.decrypt(ciphertext)
			if err != nil || !o.read(k, plaintext, r.Hashes) {
				return nil, Invalidf(r.Number, "its %s section does not match the anchored hashes", k.keyType)
			}
			used = append(used, *k)
			break
		}
	}

	// Every record has a body. Without this check a wrong key would pass for a
	// type that the record does not have.
	for _, t := range types {
		if t == entity.Body && o.Gaps == nil {
			return nil, Invalidf(r.Number, "the released keys do not open it")
		}
	}
	if len(used) == sections {
		for _, e := range o.Entities {
			if e.Type == "" {
				return nil, Invalidf(r.Number, "one of its hashes has no entity")
			}
		}
		o.Share = share(used)
	}
	return o, nil
}

// read takes in one section, and reports whether it is well formed and true to the hashes.
func (o *Opened) read(k *sectionKey, plaintext, hashes []byte) bool {
	c := cursor{rest: plaintext}
	if k.keyType == entity.Body {
		o.Gaps = make([][]byte, 0, len(o.Entities)+1)
		for i := range o.Entities {
			o.Gaps = append(o.Gaps, c.field())
			if standIn := c.field(); o.Entities[i].Type == "" {
				o.Entities[i].Raw = standIn
			}
		}
		o.Gaps = append(o.Gaps, c.field())
		return !c.bad
	}
	for range c.items(16) {
		position, path, text, raw := c.count(), c.field(), c.field(), c.field()
		if c.bad || position >= len(o.Entities) {
			return false
		}
		if len(raw) == 0 {
			raw = text
		}
		e := Entity{Type: k.keyType, Path: string(path), Text: string(text), Salt: k.salt(position), Raw: raw}
		if EntityHash(e.Salt, e.Type, e.Path, position, e.Text) != [Size]byte(hashes[position*Size:]) {
			return false
		}
		o.Entities[position] = e
	}
	return !c.bad
}
