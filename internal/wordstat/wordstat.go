// Package wordstat finds where words begin and end from unlabelled text alone,
// by how freely each string of tokens combines with its neighbours. Equation
// numbers are those of the NEFTL-Boud paper.
package wordstat

import (
	"cmp"
	"math"
	"slices"
)

// Longest is the length of the longest string that is counted, in tokens.
const Longest = 6

// leastCount is how often a string must occur for its statistics to mean anything.
const leastCount = 3

// A Side describes the tokens seen on one side of a string.
type Side struct {
	Variety int     // how many differ: the accessor variety of equation 8
	Entropy float32 // the branch entropy of equation 9, in nats
}

// Stat describes a string of tokens.
type Stat struct {
	Left, Right Side
	// Word is set if the string holds together, and is free at both ends.
	Word bool
}

// Variety is BI of equation 8.
func (s Stat) Variety() int { return min(s.Left.Variety, s.Right.Variety) }

// Key identifies a string by its tokens' hashes. Stored models depend on its exact result.
func Key(tokens []uint64) uint64 {
	var key uint64
	for _, token := range tokens {
		key = (key ^ token ^ key>>29) * 0x9e3779b97f4a7c15
	}
	return key ^ key>>32
}

// Count returns, by their [Key], the statistics of the strings that recur in
// the texts. A token is any hash but zero.
func Count(texts [][]uint64) map[uint64]Stat {
	// Zeros part the texts, and each counts as a neighbour of its own kind.
	all := []uint64{0}
	var starts []int32
	for _, text := range texts {
		for _, token := range text {
			starts, all = append(starts, int32(len(all))), append(all, token)
		}
		all = append(all, 0)
	}
	c := counter{all: all, total: float64(len(starts)), counts: map[uint64]int{}, stats: map[uint64]Stat{}}
	groups := [][]int32{starts}
	for length := 1; length <= Longest; length++ {
		groups = c.extend(groups, length)
	}
	return c.stats
}

type counter struct {
	all        []uint64
	total      float64
	counts     map[uint64]int
	stats      map[uint64]Stat
	neighbours []uint64
}

// extend splits each group of equal strings' starts by the next token, and
// describes the longer strings that are still frequent.
func (c *counter) extend(groups [][]int32, length int) (longer [][]int32) {
	last := func(start int32) uint64 { return c.all[int(start)+length-1] }
	for _, group := range groups {
		slices.SortFunc(group, func(a, b int32) int { return cmp.Compare(last(a), last(b)) })
		for n := 0; len(group) > 0; group = group[n:] {
			for n = 1; n < len(group) && last(group[n]) == last(group[0]); {
				n++
			}
			if n >= leastCount && last(group[0]) != 0 {
				longer = append(longer, group[:n])
				c.describe(group[:n], length)
			}
		}
	}
	return longer
}

func (c *counter) describe(starts []int32, length int) {
	// A word is at least this much commoner than chance would make its halves, and this free at each end.
	const leastCohesion, leastEntropy = 20, 1.0
	text := c.all[starts[0]:][:length]
	s := Stat{Left: c.side(starts, -1), Right: c.side(starts, length)}
	s.Word = length > 1 && min(s.Left.Entropy, s.Right.Entropy) >= leastEntropy
	for cut := 1; cut < length && s.Word; cut++ {
		expected := float64(c.counts[Key(text[:cut])]) * float64(c.counts[Key(text[cut:])]) / c.total
		s.Word = float64(len(starts)) >= leastCohesion*expected
	}
	c.counts[Key(text)], c.stats[Key(text)] = len(starts), s
}

// side describes the tokens at an offset from the starts.
func (c *counter) side(starts []int32, offset int) (s Side) {
	c.neighbours = c.neighbours[:0]
	for _, start := range starts {
		c.neighbours = append(c.neighbours, c.all[int(start)+offset])
	}
	slices.Sort(c.neighbours)
	for rest, n := c.neighbours, 0; len(rest) > 0; rest = rest[n:] {
		for n = 1; n < len(rest) && rest[n] == rest[0] && rest[0] != 0; {
			n++
		}
		p := float64(n) / float64(len(starts))
		s.Variety, s.Entropy = s.Variety+1, s.Entropy-float32(p*math.Log(p))
	}
	return s
}

// A Grain says which word a segmentation takes where several start.
type Grain bool

// The two granularities of equation 10.
const (
	Coarse Grain = true  // the longest
	Fine   Grain = false // the shortest
)

// WordAt returns the length of the word that starts a text of so many tokens,
// given whether its first tokens form one. A token alone is the last resort.
func (g Grain) WordAt(tokens int, isWord func(length int) bool) int {
	found := 1
	for length := 2; length <= min(tokens, Longest); length++ {
		if isWord(length) {
			if found = length; g == Fine {
				break
			}
		}
	}
	return found
}
