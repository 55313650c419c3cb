package pcm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"

	"sealbook/internal/nn"
	"sealbook/internal/wordpiece"
)

// DefaultConfig returns an encoder small enough to pre-train in minutes on two cores.
func DefaultConfig() Config {
	return Config{Vocabulary: 8000, Dim: 128, Layers: 2, Heads: 4, Inner: 256, Positions: 64, Segments: 2, Epsilon: 1e-12}
}

// New returns an encoder that has yet to be trained, with an uncased vocabulary
// learned from the texts. That has about the size that c asks for, and all
// their characters in any case.
func New(c Config, texts []string, seed uint64) (*Encoder, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	tokenizer := wordpiece.Learn(texts, c.Vocabulary, wordpiece.Options{Lowercase: true, StripAccents: true})
	c.Vocabulary = len(tokenizer.Vocabulary)
	e := newEncoder(c, tokenizer, rand.New(rand.NewPCG(seed, 0)))
	e.lookAtNeighbours()
	return e, nil
}

// Options steer pre-training.
type Options struct {
	// Pre-training takes Steps steps, or fewer if they would pass over the text more than Epochs times.
	Steps, Epochs int
	// The learning rate rises to Rate, then falls to zero. If Rate is zero, the encoder's size decides it.
	Rate float32
	// BatchTokens is the size of a step, over all workers.
	BatchTokens int
	// The same Seed and number of Workers give the same weights on one kind of processor.
	Seed    uint64
	Workers int
	// Checkpoint names a file that is written every half minute and when the
	// context ends, and removed at the end. Pre-training resumes from it if it exists.
	Checkpoint string `json:"-"`
	// Progress, if set, is called after each step.
	Progress func(Report) `json:"-"`
}

// DefaultOptions returns settings for an encoder of [DefaultConfig].
func DefaultOptions() Options {
	return Options{Steps: 6000, Epochs: 100, BatchTokens: 2048, Seed: 1, Workers: min(runtime.GOMAXPROCS(0), 8)}
}

// Validate reports a setting with which pre-training cannot run.
func (o Options) Validate() error {
	if o.Steps < 1 || o.Epochs < 1 || o.BatchTokens < 1 || !(o.Rate >= 0) {
		return errors.New("the steps, the epochs, the batch size and the learning rate must be above zero")
	}
	if o.Workers < 1 || o.Workers > 256 {
		return errors.New("the number of workers must be from 1 to 256")
	}
	return nil
}

// A Report says how far pre-training has come. Accuracy is the share of chosen
// tokens whose position was found. Both it and Loss are over recent steps or,
// at the end, over passages that were kept out of training.
type Report struct {
	Step     int     `json:"-"`
	Steps    int     `json:"steps"`
	Tokens   int     `json:"tokens"`
	Loss     float64 `json:"loss"`
	Accuracy float64 `json:"accuracy"`
}

func (r *Report) blend(sum tally, share float64) {
	r.Loss += share * (sum.loss/float64(sum.count) - r.Loss)
	r.Accuracy += share * (float64(sum.right)/float64(sum.count) - r.Accuracy)
}

// Pretrain fits the encoder to plain text by PerLM: some words are shuffled, and
// it learns to find where each went. If ctx ends first, it is left partly trained.
func (e *Encoder) Pretrain(ctx context.Context, texts []string, o Options) (Report, error) {
	// Attention's time grows with the square of the length, and longer passages teach little more.
	const longest, mostHeldOut = 128, 256
	if err := o.Validate(); err != nil {
		return Report{}, err
	}
	length := min(e.config.Positions, longest)
	passages := e.passages(texts, length)
	if len(passages) < 2 {
		return Report{}, fmt.Errorf("there is too little text: pre-training needs more than %d tokens, and gains from millions", length)
	}
	rng := rand.New(rand.NewPCG(o.Seed, 1))
	rng.Shuffle(len(passages), func(i, j int) { passages[i], passages[j] = passages[j], passages[i] })
	heldOut := min(len(passages)/50+1, mostHeldOut)

	head := newPerLM(e, rng)
	report, err := head.train(ctx, texts, passages[heldOut:], max(1, min(o.BatchTokens/length, len(passages))/o.Workers), o)
	if err == nil {
		report.blend(head.loss(nn.NewTape(), passages[:heldOut], rng), 1)
	}
	return report, err
}
