package main

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"sealbook/internal/progress"
	"sealbook/model/pcm"
)

// encoderMemory bounds what is kept of the frozen layers' results: 2.8 million tokens of BERT base.
const encoderMemory = 4 << 30

// encoderChoice holds the flags that choose a pretrained encoder.
type encoderChoice struct {
	source        string
	layers, tuned int
}

func (c *encoderChoice) addFlags(f *pflag.FlagSet) {
	f.StringVar(&c.source, "encoder", "", "pretrained encoder: a `DIR` from pretrain, or a BERT checkpoint's folder or name on Hugging Face")
	f.IntVar(&c.layers, "encoder-layers", 0, "use only the encoder's lowest `N` layers")
	f.IntVar(&c.tuned, "fine-tune", 0, "train the encoder's top `N` layers too; as many as it has trains all of it")
}

// load returns the encoder, ready for training, or nil if none was chosen.
func (c *encoderChoice) load(ctx context.Context) (*pcm.Encoder, error) {
	switch {
	case c.layers < 0 || c.tuned < 0:
		return nil, usagef("--encoder-layers and --fine-tune cannot be negative")
	case c.source == "" && c.layers+c.tuned > 0:
		return nil, usagef("--encoder-layers and --fine-tune need --encoder")
	case c.source == "":
		return nil, nil
	}
	line := progress.New(os.Stderr)
	dir, err := pcm.Locate(ctx, c.source, line)
	line.Clear()
	if err != nil {
		return nil, err
	}
	e, err := pcm.Load(dir)
	if err != nil {
		return nil, err
	}
	if c.layers > 0 {
		e.Truncate(c.layers)
	}
	e.Freeze(e.Config().Layers - c.tuned)
	e.Quantize()
	e.Remember(encoderMemory)
	return e, nil
}
