package neftl

import (
	"context"
	"slices"

	"sealbook/model/corpus"
	"sealbook/model/ner"
)

// SelfLabel goes on training with the model's own labels for the unlabelled
// text mixed in, and keeps the outcome unless it is worse on the dev set. The
// paper has no such stage: it is how the model learns words that only the
// unlabelled text has.
func (r *Result) SelfLabel(ctx context.Context) error {
	// A model trained on few labels misses more than it invents, and would teach itself to miss still more.
	const recallBias, sure = -0.4, 0.6
	// An epoch has some guessed examples for each labelled one, or fewer when those are many.
	const guessedEach, mostExtra = 4, 300
	if len(r.unlabelled) == 0 {
		return nil
	}
	r.Model.Config.OutsideBias += recallBias
	guessed := guess(r.Model, r.unlabelled, sure)
	r.Model.Config.OutsideBias -= recallBias

	o, s := r.options, r.sources
	s.Examples = slices.Concat(s.Examples, ner.Unlabelled(guessed))
	o.Epochs = (o.Epochs + 1) / 2
	o.Examples = func(epoch int) []corpus.Example {
		epoch += r.options.Epochs
		labelled, rng := r.options.Examples(epoch), epochRand(^o.Seed, epoch)
		drawn := make([]corpus.Example, min(guessedEach*len(labelled), len(labelled)+mostExtra, len(guessed)))
		for i := range drawn {
			drawn[i] = guessed[rng.IntN(len(guessed))]
		}
		return append(labelled, r.migration.generate(drawn, rng)...)
	}
	m, dev, err := train(ctx, r.Model, s, o)
	if err == nil && dev.F1 >= r.Dev.F1 {
		r.Model, r.Dev = m, dev
	}
	return err
}

// guess labels the texts by a model. A span that scores below sure is left open.
func guess(m *ner.Model, texts []string, sure float32) []corpus.Example {
	examples := make([]corpus.Example, len(texts))
	for i, spans := range m.Predict(texts) {
		examples[i].Text = texts[i]
		for _, s := range spans {
			if s.Score < sure {
				s.Type = corpus.AnyLabel
			}
			examples[i].Entities = append(examples[i].Entities, corpus.Span{Start: s.Start, End: s.End, Label: s.Type})
		}
	}
	return examples
}
