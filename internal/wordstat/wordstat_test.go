package wordstat

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func tokens(text string) (hashes []uint64) {
	for _, r := range text {
		hashes = append(hashes, uint64(r))
	}
	return hashes
}

// charges has the paper's example: three kinds of left neighbour, and five of right.
func charges() map[uint64]Stat {
	var filler []uint64
	for i := range 500 {
		filler = append(filler, uint64(1<<20+i))
	}
	texts := [][]uint64{filler}
	for _, text := range []string{"犯故意伤害罪一案", "成故意伤害罪。", "犯故意伤害罪，判", "嫌故意伤害罪被", "犯故意伤害罪的", "是故意的", "故意", "非故意吗"} {
		texts = append(texts, tokens(text))
	}
	return Count(texts)
}

func TestVarietyAndEntropy(t *testing.T) {
	stats := charges()
	crime := stats[Key(tokens("故意伤害罪"))]
	require.Equal(t, [3]int{3, 5, 3}, [3]int{crime.Left.Variety, crime.Right.Variety, crime.Variety()})
	require.InDelta(t, math.Log(5), crime.Right.Entropy, 1e-6)
	require.InDelta(t, -0.6*math.Log(0.6)-0.4*math.Log(0.2), crime.Left.Entropy, 1e-6)
	require.Equal(t, Side{Variety: 1}, stats[Key(tokens("故意伤"))].Right)
	require.False(t, stats[Key(tokens("故意伤"))].Word)
	require.True(t, stats[Key(tokens("故意"))].Word)
	require.NotContains(t, stats, Key(tokens("一案")))
}

func TestGrains(t *testing.T) {
	isWord := func(length int) bool { return length == 2 || length == 5 }
	require.Equal(t, 5, Coarse.WordAt(9, isWord))
	require.Equal(t, 2, Coarse.WordAt(4, isWord))
	require.Equal(t, 2, Fine.WordAt(9, isWord))
	require.Equal(t, 1, Fine.WordAt(1, isWord))
}
