package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sealbook/internal/progress"
	"sealbook/model/corpus"
	"sealbook/model/ner"
)

// training holds the flags of train.
type training struct {
	train       []string
	dev, out    string
	int8, force bool
	encoder     encoderChoice
	config      ner.Config
	options     ner.Options
}

func (a *app) trainCommand() *cobra.Command {
	t := training{config: ner.DefaultConfig(), options: ner.DefaultOptions()}
	cmd := &cobra.Command{
		Use:   "train --train FILE --dev FILE --out DIR",
		Short: "Train a network on labelled text",
		Long: `Train a network on labelled text: JSON Lines or CoNLL columns, plain or gzip.

The dev set chooses the best epoch and calibrates the scores. An interrupted run
resumes when the same command is given again. With --model, training starts from
that model's weights and keeps its shape.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.train(cmd.Context(), &t) },
	}
	cmd.Flags().StringArrayVar(&t.train, "train", nil, "labelled `FILE` to learn from; may be repeated")
	t.addFlags(cmd)
	return cmd
}

// addFlags adds the flags that do not name what is learned from.
func (t *training) addFlags(cmd *cobra.Command) {
	f, c, o := cmd.Flags(), &t.config, &t.options
	f.SortFlags = false
	f.StringVar(&t.dev, "dev", "", "labelled `FILE` that is kept out of training")
	f.StringVar(&t.out, "out", "", "write the model into `DIR`")
	f.BoolVar(&t.force, "force", false, "replace a model that is already there")
	f.BoolVar(&t.int8, "int8", false, "store the weights in int8: a quarter of the size, and faster")
	f.StringVar(&c.Arch, "arch", c.Arch, "`NAME` of the network: "+strings.Join(ner.Archs(), ", "))
	f.IntVar(&c.Embedding, "embedding", c.Embedding, "size of a token's vector")
	f.IntVar(&c.Hidden, "hidden", c.Hidden, "size of the LSTM's state in each direction")
	f.IntVar(&c.Layers, "layers", c.Layers, "number of layers")
	f.BoolVar(&c.Boundary, "boundary", c.Boundary, "use NEFTL-Boud's boundary module")
	t.encoder.addFlags(f)
	f.IntVar(&o.Epochs, "epochs", o.Epochs, "most passes over the training set")
	f.IntVar(&o.Patience, "patience", o.Patience, "stop after so many epochs without a better dev score; -1 never")
	f.IntVar(&o.BatchTokens, "batch", o.BatchTokens, "tokens in a step")
	f.Float32Var(&o.Rate, "rate", o.Rate, "highest learning rate")
	f.Float32Var(&o.Dropout, "dropout", o.Dropout, "dropout rate; -1 for none")
	f.Float32Var(&o.Adversarial, "adversarial", o.Adversarial, "size of the adversarial step; 0 trains twice as fast, and less well")
	f.Uint64Var(&o.Seed, "seed", 1, "seed of the first weights, the order and the dropout")
	f.IntVar(&o.Workers, "workers", o.Workers, "cores to use")
}

func (t *training) check() error {
	if len(t.train) == 0 || t.dev == "" || t.out == "" {
		return usagef("train needs --train, --dev and --out")
	}
	return checkTraining(t.out, t.force, t.config.Validate(), t.options.Validate())
}

func (a *app) train(ctx context.Context, t *training) error {
	if err := t.check(); err != nil {
		return err
	}
	started, o := time.Now(), t.options
	examples, err := readAll(t.train, corpus.Read)
	if err != nil {
		return err
	}
	if o.Dev, err = corpus.Read(t.dev); err != nil {
		return err
	}
	m, err := a.startingModel(ctx, t, examples)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(corpus.Types(o.Dev), func(name string) bool { return slices.Contains(m.Types(), name) }) {
		return fmt.Errorf("%s: the dev set labels none of the types to be learned (%s)", t.dev, strings.Join(m.Types(), ", "))
	}
	// A folder that cannot be made should fail now, not after the last epoch.
	if err := os.MkdirAll(t.out, 0o700); err != nil {
		return err
	}

	line := progress.New(os.Stderr)
	o.Examples, o.Checkpoint = ner.Fixed(examples), checkpointIn(t.out)
	o.Progress = func(r ner.Report) {
		line.Printf("epoch %d of %d, %d%%: loss %.4f, dev F1 %.2f, best %.2f",
			r.Epoch, o.Epochs, 100*r.Step/r.Steps, r.Loss, 100*r.Dev.F1, 100*r.Best.F1)
	}
	report, err := m.Train(ctx, o)
	line.Clear()
	if err != nil {
		return err
	}
	if t.int8 {
		m.Quantize()
		report.Best = m.Evaluate(o.Dev).Counts
	}
	if err := m.Save(t.out); err != nil {
		return err
	}
	return a.printTrained(m, t.out, report, time.Since(started))
}

func (a *app) startingModel(ctx context.Context, t *training, examples []corpus.Example) (*ner.Model, error) {
	if a.model != "" {
		if t.encoder != (encoderChoice{}) {
			return nil, usagef("a model keeps its own encoder: give --model or --encoder, not both")
		}
		return ner.Load(a.model)
	}
	encoder, err := t.encoder.load(ctx)
	if err != nil {
		return nil, err
	}
	return ner.New(t.config, ner.Sources{Examples: examples, Encoder: encoder, Seed: t.options.Seed})
}

func (a *app) printTrained(m *ner.Model, dir string, r ner.Report, took time.Duration) error {
	if a.json {
		return printJSON(map[string]any{
			"model": dir, "arch": m.Config.Arch, "types": m.Types(),
			"epochs": r.Epoch, "best_epoch": r.BestEpoch, "dev": r.Best, "seconds": took.Seconds(),
		})
	}
	_, err := fmt.Printf("Trained %s for %d epochs in %s. Epoch %d was best, with dev F1 %.2f.\nThe model is in %s. It finds %s.\n",
		m.Config.Arch, r.Epoch, took.Round(time.Second), r.BestEpoch, 100*r.Best.F1, dir, strings.Join(m.Types(), ", "))
	return err
}
