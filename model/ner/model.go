// Package ner holds the networks that find entities in text: FSPN-NER and the
// models that its paper compares, with their training and their file format.
//
// FSPN-NER gives each token a vector, reads the vectors with a BiLSTM, scores
// each entity type by the token's distance from the type's prototype, and lets
// a CRF choose the boundaries.
package ner

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"sealbook/internal/entity"
	"sealbook/internal/nn"
	"sealbook/model/corpus"
	"sealbook/model/pcm"
)

// A Model is a network with all that it needs to read text. Prediction is safe
// for concurrent use; training and quantising need the model to themselves.
type Model struct {
	// Config describes the network. Only its OutsideBias may be changed.
	Config Config

	types       []string
	vocabulary  table
	lexicon     *lexicon
	encoder     *pcm.Encoder
	calibration calibration

	embedding *nn.Param
	context   nn.Layer
	boundary  *boundary
	// output scores the tags or, beside prototypes, only the positions.
	output     *nn.Linear
	projection *nn.Linear
	prototypes *nn.Prototypes
	decoder    nn.Decoder

	readers sync.Pool
}

// Sources are what a new model is made from.
type Sources struct {
	// Examples decide the entity types, and which features get a vector.
	Examples []corpus.Example
	// Lexicon is optional.
	Lexicon *Lexicon
	// Encoder, if set, adds its output to the token vectors (section 3.2.1).
	// Training changes those of its layers that are not frozen.
	Encoder *pcm.Encoder
	// Texts, beside the examples, give the boundary module its statistics.
	Texts []string
	// Seed decides the first weights.
	Seed uint64
}

// New returns a model that has yet to be trained.
func New(c Config, s Sources) (*Model, error) {
	if s.Lexicon == nil {
		return newWith(c, s, nil, s.Encoder)
	}
	l, err := s.Lexicon.compile()
	if err != nil {
		return nil, err
	}
	return newWith(c, s, l, s.Encoder)
}

func newWith(c Config, s Sources, l *lexicon, e *pcm.Encoder) (*Model, error) {
	m := &Model{Config: c, types: corpus.Types(s.Examples), lexicon: l, encoder: e, calibration: uncalibrated}
	if err := m.validate(); err != nil {
		return nil, err
	}
	if c.Boundary {
		m.boundary = &boundary{phrases: countPhrases(s)}
	}
	var rows int
	m.vocabulary, rows = newVocabulary(c, s.Examples)
	m.build(rows, rand.New(rand.NewPCG(s.Seed, 0)))
	return m, nil
}

func (m *Model) validate() error {
	switch {
	case len(m.types) == 0:
		return errors.New("no entity is labelled, so there is nothing to learn")
	case len(m.types) > entity.MaxTypes:
		return fmt.Errorf("there are %d entity types, and a model holds at most %d", len(m.types), entity.MaxTypes)
	case slices.ContainsFunc(m.types, func(name string) bool { return !entity.ValidType(name) }):
		return errors.New("the name of an entity type is not valid")
	case m.Config.IsHMM() && (m.lexicon != nil || m.encoder != nil):
		return errors.New("an HMM reads tokens alone, and can use no encoder or lexicon")
	}
	return m.Config.Validate()
}

// build makes the layers, with an embedding table of so many rows. See [nn.NewParam] for a nil rng.
func (m *Model) build(rows int, rng *rand.Rand) {
	c := &m.Config
	a, _ := archNamed(c.Arch)
	if c.Arch = a.name; c.Arch == HMM {
		c.Embedding = nn.Tags(len(m.types)).Len()
	}
	m.embedding = nn.NewParam("embedding", rows, c.Embedding, 0.1, rng)
	size := c.Embedding
	if m.lexicon != nil {
		size += 2 * m.lexicon.vectors.Cols
	}
	if m.encoder != nil {
		size += m.encoder.Dim()
	}
	m.context, size = a.context(*c, size, rng)
	if m.boundary != nil {
		m.boundary.Boundary = nn.NewBoundary("boundary", size, rng)
	}
	if a.prototypes {
		m.output = nn.NewLinear("positions", size, nn.Positions, rng)
		m.projection = nn.NewLinear("projection", size, c.Metric, rng)
		m.prototypes = nn.NewPrototypes("prototypes", len(m.types), c.Metric, rng)
	} else {
		m.output = nn.NewLinear("tags", size, nn.Tags(len(m.types)).Len(), rng)
	}
	if m.decoder = (nn.Greedy{}); a.crf {
		m.decoder = nn.NewCRF("crf", rng)
	}
}

// Types lists the entity types that the model finds.
func (m *Model) Types() []string { return slices.Clone(m.types) }

// params lists the weights that training sets, less the encoder's.
func (m *Model) params() []*nn.Param {
	params := slices.Concat(m.body(), m.output.Params(), m.decoder.Params())
	if m.prototypes != nil {
		params = append(append(params, m.projection.Params()...), m.prototypes.Centers)
	}
	return params
}

// Quantize rounds the large matrices to int8, which makes the model a quarter
// of the size and about twice as fast. Training brings them back to float32.
func (m *Model) Quantize() {
	for _, p := range m.params() {
		if p.Rows > 1 && p.Cols > nn.Positions && (m.prototypes == nil || p != m.prototypes.Centers) {
			p.Quantize()
		}
	}
}

// features is the feature extraction module (section 3.2), with a dropout rate for training.
func (m *Model) features(t *nn.Tape, in *input, rate float32) *nn.Tensor {
	lookups := []nn.Lookup{{Table: m.embedding, Bags: &in.trained}}
	if l := m.lexicon; l != nil && l.vectors.Rows > 0 {
		lookups = append(lookups, nn.Lookup{Table: l.vectors, Bags: &in.own}, nn.Lookup{Table: l.vectors, Bags: &in.word})
	}
	x := nn.Embed(t, lookups...)
	if m.encoder != nil {
		x = nn.Concat(t, x, m.encoder.Encode(t, in.words))
	}
	in.adversary.apply(x)
	x = m.context.Forward(t, nn.Dropout(t, x, rate), in.batch)
	if m.boundary != nil {
		x = m.boundary.pool(t, x, in)
	}
	return nn.Dropout(t, x, rate)
}

// A scoring is the network's opinion of each token of a batch.
type scoring struct {
	tags *nn.Tensor
	// matches has each token's match with each prototype, if there are prototypes.
	matches *nn.Tensor
}

// score turns features into scores for the decoder. Without supports, the prototypes are the stored ones.
func (m *Model) score(t *nn.Tape, features *nn.Tensor, supports []nn.Support) scoring {
	s := scoring{tags: m.output.Apply(t, features)}
	if m.prototypes != nil {
		points := m.projection.Apply(t, features)
		s.matches = nn.Match(t, points, m.prototypes.Episode(t, points, supports))
		s.tags = nn.TagScores(t, s.tags, s.matches)
	}
	return s
}
