package ner

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"sealbook/internal/nn"
)

// An arch is one way to put the layers together.
type arch struct {
	name string
	// context builds the layers that turn token vectors of size in into
	// features, and returns the size of those.
	context         func(c Config, in int, rng *rand.Rand) (nn.Layer, int)
	prototypes, crf bool
}

// archs holds FSPN-NER, the eight other models of the paper's Table 3, FSPN-NER less its CRF, and the HMM.
var archs = []arch{
	{name: "fspn", context: recurrent(nn.NewBiLSTM, 2), prototypes: true, crf: true},
	{name: "dnn", context: feedForward},
	{name: "crf", context: neighbours, crf: true},
	{name: "lstm", context: recurrent(nn.NewLSTM, 1)},
	{name: "bilstm", context: recurrent(nn.NewBiLSTM, 2)},
	{name: "bilstm-crf", context: recurrent(nn.NewBiLSTM, 2), crf: true},
	{name: "transformer", context: transformer(false)},
	{name: "transformer-bilstm", context: transformer(true)},
	{name: "transformer-bilstm-crf", context: transformer(true), crf: true},
	{name: "bilstm-prototypes", context: recurrent(nn.NewBiLSTM, 2), prototypes: true},
	{name: HMM, context: unchanged, crf: true},
}

// Archs lists the names of the architectures.
func Archs() []string {
	names := make([]string, len(archs))
	for i, a := range archs {
		names[i] = a.name
	}
	return names
}

// archNamed also takes the paper's spellings, such as "FSPN-NER" and "BiLSTM + CRF".
func archNamed(name string) (arch, bool) {
	name = strings.NewReplacer(" ", "", "+", "-", "_", "-").Replace(strings.ToLower(name))
	i := slices.Index(Archs(), strings.TrimSuffix(name, "-ner"))
	if i < 0 {
		return arch{}, false
	}
	return archs[i], true
}

// innerDropout is the rate between the layers of one stack.
const innerDropout = 0.15

var (
	dropout = nn.Func(func(t *nn.Tape, x *nn.Tensor, _ nn.Batch) *nn.Tensor { return nn.Dropout(t, x, innerDropout) })
	relu    = nn.Func(func(t *nn.Tape, x *nn.Tensor, _ nn.Batch) *nn.Tensor { return nn.ReLU(t, x) })
)

func recurrent(newLSTM func(string, int, int, *rand.Rand) *nn.LSTM, directions int) func(Config, int, *rand.Rand) (nn.Layer, int) {
	return func(c Config, in int, rng *rand.Rand) (nn.Layer, int) {
		var stack nn.Stack
		for i := range c.Layers {
			if i > 0 {
				stack = append(stack, dropout)
			}
			stack = append(stack, newLSTM(fmt.Sprint("lstm.", i), in, c.Hidden, rng))
			in = directions * c.Hidden
		}
		return stack, in
	}
}

func feedForward(c Config, in int, rng *rand.Rand) (nn.Layer, int) {
	var stack nn.Stack
	for i := range c.Layers + 1 {
		stack = append(stack, nn.NewLinear(fmt.Sprint("dense.", i), in, 2*c.Hidden, rng), relu)
		in = 2 * c.Hidden
	}
	return stack, in
}

// neighbours makes a classic CRF: scores linear in the features of three tokens.
func neighbours(_ Config, in int, _ *rand.Rand) (nn.Layer, int) {
	return nn.Func(nn.Neighbours), 3 * in
}

// transformer stacks layers as wide as Hidden. The recurrent kind has a BiLSTM
// in place of the feed-forward block (section 4.4).
func transformer(recurrent bool) func(Config, int, *rand.Rand) (nn.Layer, int) {
	const heads = 4
	return func(c Config, in int, rng *rand.Rand) (nn.Layer, int) {
		dim := (c.Hidden + heads - 1) / heads * heads
		shape := nn.TransformerShape{Dim: dim, Heads: heads, Inner: 2 * dim, Recurrent: recurrent, Dropout: innerDropout}
		stack := nn.Stack{
			nn.NewLinear("transformer.input", in, dim, rng),
			nn.NewLayerNorm("transformer.norm", dim, 1e-5, rng),
			nn.Func(nn.AddPositions),
		}
		for i := range c.Layers {
			stack = append(stack, nn.NewTransformer(fmt.Sprint("transformer.", i), shape, rng))
		}
		return stack, dim
	}
}
