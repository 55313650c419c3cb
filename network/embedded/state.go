package embedded

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"

	"go.etcd.io/bbolt"
)

// inlineBytes bounds a public value that stays in the index. bbolt rewrites a
// value whenever one of its neighbours changes.
const inlineBytes = 2048

// A stateKey names a public value, or one in a collection.
type stateKey struct{ collection, key string }

func (k stateKey) bytes() []byte { return []byte(k.collection + "\x00" + k.key) }

// A record is the index's entry for one key.
//
// Private values lie in the values file, where each has one place that can be
// overwritten. In bbolt a purged value would live on in the free pages.
type record struct {
	recordHeader
	// policy is the key-level endorsement policy.
	policy []byte
	// inline is the value, unless Length says that it is in the values file.
	inline []byte
}

type recordHeader struct {
	// Block is the key's version. It is zero for a key that does not exist.
	Block          uint64
	Offset, Length uint64
	Hash           [sha256.Size]byte
	PolicyLength   uint32
}

func (r *record) marshal() []byte {
	r.PolicyLength = uint32(len(r.policy))
	out, _ := binary.Append(nil, binary.BigEndian, &r.recordHeader)
	return append(append(out, r.policy...), r.inline...)
}

// parseRecord copies out of bbolt's memory. On a corrupt record it panics, as bbolt does.
func parseRecord(data []byte) (r record) {
	if data == nil {
		return r
	}
	n, err := binary.Decode(data, binary.BigEndian, &r.recordHeader)
	if err != nil {
		panic(err)
	}
	rest := bytes.Clone(data[n:])
	r.policy, r.inline = rest[:r.PolicyLength], rest[r.PolicyLength:]
	return r
}

func (s *snapshot) record(key stateKey) record {
	return parseRecord(s.tx.Bucket(stateBucket).Get(key.bytes()))
}

// A rangeCursor walks the keys of one collection, or the public ones, in order.
type rangeCursor struct {
	cursor     *bbolt.Cursor
	prefix     []byte
	end        string
	key, value []byte
}

// seek returns a cursor from start up to end, or to the last key if end is empty.
func (s *snapshot) seek(collection, start, end string) *rangeCursor {
	c := &rangeCursor{cursor: s.tx.Bucket(stateBucket).Cursor(), prefix: stateKey{collection, ""}.bytes(), end: end}
	c.key, c.value = c.cursor.Seek(stateKey{collection, start}.bytes())
	return c
}

func (c *rangeCursor) valid() bool {
	return bytes.HasPrefix(c.key, c.prefix) && (c.end == "" || c.name() < c.end)
}
func (c *rangeCursor) name() string { return string(c.key[len(c.prefix):]) }
func (c *rangeCursor) next()        { c.key, c.value = c.cursor.Next() }

// value returns a record's value, or nil if there is none.
func (s *snapshot) value(r record) ([]byte, error) {
	if r.Block == 0 {
		return nil, nil
	}
	value := r.inline
	if r.Length > 0 {
		if end := s.meta(endKey); r.Length > end || r.Offset > end-r.Length {
			return nil, damaged(s.dir, "%s is corrupt", indexFile)
		}
		value = make([]byte, r.Length)
		if _, err := s.values.ReadAt(value, int64(r.Offset)); err != nil {
			return nil, err
		}
	}
	if sha256.Sum256(value) != r.Hash {
		return nil, damaged(s.dir, "a value written in block %d is corrupt", r.Block)
	}
	return value, nil
}

// apply makes a valid transaction's writes those of block. The values reach the
// disk before the index that points to them.
func (s *snapshot) apply(block uint64, effects *effects) error {
	start := s.meta(endKey)
	var appended []byte
	for _, key := range effects.writtenKeys() {
		r := s.record(key)
		if policy, ok := effects.policies[key]; ok {
			r.policy = policy
		}
		value, written := effects.writes[key]
		if written && key.collection != "" && r.Length > 0 {
			if err := s.tx.Bucket(scrubBucket).Put(number(r.Offset), number(r.Length)); err != nil {
				return err
			}
		}
		switch {
		case len(value) == 0 && (written || r.Block == 0):
			if err := s.tx.Bucket(stateBucket).Delete(key.bytes()); err != nil {
				return err
			}
			continue
		case written && key.collection == "" && len(value) <= inlineBytes:
			r.Offset, r.Length, r.inline, r.Hash = 0, 0, value, sha256.Sum256(value)
		case written:
			r.Offset, r.Length, r.inline, r.Hash = start+uint64(len(appended)), uint64(len(value)), nil, sha256.Sum256(value)
			appended = append(appended, value...)
		}
		r.Block = block
		if err := s.tx.Bucket(stateBucket).Put(key.bytes(), r.marshal()); err != nil {
			return err
		}
	}
	return s.appendValues(start, appended)
}

func (s *snapshot) appendValues(start uint64, data []byte) error {
	// Whatever lies past the end is from a transaction that never committed.
	if err := s.values.Truncate(int64(start)); err != nil {
		return err
	}
	if _, err := s.values.WriteAt(data, int64(start)); err != nil {
		return err
	}
	if err := s.values.Sync(); err != nil {
		return err
	}
	return s.setMeta(endKey, start+uint64(len(data)))
}

// unscrubbed reports whether a replaced or purged private value is still on disk.
func (s *snapshot) unscrubbed() bool {
	first, _ := s.tx.Bucket(scrubBucket).Cursor().First()
	return first != nil
}

// scrub overwrites those values. It runs only after the commit that gave them
// up, and again after a crash, since their list is part of that commit.
func (s *snapshot) scrub() error {
	err := s.tx.Bucket(scrubBucket).ForEach(func(k, v []byte) error {
		offset, length := binary.BigEndian.Uint64(k), binary.BigEndian.Uint64(v)
		if end := s.meta(endKey); length > end || offset > end-length {
			return damaged(s.dir, "%s is corrupt", indexFile)
		}
		_, err := s.values.WriteAt(make([]byte, length), int64(offset))
		return err
	})
	if err != nil {
		return err
	}
	if err := s.values.Sync(); err != nil {
		return err
	}
	if err := s.tx.DeleteBucket(scrubBucket); err != nil {
		return err
	}
	_, err = s.tx.CreateBucket(scrubBucket)
	return err
}
