package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sealbook/internal/ordered"
	"sealbook/internal/progress"
	"sealbook/model"
	"sealbook/model/corpus"
	"sealbook/model/ner"
)

// evaluation is what eval reports.
type evaluation struct {
	corpus.Scores
	// Renamed maps the file's labels to the model's names for them.
	Renamed map[string]string `json:"renamed,omitempty"`
}

func (a *app) evalCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "eval [--model DIR] FILE",
		Short: "Score a model on labelled text",
		Long: `Score a model on labelled text: precision, recall and F1 of exact spans, as seqeval counts them.

A folder that train wrote is scored as the network alone, unless there is a config.
Otherwise the whole detector runs, and types that the file never labels are left out.
Labels that the model knows by another name, such as PER for PERSON, are renamed.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			examples, err := corpus.Read(args[0])
			if err != nil {
				return err
			}
			if len(corpus.Types(examples)) == 0 {
				return fmt.Errorf(`%s: no entity is labelled; JSON Lines list them under "entities"`, args[0])
			}
			types, predict, err := a.predictor(examples)
			if err != nil {
				return err
			}
			result := evaluation{Renamed: corpus.Align(examples, types)}
			predicted, err := predictAll(cmd.Context(), corpus.Texts(examples), predict)
			if err != nil {
				return err
			}
			if result.Scores = corpus.Score(examples, predicted); a.json {
				return printJSON(result)
			}
			return result.print()
		},
	}
}

// predictAll runs predict on all cores.
func predictAll(ctx context.Context, texts []string, predict func([]string) [][]corpus.Span) (predicted [][]corpus.Span, err error) {
	line := progress.New(os.Stderr)
	defer line.Clear()
	run := func(_ context.Context, some []string) ([][]corpus.Span, error) { return predict(some), nil }
	for spans, err := range ordered.Map(ctx, runtime.GOMAXPROCS(0)+1, ordered.Values(slices.Collect(slices.Chunk(texts, 128))), run) {
		if err != nil {
			return nil, err
		}
		predicted = append(predicted, spans...)
		line.Printf("%d of %d texts", len(predicted), len(texts))
	}
	return predicted, nil
}

// predictor returns the types of the chosen model, and the way to run it on texts of the examples.
func (a *app) predictor(examples []corpus.Example) ([]string, func([]string) [][]corpus.Span, error) {
	if a.config == "" && a.model != "" && model.IsBareNetwork(a.model) {
		m, err := ner.Load(a.model)
		if err != nil {
			return nil, nil, err
		}
		return m.Types(), func(texts []string) [][]corpus.Span { return ner.Labels(m.Predict(texts)) }, nil
	}
	d, err := a.detector()
	if err != nil {
		return nil, nil, err
	}
	// The labels are read on first use, by when they have been renamed.
	labelled := sync.OnceValue(func() []string { return corpus.Types(examples) })
	return d.Types(), func(texts []string) [][]corpus.Span { return detectLabels(d, texts, labelled()) }, nil
}

func detectLabels(d *model.Detector, texts, types []string) [][]corpus.Span {
	spans := make([][]corpus.Span, len(texts))
	for i, entities := range d.DetectTexts(texts) {
		for _, e := range entities {
			if slices.Contains(types, e.Type) {
				spans[i] = append(spans[i], corpus.Span{Start: e.Start, End: e.End, Label: e.Type})
			}
		}
	}
	return spans
}

func (e evaluation) print() error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	// The type comes last, where wide characters cannot push a column out of line.
	row := func(name string, c corpus.Counts) {
		fmt.Fprintf(w, "%.2f\t%.2f\t%.2f\t%d\t%d\t  %s\n", 100*c.Precision, 100*c.Recall, 100*c.F1, c.Gold, c.Predicted, name)
	}
	fmt.Fprint(w, "precision\trecall\tF1\tlabelled\tfound\t  type\n")
	for _, name := range slices.Sorted(maps.Keys(e.Types)) {
		row(name, e.Types[name])
	}
	row("all", e.Counts)
	for _, label := range slices.Sorted(maps.Keys(e.Renamed)) {
		fmt.Fprintf(w, "%s was scored as %s.\n", label, e.Renamed[label])
	}
	return w.Flush()
}
