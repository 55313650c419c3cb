package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) copyPanel() {
	s.function("copyPanel", "func(dst, src []float32, rows, stride int)", func() {
		dst, src := operand.Mem{Base: slice("dst")}, operand.Mem{Base: slice("src")}
		stride, c := byteStride(build.Param("stride")), cursor{isa: s}
		repeat(integer(build.Param("rows")), func() {
			for j := range s.vectors {
				c.write(dst.Offset(j*s.bytes()), c.read(src.Offset(j*s.bytes())))
			}
			build.ADDQ(operand.U32(s.vectors*s.bytes()), dst.Base)
			build.ADDQ(stride, src.Base)
		})
	})
}

// transpose turns blocks of 8×8. AVX-512 uses it too: memory sets its pace.
func (s isa) transpose() {
	s.function("transpose", "func(dst []float32, dstStride int, src []float32, srcStride, cols int)", func() {
		dst, dstStride := slice("dst"), byteStride(build.Param("dstStride"))
		rows, srcStride := []reg.Register{slice("src")}, byteStride(build.Param("srcStride"))
		for i := 1; i < 8; i++ {
			rows = append(rows, clone(rows[i-1]))
			build.ADDQ(srcStride, rows[i])
		}
		s.eachWhole(integer(build.Param("cols")), func(c cursor) {
			for half := range 2 {
				// Row i+4 rides in the upper lanes of row i, which leaves a 4×4 turn in each half.
				var v [4]vector
				for i := range v {
					v[i] = s.vector()
					build.VMOVUPS(c.at(rows[i]).Offset(16*half), v[i].AsX())
					build.VINSERTF128(operand.U8(1), c.at(rows[i+4]).Offset(16*half), v[i], v[i])
				}
				for _, singles := range []func(...operand.Op){build.VUNPCKLPS, build.VUNPCKHPS} {
					first, second := s.apply(singles, v[0], v[1]), s.apply(singles, v[2], v[3])
					for _, pairs := range []func(...operand.Op){build.VUNPCKLPD, build.VUNPCKHPD} {
						c.write(operand.Mem{Base: dst}, s.apply(pairs, first, second))
						build.ADDQ(dstStride, dst)
					}
				}
			}
		})
	})
}
