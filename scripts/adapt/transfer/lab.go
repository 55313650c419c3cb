// Package transfer repeats the experiments of the NEFTL-Boud paper.
package transfer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"sealbook/model/corpus"
	"sealbook/model/neftl"
	"sealbook/model/ner"
	"sealbook/scripts/internal/study"
)

const seeds = 3

// A network is one kind of model, as it is trained on the source.
type network struct {
	name                   string
	arch                   string
	boundary, segmentation bool
}

var (
	plain = network{name: "BiLSTM-CRF", arch: "bilstm-crf"}
	boud  = network{name: "BiLSTM-CRF, boundary module, segmentation", arch: "bilstm-crf", boundary: true, segmentation: true}

	onSource = []network{
		plain,
		{name: "BiLSTM-CRF, boundary module", arch: "bilstm-crf", boundary: true},
		{name: "BiLSTM-CRF, segmentation", arch: "bilstm-crf", segmentation: true},
		boud,
		{name: "FSPN-NER", arch: "fspn"},
		{name: "FSPN-NER, boundary module", arch: "fspn", boundary: true},
	}
	controls = []network{{name: "HMM", arch: ner.HMM}, {name: "CRF", arch: "crf"}, {name: "BiLSTM", arch: "bilstm"}, plain}
)

func (n network) config() ner.Config {
	c := ner.DefaultConfig()
	c.Arch, c.Boundary, c.Embedding, c.Hidden, c.Layers = n.arch, n.boundary, 64, 64, 1
	return c
}

var percents = []int{1, 5, 10}

// controlPercent is the share of labels at which the controls are compared.
const controlPercent = 5

// The methods of using the target's labels. A control's is "NEFTL + " and its name.
const (
	targetOnly = "target only"
	fineTuning = "fine-tuning"
	neftlBoud  = "NEFTL-Boud"
	byAdaGrad  = "NEFTL-Boud, by AdaGrad"
)

// A trial is one method on a share of one target.
type trial struct {
	target  string
	percent int
	method  string
}

func (t trial) key() string { return fmt.Sprintf("%s %d%%: %s", t.target, t.percent, t.method) }

type lab struct {
	corpora
	models string
}

// Run makes the runs that results lacks, on the corpora in data. It keeps the source's models in a folder.
// The main comparison comes first, so that a study cut short has at least that.
func Run(ctx context.Context, data, models string, results *study.Results) (err error) {
	l := &lab{models: models}
	l.corpora, err = readCorpora(data)
	do := func(key string, seed uint64, measure func() (study.Measures, error)) {
		if err == nil {
			err = results.Do(key, seed, measure)
		}
	}
	for seed := uint64(1); seed <= seeds; seed++ {
		for _, target := range targets {
			for _, percent := range percents {
				for _, method := range []string{targetOnly, fineTuning} {
					t := trial{target.name, percent, method}
					do(t.key(), seed, func() (study.Measures, error) { return l.baseline(ctx, t, seed) })
				}
				t := trial{target.name, percent, neftlBoud}
				do(t.key(), seed, func() (study.Measures, error) { return l.transfer(ctx, t, boud, seed) })
			}
		}
	}
	for _, n := range onSource {
		for seed := uint64(1); seed <= seeds; seed++ {
			do("msra: "+n.name, seed, func() (study.Measures, error) {
				m, err := l.sourceModel(ctx, n, seed)
				if err != nil {
					return nil, err
				}
				return l.score(m, "msra"), nil
			})
		}
	}
	for seed := uint64(1); seed <= seeds; seed++ {
		for _, target := range targets {
			for _, n := range controls {
				t := trial{target.name, controlPercent, "NEFTL + " + n.name}
				do(t.key(), seed, func() (study.Measures, error) { return l.transfer(ctx, t, n, seed) })
			}
			t := trial{target.name, controlPercent, byAdaGrad}
			do(t.key(), seed, func() (study.Measures, error) { return l.transfer(ctx, t, boud, seed) })
		}
	}
	return err
}

func (l *lab) score(m *ner.Model, name string) study.Measures {
	s := m.Evaluate(l.sets[name].test)
	return study.Measures{"precision": 100 * s.Precision, "recall": 100 * s.Recall, "f1": 100 * s.F1}
}

// adam returns the settings of all training but the transfer's own.
func adam(examples, dev []corpus.Example, epochs int, seed uint64) ner.Options {
	return ner.Options{
		Examples: ner.Fixed(examples), Dev: dev, Epochs: epochs, Patience: 8,
		Rate: 0.008, FeatureDropout: 0.15, Seed: seed, Workers: 1,
	}
}

// sourceModel trains a network on MSRA, once for each seed.
func (l *lab) sourceModel(ctx context.Context, n network, seed uint64) (*ner.Model, error) {
	dir := filepath.Join(l.models, fmt.Sprintf("%s, seed %d", n.name, seed))
	if m, err := ner.Load(dir); !errors.Is(err, fs.ErrNotExist) {
		return m, err
	}
	s := ner.Sources{Examples: l.source(), Seed: seed}
	o := adam(s.Examples, l.sets["msra"].dev, 6, seed)
	if n.segmentation {
		s.Examples, o.Tasks = slices.Concat(s.Examples, ner.Unlabelled(l.segmentation)), []ner.Task{{Examples: l.segmentation, Share: 0.25}}
	}
	m, err := ner.New(n.config(), s)
	if err != nil {
		return nil, err
	}
	if _, err := m.Train(ctx, o); err != nil {
		return nil, err
	}
	return m, m.Save(dir)
}

// baseline trains on the target's labels alone, from nothing or from the source's model.
func (l *lab) baseline(ctx context.Context, t trial, seed uint64) (study.Measures, error) {
	labelled, _ := l.target(t.target, t.percent, seed)
	m, err := ner.New(plain.config(), ner.Sources{Examples: labelled, Seed: seed})
	if t.method == fineTuning {
		if m, err = l.sourceModel(ctx, plain, seed); err == nil {
			m, err = m.Derive(ner.Sources{Examples: slices.Concat(labelled, ner.Unlabelled(l.source())), Seed: seed})
		}
	}
	if err != nil {
		return nil, err
	}
	// The baselines get the transfer's epochs and adversarial steps, so that the lead is the method's.
	same := neftl.DefaultOptions()
	o := adam(labelled, l.sets[t.target].dev, same.Epochs, seed)
	o.Adversarial = same.Adversarial
	_, err = m.Train(ctx, o)
	return l.score(m, t.target), err
}

// selfLabelled names NEFTL-Boud's F1 after the stage that the paper lacks.
const selfLabelled = "f1 after self-labelling"

func (l *lab) transfer(ctx context.Context, t trial, n network, seed uint64) (study.Measures, error) {
	from, err := l.sourceModel(ctx, n, seed)
	if err != nil {
		return nil, err
	}
	d := neftl.Data{Source: l.source()}
	d.Target, d.Unlabelled = l.target(t.target, t.percent, seed)
	if n.segmentation {
		d.Segmentation = l.segmentation
	}
	o := neftl.DefaultOptions()
	o.Dev, o.Seed, o.Workers = l.sets[t.target].dev, seed, 1
	if t.method == byAdaGrad {
		o.AdaGrad, o.Rate = true, neftl.AdaGradRate
	}
	result, err := neftl.Transfer(ctx, from, d, o)
	if err != nil {
		return nil, err
	}
	measures := l.score(result.Model, t.target)
	if t.method == neftlBoud {
		err = result.SelfLabel(ctx)
		measures[selfLabelled] = l.score(result.Model, t.target)["f1"]
	}
	return measures, err
}
