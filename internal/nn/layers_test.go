package nn_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"sealbook/internal/nn"
	"sealbook/internal/nn/nntest"
)

func TestLayerGradients(t *testing.T) {
	const cols = 6
	rng := nntest.Rand()
	for name, layer := range map[string]nn.Layer{
		"linear":     nn.NewLinear("l", cols, 5, rng),
		"lstm":       nn.NewLSTM("l", cols, 3, rng),
		"bilstm":     nn.Stack{nn.NewBiLSTM("a", cols, 4, rng), nn.NewBiLSTM("b", 8, 17, rng)},
		"neighbours": nn.Func(nn.Neighbours),
		"residual": nn.Func(func(t *nn.Tape, x *nn.Tensor, _ nn.Batch) *nn.Tensor {
			return nn.Add(t, nn.Dropout(t, x, 0.5), nn.ReLU(t, x))
		}),
	} {
		t.Run(name, func(t *testing.T) { nntest.CheckLayer(t, layer, cols) })
	}
}

func TestEmbeddingGradientsBesideAFrozenTable(t *testing.T) {
	rng := nntest.Rand()
	table, frozen := nn.NewParam("table", 4, 3, 1, rng), nn.NewParam("frozen", 4, 2, 1, rng)
	frozen.Frozen = true
	bags := &nn.Bags{IDs: []int32{0, 2, 2, 3, 0}, Ends: []int32{2, 2, 5}}
	for _, layer := range []nn.Layer{nn.NewBiLSTM("l", 5, 3, rng), nn.NewLinear("l", 5, 3, rng)} {
		nntest.CheckGradients(t, append(layer.Params(), table), nil, func(tape *nn.Tape) float64 {
			x := nn.Embed(tape, nn.Lookup{Table: table, Bags: bags}, nn.Lookup{Table: frozen, Bags: bags})
			assert.Equal(t, 2, x.Fixed)
			return nntest.Project(tape, layer.Forward(tape, x, nn.NewBatch(1, 2)))
		})
	}
}

func TestPrototypeGradients(t *testing.T) {
	rng := nntest.Rand()
	prototypes := nn.NewPrototypes("p", 3, 4, rng)
	features, positions := nntest.Random(rng, 6, 4), nntest.Random(rng, 6, nn.Positions)
	supports := []nn.Support{{Rows: []int{0, 1}, Share: 0.5}, {}, {Rows: []int{4}, Share: 0.3}}
	nntest.CheckGradients(t, []*nn.Param{prototypes.Centers}, []*nn.Tensor{features, positions}, func(tape *nn.Tape) float64 {
		matches := nn.Match(tape, features, prototypes.Episode(tape, features, supports))
		return nn.JointLoss(tape, matches, []int{-1, -1, 0, 1, -1, 2}, []float32{1, 1, 2, 1, 1, 0.5}, 0.7) +
			nntest.Project(tape, nn.TagScores(tape, positions, matches))
	})
}

func TestMatchIsMinusTheDistance(t *testing.T) {
	features := &nn.Tensor{Rows: 1, Cols: 2, Data: []float32{4, 6}}
	centers := &nn.Tensor{Rows: 2, Cols: 2, Data: []float32{1, 2, 4, 5}}
	assert.InDeltaSlice(t, []float32{-5, -1}, nn.Match(nn.NewTape(), features, centers).Data, 1e-3)
}

func TestLSTMReadsEachSequenceAlone(t *testing.T) {
	rng := nntest.Rand()
	layer, b := nn.NewBiLSTM("l", 5, 8, rng), nn.NewBatch(2, 7, 1, 4)
	x := nntest.Random(rng, b.Rows(), 5)
	together := layer.Forward(nn.NewTrainingTape(rng), x, b)
	for i := range b.Len() {
		start, end := b.Span(i)
		own := &nn.Tensor{Rows: end - start, Cols: 5, Data: x.Data[start*5 : end*5]}
		alone := layer.Forward(nn.NewTape(), own, nn.NewBatch(end-start))
		assert.InDeltaSlice(t, together.Data[start*16:end*16], alone.Data, 1e-5)
	}
}

func TestInt8StaysCloseToFloat(t *testing.T) {
	rng := nntest.Rand()
	layer, b := nn.NewBiLSTM("l", 13, 16, rng), nn.NewBatch(9, 4)
	x := nntest.Random(rng, b.Rows(), 13)
	want := layer.Forward(nn.NewTape(), x, b).Data
	weights := layer.Params()[0]
	before := slices.Clone(weights.Data)
	weights.Quantize()
	got := layer.Forward(nn.NewTape(), x, b).Data
	assert.NotEqual(t, want, got)
	assert.InDeltaSlice(t, want, got, 0.01)
	weights.Thaw()
	assert.InDeltaSlice(t, before, weights.Data, 0.002)
}

func TestWorkersShareAStep(t *testing.T) {
	train := func(workers int) []float32 {
		rng := nntest.Rand()
		table, layer := nn.NewParam("table", 5, 4, 1, rng), nn.NewLinear("l", 4, 4, rng)
		optimizer, w := nn.NewOptimizer(append(layer.Params(), table)), nn.NewWorkers(workers, 1)
		untouched, loss := slices.Clone(table.Row(4)), 0.0
		for range 60 {
			loss = w.Run(func(worker int, tape *nn.Tape) float64 {
				var bags nn.Bags
				var targets []int
				for id := worker; id < 4; id += workers {
					bags.Add(int32(id))
					bags.Close()
					targets = append(targets, id)
				}
				return nn.CrossEntropy(tape, layer.Apply(tape, nn.Embed(tape, nn.Lookup{Table: table, Bags: &bags})), targets, nil)
			})
			optimizer.Step(w, 0.05, 1)
		}
		assert.Less(t, loss, 0.05)
		assert.Equal(t, untouched, table.Row(4))
		return table.Data
	}
	assert.InDeltaSlice(t, train(1), train(3), 1e-3)
}
