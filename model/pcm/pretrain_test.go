package pcm

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/internal/nn"
	"sealbook/internal/nn/nntest"
)

func orders(n int) (texts []string) {
	rng := nntest.Rand()
	pick := func(words ...string) string { return words[rng.IntN(len(words))] }
	for range n {
		texts = append(texts, fmt.Sprintf("Please %s %s %s of %s to %s.", pick("ship", "send"), pick("two", "ten"),
			pick("crates", "bags"), pick("tea", "rice", "salt"), pick("Leeds", "Ningbo")))
	}
	return texts
}

var small = Config{Vocabulary: 100, Dim: 32, Layers: 1, Heads: 2, Inner: 32, Positions: 20, Segments: 2}

func TestChoiceFollowsThePapersRates(t *testing.T) {
	const words, draws = 2000, 60
	rng := nntest.Rand()
	var runs [5]float64
	total := 0.0
	for range draws {
		chosen := chooseWords(words, rng)
		require.InDelta(t, 0.15*words, len(chosen), 1)
		slices.Sort(chosen)
		for length := 0; len(chosen) > 0; chosen = chosen[length:] {
			for length = 1; length < len(chosen) && chosen[length] == chosen[0]+length; {
				length++
			}
			runs[length]++
			total++
		}
	}
	for i, share := range gramShares {
		require.InDelta(t, share, runs[i+1]/total, 0.02)
	}
}

func TestTargetsPointAtTheOriginalTokens(t *testing.T) {
	var p passage
	for i := range 400 {
		p.ids = append(p.ids, int32(i))
		if i%2 == 0 {
			p.words = append(p.words, [2]int{i, i + 2})
		}
	}
	permuted, chosen, targets := p.permute(nntest.Rand())
	require.Len(t, chosen, 60)
	moved := 0
	for i, id := range permuted.ids {
		if int(id) != i {
			moved++
			require.Contains(t, chosen, i)
		}
	}
	require.Equal(t, 54, moved)
	for i, position := range chosen {
		require.Equal(t, p.ids[position], permuted.ids[targets[i]])
		require.Contains(t, chosen, position^1, "a word is chosen whole")
	}
}

func TestPassagesPairSegmentsOfWholeWords(t *testing.T) {
	texts := []string{"甲发票乙。丙发票丁"}
	for r := '戊'; r < '戊'+300; r += 3 {
		texts = append(texts, string([]rune{r, r + 1, r + 2}), string(r))
	}
	texts = append(texts, "甲", "乙", "丙", "丁。", "发票")
	c := small
	c.Positions = 12
	e, err := New(c, texts, 1)
	require.NoError(t, err)
	p := e.passages(texts, c.Positions)[0]
	var spelled []string
	for _, id := range p.ids {
		spelled = append(spelled, e.tokenizer.Vocabulary[id])
	}
	require.Equal(t, "[CLS]甲发票乙。[SEP]丙发票丁[SEP]", strings.Join(spelled, ""))
	require.Equal(t, 7, p.second)
	require.Equal(t, [][2]int{{1, 2}, {2, 4}, {4, 5}, {5, 6}, {7, 8}, {8, 10}, {10, 11}}, p.words)
}

func TestPerLMGradients(t *testing.T) {
	e := loadTiny(t)
	head, passages := newPerLM(e, nntest.Rand()), e.passages(orders(2), 40)
	nntest.CheckGradients(t, head.params(), nil, func(tape *nn.Tape) float64 { return head.loss(tape, passages, tape.Rand).loss })
}

func TestPretrainingLearnsWordOrderAndRepeats(t *testing.T) {
	texts := orders(1500)
	pretrain := func(recurrent bool, steps int) Report {
		c := small
		c.Recurrent = recurrent
		e, err := New(c, texts, 1)
		require.NoError(t, err)
		report, err := e.Pretrain(t.Context(), texts, Options{Steps: steps, Epochs: 50, Rate: 0.01, BatchTokens: 320, Workers: 2})
		require.NoError(t, err)
		return report
	}
	untrained := pretrain(false, 2)
	require.Equal(t, untrained, pretrain(false, 2))
	require.Less(t, untrained.Accuracy, 0.3)
	require.Greater(t, pretrain(false, 600).Accuracy, 0.7)
	require.Greater(t, pretrain(true, 600).Accuracy, 0.7)
}

func TestInterruptedPretrainingResumesToTheSameWeights(t *testing.T) {
	texts := orders(100)
	o := Options{Steps: 30, Epochs: 50, BatchTokens: 320, Workers: 2, Checkpoint: filepath.Join(t.TempDir(), "checkpoint")}
	run := func(texts []string, stopAt int) (e *Encoder, steps int, err error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		o.Progress = func(r Report) {
			if steps++; r.Step == stopAt {
				cancel()
			}
		}
		e, err = New(Config{Vocabulary: 80, Dim: 16, Layers: 1, Heads: 2, Inner: 16, Positions: 32, Segments: 2}, texts, 1)
		require.NoError(t, err)
		_, err = e.Pretrain(ctx, texts, o)
		return e, steps, err
	}
	unbroken, _, err := run(texts, 0)
	require.NoError(t, err)
	_, _, err = run(texts, 17)
	require.ErrorIs(t, err, context.Canceled)
	_, _, err = run(texts[1:], 0)
	require.ErrorContains(t, err, "other data or settings")

	resumed, steps, err := run(texts, 0)
	require.NoError(t, err)
	require.Equal(t, 13, steps)
	for i, p := range unbroken.Params() {
		require.Equal(t, p.Data, resumed.Params()[i].Data, p.Name)
	}
	require.NoFileExists(t, o.Checkpoint)
}

func TestPretrainingStops(t *testing.T) {
	e := loadTiny(t)
	_, err := e.Pretrain(t.Context(), []string{"too short"}, DefaultOptions())
	require.ErrorContains(t, err, "too little text")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = e.Pretrain(ctx, orders(50), DefaultOptions())
	require.ErrorIs(t, err, context.Canceled)
}
