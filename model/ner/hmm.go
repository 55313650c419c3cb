package ner

import (
	"math"
	"math/rand/v2"

	"sealbook/internal/nn"
)

// HMM names the hidden Markov model, the simplest of NEFTL-Boud's controls. It
// is the other models' layers with weights that are counted, not trained: a
// token's vector holds log P(token | tag), and the chain's transitions log
// P(position | position before).
const HMM = "hmm"

// IsHMM reports whether the architecture is the [HMM].
func (c Config) IsHMM() bool {
	a, _ := archNamed(c.Arch)
	return a.name == HMM
}

// unchanged is the context of a model in which a token speaks for itself.
func unchanged(_ Config, in int, _ *rand.Rand) (nn.Layer, int) { return nn.Stack{}, in }

// hmmCounts are weighted counts over labelled samples.
type hmmCounts struct {
	tags         []float64
	words        map[int][]float64 // by row of the embedding table, then by tag
	shapes       [gapRows - shapeRows][]float64
	transitions  [nn.Positions][nn.Positions]float64
	mentionShare []float64 // of each type
}

// count sets the weights of an [HMM] from the first epoch's examples.
func (m *Model) count(o Options) (Report, error) {
	samples, err := m.samples(o.Examples(0))
	if err != nil {
		return Report{}, err
	}
	for _, p := range m.params() {
		p.Thaw()
		clear(p.Data)
	}
	c := m.countSamples(samples)
	m.setEmissions(c)
	for from, counts := range c.transitions {
		for to, p := range smoothed(counts[:]) {
			m.decoder.Params()[0].Row(from)[to] = float32(math.Log(p))
		}
	}
	for tag := range c.tags {
		m.output.W.Row(tag)[tag] = 1
		// The chain's transitions are shared by all types, so the choice of one is scored where an entity opens.
		if p, typ := nn.SplitTag(tag); p == nn.Begin || p == nn.Single {
			m.output.B.Data[tag] = float32(math.Log(c.mentionShare[typ]))
		}
	}
	r := Report{Epoch: 1, BestEpoch: 1, Tokens: shard(samples).tokens()}
	if len(o.Dev) > 0 {
		r.Dev = m.Evaluate(o.Dev).Counts
		r.Best = r.Dev
		m.Calibrate(o.Dev)
	}
	return r, nil
}

func (m *Model) countSamples(samples []sample) *hmmCounts {
	size := nn.Tags(len(m.types)).Len()
	c := &hmmCounts{tags: make([]float64, size), words: map[int][]float64{}, mentionShare: make([]float64, len(m.types))}
	for shape := range c.shapes {
		c.shapes[shape] = make([]float64, size)
	}
	var tokens []Token
	for _, s := range samples {
		weight, tags := float64(s.weight), make([]int, s.length)
		for _, mention := range s.mentions {
			for i := mention.start; i < mention.end && len(mention.types) > 0; i++ {
				tags[i] = nn.Tag(nn.PositionIn(i, mention.start, mention.end), mention.types[0])
				if i == mention.start {
					c.mentionShare[mention.types[0]] += weight
				}
			}
		}
		tokens, _ = appendTokens(tokens[:0], s.text, 0, s.length)
		before := nn.Outside
		for i, tag := range tags {
			position, _ := nn.SplitTag(tag)
			c.tags[tag] += weight
			c.shapes[tokens[i].shape()][tag] += weight
			c.transitions[before][position] += weight
			before = position
			if row := int(m.vocabulary.get(tokens[i].hash)); row != 0 {
				if c.words[row] == nil {
					c.words[row] = make([]float64, size)
				}
				c.words[row][tag] += weight
			}
		}
	}
	c.mentionShare = smoothed(c.mentionShare)
	return c
}

// setEmissions smooths by adding to each count a small one that depends on the
// token's shape. Every token has its shape's row, which holds that floor, and a
// known word's row adds the rest.
func (m *Model) setEmissions(c *hmmCounts) {
	const floor = 0.05
	for tag, total := range c.tags {
		ofShapes := make([]float64, len(c.shapes))
		for shape := range ofShapes {
			ofShapes[shape] = c.shapes[shape][tag]
		}
		for shape, p := range smoothed(ofShapes) {
			m.embedding.Row(shapeRows + shape)[tag] = float32(math.Log(floor * p / (total + floor*float64(len(c.words)+1))))
		}
	}
	for row, counts := range c.words {
		for tag, count := range counts {
			m.embedding.Row(row)[tag] = float32(math.Log1p(count / floor))
		}
	}
}

// smoothed turns counts into probabilities, none of them zero.
func smoothed(counts []float64) []float64 {
	const extra = 0.1
	total := extra * float64(len(counts))
	for _, count := range counts {
		total += count
	}
	p := make([]float64, len(counts))
	for i, count := range counts {
		p[i] = (count + extra) / total
	}
	return p
}
