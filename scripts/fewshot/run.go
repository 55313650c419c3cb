package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"sealbook/model"
	"sealbook/model/corpus"
	"sealbook/model/ner"
	"sealbook/model/weights"
	"sealbook/scripts/internal/study"
)

// shuffled returns the pool in the order of one draw.
func (l *lab) shuffled(draw uint64) []corpus.Example {
	pool := slices.Clone(l.pool)
	rand.New(rand.NewPCG(draw, 0)).Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	return pool
}

// support takes the first sentences that hold the label, until they have k marks, and returns the marked values too.
func support(pool []corpus.Example, k int) (examples []corpus.Example, values []string) {
	for _, e := range pool {
		if len(e.Entities) > 0 && len(values) < k {
			examples = append(examples, e)
			for _, s := range e.Entities {
				values = append(values, e.Text[s.Start:s.End])
			}
		}
	}
	return examples, values
}

// fewShot scores teach and its rivals on one draw of k examples.
func (l *lab) fewShot(ctx context.Context, k int, draw uint64) (study.Measures, error) {
	examples, values := support(l.shuffled(draw), k)
	taught, err := l.base.Teach(ctx, examples)
	if err != nil {
		return nil, err
	}
	f1, known := l.score(taught)
	list, err := new(model.Detector).With(model.Config{Terms: []model.Terms{{Type: l.label, Values: values}}})
	if err != nil {
		return nil, err
	}
	listF1, _ := l.score(list)
	measures := study.Measures{"teach": f1, "terms": listF1, "builtin": known - l.knownF1}
	for measure, start := range map[string]func([]corpus.Example, uint64) (*ner.Model, error){"fresh": fresh, "tuned": l.pretrained} {
		network, err := start(examples, draw)
		if err != nil {
			return nil, err
		}
		// About a hundred steps, however few the examples.
		options := ner.Options{Examples: ner.Fixed(examples), Epochs: max(100/len(examples), 8), Seed: draw, Workers: 1}
		if _, err := network.Train(ctx, options); err != nil {
			return nil, err
		}
		network.Quantize()
		measures[measure] = 100 * network.Evaluate(l.test).F1
	}
	return measures, nil
}

// fresh returns an untrained BiLSTM-CRF.
func fresh(examples []corpus.Example, seed uint64) (*ner.Model, error) {
	config := ner.DefaultConfig()
	config.Arch, config.MinCount = "bilstm-crf", 1
	return ner.New(config, ner.Sources{Examples: examples, Seed: seed})
}

// pretrained returns the default network with a new output layer. Unlabelled
// text of the corpus widens its vocabulary, which makes it a stronger rival.
func (l *lab) pretrained(examples []corpus.Example, seed uint64) (*ner.Model, error) {
	network, err := weights.Network()
	if err != nil {
		return nil, err
	}
	return network.Derive(ner.Sources{Examples: append(relabel(l.pool[:500], nil), examples...), Seed: seed})
}

// budgets are the numbers of sentences labelled after the first five marks. Suggest works in rounds up to the last but one.
var budgets = []int{10, 20, 40, 80}

// selection compares the sentences that suggest picks with random ones.
func (l *lab) selection(ctx context.Context, draw uint64) (study.Measures, error) {
	const poolSize = 2000
	pool := l.shuffled(draw)
	first, _ := support(pool, shots[0])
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
