package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"sealbook/internal/progress"
	"sealbook/model/corpus"
	"sealbook/model/neftl"
	"sealbook/model/ner"
)

// transferring holds the flags of transfer.
type transferring struct {
	training
	source, target, unlabelled, segmentation []string
}

func (a *app) transferCommand() *cobra.Command {
	t := transferring{config: neftl.DefaultConfig(), options: neftl.DefaultOptions()}
	cmd := &cobra.Command{
		Use:   "transfer --source FILE --target FILE --out DIR",
		Short: "Adapt a network from a well-labelled corpus to text with few labels",
		Long: `Adapt a network from a well-labelled corpus to text with few labels (NEFTL-Boud).

The model finds the target's types, which may differ from the source's. If the
target has no labels, it keeps the source's. The dev set is of the target's
domain. With --model, that model stands in for training on the source first.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("boundary") && t.config.IsHMM() {
				t.config.Boundary = false
			}
			if !cmd.Flags().Changed("rate") && t.options.AdaGrad {
				t.options.Rate = neftl.AdaGradRate
			}
			return a.transfer(cmd.Context(), &t)
		},
	}
	f := cmd.Flags()
	f.StringArrayVar(&t.source, "source", nil, "labelled `FILE` of the domain to learn from; may be repeated, like the next three")
	f.StringArrayVar(&t.target, "target", nil, "labelled `FILE` of the domain to adapt to")
	f.StringArrayVar(&t.unlabelled, "unlabelled", nil, "`FILE` of plain text of the domain to adapt to")
	f.StringArrayVar(&t.segmentation, "segmentation", nil, "`FILE` in which each word is labelled, to learn word boundaries from")
	t.addFlags(cmd)
	f.BoolVar(&t.options.AdaGrad, "adagrad", false, fmt.Sprint("adapt by AdaGrad in place of Adam, at a rate of ", neftl.AdaGradRate, " unless --rate is given"))
	return cmd
}

func (t *transferring) read() (d neftl.Data, err error) {
	if d.Source, err = readAll(t.source, corpus.Read); err != nil {
		return d, err
	}
	if d.Target, err = readAll(t.target, corpus.Read); err != nil {
		return d, fmt.Errorf("%w (text without labels goes to --unlabelled)", err)
	}
	if d.Unlabelled, err = readAll(t.unlabelled, corpus.ReadTexts); err != nil {
		return d, err
	}
	if d.Segmentation, err = readAll(t.segmentation, corpus.Read); err != nil || t.dev == "" {
		return d, err
	}
	t.options.Dev, err = corpus.Read(t.dev)
	return d, err
}

func (a *app) transfer(ctx context.Context, t *transferring) error {
	if len(t.source) == 0 || len(t.target)+len(t.unlabelled) == 0 || t.out == "" {
		return usagef("transfer needs --source, --out, and --target or --unlabelled")
	}
	if err := checkTraining(t.out, t.force, t.config.Validate(), t.options.Validate()); err != nil {
		return err
	}
	started := time.Now()
	data, err := t.read()
	if err != nil {
		return err
	}
	from, err := a.startingModel(ctx, &t.training, data.Source)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(t.out, 0o700); err != nil {
		return err
	}

	line, stage := progress.New(os.Stderr), "source"
	defer line.Clear()
	t.options.Progress = func(r ner.Report) {
		line.Printf("%s, epoch %d, %d%%: loss %.4f", stage, r.Epoch, 100*r.Step/r.Steps, r.Loss)
	}
	if a.model == "" {
		if err := neftl.TrainSource(ctx, from, data.Source, t.options); err != nil {
			return err
		}
	}
	stage = "target"
	result, err := neftl.Transfer(ctx, from, data, t.options)
	if err != nil {
		return err
	}
	stage = "unlabelled text"
	if err := result.SelfLabel(ctx); err != nil {
		return err
	}
	if t.int8 {
		result.Model.Quantize()
		result.Dev = result.Model.Evaluate(t.options.Dev).Counts
	}
	if err := result.Model.Save(t.out); err != nil {
		return err
	}
	line.Clear()
	return a.printTransferred(result, t.out, time.Since(started))
}

func (a *app) printTransferred(r *neftl.Result, dir string, took time.Duration) error {
	if a.json {
		report := map[string]any{"model": dir, "arch": r.Model.Config.Arch, "types": r.Model.Types(), "matches": r.Matches, "seconds": took.Seconds()}
		if r.Dev.Gold > 0 {
			report["dev"] = r.Dev
		}
		return printJSON(report)
	}
	text := fmt.Sprintf("Adapted %s in %s", r.Model.Config.Arch, took.Round(time.Second))
	if r.Dev.Gold > 0 {
		text += fmt.Sprintf(", with dev F1 %.2f", 100*r.Dev.F1)
	}
	text += fmt.Sprintf(".\nThe model is in %s. It finds:\n", dir)
	for _, name := range r.Model.Types() {
		text += "  " + name
		if source := r.Matches[name].Source; source != "" && source != name {
			text += ", which is like the source's " + source
		}
		text += "\n"
	}
	_, err := fmt.Print(text)
	return err
}
