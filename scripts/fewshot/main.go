// Command fewshot measures teach and suggest on types that the default model
// was never trained on, and prints the tables of docs/teaching.md.
//
//	go run ./scripts/fewshot -data DIR
//
// DIR holds a folder for each corpus, with its splits as train.jsonl.gz and so
// on. Finished runs are kept in the results file and not made again, so without
// -data the program only reports.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"

	"sealbook/model"
	"sealbook/model/ner"
	"sealbook/scripts/internal/study"
)

const draws, suggestDraws = 10, 1

var shots = []int{5, 20}

func main() {
	data := flag.String("data", "", "`DIR` with the labelled corpora")
	path := flag.String("results", filepath.Join("docs", "teaching", "results.jsonl"), "`FILE` of finished runs; the plots go beside it")
	dir := flag.String("model", filepath.Join("model", "weights"), "`DIR` of the network to teach")
	only := flag.String("only", "", "make only the runs whose key matches this `REGEXP`")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	results, err := study.Open(*path)
	if err == nil && *data != "" {
		err = run(ctx, *data, *dir, *only, results)
	}
	if err == nil {
		err = report(results, filepath.Dir(*path))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, data, dir, keys string, results *study.Results) error {
	only, err := regexp.Compile(keys)
	if err != nil {
		return err
	}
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
				if !only.MatchString(r.key) {
					continue
				}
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
