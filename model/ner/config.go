package ner

import (
	"errors"
	"fmt"
	"strings"
)

// Config is the shape of a network. It is stored with the weights.
type Config struct {
	// Arch is one of [Archs].
	Arch string `json:"arch"`
	// Embedding is the size of a token's trained vector.
	Embedding int `json:"embedding"`
	// Hidden is the size of an LSTM's state in each direction.
	Hidden int `json:"hidden"`
	Layers int `json:"layers"`
	// Metric is the size of the space in which the prototypes lie.
	Metric int `json:"metric"`
	// Boundary puts NEFTL-Boud's boundary module between the features and their scores.
	Boundary bool `json:"boundary,omitempty"`
	// A feature of the training text gets a vector if it occurs MinCount times
	// and is among the MaxFeatures commonest.
	MinCount    int `json:"min_count"`
	MaxFeatures int `json:"max_features"`
	// OutsideBias is added to the score for "no entity" in prediction. Below
	// zero, it trades precision for recall.
	OutsideBias float32 `json:"outside_bias"`
}

// DefaultConfig returns FSPN-NER at a size that trains in minutes on two cores.
func DefaultConfig() Config {
	return Config{Arch: "fspn", Embedding: 100, Hidden: 96, Layers: 2, Metric: 64, MinCount: 2, MaxFeatures: 200_000}
}

// Validate reports a setting that no network can have.
func (c Config) Validate() error {
	if _, ok := archNamed(c.Arch); !ok {
		return fmt.Errorf("unknown architecture %q: choose from %s", c.Arch, strings.Join(Archs(), ", "))
	}
	if c.IsHMM() && c.Boundary {
		return errors.New("an HMM has no features for the boundary module to pool")
	}
	for _, size := range []struct {
		name        string
		value, most int
	}{
		{"the embedding size", c.Embedding, 4096},
		{"the hidden size", c.Hidden, 4096},
		{"the number of layers", c.Layers, 24},
		{"the size of the prototypes", c.Metric, 4096},
		{"the number of features", c.MaxFeatures, 1 << 24},
	} {
		if size.value < 1 || size.value > size.most {
			return fmt.Errorf("%s must be from 1 to %d", size.name, size.most)
		}
	}
	return nil
}
