package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

// A product is what sets the float32 tile apart from the int8 one. Both keep a
// vector of sums in a register for each row and each vector of the panel.
type product struct {
	aRowStep     reg.Register
	aStep, bStep operand.Op // bytes from one step of depth to the next

	start      func(j int) vector // a sum's first value
	loadA      func(a operand.Mem) vector
	loadB      func(b operand.Mem) vector
	accumulate func(sum, a, b vector, bInMemory operand.Mem)
	scale      func(sum vector, i, j int) // turns a sum into its term of c
}

func (s isa) tile() {
	s.function("tile", "func(t *tile)", func() {
		t := build.Dereference(build.Param("t"))
		s.multiply(t, product{
			aRowStep: byteStride(t.Field("aRowStep")),
			aStep:    byteStride(t.Field("aColStep")),
			bStep:    byteStride(t.Field("bStride")),

			start:      func(int) vector { return s.zero() },
			loadA:      func(a operand.Mem) vector { return s.broadcast(a) },
			loadB:      cursor{isa: s}.read,
			accumulate: func(sum, a, b vector, _ operand.Mem) { build.VFMADD231PS(b, a, sum) },
			scale: func(sum vector, _, _ int) {
				build.VMULPS(s.broadcast(address(t.Field("alpha"))), sum, sum)
			},
		})
	})
}

func (s isa) tileInt8() {
	s.function("tileInt8", "func(t *tileInt8)", func() {
		t := build.Dereference(build.Param("t"))
		element := func(field string, offset int) operand.Mem {
			return operand.Mem{Base: integer(t.Field(field).Base()), Disp: offset}
		}
		p := product{
			aRowStep: integer(t.Field("aStride")), aStep: operand.U32(4), bStep: operand.U32(s.vectors * s.bytes()),
			scale: func(sum vector, i, j int) {
				build.VCVTDQ2PS(sum, sum)
				build.VMULPS(element("bScale", j*s.bytes()), sum, sum)
				build.VMULPS(s.broadcast(element("aScale", 4*i)), sum, sum)
			},
		}
		if s == avx512 {
			signs := s.bits(0x80808080)
			p.start = func(j int) vector { return cursor{isa: s}.read(element("offset", j*s.bytes())) }
			p.loadA = func(a operand.Mem) vector { return s.apply(build.VPXORD_BCST, signs, a) }
			p.loadB = cursor{isa: s}.read
			p.accumulate = func(sum, a, b vector, _ operand.Mem) { build.VPDPBUSD(b, a, sum) }
		} else {
			s.pairProducts(&p)
		}
		s.multiply(t, p)
	})
}

// pairProducts multiplies without VNNI. Moving b's signs to a makes b unsigned
// and keeps each pair of products within 16 bits, where adding 128 would not.
func (s isa) pairProducts(p *product) {
	ones := table("ones16", s.lanes, func(int) uint32 { return 0x00010001 })
	p.start = func(int) vector { return s.zero() }
	p.loadA = func(a operand.Mem) vector { return s.broadcast(a) }
	p.loadB = func(b operand.Mem) vector {
		magnitude := s.vector()
		build.VPABSB(b, magnitude)
		return magnitude
	}
	p.accumulate = func(sum, a, magnitude vector, b operand.Mem) {
		v := s.vector()
		build.VPSIGNB(b, a, v)
		build.VPMADDUBSW(v, magnitude, v)
		build.VPMADDWD(ones, v, v)
		build.VPADDD(v, sum, sum)
	}
}

// multiply emits a loop over the depth for every shape of tile, and jumps to
// the one that t asks for.
func (s isa) multiply(t gotypes.Component, p product) {
	var sums [tileRows][]vector
	for i := range sums {
		for j := range s.vectors {
			sums[i] = append(sums[i], p.start(j))
		}
	}
	upper, lower := integer(t.Field("a").Base()), build.GP64()
	build.LEAQ(operand.Mem{Base: upper, Index: p.aRowStep, Scale: 2}, lower)
	build.ADDQ(p.aRowStep, lower)
	rowOfA := func(i int) operand.Mem {
		m := operand.Mem{Base: []reg.Register{upper, lower}[i/3]}
		if i%3 > 0 {
			m.Index, m.Scale = p.aRowStep, uint8(i%3)
		}
		return m
	}
	b, depth := operand.Mem{Base: integer(t.Field("b").Base())}, integer(t.Field("depth"))
	rows, cols := integer(t.Field("rows")), integer(t.Field("cols"))

	summed := newLabel("summed")
	choose(cols, s.vectors, s.lanes, func(vectors int) {
		choose(rows, tileRows, 1, func(height int) {
			repeat(depth, func() {
				panel := make([]vector, vectors)
				for j := range panel {
					panel[j] = p.loadB(b.Offset(j * s.bytes()))
				}
				for i := range height {
					a := p.loadA(rowOfA(i))
					for j := range panel {
						p.accumulate(sums[i][j], a, panel[j], b.Offset(j*s.bytes()))
					}
				}
				build.ADDQ(p.aStep, upper)
				build.ADDQ(p.aStep, lower)
				build.ADDQ(p.bStep, b.Base)
			})
			build.JMP(summed)
		})
	})
	place(summed)
	s.storeSums(t, p, sums, rows, cols)
}

// choose emits body(n) for n from most down to 1, and enters the smallest that
// has n·unit ≥ value. Each body must end in a jump.
func choose(value reg.Register, most, unit int, body func(n int)) {
	for n := most; n > 1; n-- {
		smaller := newLabel("smaller")
		build.CMPQ(value, operand.U8((n-1)*unit))
		build.JLE(smaller)
		body(n)
		place(smaller)
	}
	body(1)
}

// storeSums writes the tile to c. Only a row's last vector may need a mask,
// which is slow on some processors.
func (s isa) storeSums(t gotypes.Component, p product, sums [tileRows][]vector, rows, cols reg.Register) {
	c, stride := operand.Mem{Base: integer(t.Field("c").Base())}, byteStride(t.Field("cStride"))
	rest, betaBits := clone(cols), build.GP32()
	build.ANDQ(operand.U8(s.lanes-1), rest)
	mask := s.firstLanes(rest)
	build.MOVL(address(t.Field("beta")), betaBits)
	build.ADDL(betaBits, betaBits) // drops the sign of −0

	store := func(at cursor, i, j int) {
		target, plain := c.Offset(j*s.bytes()), newLabel("plain")
		build.TESTL(betaBits, betaBits)
		build.JZ(plain)
		build.VFMADD231PS(at.read(target), s.broadcast(address(t.Field("beta"))), sums[i][j])
		place(plain)
		at.write(target, sums[i][j])
	}
	done := newLabel("done")
	for i := range sums {
		nextRow := newLabel("row")
		for j := range s.vectors {
			whole := newLabel("whole")
			p.scale(sums[i][j], i, j)
			build.CMPQ(cols, operand.U8((j+1)*s.lanes))
			build.JGE(whole)
			store(cursor{isa: s, mask: mask}, i, j)
			build.JMP(nextRow)
			place(whole)
			store(cursor{isa: s}, i, j)
			build.CMPQ(cols, operand.U8((j+1)*s.lanes))
			build.JEQ(nextRow)
		}
		place(nextRow)
		build.ADDQ(stride, c.Base)
		build.DECQ(rows)
		build.JZ(done)
	}
	place(done)
}

// peak emits the yardstick of the benchmarks: twelve independent FMAs a round.
func (s isa) peak() {
	s.function("peak", "func(rounds int)", func() {
		zero, sums := s.zero(), make([]vector, 12)
		for i := range sums {
			sums[i] = s.zero()
		}
		repeat(integer(build.Param("rounds")), func() {
			for _, sum := range sums {
				build.VFMADD231PS(zero, zero, sum)
			}
		})
	})
}
