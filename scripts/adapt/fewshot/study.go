// Package fewshot measures teach and suggest on types that the default model was never trained on.
package fewshot

import (
	"context"
	"fmt"

	"sealbook/model"
	"sealbook/model/ner"
	"sealbook/scripts/internal/study"
)

const draws, suggestDraws = 10, 3

var shots = []int{5, 20}

// Run makes the runs that results lacks, on the corpora in data and the network in dir.
func Run(ctx context.Context, data, dir string, results *study.Results) error {
	base, network, err := load(dir)
	if err != nil {
		return err
	}
	var labs []*lab
	for _, t := range tasks {
		l, err := newLab(data, t, base)
		if err != nil {
			return err
		}
		l.network, labs = network, append(labs, l)
	}
	// One draw of everything comes first, so that a study cut short is still whole.
	for draw := uint64(1); draw <= draws; draw++ {
		for _, l := range labs {
			for _, r := range l.plan(ctx, draw) {
				if err := results.Do(r.key, draw, r.run); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func load(dir string) (*model.Detector, *ner.Model, error) {
	detector, err := model.Load(dir)
	if err != nil {
		return nil, nil, err
	}
	network, err := ner.Load(dir)
	return detector, network, err
}

type trial struct {
	key string
	run func() (study.Measures, error)
}

// plan lists the runs of one draw.
func (l *lab) plan(ctx context.Context, draw uint64) []trial {
	var trials []trial
	for _, k := range shots {
		examples := support(l.shuffled(draw), k)
		for _, m := range methods {
			trials = append(trials, trial{l.shotKey(k, m.key), func() (study.Measures, error) { return m.run(l, ctx, examples, draw) }})
		}
	}
	if draw <= suggestDraws {
		trials = append(trials, trial{l.suggestKey(), func() (study.Measures, error) { return l.selection(ctx, draw) }})
	}
	return trials
}

func (t task) shotKey(k int, method string) string {
	return fmt.Sprintf("%s/%s/%d/%s", t.corpus, t.label, k, method)
}

func (t task) suggestKey() string { return fmt.Sprintf("%s/%s/suggest", t.corpus, t.label) }
