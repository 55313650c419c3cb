package ner

import (
	"math"
	"slices"
	"sync"

	"sealbook/internal/kernel"
	"sealbook/internal/nn"
)

// A Lesson finds entity types that a model was not trained on. It is a small
// head beside the model's own, which it leaves as it is: the two share one
// pass through the BiLSTM, and the model forgets nothing.
//
// A token's score for a type starts as its nearness to the type's prototype
// (equations 7 and 11) less its nearness to ordinary text, which is linear in
// its features. [Model.Teach] refines that, and a CRF chooses the boundaries.
type Lesson struct {
	model *Model
	// labels has the lesson's types and no layers. It turns labels into tags, and tags into spans.
	labels *Model
	// clues gives a row to the words in and around the examples' entities.
	clues table
	// mean is the average of the features in ordinary text.
	mean               *nn.Param
	matches, positions lessonHead
	crf                *nn.CRF

	readers sync.Pool
}

// A lessonHead scores a token by its features and its clues.
type lessonHead struct {
	dense  *nn.Linear
	sparse *nn.Param
}

// newLesson states the shapes of a lesson with so many rows of clues. It allocates no weights.
func newLesson(m *Model, types []string, rows int) *Lesson {
	l := &Lesson{model: m, labels: labelsOf(m, types), crf: nn.NewCRF("crf", nil)}
	var in input
	in.reset()
	m.add(&in, ".", Tokenize("."), forgetting{})
	t := nn.NewTape()
	parts := l.parts(t, &in, m.features(t, &in, 0))
	l.mean = nn.NewParam("mean", 1, width(parts), 0, nil)
	l.mean.Frozen = true
	size := l.mean.Cols + 2*parts[len(parts)-1].Cols
	head := func(name string, outputs int) lessonHead {
		return lessonHead{nn.NewLinear(name, size, outputs, nil), nn.NewParam(name+".clues", rows, outputs, 0, nil)}
	}
	l.matches, l.positions = head("matches", len(types)), head("positions", nn.Positions)
	return l
}

func labelsOf(m *Model, types []string) *Model {
	return &Model{Config: m.Config, types: types, calibration: uncalibrated}
}

// Types lists the entity types that the lesson finds.
func (l *Lesson) Types() []string { return l.labels.Types() }

func (l *Lesson) params() []*nn.Param {
	return slices.Concat([]*nn.Param{l.mean, l.matches.sparse, l.positions.sparse},
		l.matches.dense.Params(), l.positions.dense.Params(), l.crf.Params())
}

// parts returns what the model knows of each token: its context, its trained
// vector, and its pretrained ones, which alone know the types that it was not trained on.
func (l *Lesson) parts(t *nn.Tape, in *input, context *nn.Tensor) []*nn.Tensor {
	m := l.model
	parts := []*nn.Tensor{context, nn.Embed(t, nn.Lookup{Table: m.embedding, Bags: &in.trained})}
	if x := m.lexicon; x != nil && x.vectors.Rows > 0 {
		parts = append(parts, nn.Embed(t, nn.Lookup{Table: x.vectors, Bags: &in.own}, nn.Lookup{Table: x.vectors, Bags: &in.word}))
	}
	return parts
}

func width(parts []*nn.Tensor) int {
	n := 0
	for _, part := range parts {
		n += part.Cols
	}
	return n
}

// features centres each part and gives it a set length, so that none outweighs
// the others. The last part of the tokens before and after completes a row.
func (l *Lesson) features(t *nn.Tape, parts []*nn.Tensor, b nn.Batch) *nn.Tensor {
	const neighbour = 0.5
	lengths := [...]float32{1.2, 0.5, 1.5}
	own, last := l.mean.Cols, parts[len(parts)-1].Cols
	x := t.New(b.Rows(), own+2*last)
	x.Fixed = x.Cols
	for i := range x.Rows {
		at := 0
		for p, part := range parts {
			row := x.Row(i)[at : at+part.Cols]
			copy(row, part.Row(i))
			kernel.Axpy(-1, l.mean.Data[at:at+part.Cols], row)
			kernel.Scale(lengths[p]/float32(math.Sqrt(float64(kernel.Dot(row, row))+1e-6)), row)
			at += part.Cols
		}
		clear(x.Row(i)[own:])
	}
	for s := range b.Len() {
		start, end := b.Span(s)
		for i := start + 1; i < end; i++ {
			kernel.Axpy(neighbour, x.Row(i - 1)[own-last:own], x.Row(i)[own:own+last])
			kernel.Axpy(neighbour, x.Row(i)[own-last:own], x.Row(i - 1)[own+last:])
		}
	}
	return x
}

// clueKeys appends the hashes of token i's own features, of its shape, and of the words and shapes around it.
func clueKeys(dst []uint64, tokens []Token, i int) []uint64 {
	var buffer [maxKeys]uint64
	t := &tokens[i]
	dst = append(dst, keys(&buffer, tokens, i)...)
	shape := func(i int) uint64 {
		if i < 0 || i >= len(tokens) {
			return 0
		}
		return mix(uint64(tokens[i].shape()), uint64(min(tokens[i].before, 1)*2+min(tokens[i].after, 1)))
	}
	dst = append(dst, shape(i), mix(mix(shape(i-1), shape(i)), shape(i+1)))
	for _, offset := range [...]int{-2, -1, 1} {
		var word uint64
		if j := i + offset; j >= 0 && j < len(tokens) {
			word = tokens[j].hash
		}
		dst = append(dst, mix(word, uint64(offset)+100))
	}
	if i > 0 {
		dst = append(dst, mix(mix(tokens[i-1].hash, t.hash), 1))
	}
	return dst
}

// addClues appends the rows of a sequence's clues to bags.
func (l *Lesson) addClues(bags *nn.Bags, tokens []Token, f forgetting) {
	var buffer [2 * maxKeys]uint64
	for i := range tokens {
		for _, key := range clueKeys(buffer[:0], tokens, i) {
			if row := l.clues.get(key); row != 0 && !f.hides() {
				bags.Add(int32(row))
			}
		}
		bags.Close()
	}
}

// score returns the scores of the lesson's tags.
func (l *Lesson) score(t *nn.Tape, x *nn.Tensor, in *input, clues *nn.Bags) *nn.Tensor {
	apply := func(h lessonHead) *nn.Tensor {
		return nn.Add(t, h.dense.Apply(t, x), nn.Embed(t, nn.Lookup{Table: h.sparse, Bags: clues}))
	}
	positions := apply(l.positions)
	keepWordsWhole(positions, in)
	return nn.TagScores(t, positions, apply(l.matches))
}

// keepWordsWhole lowers the scores for an entity to start or end inside a
// Chinese word, which a few examples are too few to teach.
func keepWordsWhole(positions *nn.Tensor, in *input) {
	const penalty = 2
	for i := range positions.Rows {
		scores := positions.Row(i)
		for _, row := range in.trained.Bag(i) {
			place := nn.Position(row - positionRows)
			if place == nn.Inside || place == nn.End {
				scores[nn.Begin] -= penalty
				scores[nn.Single] -= penalty
			}
			if place == nn.Begin || place == nn.Inside {
				scores[nn.End] -= penalty
				scores[nn.Single] -= penalty
			}
		}
	}
}

// Predict returns the entities of each text that the model finds, and those that the lesson finds.
func (l *Lesson) Predict(texts []string) (own, taught [][]Span) {
	r, _ := l.readers.Get().(*reader)
	if r == nil {
		r = &reader{model: l.model, tape: nn.NewTape(), lesson: l}
	}
	defer l.readers.Put(r)
	r.taught = make([][]Span, len(texts))
	return r.predict(texts), r.taught
}

// lessonOutsideBias makes up for few examples, whose head would find little but their own values.
const lessonOutsideBias = -0.9

// decode finds the lesson's chunks in a batch of windows, given the model's features for them.
func (l *Lesson) decode(r *reader, batch []*window, context *nn.Tensor) {
	t := r.tape
	r.clues.Reset()
	for _, w := range batch {
		l.addClues(&r.clues, w.tokens, forgetting{})
	}
	scores := l.score(t, l.features(t, l.parts(t, &r.input, context), r.input.batch), &r.input, &r.clues)
	for i := range scores.Rows {
		scores.Row(i)[nn.Outside] += lessonOutsideBias - r.leniency
	}
	for _, c := range l.crf.Decode(t, nil, scores, r.input.batch) {
		batch[c.Sequence].taught = append(batch[c.Sequence].taught, c)
	}
}
