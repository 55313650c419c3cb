// Package wordpiece is BERT's tokeniser, with each token's place in the text.
package wordpiece

import (
	"fmt"
	"unicode/utf8"
)

const (
	continuation = "##" // marks a piece that does not start a word
	longestWord  = 100  // characters; a longer word is unknown
)

// A Token is a piece of the vocabulary at a span of bytes.
type Token struct {
	ID         int
	Start, End int
	Continues  bool // it belongs to the same word as the token before
}

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	Options
	Vocabulary []string
	// The ids of [UNK], [CLS] and [SEP].
	Unknown, Classify, Separate int

	ids map[string]int
}

// New returns the tokeniser of a vocabulary, in which a piece's id is its index.
func New(vocabulary []string, options Options) (*Tokenizer, error) {
	t := &Tokenizer{Options: options, Vocabulary: vocabulary, ids: make(map[string]int, len(vocabulary))}
	for id, piece := range vocabulary {
		t.ids[piece] = id
	}
	for _, piece := range []string{"[UNK]", "[CLS]", "[SEP]"} {
		if _, ok := t.ids[piece]; !ok {
			return nil, fmt.Errorf("the vocabulary has no %s", piece)
		}
	}
	t.Unknown, t.Classify, t.Separate = t.ids["[UNK]"], t.ids["[CLS]"], t.ids["[SEP]"]
	return t, nil
}

// Tokenize appends the tokens of text to dst. It adds no [CLS] or [SEP], and
// reads those names as ordinary text.
func (t *Tokenizer) Tokenize(dst []Token, text string) []Token {
	for w := range t.words(text) {
		dst = t.split(dst, w)
	}
	return dst
}

// split takes the longest known piece again and again. If at some point there
// is none, the whole word is unknown.
func (t *Tokenizer) split(dst []Token, w *word) []Token {
	before := len(dst)
	for start := 0; start < len(w.text); {
		id, size := t.longestPiece(w.text[start:], start > 0)
		if size == 0 || w.characters > longestWord {
			return append(dst[:before], Token{ID: t.Unknown, Start: w.starts[0], End: w.ends[len(w.text)-1]})
		}
		dst = append(dst, Token{ID: id, Start: w.starts[start], End: w.ends[start+size-1], Continues: start > 0})
		start += size
	}
	return dst
}

func (t *Tokenizer) longestPiece(text []byte, continues bool) (id, size int) {
	key := make([]byte, 0, len(continuation)+longestWord*utf8.UTFMax)
	if continues {
		key = append(key, continuation...)
	}
	prefix := len(key)
	for key = append(key, text[:min(len(text), cap(key)-prefix)]...); len(key) > prefix; key = key[:len(key)-1] {
		if id, ok := t.ids[string(key)]; ok {
			return id, len(key) - prefix
		}
	}
	return 0, 0
}
