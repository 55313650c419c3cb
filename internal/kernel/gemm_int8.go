package kernel

import "gonum.org/v1/gonum/blas/blas32"

// PackedInt8 is a layer's weights as GemmInt8 reads them: panels of outputs,
// in which each output's inputs lie four at a time. It is safe for concurrent
// use, and its zero value is ready for Pack.
type PackedInt8 struct {
	inputs, outputs int
	data            []int8
	scale           []float32
	// offset is −128 times each output's sum of weights. VNNI wants one factor
	// unsigned, so its loop adds 128 to the activations and starts from this.
	offset []int32
}

// Pack copies the weights w, which have a row for each output, into p.
func (p *PackedInt8) Pack(w Quantized) {
	width := active.panelInt8
	depth, padded := roundUp(w.Cols, group), roundUp(w.Rows, width)
	*p = PackedInt8{
		inputs: w.Cols, outputs: w.Rows,
		data:  aligned[int8](nil, depth*padded),
		scale: make([]float32, padded), offset: make([]int32, padded),
	}
	copy(p.scale, w.Scale[:w.Rows])
	for out := range w.Rows {
		row, at := w.Row(out), (out-out%width)*depth+out%width*group
		var sum int32
		for ; len(row) >= group; row, at = row[group:], at+width*group {
			*(*[group]int8)(p.data[at:]) = [group]int8(row)
			sum += int32(row[0]) + int32(row[1]) + int32(row[2]) + int32(row[3])
		}
		for k, v := range row {
			p.data[at+k] = v
			sum += int32(v)
		}
		p.offset[out] = -128 * sum
	}
}

// A tileInt8 is a tile of GemmInt8, whose depth counts groups of four.
type tileInt8 struct {
	a, b              []int8
	c, aScale, bScale []float32
	offset            []int32
	aStride, cStride  int
	rows, cols, depth int
	beta              float32
}

// GemmInt8 computes c = a·wᵀ + beta·c, where w is the matrix that was packed.
// The sums are exact on every processor. a's stride must be a multiple of four.
func GemmInt8(a Quantized, w *PackedInt8, beta float32, c blas32.General) {
	depth := roundUp(a.Cols, group)
	checkMatrix(a.Rows, depth, a.Stride, len(a.Data))
	checkMatrix(c.Rows, c.Cols, c.Stride, len(c.Data))
	sameLength(c.Rows, a.Rows, len(a.Scale))
	sameLength(a.Cols, w.inputs)
	sameLength(c.Cols, w.outputs)
	if depth == 0 {
		scaleMatrix(beta, c)
		return
	}
	space := workspaces.Get().(*workspace)
	t := &space.tileInt8
	t.aStride, t.cStride, t.depth, t.beta = a.Stride, c.Stride, depth/group, beta
	for top := 0; top < c.Rows; top += rowBlock {
		bottom := min(top+rowBlock, c.Rows)
		for col := 0; col < c.Cols; col += active.panelInt8 {
			t.cols = min(active.panelInt8, c.Cols-col)
			t.b, t.bScale, t.offset = w.data[col*depth:], w.scale[col:], w.offset[col:]
			for row := top; row < bottom; row += t.rows {
				t.rows = nextRows(bottom - row)
				t.a, t.aScale, t.c = a.Data[row*a.Stride:], a.Scale[row:], c.Data[row*c.Stride+col:]
				active.tileInt8(t)
			}
		}
	}
	*t = tileInt8{}
	workspaces.Put(space)
}

func tileInt8Go(t *tileInt8) {
	for i := range t.rows {
		var sums [portablePanel]int32
		for k := range t.depth {
			a, panel := t.a[i*t.aStride+k*group:][:group], t.b[k*group*portablePanel:][:group*portablePanel]
			a0, a1, a2, a3 := int32(a[0]), int32(a[1]), int32(a[2]), int32(a[3])
			for j := range sums {
				b := panel[j*group:][:group]
				sums[j] += a0*int32(b[0]) + a1*int32(b[1]) + a2*int32(b[2]) + a3*int32(b[3])
			}
		}
		t.store(i, &sums)
	}
}

// store scales the sums of row i into c.
func (t *tileInt8) store(i int, sums *[portablePanel]int32) {
	var scaled [portablePanel]float32
	for j, sum := range sums {
		scaled[j] = float32(sum) * t.bScale[j]
	}
	blend(t.c[i*t.cStride:], scaled[:t.cols], t.aScale[i], t.beta)
}
