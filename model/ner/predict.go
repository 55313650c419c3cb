package ner

import (
	"slices"

	"sealbook/internal/nn"
	"sealbook/model/corpus"
)

// A Span is an entity that a model found. Start and End are byte offsets.
type Span struct {
	Start, End int
	Type       string
	// Score is the probability that the start, the end and the type are all right.
	Score float32
}

// A long text is read in windows that overlap, so that each token is judged
// with some context on both sides. All sizes count tokens.
const (
	windowSize              = 300
	leftMargin, rightMargin = 12, 20

	// Windows are gathered up to groupSize, sorted by length, and run in
	// batches that are wide enough for the kernels and still fit the cache.
	groupSize      = 16384
	batchSize      = 2400
	batchSequences = 48
)

// A window is a part of a text on its way through the network.
type window struct {
	text   int // the index of its text
	tokens []Token
	// It answers for the entities that reach into tokens[from:to].
	from, to int
	// chunks are the model's entities, and taught those of a lesson.
	chunks, taught []nn.Chunk
}

// A reader holds the memory of one call to Predict, for the next to reuse.
type reader struct {
	model   *Model
	tape    *nn.Tape
	input   input
	tokens  []Token
	windows []window
	order   []*window
	chunks  []nn.Chunk

	// A lesson, if there is one, reads the same features and fills taught.
	lesson *Lesson
	clues  nn.Bags
	taught [][]Span
	// leniency favours entities, to show what was nearly found.
	leniency float32
}

// Predict returns the entities of each text, in order and without overlaps.
// It runs on the calling goroutine, and is fastest when given many texts.
func (m *Model) Predict(texts []string) [][]Span {
	r, _ := m.readers.Get().(*reader)
	if r == nil {
		r = &reader{model: m, tape: nn.NewTape()}
	}
	found := r.predict(texts)
	m.readers.Put(r)
	return found
}

func (r *reader) predict(texts []string) [][]Span {
	found := make([][]Span, len(texts))
	for i, text := range texts {
		for at, more := 0, true; more; {
			at, more = r.addWindow(i, text, at)
			if len(r.tokens) >= groupSize {
				r.flush(texts, found)
			}
		}
	}
	r.flush(texts, found)
	return found
}

// addWindow queues the window at an offset of text, and returns the offset of the next, if there is one.
func (r *reader) addWindow(index int, text string, at int) (next int, more bool) {
	first := len(r.tokens)
	r.tokens, more = appendTokens(r.tokens, text, at, windowSize)
	w := window{text: index, tokens: r.tokens[first:], to: len(r.tokens) - first}
	if at > 0 {
		w.from = leftMargin
	}
	if more {
		w.to -= rightMargin
		next = w.tokens[w.to-leftMargin-1].End
	}
	if len(w.tokens) > 0 {
		r.windows = append(r.windows, w)
	}
	return next, more
}

// flush runs the queued windows, and adds their entities to found.
func (r *reader) flush(texts []string, found [][]Span) {
	for i := range r.windows {
		r.order = append(r.order, &r.windows[i])
	}
	slices.SortFunc(r.order, func(a, b *window) int { return len(b.tokens) - len(a.tokens) })
	for rest := r.order; len(rest) > 0; {
		n := min(len(rest), batchSequences, batchSize/len(rest[0].tokens))
		r.run(texts, rest[:n])
		rest = rest[n:]
	}
	for i := range r.windows {
		w := &r.windows[i]
		found[w.text] = r.model.appendSpans(found[w.text], w, w.chunks)
		if r.lesson != nil {
			r.taught[w.text] = r.lesson.labels.appendSpans(r.taught[w.text], w, w.taught)
		}
	}
	r.tokens, r.windows, r.order, r.chunks = r.tokens[:0], r.windows[:0], r.order[:0], r.chunks[:0]
}

// run finds the chunks of one batch of windows.
func (r *reader) run(texts []string, batch []*window) {
	m, t := r.model, r.tape
	t.Reset()
	r.input.reset()
	for _, w := range batch {
		m.add(&r.input, texts[w.text], w.tokens, forgetting{})
	}
	features := m.features(t, &r.input, 0)
	if r.lesson != nil {
		r.lesson.decode(r, batch, features)
	}
	scores := m.score(t, features, nil).tags
	for i := range scores.Rows {
		scores.Row(i)[nn.Outside] += m.Config.OutsideBias - r.leniency
	}
	first := len(r.chunks)
	r.chunks = m.decoder.Decode(t, r.chunks, scores, r.input.batch)
	for i := first; i < len(r.chunks); i++ {
		w := batch[r.chunks[i].Sequence]
		w.chunks = r.chunks[i-len(w.chunks) : i+1]
	}
}

// appendSpans adds a window's entities to those of the windows before it. One
// that both saw, perhaps each only in part, becomes one span.
func (m *Model) appendSpans(spans []Span, w *window, chunks []nn.Chunk) []Span {
	spans = slices.Grow(spans, len(chunks))
	for _, c := range chunks {
		if c.End <= w.from || c.Start >= w.to {
			continue
		}
		span := Span{w.tokens[c.Start].Start, w.tokens[c.End-1].End, m.types[c.Type], m.calibration.apply(c.Probability)}
		if last := len(spans) - 1; last >= 0 && span.Start < spans[last].End {
			spans[last].End = max(spans[last].End, span.End)
		} else {
			spans = append(spans, span)
		}
	}
	return spans
}

// Evaluate scores the model's predictions against the examples' labels.
func (m *Model) Evaluate(examples []corpus.Example) corpus.Scores {
	return corpus.Score(examples, Labels(m.Predict(corpus.Texts(examples))))
}

// Labels turns predictions into labels, without their scores.
func Labels(found [][]Span) [][]corpus.Span {
	predicted := make([][]corpus.Span, len(found))
	for i, spans := range found {
		for _, s := range spans {
			predicted[i] = append(predicted[i], corpus.Span{Start: s.Start, End: s.End, Label: s.Type})
		}
	}
	return predicted
}
