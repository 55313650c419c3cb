package model

import (
	"hash/maphash"
	"strings"
	"sync"
	"sync/atomic"

	"sealbook/internal/entity"
)

// A cache remembers the spans of short values, which the rows of a table
// repeat. A value has one slot and takes it over, so memory is bounded and no
// lock is needed. A nil cache remembers nothing.
type cache struct {
	slots func() []atomic.Pointer[cached]
}

// newCache allocates on first use, since a detector for one request seldom sees a table.
func newCache() *cache {
	return &cache{sync.OnceValue(func() []atomic.Pointer[cached] { return make([]atomic.Pointer[cached], 1<<15) })}
}

type cached struct {
	field Field
	spans []span
}

const longestCached = 160

var cacheSeed = maphash.MakeSeed()

// slot returns the place of a field and what it is known by, or nil if it is not worth keeping.
func (c *cache) slot(f Field) (*atomic.Pointer[cached], Field) {
	plainText := f.Path == ""
	if c == nil || plainText || f.Kind == entity.Typed || len(f.Text) > longestCached || len(f.Label) > longestCached {
		return nil, f
	}
	f.Path = ""
	slots := c.slots()
	return &slots[maphash.Comparable(cacheSeed, f)%uint64(len(slots))], f
}

func (c *cache) get(f Field) ([]span, bool) {
	if slot, key := c.slot(f); slot != nil {
		if entry := slot.Load(); entry != nil && entry.field == key {
			return entry.spans, true
		}
	}
	return nil, false
}

func (c *cache) put(f Field, spans []span) {
	if slot, key := c.slot(f); slot != nil {
		// The strings may be slices of a large record, which the cache must not keep alive.
		key.Text, key.Label = strings.Clone(key.Text), strings.Clone(key.Label)
		slot.Store(&cached{key, spans})
	}
}
