package ner

import (
	"cmp"
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"

	"sealbook/internal/nn"
	"sealbook/model/corpus"
)

// A token's trained vector is the sum of a row of the embedding table for each
// of its features. These features have the first rows, and the vocabulary the rest.
const (
	shapeRows     = 0
	gapRows       = shapeRows + 32
	positionRows  = gapRows + gaps*gaps
	classRows     = positionRows + nn.Positions
	vocabularyRow = classRows + 4*classBits
)

// shape numbers a token's kind with its case and length, as far as they matter.
func (t *Token) shape() int32 {
	switch t.kind {
	case letters:
		return 4*int32(t.letterCase) + min(int32(t.length), 4) - 1
	case digits:
		return 16 + min(int32(t.length), 14) - 1
	case han:
		return 30
	}
	return 31
}

// maxKeys bounds the features of one token that the vocabulary may hold.
const maxKeys = 7

// keys returns the hashes of token i, of the pair it forms with the next, and of its affixes.
func keys(buffer *[maxKeys]uint64, tokens []Token, i int) []uint64 {
	t, following := &tokens[i], uint64(0)
	if i+1 < len(tokens) {
		following = tokens[i+1].hash
	}
	found := append(buffer[:0], t.hash, mix(t.hash, following))
	for n := uint64(2); n <= 4 && n < uint64(t.length); n++ {
		if t.kind == letters {
			found = append(found, mix(t.tail<<(64-16*n), n))
		}
		if n < 4 {
			found = append(found, mix(t.head>>(64-16*n), 8+n))
		}
	}
	return found
}

// keysOf yields the [keys] of every token of the examples.
func keysOf(examples []corpus.Example) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var tokens []Token
		var buffer [maxKeys]uint64
		for _, example := range examples {
			tokens, _ = appendTokens(tokens[:0], example.Text, 0, len(example.Text))
			for i := range tokens {
				for _, key := range keys(&buffer, tokens, i) {
					if !yield(key) {
						return
					}
				}
			}
		}
	}
}

// newVocabulary gives rows to the commonest features of the examples, and returns the number of all rows.
func newVocabulary(c Config, examples []corpus.Example) (table, int) {
	counts := map[uint64]int{}
	for key := range keysOf(examples) {
		counts[key]++
	}
	type feature struct {
		key   uint64
		count int
	}
	var kept []feature
	for key, count := range counts {
		if count >= c.MinCount {
			kept = append(kept, feature{key, count})
		}
	}
	// With the commonest first, the rows in most use lie together in memory.
	slices.SortFunc(kept, func(a, b feature) int { return cmp.Or(b.count-a.count, cmp.Compare(a.key, b.key)) })
	kept = kept[:min(len(kept), c.MaxFeatures)]
	rows := make(map[uint64]uint64, len(kept))
	for i, f := range kept {
		rows[f.key] = uint64(vocabularyRow + i)
	}
	return newTable(rows), vocabularyRow + len(kept)
}

// input is a batch of token sequences as the network takes it. It is reused from batch to batch.
type input struct {
	batch              nn.Batch
	trained, own, word nn.Bags
	// words holds the tokens' text, if the model has an encoder.
	words   [][]string
	matches []match
	clues   clues

	adversary adversary
}

func (in *input) reset() {
	in.batch, in.words = append(in.batch[:0], 0), in.words[:0]
	in.trained.Reset()
	in.own.Reset()
	in.word.Reset()
	in.clues.reset()
}

// forgetting hides features at random in training, so that the network learns
// to recognise a name that it has not seen by its context and its shape.
type forgetting struct {
	rng  *rand.Rand
	rate float32
}

func (f forgetting) hides() bool { return f.rng != nil && f.rng.Float32() < f.rate }

// add appends the features of a sequence of text's tokens to in.
func (m *Model) add(in *input, text string, tokens []Token, f forgetting) {
	in.batch = append(in.batch, in.batch.Rows()+len(tokens))
	if m.lexicon != nil {
		in.matches = slices.Grow(in.matches[:0], len(tokens))[:len(tokens)]
		m.lexicon.match(in.matches, tokens)
	}
	var buffer [maxKeys]uint64
	for i := range tokens {
		t := &tokens[i]
		in.trained.Add(shapeRows + t.shape())
		in.trained.Add(gapRows + int32(t.before*gaps+t.after))
		for _, key := range keys(&buffer, tokens, i) {
			if row := m.vocabulary.get(key); row != 0 && !f.hides() {
				in.trained.Add(int32(row))
			}
		}
		if m.lexicon != nil {
			in.addMatch(&in.matches[i], f)
		}
		in.trained.Close()
	}
	if m.boundary != nil {
		in.clues.add(m.boundary, tokens)
	}
	if m.encoder != nil {
		words := make([]string, len(tokens))
		for i, t := range tokens {
			words[i] = text[t.Start:t.End]
		}
		in.words = append(in.words, words)
	}
}

func (in *input) addMatch(m *match, f forgetting) {
	if m.position != nn.Outside {
		in.trained.Add(positionRows + int32(m.position))
	}
	if m.classes != 0 && !f.hides() {
		for classes := m.classes; classes != 0; classes &= classes - 1 {
			in.trained.Add(classRows + int32(bits.TrailingZeros64(classes)))
		}
	}
	if m.own >= 0 {
		in.own.Add(m.own)
	}
	if m.word >= 0 {
		in.word.Add(m.word)
	}
	in.own.Close()
	in.word.Close()
}
