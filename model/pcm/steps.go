package pcm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"sealbook/internal/modelfile"
	"sealbook/internal/nn"
)

// A position is how far pre-training has come. A checkpoint holds it beside the weights.
type position struct {
	Report Report
	Step   int
	// Sources are the workers' random numbers.
	Sources []source
}

type source struct{ *rand.PCG }

func (s source) MarshalJSON() ([]byte, error) {
	state, err := s.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return json.Marshal(state)
}

func (s *source) UnmarshalJSON(data []byte) error {
	var state []byte
	s.PCG = new(rand.PCG)
	return cmp.Or(json.Unmarshal(data, &state), s.UnmarshalBinary(state))
}

// train gives each worker so many of the texts' passages in a step.
func (h *perLM) train(ctx context.Context, texts []string, passages []passage, each int, o Options) (Report, error) {
	optimizer, size := nn.NewOptimizer(h.params()), each*o.Workers
	optimizer.Clip, optimizer.WeightDecay = 1, 0.01
	o.Steps = min(o.Steps, max(1, min(o.Epochs, 1<<20)*len(passages)/size))
	o.Rate = cmp.Or(o.Rate, min(0.002, 0.5/float32(h.Dim()*len(h.layers))))

	at := position{Report: Report{Steps: o.Steps}}
	for worker := range uint64(o.Workers) {
		at.Sources = append(at.Sources, source{rand.NewPCG(o.Seed, worker)})
	}
	var checkpoint *modelfile.Checkpoint[position]
	if o.Checkpoint != "" {
		var err error
		if checkpoint, err = modelfile.Resume(o.Checkpoint, []any{h.config, h.pieces.Row(0), o, texts}, h.params(), optimizer, &at); err != nil {
			return Report{}, err
		}
	}
	var workers nn.Workers
	for _, s := range at.Sources {
		workers = append(workers, nn.NewTrainingTape(rand.New(s)))
	}

	r, next := &at.Report, dealer(passages, size, rand.New(rand.NewPCG(o.Seed, 2)))
	for range at.Step {
		next()
	}
	for at.Step < o.Steps {
		if err := checkpoint.SaveIfDue(ctx, at); err != nil {
			return *r, err
		}
		batch := next()
		sum := h.gradients(workers, batch)
		if math.IsNaN(sum.loss) || math.IsInf(sum.loss, 0) {
			return *r, errors.New("pre-training diverged: lower the learning rate")
		}
		done := float32(at.Step) / float32(o.Steps)
		at.Step++
		optimizer.Step(workers, o.Rate*min(20*float32(at.Step)/float32(o.Steps), 1-done), 1/float32(sum.count))
		r.Step, r.Tokens = at.Step, r.Tokens+batchTokens(batch)
		if r.blend(sum, 1/float64(min(r.Step, 50))); o.Progress != nil {
			o.Progress(*r)
		}
	}
	return *r, checkpoint.Remove()
}

// dealer returns a function that gives the next size passages, in a new order for each pass.
func dealer(passages []passage, size int, rng *rand.Rand) func() []passage {
	var queue []passage
	return func() (batch []passage) {
		for len(queue) < size {
			rng.Shuffle(len(passages), func(i, j int) { passages[i], passages[j] = passages[j], passages[i] })
			queue = slices.Concat(queue, passages)
		}
		batch, queue = queue[:size], queue[size:]
		return batch
	}
}

// gradients shares a batch among the workers.
func (h *perLM) gradients(workers nn.Workers, batch []passage) (sum tally) {
	tallies, each := make([]tally, len(workers)), len(batch)/len(workers)
	sum.loss = workers.Run(func(worker int, t *nn.Tape) float64 {
		tallies[worker] = h.loss(t, batch[worker*each:][:each], t.Rand)
		return tallies[worker].loss
	})
	for _, t := range tallies {
		sum.right, sum.count = sum.right+t.right, sum.count+t.count
	}
	return sum
}

func batchTokens(passages []passage) (n int) {
	for _, p := range passages {
		n += len(p.ids)
	}
	return n
}
