package rules

import (
	"sort"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// folded is a text in which every variant of an ASCII character (full-width,
// accented, typographic) has become that character, so that a pattern is
// written once. Letter case is kept.
type folded struct {
	text   []byte
	shifts []shift
}

// A shift says that from offset at of the folded text on, the original is ahead by so many bytes.
type shift struct{ at, ahead int }

// reset folds a text. A label goes before it as "label: ", at negative offsets of the original.
func (f *folded) reset(label, text string) {
	f.text, f.shifts = f.text[:0], f.shifts[:0]
	if label != "" {
		f.appendLabel(label)
		f.shifts = append(f.shifts, shift{0, -len(f.text)})
	}
	copied := 0
	for i := 0; i < len(text); {
		if text[i] < utf8.RuneSelf {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if plain := foldRune(r); plain != r {
			f.text = append(f.text, text[copied:i]...)
			if plain != invisible {
				f.text = utf8.AppendRune(f.text, plain)
			}
			copied = i + size
			f.shifts = append(f.shifts, shift{len(f.text), copied - len(f.text)})
		}
		i += size
	}
	f.text = append(f.text, text[copied:]...)
}

// Lead returns a field's name as the words that would stand before its value in a text.
func Lead(label string) string {
	var f folded
	f.appendLabel(label)
	return string(f.text)
}

// appendLabel writes a field's name as words: invoiceNo and INVOICE_NO both become "invoice no: ".
func (f *folded) appendLabel(label string) {
	var last rune
	for _, r := range label {
		switch r = foldRune(r); {
		case r == '_' || r == '-':
			r = ' '
		case unicode.IsLower(last) && unicode.IsUpper(r):
			f.text = append(f.text, ' ')
		}
		if last = r; r != invisible {
			f.text = utf8.AppendRune(f.text, unicode.ToLower(r))
		}
	}
	f.text = append(f.text, ": "...)
}

// original maps an offset of the folded text back.
func (f *folded) original(offset int) int {
	n := sort.Search(len(f.shifts), func(k int) bool { return f.shifts[k].at > offset })
	if n == 0 {
		return offset
	}
	return offset + f.shifts[n-1].ahead
}

const invisible rune = -1

func foldRune(r rune) rune {
	switch {
	case r > '\u3000' && r < '\ufeff':
		return r
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r >= firstAccented && r <= lastAccented:
		return unaccented()[r-firstAccented]
	case r == '\u00a0', r >= '\u2000' && r <= '\u200a', r == '\u202f', r == '\u3000':
		return ' '
	case r >= '‐' && r <= '―', r == '−':
		return '-'
	case r == '’', r == '‘', r == '′':
		return '\''
	case r == '“', r == '”', r == '″':
		return '"'
	case r == '￥':
		return '¥'
	case r == '￡':
		return '£'
	case r == '\u00ad', r >= '\u200b' && r <= '\u200f', r == '\u2060', r == '\ufeff':
		return invisible
	}
	return r
}

const firstAccented, lastAccented = 'À', 'ɏ'

var unaccented = sync.OnceValue(func() []rune {
	undecomposed := map[rune]rune{'ß': 's', 'ø': 'o', 'Ø': 'O', 'æ': 'a', 'Æ': 'A', 'ł': 'l', 'Ł': 'L', 'đ': 'd', 'ı': 'i', 'œ': 'o'}
	var table []rune
	for r := firstAccented; r <= lastAccented; r++ {
		base := rune(norm.NFD.String(string(r))[0])
		if base >= utf8.RuneSelf {
			base = r
		}
		if letter, ok := undecomposed[r]; ok {
			base = letter
		}
		table = append(table, base)
	}
	return table
})

// at returns the byte at offset i, or 0 outside the text.
func (f *folded) at(i int) byte {
	if uint(i) < uint(len(f.text)) {
		return f.text[i]
	}
	return 0
}

// isHan reports whether a Chinese character starts at i.
func (f *folded) isHan(i int) bool { return f.at(i) >= 0xe4 && f.at(i) <= 0xe9 }

// skip returns the end of the run of bytes in class that starts at i.
func (f *folded) skip(i int, class class) int {
	for i < len(f.text) && class.has(f.text[i]) {
		i++
	}
	return i
}

// A class is a set of kinds of ASCII character.
type class uint8

const (
	digit class = 1 << iota
	upper
	lower
	hexLetter
	blank
	newline

	letter = upper | lower
	alnum  = letter | digit
	hex    = digit | hexLetter
	white  = blank | newline
)

var classes = func() (table [256]class) {
	for class, members := range map[class]string{
		digit: "0123456789", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", lower: "abcdefghijklmnopqrstuvwxyz",
		hexLetter: "abcdefABCDEF", blank: " \t", newline: "\r\n",
	} {
		for _, b := range []byte(members) {
			table[b] |= class
		}
	}
	return table
}()

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// count returns how many bytes of text are in the class.
func (c class) count(text []byte) int {
	n := 0
	for _, b := range text {
		if c.has(b) {
			n++
		}
	}
	return n
}

func toLower(b byte) byte {
	if upper.has(b) {
		return b + 'a' - 'A'
	}
	return b
}
