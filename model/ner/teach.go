package ner

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"sealbook/internal/kernel"
	"sealbook/internal/nn"
	"sealbook/model/corpus"
)

// Teach returns a lesson for the types of a few examples. The background is
// ordinary text, which shows what the types are not. The same input gives the same lesson.
func (m *Model) Teach(ctx context.Context, examples, background []corpus.Example) (*Lesson, error) {
	labeller := labelsOf(m, corpus.Types(examples))
	shown, err := labeller.samples(examples)
	ordinary, err2 := labeller.samples(background)
	if err := errors.Join(labeller.validate(), err, err2); err != nil {
		return nil, err
	}
	// They are drawn apart, so that every step has marks in it, however few of the examples do.
	var marked, unmarked []sample
	for _, s := range shown {
		if s.marks() > 0 {
			marked = append(marked, s)
		} else {
			unmarked = append(unmarked, s)
		}
	}
	if len(marked) == 0 || len(ordinary) == 0 {
		return nil, errors.New("the marks hold no text")
	}
	clues := gatherClues(marked)
	l := newLesson(m, labeller.types, len(clues)+1)
	l.clues = newTable(clues)
	for _, p := range l.params() {
		p.Data = make([]float32, p.Rows*p.Cols)
	}
	for i := range ordinary {
		ordinary[i].weight *= backgroundWeight
	}
	tutor := &tutor{Lesson: l, frozen: nn.NewTape(), workers: nn.NewWorkers(1, 1), rng: rand.New(rand.NewPCG(1, 1))}
	tutor.placePrototypes(marked, ordinary)
	return l, tutor.refine(ctx, marked, unmarked, ordinary)
}

// gatherClues numbers the clues of the tokens in and beside the mentions, from 1.
func gatherClues(samples []sample) map[uint64]uint64 {
	rows := map[uint64]uint64{}
	for _, s := range samples {
		tokens := Tokenize(s.text)
		for _, m := range s.mentions {
			for i := max(m.start-1, 0); i < min(m.end+1, len(tokens)); i++ {
				for _, key := range clueKeys(nil, tokens, i) {
					if rows[key] == 0 {
						rows[key] = uint64(len(rows) + 1)
					}
				}
			}
		}
	}
	return rows
}

// marks counts the mentions that have a type.
func (s *sample) marks() int {
	n := 0
	for _, m := range s.mentions {
		n += min(len(m.types), 1)
	}
	return n
}

// A tutor is the state of one call to Teach.
type tutor struct {
	*Lesson
	frozen  *nn.Tape // runs the model, which gets no gradient
	workers nn.Workers
	rng     *rand.Rand
	input   input
	bags    nn.Bags
}

// read returns the parts of a shard's features, and leaves its clues in bags.
func (tu *tutor) read(s shard, f forgetting) []*nn.Tensor {
	tu.frozen.Reset()
	tu.input.reset()
	tu.bags.Reset()
	for i := range s {
		tokens := Tokenize(s[i].text)
		tu.model.add(&tu.input, s[i].text, tokens, forgetting{})
		tu.addClues(&tu.bags, tokens, f)
	}
	return tu.parts(tu.frozen, &tu.input, tu.model.features(tu.frozen, &tu.input, 0))
}

// draw returns random samples of about size tokens together.
func (tu *tutor) draw(samples []sample, size int) shard {
	var s shard
	for size > 0 && len(samples) > 0 {
		s = append(s, samples[tu.rng.IntN(len(samples))])
		size -= s[len(s)-1].length
	}
	return s
}

// placePrototypes takes the mean of ordinary text as the origin, and points each type's weights at its prototype.
func (tu *tutor) placePrototypes(marked, ordinary []sample) {
	const tokens = 4096
	at := 0
	for _, part := range tu.read(tu.draw(ordinary, tokens), forgetting{}) {
		for i := range part.Rows {
			kernel.Axpy(1/float32(part.Rows), part.Row(i), tu.mean.Data[at:at+part.Cols])
		}
		at += part.Cols
	}

	s := tu.draw(marked, tokens)
	x := tu.features(tu.frozen, tu.read(s, forgetting{}), tu.input.batch)
	w, counts := tu.matches.dense.W, make([]float32, len(tu.labels.types))
	for i := range s {
		first, _ := tu.input.batch.Span(i)
		for _, m := range s[i].mentions {
			for row := first + m.start; row < first+m.end && len(m.types) == 1; row++ {
				kernel.Axpy(1, x.Row(row), w.Row(m.types[0]))
				counts[m.types[0]]++
			}
		}
	}
	for typ, n := range counts {
		kernel.Scale(prototypeGain/max(n, 1), w.Row(typ))
		tu.matches.dense.B.Data[typ] = prototypeBias
	}
	w.Changed()
}

// These were chosen on halves of the train splits of the corpora in docs/teaching.md.
const (
	// prototypeGain scales the first weights. prototypeBias makes a token far from every prototype no entity.
	prototypeGain, prototypeBias = 6, -3

	lessonRate, lessonDecay                    = 0.15, 0.003
	lessonSteps, stepsPerClue, mostLessonSteps = 70, 0.15, 250
	// A step takes so many tokens of the examples with marks, of those without, and of the background.
	markedTokens, unmarkedTokens, backgroundTokens = 400, 200, 500
	backgroundWeight                               = 0.5
	// Clues learn slowly and are often hidden, or they would explain five examples by themselves.
	clueRate, clueDropout = 0.5, 0.3
)

// refine descends the CRF's loss on the examples and the background together.
func (tu *tutor) refine(ctx context.Context, marked, unmarked, ordinary []sample) error {
	optimizer := nn.NewOptimizer(tu.params())
	optimizer.Rule, optimizer.WeightDecay, optimizer.Clip = momentum, lessonDecay, gradientClip
	optimizer.RateOf = map[*nn.Param]float32{tu.matches.sparse: clueRate, tu.positions.sparse: clueRate}
	// More examples get more steps, within a time that a user waits for.
	steps := min(lessonSteps+stepsPerClue*float32(tu.matches.sparse.Rows), mostLessonSteps)
	for step := float32(0); step < steps; step++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		examples, marks := tu.draw(marked, markedTokens), 1
		for i := range examples {
			marks += examples[i].marks()
		}
		examples = append(examples, tu.draw(unmarked, min(shard(unmarked).tokens(), unmarkedTokens))...)
		tu.workers.Run(func(_ int, t *nn.Tape) float64 { return tu.loss(t, examples, tu.draw(ordinary, backgroundTokens)) })
		optimizer.Step(tu.workers, lessonRate*(1-step/steps), 1/float32(marks))
	}
	return nil
}

func (tu *tutor) loss(t *nn.Tape, examples, background shard) float64 {
	s := slices.Concat(examples, background)
	x := tu.features(t, tu.read(s, forgetting{tu.rng, clueDropout}), tu.input.batch)
	b, tags := tu.input.batch, nn.Tags(len(tu.labels.types)).Len()
	allowed, weights := make([]bool, b.Rows()*tags), make([]float32, len(s))
	for i := range s {
		start, end := b.Span(i)
		s[i].allow(allowed[start*tags:end*tags], tags)
		weights[i] = s[i].weight
	}
	tu.excuse(x, allowed, examples.tokens())
	return tu.crf.Loss(t, tu.score(t, x, &tu.input, &tu.bags), b, allowed, weights)
}

// excuse allows any tag for the rows of background, from first on, that resemble
// a marked token. Ordinary text holds titles and products too, and nobody has marked them.
func (tu *tutor) excuse(x *nn.Tensor, allowed []bool, first int) {
	const cosine, mostCompared = 0.5, 64
	tags, own := len(allowed)/x.Rows, tu.mean.Cols
	var marked [][]float32
	for i := 0; i < first && len(marked) < mostCompared; i++ {
		if !allowed[i*tags+int(nn.Outside)] {
			marked = append(marked, x.Row(i)[:own])
		}
	}
	for i := first; i < x.Rows; i++ {
		row := x.Row(i)[:own]
		limit := cosine * kernel.Dot(row, row) // all rows have one length
		if slices.ContainsFunc(marked, func(m []float32) bool { return kernel.Dot(m, row) > limit }) {
			for tag := range tags {
				allowed[i*tags+tag] = true
			}
		}
	}
}

// momentum is plain descent, which keeps the weights near the span of the
// examples. Adam would give a chance feature the same step as a telling one.
func momentum(w, g, velocity, _ []float32, s kernel.AdamStep) {
	kernel.Scale(0.9, velocity)
	kernel.Axpy(s.GradScale, g, velocity)
	kernel.Axpy(s.WeightDecay, w, velocity)
	kernel.Axpy(-s.Rate, velocity, w)
	clear(g)
}
