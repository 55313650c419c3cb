package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// polynomial evaluates by Horner's rule, from the highest power down.
func (s isa) polynomial(x vector, coefficients ...float32) vector {
	sum := s.constant(coefficients[0])
	for _, c := range coefficients[1:] {
		s.fma(sum, x, s.constant(c))
	}
	return sum
}

// exp splits eˣ into 2ⁿ·eʳ with |r| ≤ ln 2/2, and takes eʳ from its series. At
// the ends of the clamp, 2ⁿ has the exponent bits of zero and of infinity.
func (s isa) exp(x vector) vector {
	const ln2High = 355.0 / 512 // so short that its product with n is exact
	r := s.apply(build.VMINPS, s.constant(89), s.apply(build.VMAXPS, s.constant(-88), x))
	power, n := s.mul(r, s.constant(math.Log2E)), s.vector()
	build.VCVTPS2DQ(power, power)
	build.VCVTDQ2PS(power, n)
	build.VFNMADD231PS(s.constant(ln2High), n, r)
	build.VFNMADD231PS(s.constant(math.Ln2-ln2High), n, r)
	build.VPADDD(s.bits(127), power, power)
	build.VPSLLD(operand.U8(23), power, power)
	return s.mul(s.polynomial(r, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2, 1, 1), power)
}

// logistic returns height/(1+exp(−height·x)).
func (s isa) logistic(x vector, height float32) vector {
	denominator := s.add(s.exp(s.mul(x, s.constant(-height))), s.constant(1))
	return s.div(s.constant(height), denominator)
}

func (s isa) sigmoid(x vector) vector { return s.logistic(x, 1) }
func (s isa) tanh(x vector) vector    { return s.sub(s.logistic(x, 2), s.constant(1)) }

// normal returns Φ(x), by Abramowitz and Stegun's 7.1.26, and exp(−x²/2).
func (s isa) normal(x vector) (cdf, bell vector) {
	bell = s.exp(s.mul(s.mul(x, x), s.constant(-0.5)))
	one := s.constant(1)
	t := s.div(one, s.fma(s.abs(x), s.constant(0.3275911/math.Sqrt2), one))
	erf := s.constant(1)
	build.VFNMADD231PS(s.mul(t, bell), s.polynomial(t, 1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592), erf)
	half := s.constant(0.5)
	return s.fma(s.xor(erf, s.and(x, s.bits(1<<31))), half, half), bell
}

func (s isa) activations() {
	activation := func(name string, f func(x vector) vector) {
		s.function(name, "func(dst, x []float32)", func() {
			dst, x := slice("dst"), slice("x")
			s.each(length("x"), func(c cursor) { c.store(dst, f(c.load(x))) })
		})
	}
	activation("exp", s.exp)
	activation("sigmoid", s.sigmoid)
	activation("tanh", s.tanh)
	activation("gelu", func(x vector) vector {
		cdf, _ := s.normal(x)
		return s.mul(x, cdf)
	})
	s.function("geluBackward", "func(dx, dy, x []float32)", func() {
		dx, dy, x := slice("dx"), slice("dy"), slice("x")
		s.each(length("x"), func(c cursor) {
			v := c.load(x)
			cdf, bell := s.normal(v)
			density := s.mul(bell, s.constant(1/(math.Sqrt2*math.SqrtPi)))
			c.store(dx, s.mul(s.fma(density, v, cdf), c.load(dy)))
		})
	})
}

// splitGates returns the four quarters of the gates.
func splitGates() (input, forget, candidate, output reg.Register) {
	size := byteStride(build.Param("cell").Len())
	next := func(gate reg.Register) reg.Register {
		r := build.GP64()
		build.LEAQ(operand.Mem{Base: gate, Index: size, Scale: 1}, r)
		return r
	}
	input = slice("gates")
	forget = next(input)
	candidate = next(forget)
	return input, forget, candidate, next(candidate)
}

func (s isa) lstm() {
	s.function("lstmForward", "func(gates, prev, cell, hidden []float32)", func() {
		input, forget, candidate, output := splitGates()
		prev, cell, hidden := slice("prev"), slice("cell"), slice("hidden")
		// Two short passes overlap better than one long chain of dependencies.
		activate := func(c cursor, gate reg.Register, f func(vector) vector) vector {
			v := f(c.load(gate))
			c.store(gate, v)
			return v
		}
		s.each(length("cell"), func(c cursor) {
			i, f, g := activate(c, input, s.sigmoid), activate(c, forget, s.sigmoid), activate(c, candidate, s.tanh)
			c.store(cell, s.fma(f, c.load(prev), s.mul(i, g)))
		})
		s.each(length("cell"), func(c cursor) {
			c.store(hidden, s.mul(activate(c, output, s.sigmoid), s.tanh(c.load(cell))))
		})
	})
	s.function("lstmBackward", "func(gates, prev, cell, dHidden, dCell []float32)", func() {
		input, forget, candidate, output := splitGates()
		prev, cell, dHidden, dCell := slice("prev"), slice("cell"), slice("dHidden"), slice("dCell")
		sigmoidSlope := func(y vector) vector { return s.mul(y, s.sub(s.constant(1), y)) }
		tanhSlope := func(y vector) vector { return s.sub(s.constant(1), s.mul(y, y)) }
		s.each(length("cell"), func(c cursor) {
			squashed := s.tanh(c.load(cell))
			i, f, g, o, dh := c.load(input), c.load(forget), c.load(candidate), c.load(output), c.load(dHidden)
			d := s.fma(s.mul(dh, o), tanhSlope(squashed), c.load(dCell))
			c.store(input, s.mul(s.mul(d, g), sigmoidSlope(i)))
			c.store(forget, s.mul(s.mul(d, c.load(prev)), sigmoidSlope(f)))
			c.store(candidate, s.mul(s.mul(d, i), tanhSlope(g)))
			c.store(output, s.mul(s.mul(dh, squashed), sigmoidSlope(o)))
			c.store(dCell, s.mul(d, f))
		})
	})
}
