package pcm

import (
	"slices"
	"sync"

	"sealbook/internal/nn"
)

// Truncate keeps only the lowest layers. For tagging, BERT's middle layers
// serve about as well as its last, in less time.
func (e *Encoder) Truncate(layers int) {
	e.config.Layers = min(max(layers, 1), len(e.layers))
	e.layers = e.layers[:e.config.Layers]
	e.Freeze(e.frozen)
}

// Freeze stops the embeddings and the lowest layers from learning, and lets the
// rest learn. Zero fine-tunes the whole encoder.
func (e *Encoder) Freeze(layers int) {
	e.frozen, e.memory = min(max(layers, 0), len(e.layers)), nil
	for _, p := range e.embeddingParams() {
		p.Frozen = e.frozen > 0
	}
	for i, layer := range e.layers {
		for _, p := range layer.Params() {
			if p.Frozen = i < e.frozen; !p.Frozen && p.Quantized() {
				p.Thaw()
			}
		}
	}
}

// Frozen returns the number of layers that do not learn.
func (e *Encoder) Frozen() int { return e.frozen }

// Fork returns an encoder that starts as e and learns on its own. The two share
// what is frozen, so neither may be frozen otherwise afterwards.
func (e *Encoder) Fork() *Encoder {
	fork := newEncoder(e.config, e.tokenizer, nil)
	if fork.frozen, fork.memory = e.frozen, e.memory; e.frozen > 0 {
		fork.pieces, fork.positions, fork.segments, fork.norm = e.pieces, e.positions, e.segments, e.norm
		copy(fork.layers, e.layers[:e.frozen])
	}
	own := fork.Params()
	for i, p := range e.Params() {
		if own[i] != p {
			own[i].Data = slices.Clone(p.Data)
		}
	}
	return fork
}

// Quantize rounds the frozen layers' matrices to int8, in which they run about
// three times as fast.
func (e *Encoder) Quantize() {
	for _, p := range e.layers[:e.frozen].Params() {
		if p.Rows > 1 {
			p.Quantize()
		}
	}
}

// Remember keeps up to so many bytes of the frozen layers' results, so that
// training computes them in its first epoch alone. From then on those results are
// rounded to bfloat16, kept or not. Call it after [Encoder.Freeze].
func (e *Encoder) Remember(bytes int) {
	if e.memory = nil; e.frozen > 0 && bytes > 0 {
		e.memory = &memory{room: bytes, states: map[string][]uint16{}}
	}
}

// passRows is about the number of rows that inference takes at once: enough to
// repay reading the weights, and few enough for the results to stay in cache.
const passRows = 384

var scratchTapes = sync.Pool{New: func() any { return nn.NewTape() }}

// infer runs the lowest layers without recording or dropout.
func (e *Encoder) infer(t *nn.Tape, sequences []sequence, layers int) *nn.Tensor {
	b := batchOf(sequences)
	y := t.New(b.Rows(), e.Dim())
	y.Fixed = y.Cols
	states := make([][]float32, len(sequences))
	var unseen []sequence
	var unseenStates [][]float32
	for i, s := range sequences {
		if states[i] = y.Data[b[i]*y.Cols : b[i+1]*y.Cols]; !e.memory.recall(s, states[i]) {
			unseen, unseenStates = append(unseen, s), append(unseenStates, states[i])
		}
	}
	e.advance(unseen, unseenStates, true, e.layers[:e.frozen])
	for i, s := range unseen {
		e.memory.keep(s, unseenStates[i])
	}
	if layers > e.frozen {
		e.advance(sequences, states, false, e.layers[e.frozen:layers])
	}
	return y
}

// advance takes the sequences' states through layers, starting from their
// embeddings if embed is set. Each layer reuses the memory of the one before.
func (e *Encoder) advance(sequences []sequence, states [][]float32, embed bool, layers nn.Stack) {
	t, carried := scratchTapes.Get().(*nn.Tape), scratchTapes.Get().(*nn.Tape)
	defer scratchTapes.Put(t)
	defer scratchTapes.Put(carried)
	for len(sequences) > 0 {
		n := 1
		for rows := len(sequences[0].ids); n < len(sequences) && rows+len(sequences[n].ids) <= passRows; n++ {
			rows += len(sequences[n].ids)
		}
		b := batchOf(sequences[:n])
		carried.Reset()
		x := carried.New(b.Rows(), e.Dim())
		if t.Reset(); embed {
			copy(x.Data, e.embed(t, sequences[:n]).Data)
		} else {
			for i, state := range states[:n] {
				copy(x.Data[b[i]*x.Cols:], state)
			}
		}
		for _, layer := range layers {
			t.Reset()
			copy(x.Data, layer.Forward(t, x, b).Data)
		}
		for i, state := range states[:n] {
			copy(state, x.Data[b[i]*x.Cols:])
		}
		sequences, states = sequences[n:], states[n:]
	}
}
