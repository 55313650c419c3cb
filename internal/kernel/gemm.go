package kernel

import (
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

const (
	tileRows      = 6   // with a panel's vectors, as many sums as the registers hold
	portablePanel = 16  // a panel's width in plain Go and in NEON
	depthBlock    = 256 // rows of a panel that are used together, so that they stay in cache
	rowBlock      = 384 // rows of the left matrix that stay in cache while the panels pass
	inPlaceRows   = 24  // with fewer rows than this, a panel is not read often enough to repay packing
)

// A tile is one call of the inner loop: c = alpha·a·b + beta·c for up to
// tileRows rows and one panel of columns. Steps count elements. The loop reads
// whole vectors of b, and does not read c if beta is zero.
type tile struct {
	a, b, c            []float32
	aRowStep, aColStep int
	bStride, cStride   int
	rows, cols, depth  int
	alpha, beta        float32
}

// A workspace is the memory of one product in progress.
type workspace struct {
	tile     tile
	tileInt8 tileInt8
	panel    []float32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Gemm computes c = alpha·op(a)·op(b) + beta·c, as blas32.Gemm does. c must
// not overlap a or b.
func Gemm(tA, tB blas.Transpose, alpha float32, a, b blas32.General, beta float32, c blas32.General) {
	left, right := newOperand(tA, a), newOperand(tB, b)
	sameLength(left.cols, right.rows)
	sameLength(c.Cols, right.cols)
	multiply(alpha, left, beta, c, func(w *workspace, row, col int) {
		t, part := &w.tile, right.from(row, col)
		if part.colStep == 1 && left.rows < inPlaceRows && t.cols%active.lanes == 0 {
			t.b, t.bStride = part.data, part.rowStep
			return
		}
		w.panel = aligned(w.panel, depthBlock*active.panel)
		packPanel(w.panel, part, t.depth)
		t.b, t.bStride = w.panel, active.panel
	})
}

// GemmPacked computes c = a·b + beta·c. It is quick for any number of rows,
// down to one. c must not overlap a.
func GemmPacked(a blas32.General, b *Packed, beta float32, c blas32.General) {
	sameLength(a.Cols, b.rows)
	sameLength(c.Cols, b.cols)
	multiply(1, newOperand(blas.NoTrans, a), beta, c, func(w *workspace, row, col int) {
		w.tile.b, w.tile.bStride = b.data[col*b.rows+row*active.panel:], active.panel
	})
}

// multiply covers c with tiles. usePanel points the workspace's tile at the
// right-hand matrix from the given element on.
func multiply(alpha float32, a operand, beta float32, c blas32.General, usePanel func(w *workspace, row, col int)) {
	checkMatrix(c.Rows, c.Cols, c.Stride, len(c.Data))
	sameLength(a.rows, c.Rows)
	if a.cols == 0 {
		scaleMatrix(beta, c)
		return
	}
	w := workspaces.Get().(*workspace)
	t := &w.tile
	t.aRowStep, t.aColStep, t.cStride, t.alpha = a.rowStep, a.colStep, c.Stride, alpha
	for top := 0; top < c.Rows; top += rowBlock {
		bottom := min(top+rowBlock, c.Rows)
		t.beta = beta
		for k := 0; k < a.cols; k += depthBlock {
			t.depth = min(depthBlock, a.cols-k)
			for col := 0; col < c.Cols; col += active.panel {
				t.cols = min(active.panel, c.Cols-col)
				usePanel(w, k, col)
				for row := top; row < bottom; row += t.rows {
					t.rows = nextRows(bottom - row)
					t.a, t.c = a.data[row*a.rowStep+k*a.colStep:], c.Data[row*c.Stride+col:]
					active.tile(t)
				}
			}
			t.beta = 1
		}
	}
	*t = tile{}
	workspaces.Put(w)
}

// nextRows returns the height of the next tile. The last two share their rows
// evenly, since a tile of one or two rows waits on its loads.
func nextRows(left int) int {
	if left > tileRows && left < 2*tileRows {
		return (left + 1) / 2
	}
	return min(left, tileRows)
}

func scaleMatrix(beta float32, c blas32.General) {
	for i := 0; i < c.Rows && c.Cols > 0; i++ {
		if row := c.Data[i*c.Stride:][:c.Cols]; beta == 0 {
			clear(row)
		} else {
			Scale(beta, row)
		}
	}
}

func tileGo(t *tile) {
	for i := range t.rows {
		for j := 0; j < t.cols; j += 4 {
			var s0, s1, s2, s3 float32
			for k := range t.depth {
				a, b := t.a[i*t.aRowStep+k*t.aColStep], t.b[k*t.bStride+j:][:4]
				s0, s1, s2, s3 = s0+a*b[0], s1+a*b[1], s2+a*b[2], s3+a*b[3]
			}
			sums := [...]float32{s0, s1, s2, s3}
			blend(t.c[i*t.cStride+j:], sums[:min(4, t.cols-j)], t.alpha, t.beta)
		}
	}
}

// blend sets the start of c to alpha·sums + beta·c.
func blend(c, sums []float32, alpha, beta float32) {
	for j, sum := range sums {
		if beta == 0 {
			c[j] = alpha * sum
		} else {
			c[j] = alpha*sum + beta*c[j]
		}
	}
}
