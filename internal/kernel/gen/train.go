package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

func (s isa) normBackward() {
	s.function("normBackward", "func(dx, dy, x, gain, dGain []float32, mean, invStd float32)", func() {
		dx, dy, x, gain, dGain, n := slice("dx"), slice("dy"), slice("x"), slice("gain"), slice("dGain"), length("x")
		mean, invStd, sum, weighted := s.scalar("mean"), s.scalar("invStd"), s.zero(), s.zero()
		normalise := func(c cursor) vector { return s.mul(s.sub(c.load(x), mean), invStd) }
		s.each(n, func(c cursor) {
			normal, d := normalise(c), c.load(dy)
			scaled := s.mul(d, c.load(gain))
			c.store(dGain, s.fma(d, normal, c.load(dGain)))
			c.store(dx, scaled)
			build.VADDPS(scaled, sum, sum)
			build.VFMADD231PS(scaled, normal, weighted)
		})
		low := build.XMM()
		build.VMOVQ(n, low)
		count := s.broadcast(low)
		build.VCVTDQ2PS(count, count)
		average := func(v vector) vector { return s.div(s.broadcast(s.fold(build.VADDPS, v)), count) }
		shift, slope := average(sum), average(weighted)
		s.each(n, func(c cursor) {
			c.store(dx, s.mul(s.sub(c.load(dx), s.fma(normalise(c), slope, shift)), invStd))
		})
	})
}

func (s isa) adam() {
	s.function("adam", "func(w, grad, m, v []float32, c adamConstants)", func() {
		w, grad, m, v := slice("w"), slice("grad"), slice("m"), slice("v")
		field := func(name string) vector { return s.broadcast(address(build.Param("c").Field(name))) }
		s.each(length("w"), func(c cursor) {
			d := c.load(grad)
			first := s.fma(c.load(m), field("beta1"), s.mul(field("gain1"), d))
			second := s.fma(c.load(v), field("beta2"), s.mul(s.mul(field("gain2"), d), d))
			c.store(m, first)
			c.store(v, second)
			build.VSQRTPS(second, second)
			step := s.div(s.mul(field("rate"), first), s.add(second, field("epsilon")))
			c.store(w, s.sub(s.mul(field("keep"), c.load(w)), step))
			c.store(grad, s.zero())
		})
	})
}

func (s isa) dropoutMask() {
	const golden = 0x9e3779b9
	s.function("dropoutMask", "func(mask []float32, seed, threshold uint32, keep float32)", func() {
		mask, threshold, keep := slice("mask"), s.scalar("threshold"), s.scalar("keep")
		counter := s.apply(build.VPADDD, s.scalar("seed"), table("steps", avx512.lanes, func(i int) uint32 { return uint32(i) * golden }))
		shifted := func(instruction func(...operand.Op), v vector, by uint8) vector {
			return s.apply(instruction, v, operand.U8(by))
		}
		s.each(length("mask"), func(c cursor) {
			h := s.apply(build.VPMULLD, s.xor(counter, shifted(build.VPSRLD, counter, 16)), s.bits(0x85ebca6b))
			h = s.apply(build.VPMULLD, s.xor(h, shifted(build.VPSRLD, h, 13)), s.bits(0xc2b2ae35))
			dropped := shifted(build.VPSRAD, s.apply(build.VPSUBD, shifted(build.VPSRLD, h, 8), threshold), 31)
			c.store(mask, s.apply(build.VANDNPS, dropped, keep))
			build.VPADDD(s.bits(uint32(s.lanes)*golden), counter, counter)
		})
	})
}
