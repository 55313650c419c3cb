// Scoreboard prints the accuracy tables of docs/model-card.md:
//
//	go run ./scripts/scoreboard -data DIR
//
// DIR holds labelled/SET/dev.jsonl.gz, and scoreboard.json with each set's
// labels and Presidio's score on it.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"sealbook/model"
	"sealbook/model/corpus"
)

// A board is scoreboard.json.
type board struct {
	// Groups lists our types under the names by which they are scored.
	Groups map[string][]string
	Sets   map[string]set
}

type set struct {
	Labels map[string]string // the group of each of the set's labels
	// Presidio holds its score and the share of the text that it marked, in percent.
	Presidio [2]float64
	// A partial set leaves entities unlabelled. A trainable one may have been trained on.
	Partial, Trainable bool
}

func main() {
	data := flag.String("data", "", "`folder` of the public data")
	dir := flag.String("model", "", "`folder` of a model to score in place of the default")
	extra := flag.Int("extra", 0, "print this many marks without a label from each partly labelled set")
	flag.Parse()
	if err := run(*data, *dir, *extra); err != nil {
		log.Fatal(err)
	}
}

func run(data, dir string, extra int) error {
	encoded, err := os.ReadFile(filepath.Join(data, "scoreboard.json"))
	if err != nil {
		return err
	}
	var b board
	if err := json.Unmarshal(encoded, &b); err != nil {
		return err
	}
	detector, err := model.Default()
	if dir != "" {
		detector, err = model.Load(dir)
	}
	if err != nil {
		return err
	}
	results := map[string]*result{}
	for name, s := range b.Sets {
		examples, err := corpus.Read(filepath.Join(data, "labelled", name, "dev.jsonl.gz"))
		if err != nil {
			return err
		}
		results[name] = compare(s, b.Groups, examples, detector.DetectTexts(corpus.Texts(examples)))
	}
	names := slices.Sorted(maps.Keys(results))
	printScores(names, results)
	printGroups(names, results)
	for _, name := range names {
		if r := results[name]; r.Partial && extra > 0 {
			fmt.Printf("\n%s has %d marks without a label:\n", name, len(r.extra))
			for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(r.extra))[:min(extra, len(r.extra))] {
				fmt.Println(r.extra[i])
			}
		}
	}
	return nil
}

func printScores(names []string, results map[string]*result) {
	fmt.Println("| set | trained on | measure | Sealbook | Presidio | error ratio | marked % | Presidio marked % |")
	fmt.Println("|---|---|---|--:|--:|--:|--:|--:|")
	var logSum, unseen float64
	for _, name := range names {
		r := results[name]
		measure, score := r.score()
		ratio := max(100-score, 1) / max(100-r.Presidio[0], 1)
		trained := "yes"
		if !r.Trainable {
			trained, logSum, unseen = "no", logSum+math.Log(ratio), unseen+1
		}
		fmt.Printf("| %s | %s | %s | %.1f | %.1f | %.2f | %.1f | %.1f |\n",
			name, trained, measure, score, r.Presidio[0], ratio, percent(r.total.given, r.size), r.Presidio[1])
	}
	fmt.Printf("\nGeometric mean of the ratio on the sets not trained on: %.2f\n\n", math.Exp(logSum/unseen))
}

// printGroups prints precision and recall, or for a partly labelled set recall alone.
func printGroups(names []string, results map[string]*result) {
	groups := []string{"PERSON", "ORGANIZATION", "PLACE", "DATE", "MONEY"}
	fmt.Println("| set | person | organisation | place | date | money |\n|---|--:|--:|--:|--:|--:|")
	for _, name := range names {
		fmt.Print("| ", name, " |")
		for _, group := range groups {
			switch c := results[name].groups[group]; {
			case c == nil:
				fmt.Print(" |")
			case results[name].Partial:
				fmt.Printf(" – / %.0f |", percent(c.right, c.wanted))
			default:
				fmt.Printf(" %.0f / %.0f |", percent(c.right, c.given), percent(c.right, c.wanted))
			}
		}
		fmt.Println()
	}
}
