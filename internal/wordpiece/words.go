package wordpiece

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Options are a checkpoint's rules for normalising text.
type Options struct {
	Lowercase    bool
	StripAccents bool
}

// A word is normalised text between spaces and punctuation. For each of its
// bytes, starts and ends hold the span of the character that it came from.
type word struct {
	text         []byte
	starts, ends []int
	characters   int
}

func (w *word) append(r rune, start, end int) {
	w.text, w.characters = utf8.AppendRune(w.text, r), w.characters+1
	for len(w.starts) < len(w.text) {
		w.starts, w.ends = append(w.starts, start), append(w.ends, end)
	}
}

// words splits text as BERT's basic tokeniser does. It reuses the word.
func (o Options) words(text string) iter.Seq[*word] {
	return func(yield func(*word) bool) {
		var w word
		more := true
		flush := func() {
			if more && w.characters > 0 {
				more = yield(&w)
			}
			w = word{text: w.text[:0], starts: w.starts[:0], ends: w.ends[:0]}
		}
		var normal []rune
		for start, end := 0, 0; start < len(text) && more; start = end {
			original, size := utf8.DecodeRuneInString(text[start:])
			end = start + size
			normal = o.normalise(normal[:0], original)
			for _, r := range normal {
				switch {
				case unicode.IsSpace(r):
					flush()
				case IsIdeograph(original) || isPunctuation(r):
					flush()
					w.append(r, start, end)
					flush()
				default:
					w.append(r, start, end)
				}
			}
		}
		flush()
	}
}

// normalise appends what r becomes, which may be nothing.
func (o Options) normalise(dst []rune, r rune) []rune {
	keep := func(r rune) {
		if o.Lowercase {
			r = unicode.ToLower(r)
		}
		dst = append(dst, r)
	}
	switch {
	case r == '\t' || r == '\n' || r == '\r':
		keep(' ')
	case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
	case o.StripAccents && r >= utf8.RuneSelf:
		for _, part := range norm.NFD.String(string(r)) {
			if !unicode.Is(unicode.Mn, part) {
				keep(part)
			}
		}
	default:
		keep(r)
	}
	return dst
}

// isPunctuation counts ASCII's symbols too, such as $ and +.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// IsIdeograph reports whether BERT takes r for a Chinese character, and so for
// a word of its own.
func IsIdeograph(r rune) bool { return unicode.Is(ideographs, r) }

var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4dbf, Stride: 1}, {Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, {Lo: 0xf900, Hi: 0xfaff, Stride: 1}},
	R32: []unicode.Range32{{Lo: 0x20000, Hi: 0x2a6df, Stride: 1}, {Lo: 0x2a700, Hi: 0x2ceaf, Stride: 1}, {Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1}},
}
