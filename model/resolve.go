package model

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"sealbook/internal/entity"
)

// A span is a candidate entity within one field.
type span struct {
	typ        string
	start, end int
	score      float32
	rank       rank
}

// A rank says how far a span's source is trusted. Of two spans that overlap, the higher rank wins.
type rank uint8

const (
	guessed  rank = iota // by a pattern that other things fit too
	learned              // by the network, or as a value found elsewhere in the record
	matched              // by a sure pattern
	taught               // by examples
	typed                // by the document's format
	declared             // by the user
)

// resolve turns candidates into spans that are in order and do not overlap. It reuses the slice.
func resolve(text string, candidates []span) []span {
	slices.SortStableFunc(candidates, func(a, b span) int { return a.start - b.start })
	spans := make([]span, 0, len(candidates))
	for len(candidates) > 0 {
		n, end := 1, candidates[0].end
		for ; n < len(candidates) && candidates[n].start < end; n++ {
			end = max(end, candidates[n].end)
		}
		if n > 1 {
			spans = append(spans, settle(text, candidates[:n], end)...)
		} else if s := candidates[0].trim(text, unicode.IsSpace); s.start < s.end {
			spans = append(spans, s)
		}
		candidates = candidates[n:]
	}
	return spans
}

// settle resolves a group of overlapping candidates that ends at end. They
// claim their text by rank, then length, then score. A pattern's match is whole
// or nothing, but a name, an address or a typed field keeps what is left of it.
func settle(text string, rivals []span, end int) []span {
	origin := rivals[0].start
	slices.SortStableFunc(rivals, func(a, b span) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), (b.end-b.start)-(a.end-a.start), cmp.Compare(b.score, a.score))
	})
	var placed []span
	owners := make([]string, end-origin) // the type that has each byte
	place := func(s span) {
		if s.start < s.end {
			placed = append(placed, s)
			for i := s.start; i < s.end; i++ {
				owners[i-origin] = s.typ
			}
		}
	}
	for _, s := range rivals {
		s = s.trim(text, unicode.IsSpace)
		if !slices.ContainsFunc(owners[s.start-origin:s.end-origin], func(typ string) bool { return typ != "" }) {
			place(s)
			continue
		}
		if s.rank != learned && s.rank != typed {
			continue
		}
		for i := s.start; i < s.end; i++ {
			rest := s
			for rest.start = i; i < s.end && owners[i-origin] == ""; {
				i++
			}
			rest.end = i
			// What is left of an amount or a date is often just the word before it.
			if rest = rest.trim(text, isMark); s.rank == typed || !isMeasure(s.typ) || saysMore(s.typ, text[rest.start:rest.end]) {
				place(rest)
			}
		}
	}
	slices.SortFunc(placed, func(a, b span) int { return a.start - b.start })
	return placed
}

// trim drops characters from both ends of a span. It may leave it empty.
func (s span) trim(text string, drop func(rune) bool) span {
	value := strings.TrimLeftFunc(text[s.start:s.end], drop)
	s.start = s.end - len(value)
	s.end = s.start + len(strings.TrimRightFunc(value, drop))
	return s
}

// saysMore reports whether the rest of a measure holds a number or, as 傍晚 does, a part of a Chinese date.
func saysMore(typ, rest string) bool {
	return strings.ContainsFunc(rest, func(r rune) bool { return unicode.IsNumber(r) || typ == entity.DateTime && unicode.Is(unicode.Han, r) })
}

func isMark(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
