package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"sealbook/internal/progress"
	"sealbook/model/corpus"
	"sealbook/model/pcm"
)

// pretraining holds the flags of pretrain.
type pretraining struct {
	files     []string
	out, from string
	force     bool
	config    pcm.Config
	options   pcm.Options
}

func (a *app) pretrainCommand() *cobra.Command {
	p := pretraining{config: pcm.DefaultConfig(), options: pcm.DefaultOptions()}
	cmd := &cobra.Command{
		Use:   "pretrain --out DIR FILE...",
		Short: "Pre-train an encoder on unlabelled text",
		Long: `Pre-train an encoder on unlabelled text, for train --encoder DIR.

Some words are shuffled, and the encoder learns to find where each went (PerLM).
A FILE is plain text or JSON Lines with a "text" field, and may be gzip.
An interrupted run resumes when the same command is given again.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			p.files = append(p.files, args...)
			return a.pretrain(cmd.Context(), &p)
		},
	}
	f, c, o := cmd.Flags(), &p.config, &p.options
	f.SortFlags = false
	f.StringArrayVar(&p.files, "train", nil, "a `FILE` of text, as an argument is; may be repeated")
	f.StringVar(&p.out, "out", "", "write the encoder into `DIR`")
	f.BoolVar(&p.force, "force", false, "replace a model that is already there")
	f.StringVar(&p.from, "encoder", "", "go on from the encoder in a folder, or a BERT checkpoint by its `NAME` on Hugging Face")
	f.IntVar(&c.Dim, "hidden", c.Dim, "size of a token's vector")
	f.IntVar(&c.Layers, "layers", c.Layers, "number of layers")
	f.IntVar(&c.Heads, "heads", c.Heads, "number of attention heads")
	f.IntVar(&c.Positions, "length", c.Positions, "tokens that the encoder sees at once")
	f.IntVar(&c.Vocabulary, "vocabulary", c.Vocabulary, "number of word pieces")
	f.BoolVar(&c.Recurrent, "bilstm", false, "put a BiLSTM in each feed-forward block")
	f.IntVar(&o.Steps, "steps", o.Steps, "most steps")
	f.IntVar(&o.Epochs, "epochs", o.Epochs, "most passes over the text")
	f.IntVar(&o.BatchTokens, "batch", o.BatchTokens, "tokens in a step")
	f.Float32Var(&o.Rate, "rate", 0, "highest learning rate (default 0.002 at the default size, less for larger encoders)")
	f.Uint64Var(&o.Seed, "seed", o.Seed, "seed of the first weights, the order and the shuffling")
	f.IntVar(&o.Workers, "workers", o.Workers, "cores to use")
	for _, shape := range []string{"hidden", "layers", "heads", "length", "vocabulary", "bilstm"} {
		cmd.MarkFlagsMutuallyExclusive("encoder", shape)
	}
	return cmd
}

func (a *app) pretrain(ctx context.Context, p *pretraining) error {
	if p.out == "" || len(p.files) == 0 {
		return usagef("pretrain needs --out and a file of text")
	}
	p.config.Inner = 2 * p.config.Dim
	if err := checkTraining(p.out, p.force, p.config.Validate(), p.options.Validate()); err != nil {
		return err
	}
	started, line := time.Now(), progress.New(os.Stderr)
	defer line.Clear()
	texts, err := readAll(p.files, corpus.ReadTexts)
	if err != nil {
		return err
	}
	encoder, err := p.encoder(ctx, texts, line)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(p.out, 0o700); err != nil {
		return err
	}
	p.options.Checkpoint = checkpointIn(p.out)
	p.options.Progress = func(r pcm.Report) {
		line.Printf("step %d of %d: loss %.3f, %.1f%% of positions found", r.Step, r.Steps, r.Loss, 100*r.Accuracy)
	}
	report, err := encoder.Pretrain(ctx, texts, p.options)
	if err != nil {
		return err
	}
	if err := encoder.Save(p.out); err != nil {
		return err
	}
	if line.Clear(); a.json {
		return printJSON(struct {
			Encoder string `json:"encoder"`
			pcm.Report
			Seconds float64 `json:"seconds"`
		}{p.out, report, time.Since(started).Seconds()})
	}
	_, err = fmt.Printf("Pre-trained for %d steps in %s. On text kept out of training it finds %.1f%% of positions.\nUse it with: sealbook train --encoder %s\n",
		report.Steps, time.Since(started).Round(time.Second), 100*report.Accuracy, p.out)
	return err
}

func (p *pretraining) encoder(ctx context.Context, texts []string, line *progress.Line) (*pcm.Encoder, error) {
	if p.from == "" {
		return pcm.New(p.config, texts, p.options.Seed)
	}
	dir, err := pcm.Locate(ctx, p.from, line)
	if err != nil {
		return nil, err
	}
	return pcm.Load(dir)
}
