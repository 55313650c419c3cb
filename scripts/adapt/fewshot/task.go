package fewshot

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sealbook/internal/entity"
	"sealbook/model"
	"sealbook/model/corpus"
	"sealbook/model/ner"
)

// A task is one label of a corpus. Examples come from its train split.
type task struct {
	corpus, label string
	// split is scored whole. It is dev where no test labels are at hand.
	split string
	// builtin maps the corpus's labels to the built-in types that must not suffer.
	builtin map[string]string
}

var resumeTypes = map[string]string{"NAME": entity.Person, "ORG": entity.Organization}

var tasks = []task{
	{"resume", "TITLE", "test", resumeTypes},
	{"resume", "EDU", "test", resumeTypes},
	{"resume", "PRO", "test", resumeTypes},
	{"cluener2020", "position", "dev", map[string]string{
		"name": entity.Person, "company": entity.Organization, "government": entity.Organization, "organization": entity.Organization,
	}},
	{"ccks2019", "药物", "test", nil},
	{"e-ner", "LEGISLATION/ACT", "dev", map[string]string{
		"PERSON": entity.Person, "BUSINESS": entity.Organization, "GOVERNMENT": entity.Organization, "LOCATION": entity.Location,
	}},
	{"fire", "Designation", "dev", map[string]string{
		"Person": entity.Person, "Company": entity.Organization, "Date": entity.DateTime, "Money": entity.Money,
	}},
}

// A lab holds a task's data.
type lab struct {
	task
	base    *model.Detector
	network *ner.Model // of base
	// pool is the train split in sentences, and test the scored split, with the task's label alone.
	pool, test []corpus.Example
	// known is the scored split with the built-in types, and knownF1 the default detector's score on it.
	known   []corpus.Example
	knownF1 float64
}

func newLab(data string, t task, base *model.Detector) (*lab, error) {
	train, trainErr := corpus.Read(filepath.Join(data, t.corpus, "train.jsonl.gz"))
	test, testErr := corpus.Read(filepath.Join(data, t.corpus, t.split+".jsonl.gz"))
	if err := errors.Join(trainErr, testErr); err != nil {
		return nil, err
	}
	own := map[string]string{t.label: t.label}
	l := &lab{task: t, base: base, pool: sentences(relabel(train, own)), test: relabel(test, own), known: relabel(test, t.builtin)}
	_, l.knownF1 = l.score(base)
	return l, nil
}

// relabel renames the labels that names lists, and drops the others.
func relabel(examples []corpus.Example, names map[string]string) []corpus.Example {
	kept := make([]corpus.Example, len(examples))
	for i, e := range examples {
		kept[i].Text = e.Text
		for _, s := range e.Entities {
			if s.Label = names[s.Label]; s.Label != "" {
				kept[i].Entities = append(kept[i].Entities, s)
			}
		}
	}
	return kept
}

// sentences cuts Chinese documents at their full stops, since one clinical record names dozens of drugs.
func sentences(examples []corpus.Example) []corpus.Example {
	var all []corpus.Example
	for _, e := range examples {
		at := 0
		for text := range strings.SplitAfterSeq(e.Text, "。") {
			sentence := corpus.Example{Text: text}
			for _, s := range e.Entities {
				if s.Start, s.End = s.Start-at, s.End-at; s.Start >= 0 && s.End <= len(text) {
					sentence.Entities = append(sentence.Entities, s)
				}
			}
			if at += len(text); strings.TrimSpace(text) != "" {
				all = append(all, sentence)
			}
		}
	}
	return all
}

// score returns a detector's F1 of exact spans, in percent, for the task's label and for the built-in types.
func (l *lab) score(d *model.Detector) (own, builtin float64) {
	found := d.DetectTexts(corpus.Texts(l.test))
	f1 := func(gold []corpus.Example, types ...string) float64 {
		spans := make([][]corpus.Span, len(found))
		for i := range found {
			for _, e := range found[i] {
				if slices.Contains(types, e.Type) {
					spans[i] = append(spans[i], corpus.Span{Start: e.Start, End: e.End, Label: e.Type})
				}
			}
		}
		return 100 * corpus.Score(gold, spans).F1
	}
	return f1(l.test, l.label), f1(l.known, slices.Collect(maps.Values(l.builtin))...)
}
