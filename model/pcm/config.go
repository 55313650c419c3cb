package pcm

import (
	"cmp"
	"errors"
	"fmt"

	"sealbook/internal/nn"
)

// formatVersion is that of the folders that [Encoder.Save] writes.
const formatVersion = 1

// Config is an encoder's structure, with the names of BERT's config.json.
type Config struct {
	Vocabulary       int     `json:"vocab_size"`
	Dim              int     `json:"hidden_size"`
	Layers           int     `json:"num_hidden_layers"`
	Heads            int     `json:"num_attention_heads"`
	Inner            int     `json:"intermediate_size"`
	Positions        int     `json:"max_position_embeddings"`
	Segments         int     `json:"type_vocab_size"`
	Epsilon          float32 `json:"layer_norm_eps"`
	Dropout          float32 `json:"hidden_dropout_prob"`
	AttentionDropout float32 `json:"attention_probs_dropout_prob"`
	// Recurrent puts a BiLSTM in each feed-forward block (section 4.4).
	Recurrent bool `json:"recurrent_feed_forward,omitempty"`
}

// configFile is config.json.
type configFile struct {
	Config
	Version      int            `json:"sealbook_version,omitempty"`
	ModelType    string         `json:"model_type"`
	Activation   string         `json:"hidden_act"`
	PositionType string         `json:"position_embedding_type,omitempty"`
	Labels       map[int]string `json:"id2label,omitempty"`
}

func (f *configFile) check() error {
	switch {
	case f.Version > formatVersion:
		return fmt.Errorf("it has version %d, and this release reads up to %d", f.Version, formatVersion)
	case cmp.Or(f.ModelType, "bert") != "bert":
		return fmt.Errorf("the model's type is %q, and only BERT's structure is supported", f.ModelType)
	case cmp.Or(f.Activation, "gelu") != "gelu":
		return fmt.Errorf("the activation is %q, and only gelu is supported", f.Activation)
	case cmp.Or(f.PositionType, "absolute") != "absolute":
		return fmt.Errorf("the positions are %q, and only absolute ones are supported", f.PositionType)
	}
	return f.Validate()
}

// Validate reports a setting that no encoder can have.
func (c Config) Validate() error {
	for _, size := range []struct {
		name             string
		value, low, high int
	}{
		{"vocabulary's size", c.Vocabulary, 3, 1 << 22},
		{"width", c.Dim, 1, 1 << 13},
		{"number of layers", c.Layers, 1, 128},
		{"number of heads", c.Heads, 1, 1 << 8},
		{"feed-forward width", c.Inner, 2, 1 << 15},
		{"number of positions", c.Positions, 8, 1 << 15},
		{"number of segment types", c.Segments, 1, 64},
	} {
		if size.value < size.low || size.value > size.high {
			return fmt.Errorf("the %s is %d, and must be from %d to %d", size.name, size.value, size.low, size.high)
		}
	}
	if c.Dim%c.Heads != 0 {
		return fmt.Errorf("the width, %d, is no multiple of the %d heads", c.Dim, c.Heads)
	}
	if min(c.Dropout, c.AttentionDropout) < 0 || max(c.Dropout, c.AttentionDropout) >= 1 {
		return errors.New("a dropout rate must be at least 0 and under 1")
	}
	return nil
}

func (c Config) shape() nn.TransformerShape {
	return nn.TransformerShape{
		Dim: c.Dim, Heads: c.Heads, Inner: c.Inner, Recurrent: c.Recurrent,
		Dropout: c.Dropout, AttentionDropout: c.AttentionDropout, Epsilon: c.Epsilon,
	}
}
