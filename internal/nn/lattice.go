package nn

import "math"

// A lattice sums over the paths of one sequence by the forward-backward
// algorithm. It multiplies probabilities, rescaled at each token, where
// logarithms would cost an exponential for each transition.
type lattice struct {
	a           *transitions
	cols        int
	emissions   []float32
	alpha, beta []float64 // their product is a tag's probability
	scale       []float64 // the factor that brought each row of alpha to a sum of one
}

// quad views one type's tags. Offset by four times the type, they are indexed by their positions.
type (
	quad   = *[Positions]float64
	quad32 = *[Positions]float32
)

// newLattice returns a lattice with room for any sequence of b.
func newLattice(t *Tape, a *transitions, b Batch, cols int) lattice {
	longest := b.longest()
	return lattice{
		a: a, cols: cols,
		alpha: t.doubles.take(longest * cols), beta: t.doubles.take(longest * cols), scale: t.doubles.take(longest),
	}
}

func (l *lattice) row(m []float64, i int) []float64 { return m[i*l.cols : (i+1)*l.cols] }

// run fills the lattice for a sequence's exponentiated scores.
func (l *lattice) run(emissions []float32) {
	l.emissions, l.scale = emissions, l.scale[:len(emissions)/l.cols]
	l.forward()
	l.backward()
}

// forward leaves each row of alpha unscaled, and applies its scale as the next row reads it.
func (l *lattice) forward() {
	a, last := l.a, len(l.scale)-1
	outside, end, single, scale := 1.0, 0.0, 0.0, 1.0
	// Nothing is open before the first token; beta is free to stand for that.
	before := l.row(l.beta, 0)
	clear(before)
	for i := range l.scale {
		enter := func(p Position) float64 {
			return scale * (outside*a[Outside][p] + end*a[End][p] + single*a[Single][p])
		}
		toOutside, toBegin, toSingle := enter(Outside), enter(Begin), enter(Single)
		bi, ii := scale*a[Begin][Inside], scale*a[Inside][Inside]
		be, ie := scale*a[Begin][End], scale*a[Inside][End]
		if i == last {
			toBegin, bi, ii = 0, 0, 0
		}
		now, emitted := l.row(l.alpha, i), row(l.emissions, l.cols, i)
		now[0] = toOutside * float64(emitted[0])
		outside, end, single = now[0], 0, 0
		open := 0.0
		for k := 0; k+Positions <= len(now); k += 4 {
			n, b, e := quad(now[k:]), quad(before[k:]), quad32(emitted[k:])
			n[Begin], n[Single] = toBegin*float64(e[Begin]), toSingle*float64(e[Single])
			n[Inside] = (b[Begin]*bi + b[Inside]*ii) * float64(e[Inside])
			n[End] = (b[Begin]*be + b[Inside]*ie) * float64(e[End])
			open, end, single = open+(n[Begin]+n[Inside]), end+n[End], single+n[Single]
		}
		scale = 1 / (outside + open + end + single)
		l.scale[i], before = scale, now
	}
}

// backward fills beta, each row of which includes that token's scale.
func (l *lattice) backward() {
	a, last := l.a, len(l.scale)-1
	after := l.row(l.beta, last)
	for tag := range after {
		after[tag] = l.scale[last]
	}
	for k := 0; k+Positions <= len(after); k += 4 {
		after[k+int(Begin)], after[k+int(Inside)] = 0, 0
	}
	for i := last - 1; i >= 0; i-- {
		now, emitted, scale := l.row(l.beta, i), row(l.emissions, l.cols, i+1), l.scale[i]
		outside, begin, single := after[0]*float64(emitted[0]), 0.0, 0.0
		for k := 0; k+Positions <= len(now); k += 4 {
			n, b, e := quad(now[k:]), quad(after[k:]), quad32(emitted[k:])
			inside, end := scale*b[Inside]*float64(e[Inside]), scale*b[End]*float64(e[End])
			n[Begin] = a[Begin][Inside]*inside + a[Begin][End]*end
			n[Inside] = a[Inside][Inside]*inside + a[Inside][End]*end
			begin, single = begin+b[Begin]*float64(e[Begin]), single+b[Single]*float64(e[Single])
		}
		leave := func(p Position) float64 {
			return scale * (a[p][Outside]*outside + a[p][Begin]*begin + a[p][Single]*single)
		}
		fromEnd, fromSingle := leave(End), leave(Single)
		now[0] = leave(Outside)
		for k := 0; k+Positions <= len(now); k += 4 {
			n := quad(now[k:])
			n[End], n[Single] = fromEnd, fromSingle
		}
		after = now
	}
}

// logSum returns log Z (equation 16), less the shifts of [exponentiate].
func (l *lattice) logSum() float64 {
	sum := 0.0
	for _, scale := range l.scale {
		sum -= math.Log(scale)
	}
	return sum
}

// probability returns the share of the paths that contain the entity.
func (l *lattice) probability(c Chunk) float64 {
	before := PositionIn(c.Start, c.Start, c.End)
	p := l.row(l.alpha, c.Start)[Tag(before, c.Type)]
	for i := c.Start + 1; i < c.End; i++ {
		now := PositionIn(i, c.Start, c.End)
		p *= l.scale[i-1] * l.a[before][now] * float64(l.emissions[i*l.cols+Tag(now, c.Type)])
		before = now
	}
	return p * l.row(l.beta, c.End-1)[Tag(before, c.Type)]
}

// addCounts adds weight times the expected count of each tag to dScores, and of each transition to dA.
func (l *lattice) addCounts(weight float64, dScores, dA []float32) {
	// Smaller counts move no weight, and would make later products subnormal.
	const negligible = 1e-12
	for i := range dScores {
		if p := l.alpha[i] * l.beta[i]; p > negligible {
			dScores[i] += float32(weight * p)
		}
	}
	var counts transitions
	for i := range l.scale {
		// from and to sum, over the types, the paths up to the token before and from this one on.
		var from, to [Positions]float64
		before, scale := l.row(l.alpha, max(i-1, 0)), 0.0
		if from[Outside] = 1; i > 0 {
			scale = l.scale[i-1]
			from[Outside] = scale * before[0]
		}
		now, emitted := l.row(l.beta, i), row(l.emissions, l.cols, i)
		to[Outside] = now[0] * float64(emitted[0])
		for k := 0; k+Positions <= len(now); k += 4 {
			n, b, e := quad(now[k:]), quad(before[k:]), quad32(emitted[k:])
			from[End] += scale * b[End]
			from[Single] += scale * b[Single]
			to[Begin] += n[Begin] * float64(e[Begin])
			to[Single] += n[Single] * float64(e[Single])
			inside, end := scale*n[Inside]*float64(e[Inside]), scale*n[End]*float64(e[End])
			counts[Begin][Inside] += b[Begin] * inside
			counts[Begin][End] += b[Begin] * end
			counts[Inside][Inside] += b[Inside] * inside
			counts[Inside][End] += b[Inside] * end
		}
		for _, p := range closers {
			for _, q := range openers {
				counts[p][q] += from[p] * to[q]
			}
		}
	}
	for i := range dA {
		from, to := i/Positions, i%Positions
		dA[i] += float32(weight * counts[from][to] * l.a[from][to])
	}
}
