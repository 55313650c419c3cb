package main

import (
	"context"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"sealbook/model/corpus"
	"sealbook/model/ner"
	"sealbook/model/pcm"
	"sealbook/scripts/internal/study"
)

const (
	perLMSteps = 16000
	// BERT is cut to its lowest layers, which serve tagging better than its last.
	bertLayers, tunedLayers = 9, 4
	// encoderMemory holds all of MSRA.
	encoderMemory = 4 << 30
)

type dataset struct{ train, dev, test []corpus.Example }

// A lab holds what trials share.
type lab struct {
	data, perLM, bert string
	sets              map[string]*dataset
	// encoders keep their frozen layers' results for each sentence, which serve every trial.
	encoders map[string]*pcm.Encoder
}

// measure trains one model, and scores its best epoch by the dev set on the test set.
func (l *lab) measure(ctx context.Context, t trial, seed uint64) (study.Measures, error) {
	set, err := l.dataset(t.set)
	if err != nil {
		return nil, err
	}
	encoder, err := l.encoder(ctx, t.encoder)
	if err != nil {
		return nil, err
	}
	if encoder != nil {
		encoder = encoder.Fork()
	}
	train := set.train
	if t.divisor > 1 {
		train = slices.Clone(train)
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(train), func(i, j int) { train[i], train[j] = train[j], train[i] })
		train = train[:len(train)/t.divisor]
	}
	c, o := t.settings()
	o.Examples, o.Dev, o.Seed, o.Workers = ner.Fixed(train), set.dev, seed, 1
	o.Epoch = func(r ner.Report) { log.Printf("%s, epoch %d: dev F1 %.2f", t.key(), r.Epoch, 100*r.Dev.F1) }
	m, err := ner.New(c, ner.Sources{Examples: train, Encoder: encoder, Seed: seed})
	if err != nil {
		return nil, err
	}
	report, err := m.Train(ctx, o)
	if err != nil {
		return nil, err
	}
	found := m.Predict(corpus.Texts(set.test))
	scores := corpus.Score(set.test, ner.Labels(found))
	return study.Measures{
		"precision": 100 * scores.Precision, "recall": 100 * scores.Recall, "f1": 100 * scores.F1,
		"dev_f1": 100 * report.Best.F1, "calibration_error": 100 * calibrationError(set.test, found),
	}, nil
}

// calibrationError is the mean gap between the spans' scores and the share of
// them that are right, over ten equal ranges of score.
func calibrationError(gold []corpus.Example, found [][]ner.Span) float64 {
	var gaps [10]float64
	n := 0
	for i, labels := range ner.Labels(found) {
		for j, label := range labels {
			score := float64(found[i][j].Score)
			bin := &gaps[min(int(10*score), 9)]
			if *bin += score; slices.Contains(gold[i].Entities, label) {
				*bin--
			}
			n++
		}
	}
	sum := 0.0
	for _, gap := range gaps {
		sum += math.Abs(gap)
	}
	return sum / float64(max(n, 1))
}

func (l *lab) dataset(name string) (*dataset, error) {
	if l.sets[name] == nil {
		set := new(dataset)
		for split, examples := range map[string]*[]corpus.Example{"train": &set.train, "dev": &set.dev, "test": &set.test} {
			var err error
			if *examples, err = corpus.Read(filepath.Join(l.data, name, split+".jsonl.gz")); err != nil {
				return nil, err
			}
		}
		l.sets[name] = set
	}
	return l.sets[name], nil
}

// encoder loads an encoder as the train command does.
func (l *lab) encoder(ctx context.Context, kind string) (*pcm.Encoder, error) {
	if e := l.encoders[kind]; e != nil || kind == none {
		return e, nil
	}
	dir, err := l.locate(ctx, kind)
	if err != nil {
		return nil, err
	}
	e, err := pcm.Load(dir)
	if err != nil {
		return nil, err
	}
	e.Truncate(bertLayers)
	if e.Freeze(bertLayers); kind == tunedBERT {
		e.Freeze(bertLayers - tunedLayers)
	}
	e.Quantize()
	e.Remember(encoderMemory)
	l.encoders[kind] = e
	return e, nil
}

func (l *lab) locate(ctx context.Context, kind string) (dir string, err error) {
	if kind != perLM {
		return pcm.Locate(ctx, l.bert, nil)
	}
	if _, err = os.Stat(filepath.Join(l.perLM, "config.json")); err != nil {
		err = l.pretrain(ctx)
	}
	return l.perLM, err
}

// pretrain runs PerLM on the text of both training sets, without their labels.
func (l *lab) pretrain(ctx context.Context) error {
	var texts []string
	for _, name := range []string{"resume", "msra"} {
		set, err := l.dataset(name)
		if err != nil {
			return err
		}
		texts = append(texts, corpus.Texts(set.train)...)
	}
	e, err := pcm.New(pcm.DefaultConfig(), texts, 1)
	if err != nil {
		return err
	}
	o := pcm.DefaultOptions()
	o.Steps, o.Workers = perLMSteps, 1
	report, err := e.Pretrain(ctx, texts, o)
	if err != nil {
		return err
	}
	log.Printf("PerLM: %+v", report)
	return e.Save(l.perLM)
}
