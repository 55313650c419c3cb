package neftl

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"

	"sealbook/model/corpus"
	"sealbook/model/ner"
)

// A Match says how one of the target's types relates to the source.
type Match struct {
	// Source is the source type that the source's model most often gives to
	// exactly this type's entities, if it does so for enough of them.
	Source string `json:"source,omitempty"`
	Gap    Gap    `json:"gap"`
}

// A migration is the weight matrix, in the forms in which it is applied (section 3.1.3, step 7).
type migration struct {
	matches map[string]Match
	// sentences weighs each source example by its entities.
	sentences lottery[corpus.Example]
	// own holds the target's entities of each type, and borrowed the source's that may stand in for them.
	own      map[string][]string
	borrowed map[string]*lottery[string]
}

// migrate weighs the source's entities for each type of the target's.
func migrate(m *ner.Model, source, target []corpus.Example, rng *rand.Rand) *migration {
	g := &migration{matches: map[string]Match{}, own: map[string][]string{}, borrowed: map[string]*lottery[string]{}}
	sourceMentions, sourceVectors := m.EntityVectors(source)
	targetMentions, targetVectors := m.EntityVectors(target)
	relevance := make([]float64, len(source))
	if types := corpus.Types(target); len(sourceVectors) > 0 && len(targetVectors) > 0 {
		sourceVectors, targetVectors = selectFeatures(sourceVectors, targetVectors, rng)
		groups := make([][][]float32, len(types))
		for i, mention := range targetMentions {
			value, label := read(target, mention)
			if typ := slices.Index(types, label); typ >= 0 {
				groups[typ], g.own[label] = append(groups[typ], targetVectors[i]), append(g.own[label], value)
			}
		}
		weights, gaps := weigh(sourceVectors, groups, rng)
		partners := matchTypes(m, target)
		for typ, name := range types {
			g.matches[name], g.borrowed[name] = Match{partners[name], gaps[typ]}, new(lottery[string])
			share := float64(len(groups[typ])) / float64(len(targetVectors))
			for i, mention := range sourceMentions {
				relevance[mention.Example] += share * float64(weights[typ][i])
				if value, label := read(source, mention); label == partners[name] {
					g.borrowed[name].add(value, float64(weights[typ][i]))
				}
			}
		}
	}
	for i, example := range source {
		// Half of the weight is spread evenly, so that text without entities is still seen.
		g.sentences.add(example, relevance[i]+1/float64(len(source)))
	}
	return g
}

func read(examples []corpus.Example, m ner.Mention) (value, label string) {
	example := examples[m.Example]
	span := example.Entities[m.Entity]
	return example.Text[span.Start:span.End], span.Label
}

// matchTypes finds, for the target's types, the source types that mean the same.
func matchTypes(m *ner.Model, target []corpus.Example) map[string]string {
	const enough = 0.25
	totals, agreed := map[string]int{}, map[[2]string]int{}
	for i, found := range m.Predict(corpus.Texts(target)) {
		for _, span := range target[i].Entities {
			totals[span.Label]++
			if j := slices.IndexFunc(found, func(f ner.Span) bool { return f.Start == span.Start && f.End == span.End }); j >= 0 {
				agreed[[2]string{span.Label, found[j].Type}]++
			}
		}
	}
	partners := map[string]string{}
	for label, total := range totals {
		most := enough * float64(total)
		for _, name := range m.Types() {
			if n := float64(agreed[[2]string{label, name}]); n > most {
				partners[label], most = name, n
			}
		}
	}
	return partners
}

// source returns n source examples, drawn by their weights.
func (g *migration) source(n int, rng *rand.Rand) []corpus.Example {
	drawn := make([]corpus.Example, n)
	for i := range drawn {
		drawn[i] = g.sentences.draw(rng)
	}
	return drawn
}

// generate returns a new set for the target: its own examples, in which some of
// the entities give way to others of their type, from either domain.
func (g *migration) generate(target []corpus.Example, rng *rand.Rand) []corpus.Example {
	generated := slices.Clone(target)
	for i, example := range target {
		var text strings.Builder
		var spans []corpus.Span
		done := 0
		for _, span := range slices.SortedFunc(slices.Values(example.Entities), outerFirst) {
			if span.Start < done {
				continue
			}
			text.WriteString(example.Text[done:span.Start])
			value := g.standIn(example.Text[span.Start:span.End], span.Label, rng)
			spans = append(spans, corpus.Span{Start: text.Len(), End: text.Len() + len(value), Label: span.Label})
			text.WriteString(value)
			done = span.End
		}
		generated[i].Text, generated[i].Entities = text.String()+example.Text[done:], spans
	}
	return generated
}

func outerFirst(a, b corpus.Span) int {
	return cmp.Or(a.Start-b.Start, b.End-a.End)
}

func (g *migration) standIn(value, label string, rng *rand.Rand) string {
	const replaced, fromSource = 0.5, 0.2
	own, p := g.own[label], rng.Float64()
	switch {
	case p >= replaced || len(own) == 0:
		return value
	case p < fromSource && len(g.borrowed[label].items) > 0:
		return g.borrowed[label].draw(rng)
	}
	return own[rng.IntN(len(own))]
}

// A lottery draws items in proportion to their weights.
type lottery[T any] struct {
	items []T
	sums  []float64
	total float64
}

func (l *lottery[T]) add(item T, weight float64) {
	l.total += weight
	l.items, l.sums = append(l.items, item), append(l.sums, l.total)
}

func (l *lottery[T]) draw(rng *rand.Rand) T {
	return l.items[sort.SearchFloat64s(l.sums, rng.Float64()*l.total)]
}
