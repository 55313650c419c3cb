package main

import (
	"fmt"

	"sealbook/model/ner"
)

const seeds = 3

// runs reports whether a trial is made with a seed. MSRA with BERT takes a quarter of an hour, and gets one.
func (t trial) runs(seed uint64) bool { return seed == 1 || t.set != "msra" }

// The encoders.
const (
	none  = "none"
	perLM = "perlm"
	bert  = "bert"
	// tunedBERT lets its top layers learn.
	tunedBERT = "tuned-bert"
)

// A trial is one setting, which is trained once for each seed.
type trial struct {
	set, arch, encoder string
	// divisor leaves one part in so many of the training set.
	divisor   int
	embedding int
	// full trains as the train command does. Other trials share one small budget.
	full bool
}

func (t trial) key() string {
	budget := "small"
	if t.full {
		budget = "full"
	}
	return fmt.Sprintf("%s %s %s encoder=%s data=1/%d embedding=%d", budget, t.set, t.arch, t.encoder, t.divisor, t.embedding)
}

// small returns a trial on all of Resume.
func small(arch, encoder string) trial {
	return trial{set: "resume", arch: arch, encoder: encoder, divisor: 1, embedding: 100}
}

func full(set, encoder string) trial {
	t := small("fspn", encoder)
	t.set, t.full = set, true
	return t
}

func (t trial) onPart(divisor int) trial {
	t.divisor = divisor
	return t
}

func (t trial) withEmbedding(size int) trial {
	t.embedding = size
	return t
}

var bertEpochs = map[string]int{"resume " + bert: 14, "msra " + bert: 8, "resume " + tunedBERT: 3}

// settings returns the trial's network and training options.
func (t trial) settings() (ner.Config, ner.Options) {
	c, o := ner.DefaultConfig(), ner.DefaultOptions()
	c.Arch, c.Embedding = t.arch, t.embedding
	if t.encoder == bert || t.encoder == tunedBERT {
		// BERT does most of the reading, and adversarial steps added nothing to it.
		c.Layers, o.Rate, o.Adversarial = 1, 0.002, 0
		o.Epochs = bertEpochs[t.set+" "+t.encoder]
	}
	if !t.full {
		// The papers' models are compared as published, without adversarial steps.
		c.Hidden, c.Layers, o.Adversarial, o.Patience = 64, 1, 0, -1
		o.Epochs = map[int]int{1: 10, 2: 12, 4: 16, 8: 20, 16: 24}[t.divisor]
	}
	return c, o
}

// A row is a trial with its name, and the paper's figure if it has one.
type row struct {
	name  string
	trial trial
	paper string
}

var (
	paperModel = small("fspn", perLM)

	headline = []row{
		{"Resume, default `train`", full("resume", none), "94.46 (Lattice LSTM)"},
		{"Resume, frozen BERT", full("resume", bert), "96.65 (W2NER)"},
		{"Resume, fine-tuned BERT", full("resume", tunedBERT), "96.65 (W2NER)"},
		{"MSRA, frozen BERT", full("msra", bert), "95.6 (PERT base)"},
	}
	table3 = []row{
		{"DNN", small("dnn", none), "49.3"},
		{"CRF", small("crf", none), "70.6"},
		{"LSTM", small("lstm", none), "70.3"},
		{"BiLSTM", small("bilstm", none), "72.4"},
		{"BiLSTM-CRF", small("bilstm-crf", none), "75.0"},
		{"Transformer", small("transformer", none), "44.2"},
		{"Transformer-BiLSTM", small("transformer-bilstm", none), "83.7"},
		{"Transformer-BiLSTM-CRF", small("transformer-bilstm-crf", none), "84.1"},
		{"FSPN-NER", paperModel, "85.0"},
	}
	ablations = []row{
		{name: "FSPN-NER", trial: paperModel},
		{name: "without PerLM", trial: small("fspn", none)},
		{name: "without prototypes", trial: small("bilstm-crf", perLM)},
		{name: "without the CRF", trial: small("bilstm-prototypes", perLM)},
	}
	bySize = []row{
		{name: "BiLSTM-CRF", trial: small("bilstm-crf", none)},
		{name: "FSPN-NER without PerLM", trial: small("fspn", none)},
		{name: "FSPN-NER", trial: paperModel},
		{name: "FSPN-NER with BERT", trial: small("fspn", bert)},
	}
	divisors   = []int{16, 8, 4, 2, 1}
	embeddings = []int{50, 100, 200, 300}
	// The control says how much of the lead with BERT is the prototypes'.
	bertControl = small("bilstm-crf", bert).onPart(16)
)

// plan lists every trial. Those that tables share come up more than once, and run once.
func plan() []trial {
	var trials []trial
	for _, rows := range [][]row{table3, ablations} {
		for _, r := range rows {
			trials = append(trials, r.trial)
		}
	}
	for _, r := range bySize {
		for _, divisor := range divisors {
			trials = append(trials, r.trial.onPart(divisor))
		}
	}
	for _, size := range embeddings {
		trials = append(trials, small("fspn", none).withEmbedding(size))
	}
	trials = append(trials, bertControl)
	for _, r := range headline {
		trials = append(trials, r.trial)
	}
	return trials
}
