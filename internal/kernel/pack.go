package kernel

import (
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

// Packed is the right-hand matrix of a product, laid out as the kernels read
// it: panels of a few vectors' width, each contiguous, the last padded with
// zeros. Pack weights once and multiply by them many times, from any number of
// goroutines. The zero value is ready for Pack.
type Packed struct {
	rows, cols int
	data       []float32
}

// Pack copies b, or its transpose, into p, reusing p's memory.
func (p *Packed) Pack(t blas.Transpose, b blas32.General) {
	source := newOperand(t, b)
	p.rows, p.cols = source.rows, source.cols
	p.data = aligned(p.data, p.rows*roundUp(p.cols, active.panel))
	for col := 0; col < p.cols && p.rows > 0; col += active.panel {
		packPanel(p.data[col*p.rows:], source.from(0, col), p.rows)
	}
}

// An operand is a matrix whose element (i, j) is data[i*rowStep+j*colStep],
// which describes a transpose without moving it.
type operand struct {
	data             []float32
	rows, cols       int
	rowStep, colStep int
}

func newOperand(t blas.Transpose, m blas32.General) operand {
	checkMatrix(m.Rows, m.Cols, m.Stride, len(m.Data))
	if t == blas.NoTrans {
		return operand{m.Data, m.Rows, m.Cols, m.Stride, 1}
	}
	return operand{m.Data, m.Cols, m.Rows, 1, m.Stride}
}

// from returns the part of o below and to the right of an element.
func (o operand) from(row, col int) operand {
	return operand{o.data[row*o.rowStep+col*o.colStep:], o.rows - row, o.cols - col, o.rowStep, o.colStep}
}

// checkMatrix stands between a wrong size and assembly, which checks no bounds.
func checkMatrix(rows, cols, stride, length int) {
	if rows < 0 || cols < 0 || rows > 0 && cols > 0 && (stride < cols || length < (rows-1)*stride+cols) {
		panic("kernel: matrix is larger than its data")
	}
}

// transposeRows is the number of source rows that one call of transpose turns.
const transposeRows = 8

// packPanel copies the first rows of b's first panel into dst.
func packPanel(dst []float32, b operand, rows int) {
	width := active.panel
	cols := min(width, b.cols)
	if cols < width {
		clear(dst[:rows*width])
	}
	switch {
	case b.colStep == 1 && cols == width:
		active.copyPanel(dst, b.data, rows, b.rowStep)
	case b.colStep == 1:
		for i := range rows {
			copy(dst[i*width:][:cols], b.data[i*b.rowStep:])
		}
	default:
		wholeRows, wholeCols := rows-rows%transposeRows, cols-cols%transposeRows
		for j := 0; j < wholeCols; j += transposeRows {
			active.transpose(dst[j:], width, b.data[j*b.colStep:], b.colStep, wholeRows)
		}
		for j := range cols {
			first := wholeRows
			if j >= wholeCols {
				first = 0
			}
			for i := first; i < rows; i++ {
				dst[i*width+j] = b.data[j*b.colStep+i]
			}
		}
	}
}

func copyPanelGo(dst, src []float32, rows, stride int) {
	for i := range rows {
		copy(dst[i*portablePanel:][:portablePanel], src[i*stride:])
	}
}

func transposeGo(dst []float32, dstStride int, src []float32, srcStride, cols int) {
	for i := range transposeRows {
		for j, v := range src[i*srcStride:][:cols] {
			dst[j*dstStride+i] = v
		}
	}
}

// aligned returns n elements that start on a cache line, in buf's memory if
// that is large enough. A vector that straddles two lines loads at half speed.
func aligned[T float32 | int8](buf []T, n int) []T {
	if cap(buf) >= n {
		return buf[:n]
	}
	const line = 64
	buf = make([]T, n+line)
	skip := -uintptr(unsafe.Pointer(&buf[0])) % line / unsafe.Sizeof(buf[0])
	return buf[skip:][:n]
}
