package pcm

import (
	"math"
	"strings"

	"sealbook/internal/kernel"
	"sealbook/internal/nn"
)

// lookAtNeighbours changes random weights so that each attention head starts by
// looking at one neighbour: the token before, the one after, the second before,
// and so on. To see that a token is out of place takes both attention to its
// neighbours and knowledge of which go together, and from random weights neither
// gets a gradient without the other for a long time.
func (e *Encoder) lookAtNeighbours() {
	const amplitude, sharpness, quiet = 0.1, 1.1, 0.3
	c, size := e.config, e.config.Dim/e.config.Heads
	waves := nn.Waves(nn.NewTape(), c.Positions, c.Dim)
	kernel.Affine(e.positions.Data, waves.Data, amplitude, 0)
	clear(e.segments.Data)
	// The first columns hold the quickest waves, and at first nothing else.
	columns := min(size/2, 16) &^ 1
	for piece := range e.pieces.Rows {
		clear(e.pieces.Row(piece)[:columns])
	}
	gain := float32(sharpness * math.Pow(float64(size), 0.25))
	for _, p := range e.layers.Params() {
		query, key := strings.HasSuffix(p.Name, "query.weight"), strings.HasSuffix(p.Name, "key.weight")
		if query || key || strings.HasSuffix(p.Name, "output.dense.weight") {
			kernel.Scale(quiet, p.Data)
		}
		for head := 0; head < c.Heads && (query || key); head++ {
			// Turning each wave by its angle at some distance moves the query by that far.
			turn := waves.Row(0)
			if query {
				turn = waves.Row(min(head/2+1, c.Positions-1))
			}
			for j := 0; j < columns; j += 2 {
				sin, cos := gain*turn[j]*float32(2*(head%2)-1), gain*turn[j+1]
				copy(p.Row(head*size + j)[j:], []float32{cos, sin})
				copy(p.Row(head*size + j + 1)[j:], []float32{-sin, cos})
			}
		}
	}
}
