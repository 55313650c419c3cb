package kernel

import "math"

// AdamStep holds the settings of one update by Adam with decoupled weight decay.
type AdamStep struct {
	Rate, Beta1, Beta2, Epsilon float32
	WeightDecay                 float32
	GradScale                   float32 // multiplies the gradient first, to average or clip it; 1 for neither
	Step                        int     // counts from 1
}

// adamConstants is an AdamStep with the bias corrections folded in.
type adamConstants struct {
	beta1, gain1, beta2, gain2, rate, epsilon, keep float32
}

// Adam updates the weights w and the moments m and v from the gradient g, and
// clears g.
func Adam(w, g, m, v []float32, s AdamStep) {
	sameLength(len(w), len(g), len(m), len(v))
	correction := func(beta float32) float32 { return float32(1 - math.Pow(float64(beta), float64(s.Step))) }
	root := sqrt32(correction(s.Beta2))
	active.adam(w, g, m, v, adamConstants{
		beta1: s.Beta1, gain1: (1 - s.Beta1) * s.GradScale,
		beta2: s.Beta2, gain2: (1 - s.Beta2) * s.GradScale * s.GradScale,
		rate: s.Rate * root / correction(s.Beta1), epsilon: s.Epsilon * root,
		keep: 1 - s.Rate*s.WeightDecay,
	})
}

// AdaGrad is Adam's twin for AdaGrad: v sums the squared gradients without
// decay. It ignores the step's betas and number, and leaves the gradient in m.
func AdaGrad(w, g, m, v []float32, s AdamStep) {
	sameLength(len(w), len(g), len(m), len(v))
	active.adam(w, g, m, v, adamConstants{
		gain1: s.GradScale, beta2: 1, gain2: s.GradScale * s.GradScale,
		rate: s.Rate, epsilon: s.Epsilon, keep: 1 - s.Rate*s.WeightDecay,
	})
}

func adamGo(w, g, m, v []float32, c adamConstants) {
	for i, d := range g {
		m[i] = c.beta1*m[i] + c.gain1*d
		v[i] = c.beta2*v[i] + c.gain2*d*d
		w[i] = c.keep*w[i] - c.rate*m[i]/(sqrt32(v[i])+c.epsilon)
		g[i] = 0
	}
}

// DropoutMask fills mask with 0, at the given rate, and 1/(1−rate). A seed
// gives the same mask on every processor.
func DropoutMask(mask []float32, rate float32, seed uint32) {
	active.dropoutMask(mask, seed, uint32(float64(rate)*(1<<24)), 1/(1-rate))
}

// dropoutMaskGo hashes a counter with MurmurHash3's finaliser, so that no
// element waits for the one before.
func dropoutMaskGo(mask []float32, seed, threshold uint32, keep float32) {
	for i := range mask {
		h := seed + uint32(i)*0x9e3779b9
		h = (h ^ h>>16) * 0x85ebca6b
		h = (h ^ h>>13) * 0xc2b2ae35
		mask[i] = keep
		if h>>8 < threshold {
			mask[i] = 0
		}
	}
}
