package nn

import "sealbook/internal/kernel"

// CrossEntropy returns the sum over the rows of −weight·log softmax(scores)[target]
// (equations 6 and 8). A target of −1 leaves its row out, and nil weights are
// all one. Like every loss, in training it adds its gradient to that of its
// input at once, ready for [Tape.Backward].
func CrossEntropy(t *Tape, scores *Tensor, targets []int, weights []float32) float64 {
	loss := 0.0
	p := t.Floats(scores.Cols)
	for i, target := range targets {
		if target < 0 {
			continue
		}
		weight := weightAt(weights, i)
		copy(p, scores.Row(i))
		loss += float64(weight * (kernel.Softmax(p) - scores.Row(i)[target]))
		if t.Training() {
			p[target]--
			kernel.Axpy(weight, p, row(t.GradOf(scores), scores.Cols, i))
		}
	}
	return loss
}

func weightAt(weights []float32, i int) float32 {
	if weights == nil {
		return 1
	}
	return weights[i]
}
