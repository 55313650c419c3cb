package model

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"sealbook/model/rules"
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
	recalled             // as a value found elsewhere in the record
	learned              // by the network
	matched              // by a sure pattern
	declared             // by the format or the user
)

func fromRule(m rules.Match) span {
	s := span{m.Type, m.Start, m.End, m.Score, guessed}
	if m.Score >= rules.Sure {
		s.rank = matched
	}
	return s
}

// resolve turns candidates into spans that are in order and do not overlap. It reorders candidates.
func resolve(text string, candidates []span) []span {
	slices.SortFunc(candidates, func(a, b span) int { return a.start - b.start })
	var spans []span
	for len(candidates) > 0 {
		n, end := 1, candidates[0].end
		for ; n < len(candidates) && candidates[n].start < end; n++ {
			end = max(end, candidates[n].end)
		}
		spans = append(spans, settle(text, candidates[:n])...)
		candidates = candidates[n:]
	}
	return spans
}

// settle resolves one group of candidates that overlap.
func settle(text string, rivals []span) []span {
	slices.SortStableFunc(rivals, func(a, b span) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), (b.end-b.start)-(a.end-a.start), cmp.Compare(b.score, a.score))
	})
	var placed []span
	for _, s := range rivals {
		value := text[s.start:s.end]
		s.end = s.start + len(strings.TrimRightFunc(value, unicode.IsSpace))
		s.start += len(value) - len(strings.TrimLeftFunc(value, unicode.IsSpace))
		at, _ := slices.BinarySearchFunc(placed, s.start, func(p span, start int) int { return cmp.Compare(p.end, start+1) })
		if s.start < s.end && (at == len(placed) || placed[at].start >= s.end) {
			placed = slices.Insert(placed, at, s)
		}
	}
	return placed
}
