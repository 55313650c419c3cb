// Package pcm is the encoder of FSPN-NER, its positional coding model: BERT's
// structure, either pre-trained here by PerLM or loaded from a published
// checkpoint. Equation numbers are that paper's.
package pcm

import (
	"fmt"
	"math/rand/v2"

	"sealbook/internal/nn"
	"sealbook/internal/wordpiece"
)

// An Encoder gives each word a vector that depends on its sentence. Encoding is
// safe for concurrent use; the methods that change the encoder are not.
type Encoder struct {
	config    Config
	tokenizer *wordpiece.Tokenizer

	pieces, positions, segments *nn.Param
	norm                        *nn.LayerNorm
	layers                      nn.Stack

	// frozen counts the lowest layers that do not learn. If there are any, neither do the embeddings.
	frozen int
	memory *memory
}

// newEncoder leaves the weights for a loader to fill if rng is nil.
func newEncoder(c Config, tokenizer *wordpiece.Tokenizer, rng *rand.Rand) *Encoder {
	const bound = 0.1
	table := func(name string, rows int) *nn.Param {
		return nn.NewParam("embeddings."+name+"_embeddings.weight", rows, c.Dim, bound, rng)
	}
	e := &Encoder{
		config: c, tokenizer: tokenizer,
		pieces: table("word", c.Vocabulary), positions: table("position", c.Positions), segments: table("token_type", c.Segments),
		norm: nn.NewLayerNorm("embeddings.LayerNorm", c.Dim, max(c.Epsilon, 1e-12), rng),
	}
	for i := range c.Layers {
		e.layers = append(e.layers, nn.NewTransformer(fmt.Sprint("encoder.layer.", i), c.shape(), rng))
	}
	return e
}

// Config returns the encoder's structure.
func (e *Encoder) Config() Config { return e.config }

// Dim returns the length of a word's vector.
func (e *Encoder) Dim() int { return e.config.Dim }

// Params lists the weights, frozen or not, from the embeddings up.
func (e *Encoder) Params() []*nn.Param { return append(e.embeddingParams(), e.layers.Params()...) }

func (e *Encoder) embeddingParams() []*nn.Param {
	return append([]*nn.Param{e.pieces, e.positions, e.segments}, e.norm.Params()...)
}

// Encode returns a row for each word, that of its first piece, with the
// sentences one after another. Sentences may have any length.
func (e *Encoder) Encode(t *nn.Tape, sentences [][]string) *nn.Tensor {
	var plan reading
	var tokens []wordpiece.Token
	var rows []int
	for _, words := range sentences {
		first := len(rows)
		tokens = tokens[:0]
		for _, word := range words {
			before := len(tokens)
			rows = append(rows, before)
			if tokens = e.tokenizer.Tokenize(tokens, word); len(tokens) == before {
				tokens = append(tokens, wordpiece.Token{ID: e.tokenizer.Unknown})
			}
		}
		placed := e.place(&plan, tokens)
		for i := first; i < len(rows); i++ {
			rows[i] = placed[rows[i]]
		}
	}
	return nn.Gather(t, e.forward(t, plan.sequences), rows)
}

// A sequence is the input of equation 1, with its [CLS] and [SEP].
type sequence struct {
	ids    []int32
	second int // where the second segment starts, or 0
}

// A reading gathers the sequences of one pass.
type reading struct {
	sequences []sequence
	rows      int
}

// place adds a text to the reading and returns the row of each token. A text
// longer than the encoder's positions is read in overlapping windows, so that
// every token has context on both sides.
func (e *Encoder) place(r *reading, tokens []wordpiece.Token) []int {
	room := e.config.Positions - 2
	margin := room / 8
	rows := make([]int, 0, len(tokens))
	for len(rows) < len(tokens) {
		start := max(0, len(rows)-margin)
		end, kept := start+room, start+room-margin
		if end >= len(tokens) {
			end, kept = len(tokens), len(tokens)
		}
		for i := len(rows); i < kept; i++ {
			rows = append(rows, r.rows+1+i-start)
		}
		ids := append(make([]int32, 0, end-start+2), int32(e.tokenizer.Classify))
		for _, token := range tokens[start:end] {
			ids = append(ids, int32(token.ID))
		}
		ids = append(ids, int32(e.tokenizer.Separate))
		r.sequences, r.rows = append(r.sequences, sequence{ids: ids}), r.rows+len(ids)
	}
	return rows
}

func batchOf(sequences []sequence) nn.Batch {
	lengths := make([]int, len(sequences))
	for i, s := range sequences {
		lengths[i] = len(s.ids)
	}
	return nn.NewBatch(lengths...)
}

// forward returns H of equation 3, a row for each token.
func (e *Encoder) forward(t *nn.Tape, sequences []sequence) *nn.Tensor {
	b := batchOf(sequences)
	switch {
	case !t.Training():
		return e.infer(t, sequences, len(e.layers))
	case e.frozen > 0:
		return e.layers[e.frozen:].Forward(t, e.infer(t, sequences, e.frozen), b)
	}
	return e.layers.Forward(t, nn.Dropout(t, e.embed(t, sequences), e.config.Dropout), b)
}

// embed is equation 2.
func (e *Encoder) embed(t *nn.Tape, sequences []sequence) *nn.Tensor {
	var pieces, positions, segments nn.Bags
	put := func(bags *nn.Bags, id int32) {
		bags.Add(id)
		bags.Close()
	}
	for _, s := range sequences {
		segment := int32(0)
		for i, id := range s.ids {
			if i > 0 && i == s.second {
				segment = 1
			}
			put(&pieces, id)
			put(&positions, int32(i))
			put(&segments, segment)
		}
	}
	lookUp := func(table *nn.Param, bags *nn.Bags) *nn.Tensor {
		return nn.Embed(t, nn.Lookup{Table: table, Bags: bags})
	}
	sum := nn.Add(t, nn.Add(t, lookUp(e.pieces, &pieces), lookUp(e.segments, &segments)), lookUp(e.positions, &positions))
	return e.norm.Forward(t, sum, nil)
}
