// Package neftl adapts a model from a domain with plenty of labelled text to one
// with little or none, by the method of the NEFTL-Boud paper, whose section and
// equation numbers it uses. The network and its boundary module are in package ner.
//
// The stages are [TrainSource], [Transfer] and, with unlabelled text, [Result.SelfLabel].
package neftl

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"sealbook/model/corpus"
	"sealbook/model/ner"
)

// Data is the text of a transfer.
type Data struct {
	// Source is labelled text of the well-resourced domain.
	Source []corpus.Example
	// Target is labelled text of the domain to adapt to. Its types may differ
	// from the source's. If it has none, the model keeps the source's.
	Target []corpus.Example
	// Unlabelled is more text of the target's domain.
	Unlabelled []string
	// Segmentation is optional text in which each word is labelled as an entity (section 3.2.2).
	Segmentation []corpus.Example
}

// DefaultConfig returns NEFTL-Boud's network: a BiLSTM, the boundary module and a CRF.
func DefaultConfig() ner.Config {
	c := ner.DefaultConfig()
	c.Arch, c.Boundary, c.Layers = "bilstm-crf", true, 1
	return c
}

// AdaGradRate is the learning rate for a transfer by AdaGrad, which section 3.1 names.
const AdaGradRate = 0.05

// DefaultOptions returns the settings for [Transfer]. They use Adam, as section 3.3 does.
func DefaultOptions() ner.Options {
	o := ner.DefaultOptions()
	o.Rate, o.Epochs, o.Patience = 0.008, 20, 8
	o.FeatureDropout, o.WeightDecay = 0.15, 0
	return o
}

// TrainSource trains a new model on the source, for about five million tokens.
// Of o it takes the seed, the workers and the progress.
func TrainSource(ctx context.Context, m *ner.Model, source []corpus.Example, o ner.Options) error {
	const budget, leastEpochs, mostEpochs = 5_000_000, 2, 15
	tokens := 1
	for _, example := range source {
		tokens += len(ner.Tokenize(example.Text))
	}
	_, err := m.Train(ctx, ner.Options{
		Examples: ner.Fixed(source), Epochs: min(max(budget/tokens, leastEpochs), mostEpochs), Rate: 0.006,
		Seed: o.Seed, Workers: o.Workers, Progress: o.Progress,
	})
	return err
}

// A Result is an adapted model, and how it came about.
type Result struct {
	Model *ner.Model
	// Dev is its score on the text that stopped training, if there was any.
	Dev corpus.Counts
	// Matches relates each of the target's types to the source.
	Matches map[string]Match

	migration  *migration
	sources    ner.Sources
	options    ner.Options
	unlabelled []string
}

const (
	// The mean numbers of steps on the other tasks for each step on the target.
	sourceShare, segmentationShare = 0.5, 0.25
	// Without labels in the target, an epoch is up to so many source examples.
	sourceEpoch = 1000
	// mostWeighed bounds the source examples that are weighed. Training on a small target draws fewer than that.
	mostWeighed = 10_000
)

// Transfer adapts a model that was trained on the source. It leaves that one as
// it is. o.Dev, labelled text of the target's domain, stops training early;
// without it, a tenth of a large enough target does. Transfer sets o.Examples
// and o.Tasks, and writes no checkpoint.
func Transfer(ctx context.Context, from *ner.Model, d Data, o ner.Options) (*Result, error) {
	labelled := len(corpus.Types(d.Target)) > 0
	if !labelled {
		d.Target, d.Unlabelled = nil, slices.Concat(d.Unlabelled, corpus.Texts(d.Target))
	}
	if len(d.Source) == 0 || len(d.Target)+len(d.Unlabelled) == 0 {
		return nil, errors.New("a transfer needs text of both the source and the target")
	}
	r := &Result{unlabelled: d.Unlabelled, sources: ner.Sources{Texts: d.Unlabelled, Seed: o.Seed}}
	rng := epochRand(o.Seed, -1)
	o.Tasks, o.Checkpoint = nil, ""
	weighed := sample(d.Source, mostWeighed, rng)
	if labelled {
		r.sources.Examples = slices.Concat(d.Target, ner.Unlabelled(d.Source))
		if len(o.Dev) == 0 {
			d.Target, o.Dev = holdOut(d.Target, rng)
		}
		r.migration = migrate(from, weighed, d.Target, rng)
		o.Examples = func(epoch int) []corpus.Example { return r.migration.generate(d.Target, epochRand(o.Seed, epoch)) }
		o.Tasks = append(o.Tasks, ner.Task{Examples: r.migration.source(len(weighed), rng), Share: sourceShare, From: from})
	} else {
		r.sources.Examples = d.Source
		r.migration = migrate(from, weighed, guess(from, d.Unlabelled, 0), rng)
		o.Examples = func(epoch int) []corpus.Example {
			return r.migration.source(min(len(d.Source), sourceEpoch), epochRand(o.Seed, epoch))
		}
	}
	if len(d.Segmentation) > 0 {
		r.sources.Examples = slices.Concat(r.sources.Examples, ner.Unlabelled(d.Segmentation))
		o.Tasks = append(o.Tasks, ner.Task{Examples: d.Segmentation, Share: segmentationShare})
	}
	r.Matches, r.options = r.migration.matches, o
	var err error
	r.Model, r.Dev, err = train(ctx, from, r.sources, o)
	return r, err
}

// train trains a model that is derived from another.
func train(ctx context.Context, from *ner.Model, s ner.Sources, o ner.Options) (*ner.Model, corpus.Counts, error) {
	m, err := from.Derive(s)
	if err != nil {
		return nil, corpus.Counts{}, err
	}
	report, err := m.Train(ctx, o)
	return m, report.Best, err
}

func epochRand(seed uint64, epoch int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(epoch))) }

// holdOut keeps a tenth of the examples for early stopping, if that is enough to judge by.
func holdOut(examples []corpus.Example, rng *rand.Rand) (kept, held []corpus.Example) {
	const leastHeld = 40
	n := len(examples) / 10
	if n < leastHeld {
		return examples, nil
	}
	examples = sample(examples, len(examples), rng)
	return examples[n:], examples[:n]
}
