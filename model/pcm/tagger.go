package pcm

import (
	"fmt"
	"slices"
	"strings"

	"sealbook/internal/kernel"
	"sealbook/internal/nn"
	"sealbook/internal/wordpiece"
)

// A Tagger is a published checkpoint with a head that tags tokens in the BIO
// scheme, such as dslim/bert-base-NER. It labels text for a smaller model to
// learn from. Its encoder is frozen, so [Encoder.Quantize] speeds up all of it.
type Tagger struct {
	*Encoder
	head *nn.Linear
	tags []string
}

// LoadTagger reads a BertForTokenClassification from a folder.
func LoadTagger(dir string) (*Tagger, error) {
	c, err := openCheckpoint(dir)
	if err != nil {
		return nil, err
	}
	if len(c.config.Labels) == 0 {
		return nil, fmt.Errorf("%s: the checkpoint has no head that tags tokens", dir)
	}
	tagger := &Tagger{Encoder: c.encoder, head: nn.NewLinear("classifier", c.config.Dim, len(c.config.Labels), nil)}
	for id := range len(c.config.Labels) {
		tagger.tags = append(tagger.tags, c.config.Labels[id])
	}
	tagger.Freeze(c.config.Layers)
	return tagger, c.fill(tagger.head.Params())
}

// A Word is a span of bytes with the likeliest tag of its first piece.
type Word struct {
	Start, End  int
	Tag         string
	Probability float32
}

// Tag returns the words of each text. It runs on the calling goroutine, at its
// best with a few hundred tokens or more in a call.
func (g *Tagger) Tag(texts []string) [][]Word {
	var plan reading
	var tokens []wordpiece.Token
	var rows []int
	words := make([][]Word, len(texts))
	for i, text := range texts {
		tokens = g.tokenizer.Tokenize(tokens[:0], text)
		for j, row := range g.place(&plan, tokens) {
			if !tokens[j].Continues {
				words[i], rows = append(words[i], Word{Start: tokens[j].Start}), append(rows, row)
			}
			words[i][len(words[i])-1].End = tokens[j].End
		}
	}
	t := scratchTapes.Get().(*nn.Tape)
	defer scratchTapes.Put(t)
	t.Reset()
	scores := g.head.Apply(t, g.forward(t, plan.sequences))
	for _, text := range words {
		for i := range text {
			p := scores.Row(rows[0])
			kernel.Softmax(p)
			text[i].Probability = kernel.Max(p)
			text[i].Tag, rows = g.tags[max(0, slices.Index(p, text[i].Probability))], rows[1:]
		}
	}
	return words
}

// Entities joins tagged words into entities. Each has its type as its tag, and
// the lowest probability of its words.
func Entities(words []Word) []Word {
	var entities []Word
	open := ""
	for _, w := range words {
		position, typ, _ := strings.Cut(w.Tag, "-")
		if last := len(entities) - 1; position == "I" && typ == open && open != "" {
			entities[last].End, entities[last].Probability = w.End, min(entities[last].Probability, w.Probability)
		} else if typ != "" {
			entities = append(entities, Word{w.Start, w.End, typ, w.Probability})
		}
		open = typ
	}
	return entities
}
