package ner

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"

	"sealbook/internal/nn"
	"sealbook/model/corpus"
)

// A sample is at most one window of a training example.
type sample struct {
	text     string
	length   int // in tokens
	mentions []mention
	unknown  []int
	weight   float32
}

// A mention is a labelled range of tokens. It has one of its types or, if it lists none, holds anything.
type mention struct {
	start, end int
	types      []int
}

// samples turns examples into samples.
func (m *Model) samples(examples []corpus.Example) ([]sample, error) {
	var samples []sample
	var tokens []Token
	for i, example := range examples {
		tokens, _ = appendTokens(tokens[:0], example.Text, 0, len(example.Text))
		mentions, err := m.mentions(example.Entities, tokens)
		if err != nil {
			return nil, fmt.Errorf("example %d: %w", i+1, err)
		}
		s := sample{weight: cmp.Or(example.Weight, 1)}
		for typ, name := range m.types {
			if slices.Contains(example.Unknown, name) {
				s.unknown = append(s.unknown, typ)
			}
		}
		for start, end := 0, 0; start < len(tokens); start = end {
			end = cut(tokens, mentions, start)
			s.text, s.length, s.mentions = example.Text[tokens[start].Start:tokens[end-1].End], end-start, nil
			for len(mentions) > 0 && mentions[0].start < end {
				next := mentions[0]
				s.mentions = append(s.mentions, mention{max(next.start, start) - start, min(next.end, end) - start, next.types})
				if next.end > end {
					break
				}
				mentions = mentions[1:]
			}
			samples = append(samples, s)
		}
	}
	return samples, nil
}

// outermost sorts spans. Of those that overlap it keeps the first, and of those the longest.
func outermost(spans []corpus.Span) []corpus.Span {
	spans = slices.Clone(spans)
	slices.SortStableFunc(spans, func(a, b corpus.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	kept := spans[:0]
	for _, span := range spans {
		if len(kept) == 0 || kept[len(kept)-1].End <= span.Start {
			kept = append(kept, span)
		}
	}
	return kept
}

// mentions widens spans to whole tokens.
func (m *Model) mentions(spans []corpus.Span, tokens []Token) ([]mention, error) {
	var mentions []mention
	for _, span := range outermost(spans) {
		next := mention{
			start: sort.Search(len(tokens), func(i int) bool { return tokens[i].End > span.Start }),
			end:   sort.Search(len(tokens), func(i int) bool { return tokens[i].Start >= span.End }),
		}
		for _, name := range span.Types() {
			typ := slices.Index(m.types, name)
			if typ < 0 {
				return nil, fmt.Errorf("the model has no type %s", name)
			}
			next.types = append(next.types, typ)
		}
		if next.start < next.end && (len(mentions) == 0 || mentions[len(mentions)-1].end <= next.start) {
			mentions = append(mentions, next)
		}
	}
	return mentions, nil
}

// cut returns where the sample from token start on ends: outside any mention,
// and if it can at the end of a line or sentence.
func cut(tokens []Token, mentions []mention, start int) int {
	if len(tokens)-start <= windowSize {
		return len(tokens)
	}
	fallback := 0
	for end := start + windowSize; end > start+windowSize/2; end-- {
		i := sort.Search(len(mentions), func(i int) bool { return mentions[i].end > end })
		if i < len(mentions) && mentions[i].start < end {
			continue
		}
		if last := tokens[end-1]; last.after == lineBreak || last.tail == '。' || last.tail == '.' && last.after != noGap {
			return end
		}
		fallback = max(fallback, end)
	}
	return cmp.Or(fallback, start+windowSize)
}

// allow marks, in a row for each token, the tags that agree with the sample's labels.
func (s *sample) allow(allowed []bool, tags int) {
	clear(allowed)
	for i := range s.length {
		allowed[i*tags] = true
		for _, typ := range s.unknown {
			for p := nn.Begin; p <= nn.Single; p++ {
				allowed[i*tags+nn.Tag(p, typ)] = true
			}
		}
	}
	for _, m := range s.mentions {
		for i := m.start; i < m.end; i++ {
			row := allowed[i*tags : (i+1)*tags]
			for tag := range row {
				row[tag] = m.types == nil
			}
			for _, typ := range m.types {
				row[nn.Tag(nn.PositionIn(i, m.start, m.end), typ)] = true
			}
		}
	}
}

// A shard is the samples of one worker in one step.
type shard []sample

func (s shard) tokens() int {
	n := 0
	for i := range s {
		n += s[i].length
	}
	return n
}

// deal shuffles the samples into shards of about size tokens. A shard's samples
// are of similar length, which keeps the LSTM's products wide to the last step.
func deal(samples []sample, size int, rng *rand.Rand) []shard {
	const pool = 16 // shards that are sorted together
	rng.Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
	var shards []shard
	for rest := shard(samples); len(rest) > 0; {
		var sorted shard
		sorted, rest = rest.split(pool * size)
		slices.SortStableFunc(sorted, func(a, b sample) int { return a.length - b.length })
		for len(sorted) > 0 {
			var next shard
			next, sorted = sorted.split(size)
			shards = append(shards, next)
		}
	}
	rng.Shuffle(len(shards), func(i, j int) { shards[i], shards[j] = shards[j], shards[i] })
	return shards
}

// split takes the first samples that come closest to size tokens, and at least one.
func (s shard) split(size int) (first, rest shard) {
	n := 1
	for size -= s[0].length; n < len(s) && size >= s[n].length/2+1; n++ {
		size -= s[n].length
	}
	return s[:n], s[n:]
}
