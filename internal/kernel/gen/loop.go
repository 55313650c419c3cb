package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A cursor is a position in slices of equal length. With a mask, it touches
// only the lanes that lie within them.
type cursor struct {
	isa
	index reg.Register
	mask  reg.Register
}

// firstLanes returns a mask of n lanes, for n from 0 to a whole vector.
func (s isa) firstLanes(n reg.Register) reg.Register {
	if s == avx512 {
		bits, mask := build.GP64(), build.K()
		build.MOVQ(operand.I32(-1), bits)
		build.BZHIQ(n, bits, bits)
		build.KMOVW(bits.As32(), mask)
		return mask
	}
	ramp := table("ramp", 2*s.lanes, func(i int) uint32 { return uint32(i/s.lanes) - 1 })
	middle, back, mask := build.GP64(), clone(n), s.vector()
	build.LEAQ(ramp.Offset(s.bytes()), middle)
	build.NEGQ(back)
	build.VMOVUPS(operand.Mem{Base: middle, Index: back, Scale: 4}, mask)
	return mask
}

func (c cursor) at(base reg.Register) operand.Mem {
	return operand.Mem{Base: base, Index: c.index, Scale: 4}
}

func (c cursor) load(base reg.Register) vector     { return c.read(c.at(base)) }
func (c cursor) store(base reg.Register, v vector) { c.write(c.at(base), v) }

// read gives zero in the lanes outside the mask.
func (c cursor) read(m operand.Mem) vector {
	v := c.vector()
	switch {
	case c.mask == nil:
		build.VMOVUPS(m, v)
	case c.isa == avx512:
		build.VMOVUPS_Z(m, c.mask, v)
	default:
		build.VMASKMOVPS(m, c.mask, v)
	}
	return v
}

func (c cursor) write(m operand.Mem, v vector) {
	switch {
	case c.mask == nil:
		build.VMOVUPS(v, m)
	case c.isa == avx512:
		build.VMOVUPS(v, c.mask, m)
	default:
		build.VMASKMOVPS(v, c.mask, m)
	}
}

// loadOr is load with fill in the lanes outside the mask.
func (c cursor) loadOr(base reg.Register, fill vector) vector {
	v := c.load(base)
	switch {
	case c.mask == nil:
	case c.isa == avx512:
		build.VBLENDMPS(v, fill, c.mask, v)
	default:
		build.VBLENDVPS(c.mask, v, fill, v)
	}
	return v
}

// eachWhole runs body on the whole vectors among n elements, and returns the
// index after them.
func (s isa) eachWhole(n reg.Register, body func(c cursor)) reg.Register {
	index, whole := build.GP64(), clone(n)
	loop, done := newLabel("loop"), newLabel("done")
	build.XORQ(index, index)
	build.ANDQ(operand.I8(-s.lanes), whole)
	build.JZ(done)
	place(loop)
	body(cursor{isa: s, index: index})
	build.ADDQ(operand.U8(s.lanes), index)
	build.CMPQ(index, whole)
	build.JLT(loop)
	place(done)
	return index
}

// each runs body on n elements, the last of them under a mask.
func (s isa) each(n reg.Register, body func(c cursor)) {
	index := s.eachWhole(n, body)
	rest, done := clone(n), newLabel("done")
	build.SUBQ(index, rest)
	build.JZ(done)
	body(cursor{s, index, s.firstLanes(rest)})
	place(done)
}

// fold combines the lanes of v into the first lane of the result.
func (s isa) fold(instruction func(...operand.Op), v vector) reg.Register {
	other := s.vector()
	if s == avx512 {
		build.VEXTRACTF64X4(operand.U8(1), v, other.AsY())
		instruction(other.AsY(), v.AsY(), v.AsY())
	}
	x, y := v.AsX(), other.AsX()
	build.VEXTRACTF128(operand.U8(1), v.AsY(), y)
	instruction(y, x, x)
	build.VMOVHLPS(x, x, y)
	instruction(y, x, x)
	build.VMOVSHDUP(x, y)
	instruction(y, x, x)
	return x
}
