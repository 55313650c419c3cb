package neftl

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"sealbook/internal/kernel"
)

const (
	// featureClusters is the number of features that are kept, one of each cluster.
	featureClusters = 48
	// sampled bounds the entities of each domain that choose them.
	sampled = 1000
)

// selectFeatures returns both domains' vectors standardised, and cut down to
// the features that carry over best (section 3.1.1). It clusters the features
// that vary together in the combined data, and takes from each cluster the one
// whose distributions in the two domains are most alike.
func selectFeatures(source, target [][]float32, rng *rand.Rand) (selectedSource, selectedTarget [][]float32) {
	fromSource := sample(source, sampled, rng)
	combined := append(fromSource, sample(target, sampled, rng)...)
	features := make([]feature, len(combined[0]))
	profiles := make([][]float32, len(features))
	for j := range features {
		features[j], profiles[j] = describe(combined, j, len(fromSource))
	}
	best := map[int]feature{}
	for j, cluster := range kMeans(profiles, featureClusters, rng) {
		if other, ok := best[cluster]; !ok || features[j].similarity > other.similarity {
			best[cluster] = features[j]
		}
	}
	var chosen []feature
	for cluster := range featureClusters {
		if f, ok := best[cluster]; ok {
			chosen = append(chosen, f)
		}
	}
	return project(source, chosen), project(target, chosen)
}

// sample returns up to n of the items, in a random order.
func sample[T any](items []T, n int, rng *rand.Rand) (some []T) {
	for _, i := range rng.Perm(len(items))[:min(len(items), n)] {
		some = append(some, items[i])
	}
	return some
}

// A feature is one dimension of the vectors.
type feature struct {
	index           int
	mean, deviation float32
	// similarity is one less the Kolmogorov-Smirnov distance between the domains (equation 3).
	similarity float64
}

func (f feature) of(vector []float32) float32 { return (vector[f.index] - f.mean) / f.deviation }

// describe returns a feature and its standardised values. The first vectors are the source's.
func describe(vectors [][]float32, index, fromSource int) (feature, []float32) {
	values := make([]float64, len(vectors))
	for i, v := range vectors {
		values[i] = float64(v[index])
	}
	mean, deviation := stat.PopMeanStdDev(values, nil)
	slices.Sort(values[:fromSource])
	slices.Sort(values[fromSource:])
	f := feature{index, float32(mean), float32(deviation) + 1e-6, 1 - stat.KolmogorovSmirnov(values[:fromSource], nil, values[fromSource:], nil)}
	profile := make([]float32, len(vectors))
	for i, v := range vectors {
		profile[i] = f.of(v)
	}
	return f, profile
}

func project(vectors [][]float32, features []feature) [][]float32 {
	projected := make([][]float32, len(vectors))
	for i, v := range vectors {
		for _, f := range features {
			projected[i] = append(projected[i], f.of(v))
		}
	}
	return projected
}

// kMeans returns the cluster of each point, by Lloyd's algorithm from up to k of them.
func kMeans(points [][]float32, k int, rng *rand.Rand) []int {
	var centres [][]float32
	for _, i := range rng.Perm(len(points))[:min(k, len(points))] {
		centres = append(centres, slices.Clone(points[i]))
	}
	clusters := make([]int, len(points))
	for range 12 {
		sizes := make([]int, len(centres))
		for i, p := range points {
			clusters[i] = nearest(centres, p)
			sizes[clusters[i]]++
		}
		for c, centre := range centres {
			if sizes[c] > 0 {
				clear(centre)
			}
		}
		for i, c := range clusters {
			kernel.Axpy(1/float32(sizes[c]), points[i], centres[c])
		}
	}
	return clusters
}

func nearest(centres [][]float32, point []float32) (best int) {
	least := float32(math.Inf(1))
	for c, centre := range centres {
		if d := kernel.Dot(centre, centre) - 2*kernel.Dot(centre, point); d < least {
			best, least = c, d
		}
	}
	return best
}
