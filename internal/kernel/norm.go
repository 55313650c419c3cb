package kernel

import "math"

// Softmax turns the scores x into probabilities and returns log Σ eˣ.
// A score of −∞ gives zero; at least one must be finite.
func Softmax(x []float32) (logSum float32) {
	top := active.max(x)
	active.affine(x, x, 1, -top)
	active.exp(x, x)
	sum := active.sum(x)
	active.affine(x, x, 1/sum, 0)
	return top + float32(math.Log(float64(sum)))
}

// SoftmaxBackward turns d, the gradient of the probabilities p, into the
// gradient of their scores.
func SoftmaxBackward(d, p []float32) {
	active.affine(d, d, 1, -Dot(d, p))
	active.mul(d, d, p)
}

// Moments are the statistics by which LayerNorm normalised a row.
type Moments struct{ Mean, InvStd float32 }

// LayerNorm sets dst to x at zero mean and unit variance, times gain, plus bias.
func LayerNorm(dst, x, gain, bias []float32, epsilon float32) Moments {
	sameLength(len(dst), len(x), len(gain), len(bias))
	n := float32(len(x))
	mean := active.sum(x) / n
	active.affine(dst, x, 1, -mean)
	invStd := 1 / sqrt32(active.dot(dst, dst)/n+epsilon)
	active.mul(dst, dst, gain)
	active.affine(dst, dst, invStd, 0)
	active.add(dst, dst, bias)
	return Moments{mean, invStd}
}

// LayerNormBackward sets dx to the gradient of LayerNorm's input x, given dy,
// that of its output, and adds to dGain and dBias. dx may be dy but not x.
func LayerNormBackward(dx, dy, x, gain, dGain, dBias []float32, m Moments) {
	sameLength(len(dx), len(dy), len(x), len(gain), len(dGain), len(dBias))
	active.add(dBias, dBias, dy)
	active.normBackward(dx, dy, x, gain, dGain, m.Mean, m.InvStd)
}

func normBackwardGo(dx, dy, x, gain, dGain []float32, mean, invStd float32) {
	var sum, weighted float32
	for i, d := range dy {
		normal := (x[i] - mean) * invStd
		dGain[i] += d * normal
		dx[i] = d * gain[i]
		sum += dx[i]
		weighted += dx[i] * normal
	}
	n := float32(len(x))
	for i := range dx {
		dx[i] = invStd * (dx[i] - sum/n - (x[i]-mean)*invStd*weighted/n)
	}
}
