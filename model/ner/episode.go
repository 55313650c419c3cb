package ner

import (
	"slices"

	"sealbook/internal/kernel"
	"sealbook/internal/nn"
)

const (
	// shots bounds the mentions of a type that support its prototype in one episode.
	shots = 5
	// storedMentions is the stored prototype's weight against them.
	storedMentions = 10
)

// A learner is one worker's memory for its shards. Each shard is an episode:
// some of its mentions are the support set, and the others the queries.
type learner struct {
	input   input
	tokens  []Token
	allowed []bool
	// mentions lists, for each type, the ranges of rows that are sure to have it.
	mentions [][][2]int
}

// load makes the input from a shard.
func (l *learner) load(m *Model, s shard, f forgetting) {
	l.input.reset()
	l.mentions = make([][][2]int, len(m.types))
	for i := range s {
		first := l.input.batch.Rows()
		l.tokens, _ = appendTokens(l.tokens[:0], s[i].text, 0, s[i].length)
		m.add(&l.input, s[i].text, l.tokens, f)
		for _, mention := range s[i].mentions {
			if len(mention.types) == 1 {
				typ := mention.types[0]
				l.mentions[typ] = append(l.mentions[typ], [2]int{first + mention.start, first + mention.end})
			}
		}
	}
}

// loss returns the shard's loss. In adversarial training, the gradients are those of two passes.
func (l *learner) loss(t *nn.Tape, m *Model, s shard, o *Options) float64 {
	loss := l.episode(t, m, s, o)
	if o.Adversarial > 0 {
		t.Backward()
		l.input.adversary.aim(t, l.input.batch, o.Adversarial)
		t.Reset()
		l.episode(t, m, s, o)
	}
	return loss
}

// episode returns the boundary module's loss (equation 18) plus the prototypes' joint loss (equation 10).
func (l *learner) episode(t *nn.Tape, m *Model, s shard, o *Options) float64 {
	l.load(m, s, forgetting{t.Rand, o.FeatureDropout})
	b, tags := l.input.batch, nn.Tags(len(m.types)).Len()
	l.allowed = slices.Grow(l.allowed[:0], b.Rows()*tags)[:b.Rows()*tags]
	weights, rowWeights := t.Floats(len(s)), t.Floats(b.Rows())
	for i := range s {
		start, end := b.Span(i)
		s[i].allow(l.allowed[start*tags:end*tags], tags)
		weights[i] = s[i].weight
		for row := start; row < end; row++ {
			rowWeights[row] = s[i].weight
		}
	}

	supports, queries := l.divide(t)
	scores := m.score(t, m.features(t, &l.input, o.Dropout), supports)
	loss := m.decoder.Loss(t, scores.tags, b, l.allowed, weights)
	if m.prototypes != nil {
		loss += nn.JointLoss(t, scores.matches, queries, rowWeights, o.Lambda)
	}
	return loss
}

// divide draws up to half of each type's mentions as its support, and returns
// for each row its type if it is a query, or else −1.
func (l *learner) divide(t *nn.Tape) (supports []nn.Support, queries []int) {
	supports, queries = make([]nn.Support, len(l.mentions)), t.Ints(l.input.batch.Rows())
	for i := range queries {
		queries[i] = -1
	}
	for typ, mentions := range l.mentions {
		t.Rand.Shuffle(len(mentions), func(i, j int) { mentions[i], mentions[j] = mentions[j], mentions[i] })
		n := min(len(mentions)/2, shots)
		supports[typ].Share = float32(n) / float32(n+storedMentions)
		for i, rows := range mentions {
			for row := rows[0]; row < rows[1]; row++ {
				if i < n {
					supports[typ].Rows = append(supports[typ].Rows, row)
				} else {
					queries[row] = typ
				}
			}
		}
	}
	return supports, queries
}

// settleCenters moves each prototype to the mean of its type's tokens
// (equation 7) in the first shards, as prediction sees them: without dropout.
// The prototype itself counts as a few tokens, for the types that are rare there.
func (l *learner) settleCenters(m *Model, shards []shard) {
	const tokens, stored = 16384, 10
	t, centers := nn.NewTape(), m.prototypes.Centers
	counts, seen := make([]int, len(m.types)), 0
	kernel.Scale(stored, centers.Data)
	for _, s := range shards {
		t.Reset()
		l.load(m, s, forgetting{})
		points := m.projection.Apply(t, m.features(t, &l.input, 0))
		for typ, mentions := range l.mentions {
			for _, rows := range mentions {
				for row := rows[0]; row < rows[1]; row++ {
					kernel.Axpy(1, points.Row(row), centers.Row(typ))
					counts[typ]++
				}
			}
		}
		if seen += s.tokens(); seen >= tokens {
			break
		}
	}
	for typ, n := range counts {
		kernel.Scale(1/float32(n+stored), centers.Row(typ))
	}
}
