package kernel

import "golang.org/x/sys/cpu"

// supported lists the sets that this processor runs, fastest first.
func supported() []set {
	neon := portable
	neon.name, neon.tile = "neon", tileNEON
	neon.exp, neon.sigmoid, neon.tanh, neon.lstmForward = expNEON, sigmoidNEON, tanhNEON, lstmForwardNEON
	neon.lanes = portablePanel // its tile reads a panel's four vectors as one
	if cpu.ARM64.HasASIMDDP {
		neon.name, neon.tileInt8 = "neon-dotprod", tileInt8NEON
	}
	return []set{neon, portable}
}

// The loops set a whole panel's width of sums for each row. Steps count bytes.

//go:noescape
func sumsNEON(sums *[tileRows][portablePanel]float32, a, b *float32, aRowStep, aStep, bStep, rows, depth int)

//go:noescape
func sumsInt8NEON(sums *[tileRows][portablePanel]int32, a, b *int8, aRowStep, aStep, bStep, rows, depth int)

func tileNEON(t *tile) {
	var sums [tileRows][portablePanel]float32
	sumsNEON(&sums, &t.a[0], &t.b[0], 4*t.aRowStep, 4*t.aColStep, 4*t.bStride, t.rows, t.depth)
	for i := range t.rows {
		blend(t.c[i*t.cStride:], sums[i][:t.cols], t.alpha, t.beta)
	}
}

func tileInt8NEON(t *tileInt8) {
	var sums [tileRows][portablePanel]int32
	sumsInt8NEON(&sums, &t.a[0], &t.b[0], t.aStride, group, group*portablePanel, t.rows, t.depth)
	for i := range t.rows {
		t.store(i, &sums[i])
	}
}
