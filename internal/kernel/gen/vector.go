package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

func (s isa) arithmetic() {
	pairwise := func(name string, f func(a, b vector) vector) {
		s.function(name, "func(dst, a, b []float32)", func() {
			dst, a, b := slice("dst"), slice("a"), slice("b")
			s.each(length("dst"), func(c cursor) { c.store(dst, f(c.load(a), c.load(b))) })
		})
	}
	pairwise("add", s.add)
	pairwise("mul", s.mul)
	s.function("axpy", "func(alpha float32, x, y []float32)", func() {
		alpha, x, y := s.scalar("alpha"), slice("x"), slice("y")
		s.each(length("x"), func(c cursor) { c.store(y, s.fma(c.load(x), alpha, c.load(y))) })
	})
	s.function("affine", "func(dst, x []float32, scale, shift float32)", func() {
		dst, x, scale, shift := slice("dst"), slice("x"), s.scalar("scale"), s.scalar("shift")
		s.each(length("x"), func(c cursor) { c.store(dst, s.fma(c.load(x), scale, shift)) })
	})
}

func (s isa) reductions() {
	// reduce combines the terms, which must equal start outside the mask.
	reduce := func(combine func(...operand.Op), start float32, term func(c cursor) vector) {
		total := s.constant(start)
		s.each(length("x"), func(c cursor) { combine(term(c), total, total) })
		build.VMOVSS(s.fold(combine, total), address(build.ReturnIndex(0)))
	}
	const signature = "func(x []float32) float32"
	s.function("dot", "func(x, y []float32) float32", func() {
		x, y := slice("x"), slice("y")
		reduce(build.VADDPS, 0, func(c cursor) vector { return s.mul(c.load(x), c.load(y)) })
	})
	s.function("sum", signature, func() {
		x := slice("x")
		reduce(build.VADDPS, 0, func(c cursor) vector { return c.load(x) })
	})
	s.function("max", signature, func() {
		x, lowest := slice("x"), float32(math.Inf(-1))
		fill := s.constant(lowest)
		reduce(build.VMAXPS, lowest, func(c cursor) vector { return c.loadOr(x, fill) })
	})
	s.function("maxAbs", signature, func() {
		x := slice("x")
		reduce(build.VMAXPS, 0, func(c cursor) vector { return s.abs(c.load(x)) })
	})
}

// quantization's loops take whole vectors only, since AVX2 cannot mask bytes.
func (s isa) quantization() {
	s.function("round", "func(dst []int8, x []float32, scale float32)", func() {
		dst, x, scale := slice("dst"), slice("x"), s.scalar("scale")
		s.eachWhole(length("x"), func(c cursor) {
			v, out := s.mul(c.load(x), scale), operand.Mem{Base: dst, Index: c.index, Scale: 1}
			build.VCVTPS2DQ(v, v)
			if s == avx512 {
				build.VPMOVSDB(v, out)
				return
			}
			high := build.XMM()
			build.VEXTRACTI128(operand.U8(1), v, high)
			build.VPACKSSDW(high, v.AsX(), high)
			build.VPACKSSWB(high, high, high)
			build.VMOVQ(high, out)
		})
	})
	s.function("axpyInt8", "func(alpha float32, x []int8, y []float32)", func() {
		alpha, x, y := s.scalar("alpha"), slice("x"), slice("y")
		s.eachWhole(length("x"), func(c cursor) {
			v := s.vector()
			build.VPMOVSXBD(operand.Mem{Base: x, Index: c.index, Scale: 1}, v)
			build.VCVTDQ2PS(v, v)
			c.store(y, s.fma(v, alpha, c.load(y)))
		})
	})
}
