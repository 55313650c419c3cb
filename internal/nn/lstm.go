package nn

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"sealbook/internal/kernel"
)

// An LSTM reads each sequence forwards, or in both directions with the two
// hidden states side by side (section 3.2.2).
//
// The sequences of a batch advance together, longest first, so that each step
// is one product of the gates' weights with the rows [input, hidden state] of
// the sequences that have not ended, and nothing is padded.
type LSTM struct {
	hidden     int
	directions []*Linear
}

// NewLSTM returns a layer that reads forwards only.
func NewLSTM(name string, in, hidden int, rng *rand.Rand) *LSTM {
	return &LSTM{hidden, []*Linear{newGates(name+".forward", in, hidden, rng)}}
}

// NewBiLSTM returns a layer with 2·hidden outputs.
func NewBiLSTM(name string, in, hidden int, rng *rand.Rand) *LSTM {
	l := NewLSTM(name, in, hidden, rng)
	l.directions = append(l.directions, newGates(name+".backward", in, hidden, rng))
	return l
}

func newGates(name string, in, hidden int, rng *rand.Rand) *Linear {
	gates := NewLinear(name, in+hidden, 4*hidden, rng)
	if rng != nil {
		// The forget gate starts open, so that gradients reach far back.
		forget := gates.B.Data[hidden : 2*hidden]
		kernel.Affine(forget, forget, 0, 1)
	}
	return gates
}

// Params implements [Layer].
func (l *LSTM) Params() []*Param {
	var params []*Param
	for _, gates := range l.directions {
		params = append(params, gates.Params()...)
	}
	return params
}

// Forward implements [Layer].
func (l *LSTM) Forward(t *Tape, x *Tensor, b Batch) *Tensor {
	y := t.New(x.Rows, len(l.directions)*l.hidden)
	order, active := longestFirst(t, b)
	for direction, gates := range l.directions {
		pass := lstmPass{
			weights: gates, hidden: l.hidden, direction: direction,
			x: x, y: y, batch: b, order: order, active: active,
		}
		pass.forward(t)
		if t.Training() {
			t.Record(pass.backward(t))
		}
	}
	return y
}

// longestFirst orders the sequences, and counts those that reach each step.
func longestFirst(t *Tape, b Batch) (order, active []int) {
	length := func(i int) int { return b[i+1] - b[i] }
	order = t.Ints(b.Len())
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return length(j) - length(i) })
	active = t.Ints(length(order[0]))
	n := len(order)
	for step := range active {
		for length(order[n-1]) <= step {
			n--
		}
		active[step] = n
	}
	return order, active
}

// lstmPass is one direction's pass over a batch.
type lstmPass struct {
	weights           *Linear
	hidden, direction int
	x, y              *Tensor
	batch             Batch
	order, active     []int

	// Training keeps these for every step, one step after another. Inference
	// overwrites a single step's rows, which then stay in the cache.
	inputs, gates, cells blas32.General
	zero                 []float32
}

// token returns the row that the i-th longest sequence reads at a step.
func (p *lstmPass) token(i, step int) int {
	start, end := p.batch.Span(p.order[i])
	if p.direction == 0 {
		return start + step
	}
	return end - 1 - step
}

// state returns this direction's part of a token's row in y or its gradient.
func (p *lstmPass) state(data []float32, token int) []float32 {
	return data[token*p.y.Cols+p.direction*p.hidden:][:p.hidden]
}

// cellBefore returns the cell state with which sequence i enters a step, given
// the first row of the step before.
func (p *lstmPass) cellBefore(i, step, before int) []float32 {
	if step == 0 {
		return p.zero
	}
	return row(p.cells.Data, p.hidden, before+i)
}

func (p *lstmPass) forward(t *Tape) {
	kept := len(p.order)
	if t.Training() {
		kept = p.x.Rows
	}
	p.inputs = t.New(kept, p.x.Cols+p.hidden).Matrix()
	p.gates = t.New(kept, 4*p.hidden).Matrix()
	p.cells = t.New(kept, p.hidden).Matrix()
	p.zero = t.Zeros(p.hidden)

	first, before := 0, 0
	for step, n := range p.active {
		inputs, gates := rowRange(p.inputs, first, n), rowRange(p.gates, first, n)
		for i := range n {
			input, state := row(inputs.Data, inputs.Cols, i), p.zero
			if step > 0 {
				state = p.state(p.y.Data, p.token(i, step-1))
			}
			copy(input, p.x.Row(p.token(i, step)))
			copy(input[p.x.Cols:], state)
		}
		p.weights.affine(t, inputs, gates)
		for i := range n {
			kernel.LSTMForward(row(gates.Data, gates.Cols, i), p.cellBefore(i, step, before),
				row(p.cells.Data, p.hidden, first+i), p.state(p.y.Data, p.token(i, step)))
		}
		if t.Training() {
			before, first = first, first+n
		}
	}
}

// backward returns the step that propagates the gradient through time. Only
// the hidden state's gradient needs a product at each step; those of the
// weights and the input follow from one product each at the end.
func (p lstmPass) backward(t *Tape) func() {
	return func() {
		t.packed.Pack(blas.NoTrans, columnRange(p.weights.W.Matrix(), p.x.Cols, p.hidden))
		dy := t.GradOf(p.y)
		dStates, dCells := t.Zeros(len(p.order)*p.hidden), t.Zeros(len(p.order)*p.hidden)
		first := p.x.Rows
		for step, n := range slices.Backward(p.active) {
			first -= n
			before := first - p.active[max(step-1, 0)]
			gates := rowRange(p.gates, first, n)
			for i := range n {
				dState := row(dStates, p.hidden, i)
				kernel.Add(dState, dState, p.state(dy, p.token(i, step)))
				kernel.LSTMBackward(row(gates.Data, gates.Cols, i), p.cellBefore(i, step, before),
					row(p.cells.Data, p.hidden, first+i), dState, row(dCells, p.hidden, i))
			}
			if step > 0 {
				kernel.GemmPacked(gates, &t.packed, 0, matrix(dStates, n, p.hidden))
			}
		}
		p.weights.weightGradients(t, p.inputs, p.gates)
		p.inputGradient(t)
	}
}

func (p *lstmPass) inputGradient(t *Tape) {
	live := p.x.Cols - p.x.Fixed
	if live == 0 {
		return
	}
	byStep := t.New(p.x.Rows, live)
	kernel.Gemm(blas.NoTrans, blas.NoTrans, 1, p.gates, columnRange(p.weights.W.Matrix(), 0, live), 0, byStep.Matrix())
	dx, first := t.GradOf(p.x), 0
	for step, n := range p.active {
		for i := range n {
			kernel.Axpy(1, byStep.Row(first+i), row(dx, p.x.Cols, p.token(i, step))[:live])
		}
		first += n
	}
}
