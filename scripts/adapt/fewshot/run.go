package fewshot

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"sealbook/model"
	"sealbook/model/corpus"
	"sealbook/model/ner"
	"sealbook/scripts/internal/study"
)

// shuffled returns the pool in the order of one draw.
func (l *lab) shuffled(draw uint64) []corpus.Example {
	pool := slices.Clone(l.pool)
	rand.New(rand.NewPCG(draw, 0)).Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	return pool
}

// support takes the first sentences that hold the label, until they have k marks.
func support(pool []corpus.Example, k int) []corpus.Example {
	var examples []corpus.Example
	for _, e := range pool {
		if len(e.Entities) > 0 && k > 0 {
			examples, k = append(examples, e), k-len(e.Entities)
		}
	}
	return examples
}

// A method learns from examples, and returns its F1 on the test set and any other measures.
type method struct {
	key, name string
	run       func(l *lab, ctx context.Context, examples []corpus.Example, seed uint64) (study.Measures, error)
}

var methods = []method{
	{"teach", "teach", (*lab).teach},
	{"terms", "term list", (*lab).terms},
	{"fresh", "new BiLSTM-CRF", (*lab).fresh},
	{"tuned", "default network, fine-tuned", (*lab).tuned},
}

func (l *lab) teach(ctx context.Context, examples []corpus.Example, _ uint64) (study.Measures, error) {
	taught, err := l.base.Teach(ctx, examples)
	if err != nil {
		return nil, err
	}
	f1, known := l.score(taught)
	return study.Measures{"f1": f1, "builtin": known - l.knownF1}, nil
}

func (l *lab) terms(_ context.Context, examples []corpus.Example, _ uint64) (study.Measures, error) {
	terms := model.Terms{Type: l.label}
	for _, e := range examples {
		for _, s := range e.Entities {
			terms.Values = append(terms.Values, e.Text[s.Start:s.End])
		}
	}
	list, err := new(model.Detector).With(model.Config{Terms: []model.Terms{terms}})
	if err != nil {
		return nil, err
	}
	f1, _ := l.score(list)
	return study.Measures{"f1": f1}, nil
}

func (l *lab) fresh(ctx context.Context, examples []corpus.Example, seed uint64) (study.Measures, error) {
	config := ner.DefaultConfig()
	config.Arch, config.Layers, config.MinCount = "bilstm-crf", 1, 1
	network, err := ner.New(config, ner.Sources{Examples: examples, Seed: seed})
	if err != nil {
		return nil, err
	}
	return l.train(ctx, network, examples, seed)
}

// tuned trains all weights of the default network under a new output layer.
// Unlabelled text of the corpus widens its vocabulary, which makes it a stronger rival.
func (l *lab) tuned(ctx context.Context, examples []corpus.Example, seed uint64) (study.Measures, error) {
	network, err := l.network.Derive(ner.Sources{Examples: append(relabel(l.pool[:500], nil), examples...), Seed: seed})
	if err != nil {
		return nil, err
	}
	return l.train(ctx, network, examples, seed)
}

func (l *lab) train(ctx context.Context, network *ner.Model, examples []corpus.Example, seed uint64) (study.Measures, error) {
	// That is over a hundred steps, since training repeats a small set.
	const epochs = 8
	if _, err := network.Train(ctx, ner.Options{Examples: ner.Fixed(examples), Epochs: epochs, Seed: seed, Workers: 1}); err != nil {
		return nil, err
	}
	network.Quantize()
	return study.Measures{"f1": 100 * network.Evaluate(l.test).F1}, nil
}

// budgets are the numbers of sentences labelled after the first five marks. Suggest works in rounds up to the last but one.
var budgets = []int{10, 20, 40, 80}

// selection compares the sentences that suggest picks with random ones.
func (l *lab) selection(ctx context.Context, draw uint64) (study.Measures, error) {
	const poolSize = 2000
	pool := l.shuffled(draw)
	first := support(pool, shots[0])
	pool = slices.DeleteFunc(pool, func(e corpus.Example) bool { return slices.Contains(corpus.Texts(first), e.Text) })
	pool = pool[:min(len(pool), poolSize)]
	start, err := l.base.Teach(ctx, first)
	if err != nil {
		return nil, err
	}
	measures := study.Measures{}
	for _, n := range budgets {
		random, err := start.Teach(ctx, pool[:n])
		if err != nil {
			return nil, err
		}
		measures[fmt.Sprint("random", n)], _ = l.score(random)
	}
	active, labelled := start, 0
	for _, n := range budgets[:len(budgets)-1] {
		picked, err := active.Suggest(ctx, corpus.Texts(pool), n-labelled, nil)
		if err != nil {
			return nil, err
		}
		// The corpus's labels stand in for the user's corrections.
		for i, p := range picked {
			picked[i] = pool[slices.IndexFunc(pool, func(e corpus.Example) bool { return e.Text == p.Text })]
		}
		if active, err = active.Teach(ctx, picked); err != nil {
			return nil, err
		}
		measures[fmt.Sprint("suggest", n)], _ = l.score(active)
		labelled = n
	}
	return measures, nil
}
