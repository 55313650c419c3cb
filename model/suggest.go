package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sealbook/internal/kernel"
	"sealbook/internal/ordered"
	"sealbook/model/corpus"
	"sealbook/model/ner"
)

// A doubt is a value that the detector may have wrong, wherever it stands.
type doubt struct {
	// place is its first occurrence, as a text with that one span.
	place  corpus.Example
	weight float32
	texts  []int
}

// mostDoubts bounds the doubts that are compared with each other.
const mostDoubts = 2000

// Suggest returns the n texts whose labels would teach the detector most, best
// first, with its present entities marked. It looks at the given types or, if
// there are none, at those that it was taught, or else at all.
//
// It is unsure of a value that it barely found or barely missed. Each text is
// chosen for the weight of the doubts, in all the texts, that resemble its own
// and none of an earlier choice. That prefers the typical to the odd, and avoids repeats.
func (d *Detector) Suggest(ctx context.Context, texts []string, n int, types []string) ([]corpus.Example, error) {
	if len(types) == 0 && d.teaching != nil && d.teaching.lesson != nil {
		types = d.teaching.lesson.Types()
	}
	texts = d.unseen(texts)
	doubts, err := d.doubts(ctx, texts, types)
	if err != nil {
		return nil, err
	}
	chosen := choose(texts, doubts, d.likeness(doubts), n)
	examples := make([]corpus.Example, len(chosen))
	for i, found := range d.DetectTexts(chosen) {
		examples[i].Text = chosen[i]
		for _, e := range found {
			if len(types) == 0 || slices.Contains(types, e.Type) {
				examples[i].Entities = append(examples[i].Entities, corpus.Span{Start: e.Start, End: e.End, Label: e.Type})
			}
		}
	}
	return examples, nil
}

// unseen drops repeated texts, and those that the detector was taught with.
func (d *Detector) unseen(texts []string) []string {
	seen := map[string]bool{"": true}
	if d.teaching != nil {
		for _, e := range d.teaching.examples {
			seen[e.Text] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// doubts returns the weightiest doubts about the texts.
func (d *Detector) doubts(ctx context.Context, texts, types []string) ([]*doubt, error) {
	const batchSize = 256
	var doubts []*doubt
	byValue, index := map[string]*doubt{}, 0
	weigh := func(_ context.Context, batch []string) ([][]ner.Span, error) { return d.weigh(batch, types), nil }
	for batch, err := range ordered.Map(ctx, width(), ordered.Values(slices.Collect(slices.Chunk(texts, batchSize))), weigh) {
		if err != nil {
			return nil, err
		}
		for _, spans := range batch {
			for _, s := range spans {
				value := texts[index][s.Start:s.End]
				if byValue[value] == nil {
					place := corpus.Example{Text: texts[index], Entities: []corpus.Span{{Start: s.Start, End: s.End, Label: corpus.AnyLabel}}}
					byValue[value] = &doubt{place: place}
					doubts = append(doubts, byValue[value])
				}
				byValue[value].weight += s.Score
				byValue[value].texts = append(byValue[value].texts, index)
			}
			index++
		}
	}
	slices.SortStableFunc(doubts, func(a, b *doubt) int { return cmp.Compare(b.weight, a.weight) })
	return doubts[:min(len(doubts), mostDoubts)], nil
}

// weigh returns the hunches of the given types, each with the chance of a mistake as its score.
func (d *Detector) weigh(texts, types []string) [][]ner.Span {
	var found, hunches [][]ner.Span
	wanted := func(typ string) bool { return slices.Contains(types, typ) }
	if t := d.teaching; t != nil && t.lesson != nil && slices.ContainsFunc(t.lesson.Types(), wanted) {
		_, found = t.lesson.Predict(texts)
		hunches = t.lesson.Hunches(texts)
	} else {
		found, hunches = d.network.Predict(texts), d.network.Hunches(texts)
	}
	for i := range hunches {
		hunches[i] = slices.DeleteFunc(hunches[i], func(s ner.Span) bool { return len(types) > 0 && !wanted(s.Type) })
		for k, h := range hunches[i] {
			at, ok := slices.BinarySearchFunc(found[i], h.Start, func(s ner.Span, start int) int { return s.Start - start })
			if ok && found[i][at].End == h.End {
				hunches[i][k].Score = 1 - found[i][at].Score
			}
		}
	}
	return hunches
}

// likeness returns for each pair of doubts how much an answer to one says of the other, from 0 to 1.
func (d *Detector) likeness(doubts []*doubt) [][]float32 {
	places := make([]corpus.Example, len(doubts))
	for i, doubt := range doubts {
		places[i] = doubt.place
	}
	_, vectors := d.network.EntityVectors(places)
	var mean []float32
	for _, v := range vectors {
		if mean == nil {
			mean = make([]float32, len(v))
		}
		kernel.Axpy(1/float32(len(vectors)), v, mean)
	}
	for _, v := range vectors {
		kernel.Axpy(-1, mean, v)
		kernel.Scale(1/float32(math.Sqrt(float64(kernel.Dot(v, v))+1e-9)), v)
	}
	like := make([][]float32, len(vectors))
	for i := range like {
		like[i] = make([]float32, len(vectors))
		for j := range like {
			cosine := max(kernel.Dot(vectors[i], vectors[j]), 0)
			like[i][j] = cosine * cosine * cosine * cosine
		}
		like[i][i] = 1
	}
	return like
}

// choose greedily takes the texts that answer the most doubt that is still open. When none is, it goes on in order.
func choose(texts []string, doubts []*doubt, like [][]float32, n int) []string {
	// A text longer than a sentence takes longer to label.
	const sentence = 300
	held := make([][]int, len(texts))
	for k, doubt := range doubts {
		for _, text := range slices.Compact(doubt.texts) {
			held[text] = append(held[text], k)
		}
	}
	answered, worth := make([]float32, len(doubts)), make([]float32, len(doubts))
	taken := make([]bool, len(texts))
	var chosen []string
	for len(chosen) < min(n, len(texts)) {
		for k := range worth {
			worth[k] = 0
			for j, doubt := range doubts {
				worth[k] += doubt.weight * max(like[k][j]-answered[j], 0)
			}
		}
		best, bestGain := 0, float32(-1)
		for text, own := range held {
			var gain float32
			for _, k := range own {
				gain += worth[k] * sentence / float32(max(len(texts[text]), sentence))
			}
			if !taken[text] && gain > bestGain {
				best, bestGain = text, gain
			}
		}
		taken[best], chosen = true, append(chosen, texts[best])
		for _, k := range held[best] {
			for j := range answered {
				answered[j] = max(answered[j], like[k][j])
			}
		}
	}
	return chosen
}
