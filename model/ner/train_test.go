package ner

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/nn"
	"sealbook/model/corpus"
	"sealbook/model/pcm"
)

func TestEveryArchLearnsAndReloads(t *testing.T) {
	test := orders(40, 3)
	for _, name := range Archs() {
		t.Run(name, func(t *testing.T) {
			c := smallConfig()
			c.Arch = name
			m := trainOn(t, c, Sources{Examples: orders(150, 1)})
			// Without context to the right, a name's end is a guess.
			least := map[string]float64{"dnn": 0.3, "lstm": 0.6, "transformer": 0.6}[name]
			if least == 0 {
				least = 0.95
			}
			assert.Greater(t, m.Evaluate(test).F1, least)
			m.Quantize()
			assert.Greater(t, m.Evaluate(test).F1, least)
			assert.Equal(t, m.Predict(corpus.Texts(test)), reloaded(t, m).Predict(corpus.Texts(test)))
		})
	}
}

func TestAnInterruptedRunResumesToTheSameWeights(t *testing.T) {
	sources := Sources{Examples: orders(60, 1)}
	unbroken := trainOn(t, smallConfig(), sources)

	o := smallOptions(sources.Examples)
	o.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var first Report
	o.Progress = func(r Report) {
		if first.Epoch == 0 {
			first = r
		}
		if r.Epoch == 2 && r.Step == 5 {
			cancel()
		}
	}
	_, err := newModel(t, smallConfig(), sources).Train(ctx, o)
	require.ErrorIs(t, err, context.Canceled)

	other := o
	other.Seed++
	_, err = newModel(t, smallConfig(), sources).Train(t.Context(), other)
	require.ErrorContains(t, err, "other data or settings")

	first = Report{}
	resumed := newModel(t, smallConfig(), sources)
	_, err = resumed.Train(t.Context(), o)
	require.NoError(t, err)
	assert.Equal(t, []int{2, 6}, []int{first.Epoch, first.Step})
	assert.Equal(t, saved(t, unbroken), saved(t, resumed))
	assert.NoFileExists(t, o.Checkpoint)
}

func TestTrainingStopsEarlyAndKeepsTheBestEpoch(t *testing.T) {
	good, unlabelled := orders(150, 1), orders(150, 1)
	for i := range unlabelled {
		unlabelled[i].Entities = nil
	}
	o := smallOptions(nil)
	o.Epochs, o.Patience = 50, 2
	o.Examples = func(epoch int) []corpus.Example {
		if epoch < 3 {
			return good
		}
		return unlabelled
	}
	m := newModel(t, smallConfig(), Sources{Examples: good})
	r, err := m.Train(t.Context(), o)
	require.NoError(t, err)
	assert.Equal(t, r.BestEpoch+2, r.Epoch)
	assert.Less(t, r.Dev.F1, 0.5)
	assert.Equal(t, r.Best, m.Evaluate(o.Dev).Counts)
}

func TestUnknownTypesAreNotTakenAsAbsent(t *testing.T) {
	recall := func(unknown ...string) float64 {
		examples := orders(200, 1)
		for i := 30; i < len(examples); i++ {
			examples[i].Unknown = unknown
			examples[i].Entities = slices.DeleteFunc(examples[i].Entities, func(s corpus.Span) bool { return s.Label == "PERSON" })
		}
		return trainOn(t, smallConfig(), Sources{Examples: examples}).Evaluate(orders(40, 3)).Types["PERSON"].Recall
	}
	assert.Greater(t, recall("PERSON"), 0.9)
	assert.Less(t, recall(), 0.5)
}

func TestWeightsSettleConflictingLabels(t *testing.T) {
	for _, heavy := range []int{0, 1} {
		pair := []corpus.Example{marked("Ship to [PERSON Bara] by Friday."), marked("Ship to [ORGANIZATION Bara] by Friday.")}
		pair[heavy].Weight = 8
		m := newModel(t, smallConfig(), Sources{Examples: pair})
		_, err := m.Train(t.Context(), Options{Examples: Fixed(slices.Repeat(pair, 100)), Epochs: 2, Rate: 0.02})
		require.NoError(t, err)
		assert.Equal(t, 1.0, m.Evaluate(pair[heavy:heavy+1]).F1)
	}
}

func TestLongExamplesAreCutBetweenEntities(t *testing.T) {
	example := marked(strings.Repeat("to [PERSON Ann B Lee Jr] and ", 400))
	samples, err := shared().samples([]corpus.Example{example})
	require.NoError(t, err)
	assert.Equal(t, 2400, shard(samples).tokens())
	mentions := 0
	for _, s := range samples {
		assert.LessOrEqual(t, s.length, windowSize)
		tokens := Tokenize(s.text)
		for _, m := range s.mentions {
			assert.Equal(t, "Ann B Lee Jr", s.text[tokens[m.start].Start:tokens[m.end-1].End])
			mentions++
		}
	}
	assert.Equal(t, 400, mentions)
}

func TestTrainingRefusesWhatItCannotLearn(t *testing.T) {
	_, err := New(smallConfig(), Sources{Examples: []corpus.Example{{Text: "nothing"}}})
	assert.ErrorContains(t, err, "no entity is labelled")
	m := newModel(t, smallConfig(), Sources{Examples: orders(5, 1)})
	_, err = m.Train(t.Context(), Options{Examples: Fixed([]corpus.Example{marked("[SHIP Aurora]")})})
	assert.ErrorContains(t, err, "example 1: the model has no type SHIP")
	_, err = m.Train(t.Context(), Options{Examples: Fixed([]corpus.Example{{Text: " "}})})
	assert.ErrorContains(t, err, "hold no text")
}

func TestCalibrationRecoversAKnownLine(t *testing.T) {
	want := calibration{Slope: 0.5, Offset: -1}
	var outcomes []outcome
	for i := range 5000 {
		logOdds := float64(i%20 - 6)
		outcomes = append(outcomes, outcome{logOdds, want.at(logOdds)})
	}
	got := fitCalibration(outcomes)
	assert.InDelta(t, want.Slope, got.Slope, 0.02)
	assert.InDelta(t, want.Offset, got.Offset, 0.02)
	assert.Equal(t, uncalibrated, fitCalibration(nil))
}

func TestAnEncoderIsFrozenOrTunedAndStoredWithTheModel(t *testing.T) {
	examples, texts := orders(100, 1), corpus.Texts(orders(20, 3))
	for _, frozen := range []int{0, 1, 2} {
		c := pcm.DefaultConfig()
		c.Dim, c.Inner, c.Heads, c.Layers = 16, 16, 2, 2
		e, err := pcm.New(c, corpus.Texts(examples), 1)
		require.NoError(t, err)
		e.Freeze(frozen)
		e.Quantize()
		encode := func() []float32 { return e.Encode(nn.NewTape(), [][]string{{"Ship", "to"}}).Data }
		before := encode()
		m := trainOn(t, smallConfig(), Sources{Examples: examples, Encoder: e})
		assert.Equal(t, frozen == 2, slices.Equal(before, encode()))
		assert.Greater(t, m.Evaluate(orders(20, 3)).F1, 0.95)

		dir := t.TempDir()
		require.NoError(t, m.Save(dir))
		loaded, err := Load(dir)
		require.NoError(t, err)
		assert.Equal(t, Labels(m.Predict(texts)), Labels(loaded.Predict(texts)))
		require.NoError(t, os.Truncate(filepath.Join(dir, encoderFolder, FileName), 100))
		_, err = Load(dir)
		assert.ErrorIs(t, err, ErrCorrupt)
	}
}

func TestTheAdversaryRaisesTheLoss(t *testing.T) {
	m, o := shared(), smallOptions(nil)
	samples, err := m.samples(orders(8, 3))
	require.NoError(t, err)
	var l learner
	pass := func() (*nn.Tape, float64) {
		tape := nn.NewWorkers(1, 1)[0]
		return tape, l.episode(tape, m, samples, &o)
	}
	tape, plain := pass()
	tape.Backward()
	l.input.adversary.aim(tape, l.input.batch, 0.1)
	_, shifted := pass()
	_, again := pass()
	assert.Greater(t, shifted, plain)
	assert.Equal(t, plain, again)
}
