// Package kernel holds the inner loops of the networks: matrix products in
// float32 and int8, activations, normalisation and the optimiser's step.
//
// Every loop has a plain Go twin, which defines it, and may have assembly that
// is chosen once for the processor. Functions run on the calling goroutine,
// allocate nothing once warm, and panic on sizes that do not match. Unless a
// function says otherwise, a destination may be the same slice as a source.
package kernel

// A set is the inner loops for one instruction set. The exported functions
// check sizes, so a loop may take its length from any of its slices.
type set struct {
	name string

	// lanes is the number of float32 in a vector. panel and panelInt8 are the
	// numbers of columns that one call of tile or tileInt8 computes.
	lanes, panel, panelInt8 int

	tile      func(t *tile)
	tileInt8  func(t *tileInt8)
	copyPanel func(dst, src []float32, rows, stride int)
	transpose func(dst []float32, dstStride int, src []float32, srcStride, cols int)

	add, mul func(dst, a, b []float32)
	axpy     func(alpha float32, x, y []float32)
	affine   func(dst, x []float32, scale, shift float32)
	dot      func(x, y []float32) float32
	sum, max func(x []float32) float32

	// sigmoid and tanh are the curves of the LSTM's gates, on their own so that tests can hold them to their formulas.
	sigmoid, tanh func(dst, x []float32)

	exp, gelu    func(dst, x []float32)
	geluBackward func(dx, dy, x []float32)
	lstmForward  func(gates, prev, cell, hidden []float32)
	lstmBackward func(gates, prev, cell, dHidden, dCell []float32)
	normBackward func(dx, dy, x, gain, dGain []float32, mean, invStd float32)
	adam         func(w, g, m, v []float32, c adamConstants)
	dropoutMask  func(mask []float32, seed, threshold uint32, keep float32)

	maxAbs   func(x []float32) float32
	round    func(dst []int8, x []float32, scale float32)
	axpyInt8 func(alpha float32, x []int8, y []float32)

	// peak runs twelve independent vector FMAs a round, as a yardstick for tile.
	peak func(rounds int)
}

var portable = set{
	name: "go", lanes: 4, panel: portablePanel, panelInt8: portablePanel,
	tile: tileGo, tileInt8: tileInt8Go, copyPanel: copyPanelGo, transpose: transposeGo,
	add: addGo, mul: mulGo, axpy: axpyGo, affine: affineGo, dot: dotGo, sum: sumGo, max: maxGo,
	exp: expGo, sigmoid: sigmoidGo, tanh: tanhGo, gelu: geluGo, geluBackward: geluBackwardGo,
	lstmForward: lstmForwardGo, lstmBackward: lstmBackwardGo, normBackward: normBackwardGo,
	adam: adamGo, dropoutMask: dropoutMaskGo,
	maxAbs: maxAbsGo, round: roundGo, axpyInt8: axpyInt8Go,
}

// active is the fastest set that this processor runs.
var active = supported()[0]

func sameLength(n int, others ...int) {
	for _, other := range others {
		if other != n {
			panic("kernel: sizes do not match")
		}
	}
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
