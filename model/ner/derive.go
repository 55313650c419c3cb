package ner

import (
	"slices"

	"sealbook/internal/kernel"
	"sealbook/internal/nn"
	"sealbook/model/corpus"
)

// Derive returns a new model for the sources' types and vocabulary that starts
// from all that m has learned and that still applies: the vectors of the
// features that both know, the body, and the head as far as its shape allows.
// It keeps m's shape, lexicon and encoder.
func (m *Model) Derive(s Sources) (*Model, error) {
	encoder := m.encoder
	if encoder != nil {
		encoder = encoder.Fork()
	}
	derived, err := newWith(m.Config, s, m.lexicon, encoder)
	if err != nil {
		return nil, err
	}
	kept := derived.params()
	if !slices.Equal(derived.types, m.types) {
		// Scores of tags and prototypes mean other types now, even if they are as many.
		kept = slices.DeleteFunc(kept, func(p *nn.Param) bool {
			return derived.prototypes == nil && slices.Contains(derived.output.Params(), p) ||
				derived.prototypes != nil && p == derived.prototypes.Centers
		})
	}
	inherit(kept, m.params())
	if !m.Config.IsHMM() { // its vectors are scores of tags, and are counted anew
		derived.inheritVectors(m, s.Examples)
	}
	return derived, nil
}

// inherit copies into each of params the weights of the same name and shape among from.
func inherit(params, from []*nn.Param) {
	for _, p := range params {
		i := slices.IndexFunc(from, func(q *nn.Param) bool { return q.Name == p.Name && q.Rows == p.Rows && q.Cols == p.Cols })
		if i >= 0 {
			p.Data = floats(from[i]).Data
			p.Changed()
		}
	}
}

// floats returns a copy of p in float32.
func floats(p *nn.Param) *nn.Param {
	c := &nn.Param{Rows: p.Rows, Cols: p.Cols, Data: p.Data, Int8: p.Int8}
	c.Thaw()
	return c
}

// inheritVectors copies the vectors of the examples' features. One that is new
// starts at zero, so that it changes nothing until it is learned.
func (m *Model) inheritVectors(from *Model, examples []corpus.Example) {
	old := floats(from.embedding)
	clear(m.embedding.Data)
	copy(m.embedding.Data, old.Data[:vocabularyRow*old.Cols])
	for key := range keysOf(examples) {
		if row, oldRow := m.vocabulary.get(key), from.vocabulary.get(key); row != 0 && oldRow != 0 {
			copy(m.embedding.Row(int(row)), old.Row(int(oldRow)))
		}
	}
}

// A Mention is an entity of one of several examples, by the index of each.
type Mention struct{ Example, Entity int }

// EntityVectors returns a vector for each entity of the examples: the mean of
// its tokens' rows from the pretrained encoder if the model has one, or else
// from its own body. It leaves out entities that cover no token.
func (m *Model) EntityVectors(examples []corpus.Example) (mentions []Mention, vectors [][]float32) {
	t := nn.NewTape()
	var in input
	var tokens []Token
	for i, example := range examples {
		tokens, _ = appendTokens(tokens[:0], example.Text, 0, len(example.Text))
		for window := range slices.Chunk(tokens, windowSize) {
			var rows *nn.Tensor
			for j, span := range example.Entities {
				first := slices.IndexFunc(window, func(t Token) bool { return span.Start < t.End && t.Start <= span.Start })
				if first < 0 {
					continue
				}
				if rows == nil {
					rows = m.represent(t, &in, example.Text, window)
				}
				sum, n := make([]float32, rows.Cols), 0
				for ; first+n < len(window) && window[first+n].Start < span.End; n++ {
					kernel.Add(sum, sum, rows.Row(first+n))
				}
				kernel.Scale(1/float32(n), sum)
				mentions, vectors = append(mentions, Mention{i, j}), append(vectors, sum)
			}
		}
	}
	return mentions, vectors
}

func (m *Model) represent(t *nn.Tape, in *input, text string, tokens []Token) *nn.Tensor {
	t.Reset()
	in.reset()
	m.add(in, text, tokens, forgetting{})
	if m.encoder != nil {
		return m.encoder.Encode(t, in.words)
	}
	return m.features(t, in, 0)
}
