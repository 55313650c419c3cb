package pcm

import (
	"encoding/json"
	"flag"
	"math"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/internal/nn"
	"sealbook/internal/tensorfile"
)

const tiny = "testdata/tiny"

var reference = flag.String("reference", tiny, "a folder that scripts/peers/bert_reference.py wrote")

// A referenceCase is what transformers made of a text.
type referenceCase struct {
	Text  string
	IDs   []int
	Spans [][2]int
	Tags  []string
	state []float32
}

func referenceCases(t testing.TB) (cases []referenceCase) {
	f, err := tensorfile.Open(filepath.Join(*reference, "reference.safetensors"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(f.Metadata["cases"]), &cases))
	for i := range cases {
		cases[i].state, err = f.Floats(strconv.Itoa(i))
		require.NoError(t, err)
	}
	return cases
}

func TestReferenceTokensAndStates(t *testing.T) {
	e, err := Load(*reference)
	require.NoError(t, err)
	worst, count := 0.0, 0
	for _, c := range referenceCases(t) {
		tokens := e.tokenizer.Tokenize(nil, c.Text)
		require.Len(t, tokens, len(c.IDs), c.Text)
		for i, token := range tokens {
			require.Equal(t, c.IDs[i], token.ID, c.Text)
			require.Equal(t, c.Spans[i], [2]int{token.Start, token.End}, c.Text)
		}
		var plan reading
		e.place(&plan, tokens)
		for i, v := range e.forward(nn.NewTape(), plan.sequences).Data {
			worst = max(worst, math.Abs(float64(v-c.state[i])))
		}
		count += len(tokens)
	}
	t.Logf("%d tokens, largest difference %.1e", count, worst)
	require.Less(t, worst, 5e-4)
}

func TestReferenceTags(t *testing.T) {
	tagger, err := LoadTagger(*reference)
	require.NoError(t, err)
	var texts, want []string
	for _, c := range referenceCases(t) {
		texts = append(texts, c.Text)
		for i, token := range tagger.tokenizer.Tokenize(nil, c.Text) {
			if !token.Continues {
				want = append(want, c.Tags[i])
			}
		}
	}
	differences := func() (n int) {
		i := 0
		for _, words := range tagger.Tag(texts) {
			for _, w := range words {
				if w.Tag != want[i] {
					n++
				}
				i++
			}
		}
		require.Len(t, want, i)
		return n
	}
	require.Zero(t, differences())
	tagger.Quantize()
	changed := differences()
	t.Logf("int8 changes %d of %d tags", changed, len(want))
	require.LessOrEqual(t, changed, len(want)/50)
}

func BenchmarkReference(b *testing.B) {
	e, err := Load(*reference)
	require.NoError(b, err)
	e.Freeze(e.config.Layers)
	var plan reading
	for _, c := range referenceCases(b) {
		if plan.rows < 4*passRows {
			e.place(&plan, e.tokenizer.Tokenize(nil, c.Text))
		}
	}
	t := nn.NewTape()
	for _, precision := range []string{"float32", "int8"} {
		e.forward(t, plan.sequences[:1]) // packs the weights
		b.Run(precision, func(b *testing.B) {
			for b.Loop() {
				t.Reset()
				e.forward(t, plan.sequences)
			}
			b.ReportMetric(float64(b.N*plan.rows)/b.Elapsed().Seconds(), "tokens/s")
		})
		e.Quantize()
	}
}
