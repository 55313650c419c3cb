package pcm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/internal/nn"
	"sealbook/internal/nn/nntest"
	"sealbook/internal/wordpiece"
)

var sentences = [][]string{{"Ship", "crates", "\u200b", "上", "海"}, {"acme"}}

func loadTiny(t *testing.T) *Encoder {
	e, err := Load(tiny)
	require.NoError(t, err)
	return e
}

func TestGradientsReachEveryLayerThatLearns(t *testing.T) {
	for frozen := range 2 {
		e := loadTiny(t)
		e.Freeze(frozen)
		require.Equal(t, frozen > 0, e.pieces.Frozen)
		nntest.CheckGradients(t, e.Params(), nil, func(tape *nn.Tape) float64 {
			return nntest.Project(tape, e.Encode(tape, sentences))
		})
	}
}

func TestFreezingChangesNoResultAndRememberingOnlyRounds(t *testing.T) {
	e := loadTiny(t)
	want := e.Encode(nn.NewTape(), sentences)
	require.Equal(t, 6, want.Rows)
	e.Freeze(1)
	require.InDeltaSlice(t, want.Data, e.Encode(nn.NewTape(), sentences).Data, 1e-5)

	e.Remember(1)
	forgotten := e.Encode(nn.NewTape(), sentences).Data
	require.Empty(t, e.memory.states)
	require.InDeltaSlice(t, want.Data, forgotten, 0.02)
	e.Remember(1 << 20)
	for range 2 {
		require.Equal(t, forgotten, e.Encode(nn.NewTape(), sentences).Data)
	}
	require.Len(t, e.memory.states, 2)
}

func TestForkLearnsOnItsOwn(t *testing.T) {
	for frozen := range 2 {
		e := loadTiny(t)
		e.Freeze(frozen)
		e.Quantize()
		want, fork := e.Encode(nn.NewTape(), sentences).Data, e.Fork()
		require.Equal(t, want, fork.Encode(nn.NewTape(), sentences).Data)
		workers := nn.NewWorkers(1, 1)
		workers.Run(func(_ int, tape *nn.Tape) float64 { return nntest.Project(tape, fork.Encode(tape, sentences)) })
		nn.NewOptimizer(fork.Params()).Step(workers, 0.1, 1)
		require.NotEqual(t, want, fork.Encode(nn.NewTape(), sentences).Data)
		require.Equal(t, want, e.Encode(nn.NewTape(), sentences).Data)
	}
}

func TestLongTextIsReadToItsEnd(t *testing.T) {
	e := loadTiny(t)
	for _, length := range []int{61, 62, 63, 110, 1000} {
		tokens := make([]wordpiece.Token, length)
		for i := range tokens {
			tokens[i].ID = 1000 + i
		}
		var plan reading
		rows := e.place(&plan, tokens)
		var ids []int32
		for _, s := range plan.sequences {
			require.LessOrEqual(t, len(s.ids), e.config.Positions)
			ids = append(ids, s.ids...)
		}
		require.Len(t, rows, length)
		for i, row := range rows {
			require.EqualValues(t, tokens[i].ID, ids[row])
		}
	}
	require.Equal(t, 900, e.Encode(nn.NewTape(), [][]string{slices.Repeat([]string{"crates"}, 900)}).Rows)
}

func TestSavedEncoderLoadsTheSame(t *testing.T) {
	e, dir := loadTiny(t), t.TempDir()
	e.Truncate(1)
	e.Freeze(1)
	e.Quantize()
	require.NoError(t, e.Save(dir))
	loaded, err := Load(dir)
	require.NoError(t, err)
	loaded.Freeze(1)
	loaded.Quantize()
	require.InDeltaSlice(t, e.Encode(nn.NewTape(), sentences).Data, loaded.Encode(nn.NewTape(), sentences).Data, 1e-4)
	_, err = LoadTagger(dir)
	require.ErrorContains(t, err, "no head")
}

func TestDamagedCheckpointNamesFileAndCause(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{configName, `"bert"`, `"roberta"`, `config.json: the model's type is "roberta"`},
		{configName, `"num_hidden_layers": 2`, `"num_hidden_layers": 3`, `model.safetensors: tensor "encoder.layer.2.attention.self.query.weight" is missing`},
		{configName, `"num_attention_heads": 3`, `"num_attention_heads": 5`, "no multiple of the 5 heads"},
		{configName, `"intermediate_size": 20`, `"intermediate_size": 21`, "has shape [20 12], not [21 12]"},
		{configName, `{`, `{"sealbook_version": 2,`, "it has version 2"},
		{vocabularyName, "[CLS]", "CLS", "vocab.txt: the vocabulary has no [CLS]"},
		{vocabularyName, "ship\n", "ship\nmore\n", "pieces, and the model only"},
		{weightsName, "F32", "F", "model.safetensors: not a whole safetensors file"},
	} {
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, os.DirFS(tiny)))
		data, err := os.ReadFile(filepath.Join(dir, c.file))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, c.file), []byte(strings.Replace(string(data), c.old, c.new, 1)), 0o600))
		_, err = Load(dir)
		require.ErrorContains(t, err, c.want)
	}
}

func TestEntitiesJoinWordsOfOneType(t *testing.T) {
	words := []Word{{0, 1, "B-ORG", 0.9}, {2, 3, "I-ORG", 0.6}, {4, 5, "I-LOC", 0.8}, {6, 7, "O", 1}, {8, 9, "I-LOC", 0.7}, {10, 11, "B-LOC", 1}}
	require.Equal(t, []Word{{0, 3, "ORG", 0.6}, {4, 5, "LOC", 0.8}, {8, 9, "LOC", 0.7}, {10, 11, "LOC", 1}}, Entities(words))
}
