package nn

import (
	"math"
	"math/rand/v2"
	"sync"

	"sealbook/internal/kernel"
)

// Workers are the tapes of the goroutines that share each training step.
type Workers []*Tape

// NewWorkers returns n training tapes, seeded by seed.
func NewWorkers(n int, seed uint64) Workers {
	w := make(Workers, n)
	for i := range w {
		w[i] = NewTrainingTape(nil)
	}
	w.Seed(seed)
	return w
}

// Seed restarts the workers' random numbers.
func (w Workers) Seed(seed uint64) {
	for i, t := range w {
		t.Rand = rand.New(rand.NewPCG(seed, uint64(i)))
	}
}

// Run has every worker compute a loss and its gradients, and returns the losses' sum.
func (w Workers) Run(loss func(worker int, t *Tape) float64) float64 {
	losses := make([]float64, len(w))
	w.each(func(i int) {
		w[i].Reset()
		losses[i] = loss(i, w[i])
		w[i].Backward()
	})
	sum := 0.0
	for _, l := range losses {
		sum += l
	}
	return sum
}

func (w Workers) each(work func(worker int)) {
	var wg sync.WaitGroup
	for i := 1; i < len(w); i++ {
		wg.Go(func() { work(i) })
	}
	work(0)
	wg.Wait()
}

// A Rule updates the weights w from their gradient g, which it clears. m and v
// are its own memory for those weights, at first zero.
type Rule func(w, g, m, v []float32, s kernel.AdamStep)

// An Optimizer updates weights from the gradients that workers have gathered.
// It adds these in a fixed order, so that a seed and a number of workers
// decide the result.
type Optimizer struct {
	// Rule is Adam unless it is replaced.
	Rule Rule
	// Clip bounds the norm of the whole gradient. Zero does not.
	Clip        float32
	WeightDecay float32
	// RateOf, if set, scales the learning rate for some weights.
	RateOf map[*Param]float32
	// Steps counts the updates so far.
	Steps int

	params  []*Param
	moments [][2][]float32
}

// NewOptimizer returns Adam for those of params that are not frozen.
func NewOptimizer(params []*Param) *Optimizer {
	o := &Optimizer{Rule: kernel.Adam}
	for _, p := range params {
		if !p.Frozen {
			o.params = append(o.params, p)
			o.moments = append(o.moments, [2][]float32{make([]float32, len(p.Data)), make([]float32, len(p.Data))})
		}
	}
	return o
}

// State returns the rule's memory as named weights that share it, for a checkpoint.
func (o *Optimizer) State() []*Param {
	var state []*Param
	for i, p := range o.params {
		state = append(state,
			&Param{Name: p.Name + ".moment1", Rows: p.Rows, Cols: p.Cols, Data: o.moments[i][0]},
			&Param{Name: p.Name + ".moment2", Rows: p.Rows, Cols: p.Cols, Data: o.moments[i][1]})
	}
	return state
}

// Step updates the weights at a learning rate, from the workers' gradients
// times scale, and clears those. Of a table it updates only the rows in use.
func (o *Optimizer) Step(w Workers, rate, scale float32) {
	o.Steps++
	squares := 0.0
	for _, p := range o.params {
		squares += w.gather(p)
	}
	if norm := scale * float32(math.Sqrt(squares)); o.Clip > 0 && norm > o.Clip {
		scale *= o.Clip / norm
	}
	step := kernel.AdamStep{Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-8, WeightDecay: o.WeightDecay, GradScale: scale, Step: o.Steps}
	w.each(func(worker int) {
		for i, p := range o.params {
			step := step
			if step.Rate = rate; o.RateOf[p] > 0 {
				step.Rate *= o.RateOf[p]
			}
			o.update(i, w[0], step, func(n int) (int, int) { return n * worker / len(w), n * (worker + 1) / len(w) })
		}
	})
	for _, p := range o.params {
		p.Changed()
		if g := w[0].sparse[p]; g != nil {
			g.reset()
		}
	}
}

// update applies the rule to one worker's share of the i-th weights' rows.
func (o *Optimizer) update(i int, t *Tape, step kernel.AdamStep, share func(n int) (from, to int)) {
	p, m, v := o.params[i], o.moments[i][0], o.moments[i][1]
	if g := t.dense[p]; g != nil {
		from, to := share(p.Rows)
		from, to = from*p.Cols, to*p.Cols
		o.Rule(p.Data[from:to], g[from:to], m[from:to], v[from:to], step)
	}
	if g := t.sparse[p]; g != nil {
		for slot, to := share(len(g.rows)); slot < to; slot++ {
			r := g.rows[slot]
			o.Rule(p.Row(r), row(g.data, p.Cols, slot), row(m, p.Cols, r), row(v, p.Cols, r), step)
		}
	}
}

// gather moves all of p's gradient to the first worker, and returns its squared norm.
func (w Workers) gather(p *Param) float64 {
	for _, t := range w[1:] {
		if g := t.dense[p]; g != nil {
			kernel.Axpy(1, g, w[0].Grad(p))
			clear(g)
		}
		if g := t.sparse[p]; g != nil {
			for slot, r := range g.rows {
				kernel.Axpy(1, row(g.data, p.Cols, slot), w[0].GradRow(p, r))
			}
			g.reset()
		}
	}
	squares := kernel.Dot(w[0].dense[p], w[0].dense[p])
	if g := w[0].sparse[p]; g != nil {
		squares += kernel.Dot(g.data, g.data)
	}
	return float64(squares)
}
