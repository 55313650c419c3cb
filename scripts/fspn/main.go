// Command fspn repeats the experiments of the FSPN-NER paper on the Resume and
// MSRA corpora, and prints the tables of docs/fspn-ner.md.
//
//	go run ./scripts/fspn -data DIR
//
// DIR holds resume/ and msra/, each with train, dev and test.jsonl.gz. Finished
// runs are kept in the results file and not made again, so without -data the
// program only reports.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"path/filepath"

	"sealbook/model/pcm"
	"sealbook/scripts/internal/study"
)

func main() {
	l := lab{sets: map[string]*dataset{}, encoders: map[string]*pcm.Encoder{}}
	flag.StringVar(&l.data, "data", "", "`DIR` with the labelled corpora")
	flag.StringVar(&l.perLM, "perlm", filepath.Join("dist", "perlm"), "`DIR` that keeps the PerLM encoder")
	flag.StringVar(&l.bert, "bert", "google-bert/bert-base-chinese", "folder or name of the pretrained encoder")
	results := flag.String("results", filepath.Join("docs", "fspn-ner", "results.jsonl"), "`FILE` of finished runs; the plots go beside it")
	only := flag.String("only", "", "make only the runs whose key and seed match this `REGEXP`")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := l.run(ctx, *results, *only); err != nil {
		log.Fatal(err)
	}
}

func (l *lab) run(ctx context.Context, path, only string) error {
	results, err := study.Open(path, only)
	if err != nil {
		return err
	}
	// One seed of everything comes first, so that a study cut short is still whole.
	for seed := uint64(1); seed <= seeds && l.data != ""; seed++ {
		for _, t := range plan() {
			if !t.runs(seed) {
				continue
			}
			if err := results.Do(t.key(), seed, func() (study.Measures, error) { return l.measure(ctx, t, seed) }); err != nil {
				return err
			}
		}
	}
	return report(results, filepath.Dir(path))
}
