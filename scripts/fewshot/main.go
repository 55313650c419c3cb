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

	"sealbook/model"
	"sealbook/scripts/internal/study"
)

const draws, suggestDraws = 10, 3

var shots = []int{5, 20}

func main() {
	data := flag.String("data", "", "`DIR` with the labelled corpora")
	path := flag.String("results", filepath.Join("docs", "teaching", "results.jsonl"), "`FILE` of finished runs; the plots go beside it")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	results, err := study.Open(*path)
	if err == nil && *data != "" {
		err = run(ctx, *data, results)
	}
	if err == nil {
		err = report(results, filepath.Dir(*path))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, data string, results *study.Results) error {
	base, err := model.Default()
	if err != nil {
		return err
	}
	var labs []*lab
	for _, t := range tasks {
		l, err := newLab(data, t, base)
		if err != nil {
			return err
		}
		labs = append(labs, l)
	}
	// One draw of everything comes first, so that a study cut short is still whole.
	for draw := uint64(1); draw <= draws; draw++ {
		for _, l := range labs {
			for _, k := range shots {
				if err := results.Do(l.shotKey(k), draw, func() (study.Measures, error) { return l.fewShot(ctx, k, draw) }); err != nil {
					return err
				}
			}
			if draw <= suggestDraws {
				if err := results.Do(l.suggestKey(), draw, func() (study.Measures, error) { return l.selection(ctx, draw) }); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (t task) shotKey(k int) string { return fmt.Sprintf("%s/%s/%d", t.corpus, t.label, k) }
func (t task) suggestKey() string   { return fmt.Sprintf("%s/%s/suggest", t.corpus, t.label) }
