package ner

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"sealbook/internal/kernel"
	"sealbook/internal/modelfile"
	"sealbook/internal/nn"
)

const (
	// A set too small for leastSteps steps an epoch gets smaller steps, down to leastShard tokens a worker.
	leastSteps, leastShard = 48, 16
	// A set of a few sentences is repeated to fill about tinySteps steps.
	tinySteps    = 16
	warmupSteps  = 40
	gradientClip = 1
	// encoderRateByDim gives BERT base a learning rate of about 10⁻⁴.
	encoderRateByDim = 0.08
)

// A trainer is the state of one call to Train.
type trainer struct {
	Options
	model      *Model
	params     []*nn.Param
	best       []*nn.Param // copies of params from the best epoch
	optimizer  *nn.Optimizer
	workers    nn.Workers
	learners   []learner
	tasks      []*sideTask
	report     Report
	checkpoint *modelfile.Checkpoint[Report]
}

// Train fits the model to labelled text, starting from the weights that it
// has. If ctx ends first, the model is left partly trained.
func (m *Model) Train(ctx context.Context, o Options) (Report, error) {
	if err := o.complete(); err != nil {
		return Report{}, err
	}
	if o.Examples == nil {
		return Report{}, errors.New("there are no examples to train on")
	}
	if m.Config.Arch == HMM {
		return m.count(o)
	}
	tr, err := newTrainer(m, o)
	if err != nil {
		return Report{}, err
	}
	if err := tr.resume(); err != nil {
		return Report{}, err
	}
	for {
		if err := tr.epoch(ctx); err != nil {
			return tr.report, err
		}
		tr.judge()
		if o.Epoch != nil {
			o.Epoch(tr.report)
		}
		if tr.finished() {
			break
		}
		tr.report.Epoch++
		tr.report.Step, tr.report.Tokens, tr.report.Loss = 0, 0, 0
	}
	if len(o.Dev) > 0 {
		copyWeights(tr.params, tr.best)
		m.Calibrate(o.Dev)
	}
	return tr.report, tr.checkpoint.Remove()
}

func newTrainer(m *Model, o Options) (*trainer, error) {
	tasks, heads, err := newSideTasks(m, o)
	if err != nil {
		return nil, err
	}
	tr := &trainer{
		Options: o, model: m, params: append(m.params(), heads...), tasks: tasks, report: Report{Epoch: 1},
		workers: nn.NewWorkers(o.Workers, o.Seed), learners: make([]learner, o.Workers),
	}
	rates := map[*nn.Param]float32{}
	for _, p := range m.tunedParams() {
		rate := cmp.Or(o.EncoderRate, encoderRateByDim/float32(m.encoder.Dim()))
		tr.params, rates[p] = append(tr.params, p), rate/o.Rate
	}
	for _, p := range tr.params {
		p.Thaw()
		if len(o.Dev) > 0 {
			tr.best = append(tr.best, &nn.Param{Name: p.Name + ".best", Rows: p.Rows, Cols: p.Cols, Data: slices.Clone(p.Data)})
		}
	}
	tr.optimizer = nn.NewOptimizer(tr.params)
	tr.optimizer.Clip, tr.optimizer.WeightDecay, tr.optimizer.RateOf = gradientClip, o.WeightDecay, rates
	if o.AdaGrad {
		tr.optimizer.Rule = kernel.AdaGrad
	}
	return tr, nil
}

// resume continues from the checkpoint, if there is one. A run is known by the
// model's shape and encoder, the options, and the first epoch's data.
func (tr *trainer) resume() (err error) {
	if tr.Checkpoint == "" {
		return nil
	}
	m := tr.model
	run := []any{m.Config, m.types, m.vocabulary, tr.Options, tr.Examples(0), tr.Dev}
	if e := m.encoder; e != nil {
		run = append(run, e.Config(), e.Frozen(), e.Params()[0].Row(0))
	}
	tr.checkpoint, err = modelfile.Resume(tr.Checkpoint, run, slices.Concat(tr.params, tr.best), tr.optimizer, &tr.report)
	return err
}

// epoch takes the steps that remain of the current epoch.
func (tr *trainer) epoch(ctx context.Context) error {
	r := &tr.report
	samples, err := tr.model.samples(tr.Examples(r.Epoch - 1))
	if err != nil {
		return err
	}
	if len(samples) == 0 {
		return errors.New("the training examples hold no text")
	}
	tokens := shard(samples).tokens()
	size := max(min(tr.BatchTokens, tokens/leastSteps)/tr.Workers, leastShard)
	samples = slices.Repeat(samples, max(tinySteps*leastShard*tr.Workers/tokens, 1))
	shards := deal(samples, size, rand.New(rand.NewPCG(tr.Seed, mix(uint64(r.Epoch), 0))))
	steps := slices.Collect(slices.Chunk(shards, tr.Workers))
	for r.Steps = len(steps); r.Step < r.Steps; {
		if err := tr.checkpoint.SaveIfDue(ctx, *r); err != nil {
			return err
		}
		if err := tr.sideSteps(size); err != nil {
			return err
		}
		if err := tr.step(steps[r.Step], size*tr.Workers); err != nil {
			return err
		}
		if tr.Progress != nil {
			tr.Progress(*r)
		}
	}
	if tr.model.prototypes != nil {
		tr.learners[0].settleCenters(tr.model, shards)
	}
	return nil
}

// step learns from the next of the model's own shards.
func (tr *trainer) step(shards []shard, size int) error {
	loss, err := tr.update(tr.model, tr.learners, shards, size)
	if err != nil {
		return err
	}
	r := &tr.report
	total := r.Loss*float64(r.Tokens) + loss
	for _, s := range shards {
		r.Tokens += s.tokens()
	}
	r.Step, r.Loss = r.Step+1, total/float64(r.Tokens)
	return nil
}

// update changes the weights of m from a shard for each worker, of about size tokens together.
func (tr *trainer) update(m *Model, learners []learner, shards []shard, size int) (float64, error) {
	r := &tr.report
	// Seeding each step anew is what lets a resumed run repeat an unbroken one.
	tr.workers.Seed(mix(tr.Seed, uint64(tr.optimizer.Steps)))
	loss := tr.workers.Run(func(worker int, t *nn.Tape) float64 {
		if worker >= len(shards) {
			return 0
		}
		return learners[worker].loss(t, m, shards[worker], &tr.Options)
	})
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return 0, errors.New("training diverged: lower the learning rate")
	}
	done := (float32(r.Epoch-1) + float32(r.Step)/float32(r.Steps)) / float32(tr.Epochs)
	warmth := min(float32(tr.optimizer.Steps+1)/float32(min(warmupSteps, r.Steps)), 1)
	tr.optimizer.Step(tr.workers, tr.Rate*warmth*(1-done), 1/float32(size))
	return loss, nil
}

// judge scores the dev set, and keeps the weights unless an earlier epoch did better.
func (tr *trainer) judge() {
	if len(tr.Dev) == 0 {
		return
	}
	r := &tr.report
	if r.Dev = tr.model.Evaluate(tr.Dev).Counts; r.Dev.F1 >= r.Best.F1 {
		r.Best, r.BestEpoch = r.Dev, r.Epoch
		copyWeights(tr.best, tr.params)
	}
}

func (tr *trainer) finished() bool {
	r := tr.report
	return r.Epoch >= tr.Epochs || len(tr.Dev) > 0 && tr.Patience > 0 && r.Epoch-r.BestEpoch >= tr.Patience
}

func copyWeights(dst, src []*nn.Param) {
	for i, p := range dst {
		copy(p.Data, src[i].Data)
		p.Changed()
	}
}
