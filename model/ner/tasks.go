package ner

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"sealbook/internal/nn"
	"sealbook/model/corpus"
)

// A Task is other labelled text that trains the model's body alongside its
// own, through a head that is then discarded (NEFTL-Boud, equations 6 and 7).
// It may be another domain with other types, or word segmentation, labelled as
// entities of one type. For its words to get vectors, put [Unlabelled] examples
// of it among the model's [Sources].
type Task struct {
	Examples []corpus.Example
	// Share is the mean number of its steps for each step on the model's own examples.
	Share float64
	// From, if set, is a model of these types whose head it starts with.
	From *Model `json:"-"`
}

// Unlabelled returns the examples without their labels.
func Unlabelled(examples []corpus.Example) []corpus.Example {
	bare := make([]corpus.Example, len(examples))
	for i, example := range examples {
		bare[i].Text = example.Text
	}
	return bare
}

// A sideTask is a [Task] in training.
type sideTask struct {
	share    float64
	model    *Model
	samples  []sample
	shards   []shard
	learners []learner
}

// body lists the weights that tasks share.
func (m *Model) body() []*nn.Param {
	params := append([]*nn.Param{m.embedding}, m.context.Params()...)
	if m.boundary != nil {
		params = append(params, m.boundary.Params()...)
	}
	return params
}

// head lists the weights that belong to one set of types.
func (m *Model) head() []*nn.Param {
	return slices.DeleteFunc(m.params(), func(p *nn.Param) bool { return slices.Contains(m.body(), p) })
}

// newSideTasks gives each of the options' tasks a head on m's body, and returns those heads' weights.
func newSideTasks(m *Model, o Options) (tasks []*sideTask, params []*nn.Param, err error) {
	for i, task := range o.Tasks {
		side := &Model{Config: m.Config, types: corpus.Types(task.Examples), vocabulary: m.vocabulary, lexicon: m.lexicon, encoder: m.encoder}
		if task.From != nil {
			side.types = task.From.types
		}
		if err := side.validate(); err != nil {
			return nil, nil, fmt.Errorf("task %d: %w", i+1, err)
		}
		side.build(0, rand.New(rand.NewPCG(o.Seed, uint64(i+1))))
		side.embedding, side.context, side.boundary = m.embedding, m.context, m.boundary
		if task.From != nil {
			inherit(side.head(), task.From.head())
		}
		for _, p := range side.head() {
			p.Name = fmt.Sprintf("task%d.%s", i+1, p.Name)
		}
		samples, err := side.samples(task.Examples)
		if err == nil && len(samples) == 0 {
			err = errors.New("its examples hold no text")
		}
		if err != nil {
			return nil, nil, fmt.Errorf("task %d: %w", i+1, err)
		}
		tasks = append(tasks, &sideTask{share: task.Share, model: side, samples: samples, learners: make([]learner, o.Workers)})
		params = append(params, side.head()...)
	}
	return tasks, params, nil
}

// sideSteps takes the steps of the other tasks that chance puts before the next
// of the model's own, each on shards of about size tokens that are drawn at random.
func (tr *trainer) sideSteps(size int) error {
	rng := rand.New(rand.NewPCG(tr.Seed, uint64(tr.optimizer.Steps)))
	drawn := make([]shard, tr.Workers)
	for _, task := range tr.tasks {
		if task.shards == nil {
			task.shards = deal(task.samples, size, rand.New(rand.NewPCG(tr.Seed, 0)))
		}
		for range int(task.share + rng.Float64()) {
			for i := range drawn {
				drawn[i] = task.shards[rng.IntN(len(task.shards))]
			}
			if _, err := tr.update(task.model, task.learners, drawn, size*tr.Workers); err != nil {
				return err
			}
		}
	}
	return nil
}
