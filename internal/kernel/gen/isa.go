package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa is an instruction set, as far as the loops tell them apart.
type isa struct {
	name    string
	lanes   int // float32 in a vector
	vectors int // vectors across a panel
}

var (
	avx2   = isa{"AVX2", 8, 2}
	avx512 = isa{"AVX512", 16, 4}
)

type vector = reg.VecVirtual

func (s isa) bytes() int { return 4 * s.lanes }

func (s isa) vector() vector {
	if s == avx512 {
		return build.ZMM()
	}
	return build.YMM()
}

// function emits a function whose name ends in that of the instruction set.
func (s isa) function(name, signature string, body func()) {
	build.TEXT(name+s.name, attr.NOSPLIT, signature)
	build.Pragma("noescape")
	body()
	build.VZEROUPPER()
	build.RET()
}

// Operations return a new register, and take operands in the order of the
// formula, which is the reverse of the assembler's.

func (s isa) apply(instruction func(...operand.Op), a vector, b operand.Op) vector {
	result := s.vector()
	instruction(b, a, result)
	return result
}

func (s isa) add(a, b vector) vector { return s.apply(build.VADDPS, a, b) }
func (s isa) sub(a, b vector) vector { return s.apply(build.VSUBPS, a, b) }
func (s isa) mul(a, b vector) vector { return s.apply(build.VMULPS, a, b) }
func (s isa) div(a, b vector) vector { return s.apply(build.VDIVPS, a, b) }
func (s isa) xor(a, b vector) vector { return s.apply(build.VXORPS, a, b) }
func (s isa) and(a, b vector) vector { return s.apply(build.VANDPS, a, b) }
func (s isa) abs(a vector) vector    { return s.and(a, s.bits(1<<31-1)) }
func (s isa) zero() vector           { return s.bits(0) }

// fma returns a·b + c in a's register.
func (isa) fma(a, b, c vector) vector {
	build.VFMADD213PS(c, b, a)
	return a
}

func (s isa) broadcast(m operand.Op) vector {
	v := s.vector()
	build.VBROADCASTSS(m, v)
	return v
}

func (s isa) constant(value float32) vector { return s.bits(math.Float32bits(value)) }
func (s isa) bits(value uint32) vector {
	return s.broadcast(table(fmt.Sprintf("bits%08x", value), 1, func(int) uint32 { return value }))
}

var tables = map[string]operand.Mem{}

// table returns read-only data, which it emits on first use.
func table(name string, words int, word func(i int) uint32) operand.Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = build.GLOBL(name, attr.RODATA|attr.NOPTR)
		for i := range words {
			build.DATA(4*i, operand.U32(word(i)))
		}
	}
	return tables[name]
}

func address(c gotypes.Component) operand.Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func integer(c gotypes.Component) reg.Register { return build.Load(c, build.GP64()) }
func slice(name string) reg.Register           { return integer(build.Param(name).Base()) }
func length(name string) reg.Register          { return integer(build.Param(name).Len()) }

// scalar returns a 32-bit parameter in every lane.
func (s isa) scalar(name string) vector { return s.broadcast(address(build.Param(name))) }

// byteStride loads a number of float32 as a number of bytes.
func byteStride(c gotypes.Component) reg.Register {
	r := integer(c)
	build.SHLQ(operand.U8(2), r)
	return r
}

func clone(r reg.Register) reg.Register {
	c := build.GP64()
	build.MOVQ(r, c)
	return c
}

var labels int

func newLabel(name string) operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprint(name, labels))
}

func place(l operand.LabelRef) { build.Label(string(l)) }

// repeat runs body count times, at least once, counting count down.
func repeat(count reg.Register, body func()) {
	loop := newLabel("loop")
	place(loop)
	body()
	build.DECQ(count)
	build.JNZ(loop)
}
