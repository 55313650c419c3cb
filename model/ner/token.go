package ner

import (
	"math/bits"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Token is a run of letters, a run of digits, or any other single character,
// Han included. Start and End are byte offsets.
type Token struct {
	Start, End int
	// hash identifies the token without regard to case or width.
	hash uint64
	// head and tail hold its first and last four characters, folded likewise.
	head, tail    uint64
	length        uint8 // in characters, up to 255
	kind          kind
	letterCase    letterCase
	before, after gap
}

type kind uint8

const (
	symbol kind = iota
	letters
	digits
	han
	space
	mark // an accent or an invisible joiner, which belongs to the character before it
)

type letterCase uint8

const (
	lower letterCase = iota
	title
	upper
	mixed
)

// A gap is the space between two tokens. The ends of a text count as line breaks.
type gap uint8

const (
	noGap gap = iota
	oneSpace
	wideGap
	lineBreak
	gaps = 4
)

// Tokenize returns the tokens of text, as the networks see it.
func Tokenize(text string) []Token {
	tokens, _ := appendTokens(nil, text, 0, len(text))
	return tokens
}

// appendTokens appends up to limit tokens of text from the offset at on, and
// reports whether more follow.
func appendTokens(dst []Token, text string, at, limit int) (tokens []Token, more bool) {
	first, between := len(dst), noGap
	if at == 0 {
		between = lineBreak
	}
	for at < len(text) {
		r, k, size := next(text[at:])
		if k == space || k == mark {
			if k == space {
				between = widen(between, r)
			}
			at += size
			continue
		}
		if len(dst) > first {
			dst[len(dst)-1].after = between
		}
		if len(dst)-first == limit {
			return dst, true
		}
		dst = append(dst, Token{Start: at, kind: k, before: between, after: lineBreak})
		at, between = dst[len(dst)-1].read(text, r, size), noGap
	}
	return dst, false
}

// read completes a token whose first character is r, and returns its end.
func (t *Token) read(text string, r rune, size int) int {
	const fnvPrime = 1099511628211
	at, k := t.Start, t.kind
	length, capitals, leading, marked := 0, 0, false, false
	var hash, head, tail uint64
	for {
		if marked = marked || k == mark; k != mark {
			if k == letters {
				if small := unicode.ToLower(r); small != r {
					r, capitals, leading = small, capitals+1, leading || length == 0
				}
			}
			hash, tail = (hash^uint64(r))*fnvPrime, tail<<16|uint64(uint16(r))
			if length++; length <= 4 {
				head = tail << (16 * (4 - length))
			}
		}
		if at += size; at == len(text) {
			break
		}
		if r, k, size = next(text[at:]); k != mark && (k != t.kind || k == symbol || k == han) {
			break
		}
	}
	t.End, t.hash, t.head, t.tail, t.length = at, mix(hash, 0), head, tail, uint8(min(length, 255))
	switch {
	case capitals == 0:
	case capitals == 1 && leading:
		t.letterCase = title
	case capitals == length:
		t.letterCase = upper
	default:
		t.letterCase = mixed
	}
	if marked {
		t.compose(text[t.Start:at])
	}
	return at
}

// compose gives a token whose accents are characters of their own the features of its usual spelling.
func (t *Token) compose(word string) {
	if usual := norm.NFC.String(word); len(usual) < len(word) {
		r, k, size := next(usual)
		c := Token{kind: k}
		c.read(usual, r, size)
		t.hash, t.head, t.tail, t.length, t.letterCase = c.hash, c.head, c.tail, c.length, c.letterCase
	}
}

// next returns the first character of text, in its usual width, with its kind and its size in bytes.
func next(text string) (r rune, k kind, size int) {
	if text[0] < utf8.RuneSelf {
		return rune(text[0]), asciiKinds[text[0]], 1
	}
	r, size = utf8.DecodeRuneInString(text)
	switch {
	case '一' <= r && r <= '\u9fff':
		k = han
	case '！' <= r && r <= '～':
		r -= '！' - '!'
		k = asciiKinds[r]
	case r == '’':
		r = '\''
	case '、' <= r && r <= '〄': // the commonest Chinese punctuation, ahead of the table look-ups
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		k = han
	case unicode.IsLetter(r):
		k = letters
	case unicode.IsDigit(r):
		k = digits
	case unicode.IsSpace(r):
		k = space
	case unicode.In(r, unicode.M, unicode.Cf):
		k = mark
	}
	return r, k, size
}

var asciiKinds = func() (kinds [utf8.RuneSelf]kind) {
	for r := range rune(len(kinds)) {
		switch {
		case unicode.IsLetter(r):
			kinds[r] = letters
		case unicode.IsDigit(r):
			kinds[r] = digits
		case r <= ' ':
			kinds[r] = space
		}
	}
	return kinds
}()

func widen(g gap, r rune) gap {
	switch r {
	case '\n', '\r', '\f', '\v', '\u0085', '\u2028', '\u2029':
		return lineBreak
	case '\t':
		return max(g, wideGap)
	}
	return max(g, min(g+1, wideGap))
}

// mix hashes two numbers into one. Stored models depend on its exact result.
func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	high, low = bits.Mul64(high^low, 0x9e3779b97f4a7c15)
	return high ^ low
}
