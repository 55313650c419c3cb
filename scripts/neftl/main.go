// Command neftl repeats the experiments of the NEFTL-Boud paper, and prints the
// tables of docs/neftl-boud.md.
//
//	go run ./scripts/neftl -data DIR
//
// DIR holds msra/, resume/, cluener2020/, ccks2019/ and seg-ud-gsdsimp/, each
// with its splits as NAME.jsonl.gz. Finished runs are kept in the results file
// and not made again, so without -data the program only reports.
package main

import (
	"context"
	"flag"
	"log"
	"path/filepath"

	"sealbook/scripts/internal/study"
)

func main() {
	var l lab
	data := flag.String("data", "", "`DIR` with the labelled corpora")
	flag.StringVar(&l.models, "models", filepath.Join("dist", "neftl"), "`DIR` that keeps the models trained on the source")
	path := flag.String("results", filepath.Join("docs", "neftl-boud", "results.jsonl"), "`FILE` of finished runs; the plots go beside it")
	flag.Parse()

	results, err := study.Open(*path)
	if err == nil && *data != "" {
		if l.corpora, err = readCorpora(*data); err == nil {
			err = l.run(context.Background(), results)
		}
	}
	if err == nil {
		err = report(results, filepath.Dir(*path))
	}
	if err != nil {
		log.Fatal(err)
	}
}
