package kernel

import "math"

// Add sets dst to a + b.
func Add(dst, a, b []float32) {
	sameLength(len(dst), len(a), len(b))
	active.add(dst, a, b)
}

// Mul sets dst to the product of a and b, element by element.
func Mul(dst, a, b []float32) {
	sameLength(len(dst), len(a), len(b))
	active.mul(dst, a, b)
}

// Axpy adds alpha·x to y.
func Axpy(alpha float32, x, y []float32) {
	sameLength(len(x), len(y))
	active.axpy(alpha, x, y)
}

// Scale multiplies x by alpha.
func Scale(alpha float32, x []float32) { active.affine(x, x, alpha, 0) }

// Affine sets dst to scale·x + shift.
func Affine(dst, x []float32, scale, shift float32) {
	sameLength(len(dst), len(x))
	active.affine(dst, x, scale, shift)
}

// Dot returns the inner product of x and y.
func Dot(x, y []float32) float32 {
	sameLength(len(x), len(y))
	return active.dot(x, y)
}

// Sum returns the sum of x.
func Sum(x []float32) float32 { return active.sum(x) }

// Max returns the largest element of x, or −∞ if there is none.
func Max(x []float32) float32 { return active.max(x) }

func addGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func mulGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func axpyGo(alpha float32, x, y []float32) {
	for i, v := range x {
		y[i] += alpha * v
	}
}

func affineGo(dst, x []float32, scale, shift float32) {
	for i, v := range x {
		dst[i] = scale*v + shift
	}
}

func dotGo(x, y []float32) (sum float32) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

func sumGo(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

func maxGo(x []float32) float32 {
	best := float32(math.Inf(-1))
	for _, v := range x {
		best = max(best, v)
	}
	return best
}
