package ner

import (
	"maps"
	"slices"
)

// A table maps hashes to values by open addressing. It is a flat slice, so a
// model's file holds it ready for use. A slot has a value in its low bits and
// 30 bits of the hash above, which a wrong key matches once in about 10⁸ look-ups.
type table []uint64

const valueBits = 34

// newTable returns a table of the entries. Their values are not zero.
func newTable(entries map[uint64]uint64) table {
	t := make(table, len(entries)*5/4+1)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		i := t.home(key)
		for t[i] != 0 {
			i = (i + 1) % len(t)
		}
		t[i] = key<<valueBits | entries[key]
	}
	return t
}

func (t table) home(key uint64) int { return int((key >> 32) * uint64(len(t)) >> 32) }

// get returns the value of key, or zero.
func (t table) get(key uint64) uint64 {
	i := t.home(key)
	for range t {
		slot := t[i]
		if slot == 0 {
			break
		}
		if value := slot ^ key<<valueBits; value < 1<<valueBits {
			return value
		}
		if i++; i == len(t) {
			i = 0
		}
	}
	return 0
}
