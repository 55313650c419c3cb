package ner

import (
	"cmp"
	"errors"
	"runtime"

	"sealbook/model/corpus"
)

// Options steer training. Unless it says otherwise, a number left at zero takes its
// value from [DefaultOptions]; a negative dropout rate or patience switches that off.
type Options struct {
	// Examples returns the training set of an epoch, counted from 0. It may
	// return new text each time, and must return the same for the same epoch.
	Examples func(epoch int) []corpus.Example `json:"-"`
	// Dev, if given, decides which epoch's weights are kept, and calibrates the scores.
	Dev []corpus.Example `json:"-"`

	// Tasks are trained alongside.
	Tasks []Task

	// AdaGrad replaces Adam. It wants a rate about ten times as high.
	AdaGrad bool
	// The learning rate rises to Rate, then falls to zero at the end of Epochs.
	Epochs int
	Rate   float32
	// Patience is the number of epochs without a better dev score that ends training.
	Patience int
	// BatchTokens is the size of a step, over all workers. A small set gets smaller steps.
	BatchTokens int
	// Dropout applies to the token vectors and to the features made from them.
	Dropout float32
	// FeatureDropout hides a token's word, pair, affixes and lexicon classes, each on its own.
	FeatureDropout float32
	// Lambda weighs classification against nearness to the prototype (equation 10).
	Lambda float32
	// Adversarial, unless zero, repeats each step on token vectors that are moved
	// by this share of their length, in the worst direction. It doubles the time.
	Adversarial float32
	// WeightDecay, unless zero, shrinks the weights by this share of the learning rate in each step.
	WeightDecay float32
	// EncoderRate is the learning rate of a pretrained encoder. At zero, the encoder's size decides it.
	EncoderRate float32

	// The same Seed and number of Workers give the same weights on one kind of processor.
	Seed    uint64
	Workers int

	// Checkpoint names a file that is written every half minute and when the
	// context ends, and removed at the end. Training resumes from it if it exists.
	Checkpoint string `json:"-"`
	// Progress is called after each step, and Epoch after each epoch.
	Progress, Epoch func(Report) `json:"-"`
}

// DefaultOptions returns the settings that were chosen on the dev set of the Resume corpus.
func DefaultOptions() Options {
	return Options{
		Epochs: 30, Rate: 0.005, Patience: 12, BatchTokens: 1024,
		Dropout: 0.3, FeatureDropout: 0.2, Lambda: 0.98, Adversarial: 0.15, WeightDecay: 0.1,
		Workers: min(runtime.GOMAXPROCS(0), 4),
	}
}

// Fixed returns an [Options.Examples] that gives the same examples in every epoch.
func Fixed(examples []corpus.Example) func(int) []corpus.Example {
	return func(int) []corpus.Example { return examples }
}

// complete fills in the defaults.
func (o *Options) complete() error {
	d := DefaultOptions()
	o.Epochs, o.Rate, o.Patience = cmp.Or(o.Epochs, d.Epochs), cmp.Or(o.Rate, d.Rate), cmp.Or(o.Patience, d.Patience)
	o.BatchTokens, o.Workers = cmp.Or(o.BatchTokens, d.BatchTokens), cmp.Or(o.Workers, d.Workers)
	o.Dropout, o.FeatureDropout = max(cmp.Or(o.Dropout, d.Dropout), 0), cmp.Or(o.FeatureDropout, d.FeatureDropout)
	o.Lambda = cmp.Or(o.Lambda, d.Lambda)
	return o.Validate()
}

// Validate reports a setting with which training cannot run.
func (o *Options) Validate() error {
	switch {
	case o.Epochs < 0 || o.BatchTokens < 0 || !(o.Rate >= 0 && o.EncoderRate >= 0 && o.Adversarial >= 0 && o.WeightDecay >= 0):
		return errors.New("the epochs, the batch size, the rates and the adversarial step cannot be negative")
	case o.Workers < 0 || o.Workers > 256:
		return errors.New("the number of workers must be from 1 to 256")
	case !(o.Dropout < 1 && o.FeatureDropout < 1):
		return errors.New("a dropout rate must be below 1")
	case !(o.Lambda >= 0 && o.Lambda <= 1):
		return errors.New("lambda must be from 0 to 1")
	}
	return nil
}

// A Report says how far training has come.
type Report struct {
	// Epoch counts from 1. Step is the number of its Steps that are done.
	Epoch, Step, Steps int
	// Tokens counts the epoch's tokens so far, and Loss is their mean loss.
	Tokens int
	Loss   float64
	// Dev is the last score on the dev set. Best is the highest, reached in BestEpoch.
	Dev, Best corpus.Counts
	BestEpoch int
}
