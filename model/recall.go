package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sealbook/internal/entity"
)

// Values of these lengths in bytes are looked for again. Shorter ones recur by
// chance, and the limit keeps the search linear in the text.
const shortestValue, longestValue = 3, 160

// values indexes the entities of one record by their text, with ASCII letters in lower case.
type values struct {
	spans map[string]span
	// lengths lists the lengths of the values by their first bytes, which starts filters at a glance.
	lengths map[string][]int
	starts  [1 << 12]bool
}

// recall adds to a record's spans the other places where their values stand.
func recall(record []cell) {
	if !slices.ContainsFunc(record, func(c cell) bool { return c.isOpen() }) {
		return
	}
	var v values
	for i := range record {
		for _, s := range record[i].spans {
			v.add(record[i].Text[s.start:s.end], s)
		}
	}
	if len(v.spans) == 0 {
		return
	}
	for i := range record {
		if c := &record[i]; c.isOpen() {
			if again := v.find(c); len(again) > 0 {
				c.spans = resolve(c.Text, append(again, c.spans...))
			}
		}
	}
}

// isOpen reports whether a cell is free text that could hold one more entity.
func (c *cell) isOpen() bool {
	whole := len(c.spans) == 1 && c.spans[0].rank >= matched && c.spans[0].end-c.spans[0].start == len(c.Text)
	return c.Kind == entity.Free && len(c.Text) >= shortestValue && !whole
}

func (v *values) add(value string, s span) {
	if !isDistinctive(value, s) {
		return
	}
	if v.spans == nil {
		v.spans, v.lengths = make(map[string]span), make(map[string][]int)
	}
	key := lowerASCII(value)
	if old, ok := v.spans[key]; !ok || s.rank > old.rank || s.rank == old.rank && s.score > old.score {
		v.spans[key] = s
	}
	head := key[:shortestValue]
	if lengths := v.lengths[head]; !slices.Contains(lengths, len(key)) {
		v.lengths[head] = append(lengths, len(key))
	}
	v.starts[startHash(head)] = true
}

func startHash(text string) uint32 {
	return (uint32(text[0])<<16 | uint32(text[1])<<8 | uint32(text[2]) | 0x202020) * 0x9e3779b1 >> 20
}

// isDistinctive reports whether a value is sure and rare enough to mean the same wherever it stands.
func isDistinctive(value string, s span) bool {
	const sureName = 0.6
	if s.rank == guessed || s.score < sureName || len(value) < shortestValue || len(value) > longestValue {
		return false
	}
	if first, size := utf8.DecodeRuneInString(value); unicode.IsDigit(first) {
		return len(value) > shortestValue
	} else if size == len(value) {
		return false
	}
	return s.rank > learned || !isPlainWord(value)
}

// isPlainWord reports whether a text is one word in lower case.
func isPlainWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLower(r) })
}

// find returns the occurrences of the values in a cell that its spans do not have yet.
func (v *values) find(c *cell) []span {
	var again []span
	text, own := c.Text, c.spans
	key := make([]byte, 0, longestValue)
	for i := 0; i+shortestValue <= len(text); i++ {
		if !v.starts[startHash(text[i:])] || !isBoundary(text, i) {
			continue
		}
		for len(own) > 0 && own[0].end <= i {
			own = own[1:]
		}
		var best span
		key = appendLower(key[:0], text[i:i+shortestValue])
		for _, length := range v.lengths[string(key)] {
			end := i + length
			if end <= best.end || end > len(text) || !isBoundary(text, end) {
				continue
			}
			key = appendLower(key[:0], text[i:end])
			// "Apple" does not make "apple" a company.
			if s, ok := v.spans[string(key)]; ok && !isPlainWord(text[i:end]) {
				best = span{s.typ, i, end, s.score, learned}
			}
		}
		inside := len(own) > 0 && own[0].start <= i && own[0].end >= best.end &&
			(own[0].typ == best.typ || own[0].end-own[0].start > best.end-i)
		if best.end > 0 && !inside {
			again = append(again, best)
			i = best.end - 1
		}
	}
	return again
}

// isBoundary reports whether an offset is outside any word or number. Chinese has no such limits.
func isBoundary(text string, i int) bool {
	if i == 0 || i == len(text) {
		return true
	}
	if !utf8.RuneStart(text[i]) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(text[:i])
	next, _ := utf8.DecodeRuneInString(text[i:])
	return (!isWordPart(last) || !isWordPart(next)) && !isDecimalMark(text, i) && !isDecimalMark(text, i-1)
}

func isWordPart(r rune) bool {
	const firstIdeographic = '\u2e80'
	return unicode.IsDigit(r) || r < firstIdeographic && unicode.IsLetter(r)
}

func isDecimalMark(text string, i int) bool {
	isDigit := func(i int) bool { return i >= 0 && i < len(text) && text[i] >= '0' && text[i] <= '9' }
	return text[i] == '.' && isDigit(i-1) && isDigit(i+1)
}

func appendLower(dst []byte, text string) []byte {
	for _, b := range []byte(text) {
		if b >= 'A' && b <= 'Z' {
			b += 'a' - 'A'
		}
		dst = append(dst, b)
	}
	return dst
}

func lowerASCII(text string) string { return string(appendLower(make([]byte, 0, longestValue), text)) }
