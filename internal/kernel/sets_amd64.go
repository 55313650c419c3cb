package kernel

import "golang.org/x/sys/cpu"

//go:generate go run -C gen .

// supported lists the sets that this processor runs, fastest first.
func supported() []set {
	x := &cpu.X86
	if !x.HasAVX2 || !x.HasFMA {
		return []set{portable}
	}
	narrow := avx2()
	if !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512VL || !x.HasBMI2 {
		return []set{narrow, portable}
	}
	wide := avx512()
	if !x.HasAVX512VNNI {
		wide.name, wide.panelInt8, wide.tileInt8 = "avx512", narrow.panelInt8, narrow.tileInt8
	}
	return []set{wide, narrow, portable}
}

func avx2() set {
	return set{
		name: "avx2", lanes: 8, panel: 16, panelInt8: 16,
		tile: tileAVX2, tileInt8: tileInt8AVX2, copyPanel: copyPanelAVX2, transpose: transposeAVX2,
		add: addAVX2, mul: mulAVX2, axpy: axpyAVX2, affine: affineAVX2, dot: dotAVX2, sum: sumAVX2, max: maxAVX2,
		exp: expAVX2, sigmoid: sigmoidAVX2, tanh: tanhAVX2, gelu: geluAVX2, geluBackward: geluBackwardAVX2,
		lstmForward: lstmForwardAVX2, lstmBackward: lstmBackwardAVX2, normBackward: normBackwardAVX2,
		adam: adamAVX2, dropoutMask: dropoutMaskAVX2,
		maxAbs: maxAbsAVX2, round: roundAVX2, axpyInt8: axpyInt8AVX2, peak: peakAVX2,
	}
}

func avx512() set {
	return set{
		name: "avx512-vnni", lanes: 16, panel: 64, panelInt8: 64,
		tile: tileAVX512, tileInt8: tileInt8AVX512, copyPanel: copyPanelAVX512, transpose: transposeAVX2,
		add: addAVX512, mul: mulAVX512, axpy: axpyAVX512, affine: affineAVX512, dot: dotAVX512, sum: sumAVX512, max: maxAVX512,
		exp: expAVX512, sigmoid: sigmoidAVX512, tanh: tanhAVX512, gelu: geluAVX512, geluBackward: geluBackwardAVX512,
		lstmForward: lstmForwardAVX512, lstmBackward: lstmBackwardAVX512, normBackward: normBackwardAVX512,
		adam: adamAVX512, dropoutMask: dropoutMaskAVX512,
		maxAbs: maxAbsAVX512, round: roundAVX512, axpyInt8: axpyInt8AVX512, peak: peakAVX512,
	}
}
