// Command adapt measures transfer, the boundary module, teach and suggest, and
// prints the tables of docs/neftl-boud.md and docs/teaching.md.
//
//	go run ./scripts/adapt -data DIR
//
// DIR holds a folder for each corpus, with its splits as train.jsonl.gz and so
// on. Finished runs are kept beside the pages and not made again, so without
// -data the program only reports.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"path/filepath"

	"sealbook/scripts/adapt/fewshot"
	"sealbook/scripts/adapt/transfer"
	"sealbook/scripts/internal/study"
)

func main() {
	data := flag.String("data", "", "`DIR` with the labelled corpora")
	docs := flag.String("docs", "docs", "`DIR` whose folders neftl-boud and teaching keep the runs and the plots")
	models := flag.String("models", filepath.Join("dist", "neftl"), "`DIR` that keeps the models trained on the source")
	taught := flag.String("model", filepath.Join("model", "weights"), "`DIR` of the network to teach")
	only := flag.String("only", "", "make only the runs whose key and seed match this `REGEXP`")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	for _, s := range []struct {
		folder string
		run    func(*study.Results) error
		report func(*study.Results, string) error
	}{
		{"neftl-boud", func(r *study.Results) error { return transfer.Run(ctx, *data, *models, r) }, transfer.Report},
		{"teaching", func(r *study.Results) error { return fewshot.Run(ctx, *data, *taught, r) }, fewshot.Report},
	} {
		dir := filepath.Join(*docs, s.folder)
		results, err := study.Open(filepath.Join(dir, "results.jsonl"), *only)
		if err == nil && *data != "" {
			err = s.run(results)
		}
		if err == nil {
			err = s.report(results, dir)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
