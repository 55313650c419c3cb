package main

import (
	"embed"
	"errors"
	"io/fs"
	"math/rand/v2"
	"path/filepath"

	"sealbook/model/corpus"
	"sealbook/scripts/weights/grammar"
)

//go:embed text
var templates embed.FS

// How much an epoch takes of what is not a labelled set.
const (
	englishTexts, chineseTexts = 22_000, 26_000
	hardTexts                  = 2000 // in each language
	contractShare, lawShare    = 0.2, 0.05
)

// A source is real text, labelled in our conventions.
type source struct {
	passages []passage
	share    float64
	chinese  bool
}

// material is all that the training text is made from.
type material struct {
	grammar *grammar.Grammar
	english *english
	chinese *chinese
	sources []source
	// heldOut is never trained on. It calibrates the scores.
	heldOut []corpus.Example
}

func parseTemplates() (*grammar.Grammar, error) {
	files, err := fs.Sub(templates, "text")
	if err != nil {
		return nil, err
	}
	return grammar.Parse(files)
}

// gather reads the public data and the pretrained word vectors.
func gather(dataDir, spacyDir string) (*material, error) {
	g, err := parseTemplates()
	englishVectors, englishErr := readSpacy(filepath.Join(spacyDir, "en_core_web_lg"))
	chineseVectors, chineseErr := readSpacy(filepath.Join(spacyDir, "zh_core_web_md"))
	if err := errors.Join(err, englishErr, chineseErr); err != nil {
		return nil, err
	}
	data := &folder{dir: dataDir}
	laws := data.documents("zh-commercial-law.txt.gz")
	m := &material{grammar: g, english: newEnglish(englishVectors), chinese: newChinese(chineseVectors, g, data, laws)}
	m.english.addLists(g, data)
	judge := newNameJudge(m.english, g)
	for _, set := range labelledSets {
		passages := set.read(data, judge)
		if !set.partial && !set.chinese && !set.informal {
			kept := len(passages) - len(passages)/50
			for _, p := range passages[kept:] {
				m.heldOut = append(m.heldOut, p.example())
			}
			passages = passages[:kept]
			harvest(g, passages)
		}
		m.sources = append(m.sources, source{passages, set.share, set.chinese})
	}
	m.sources = append(m.sources,
		source{judge.contractSentences(data.documents("en-cuad-contracts.txt.gz")), contractShare, false},
		source{lawSentences(g, laws), lawShare, true},
	)
	if data.err != nil {
		return nil, data.err
	}
	return m, g.Check()
}

// epoch returns the training text of one epoch, which is new for each number.
func (m *material) epoch(number int) []corpus.Example {
	w := &writer{m.grammar, m.chinese, rand.New(rand.NewPCG(1, uint64(number)))}
	var examples []corpus.Example
	for _, s := range m.sources {
		for left := int(s.share * float64(len(s.passages))); left > 0; {
			text, taken := w.draw(s)
			examples, left = append(examples, text.example()), left-taken
		}
	}
	for range englishTexts {
		examples = append(examples, w.roughenEnglish(w.expand("en.text")).example())
	}
	for range chineseTexts {
		text := w.expand("zh.text")
		if w.chance(0.4) {
			text = w.replaceWords(text, 0.3)
		}
		examples = append(examples, w.roughenChinese(text).example())
	}
	return examples
}

// finishingEpoch returns a further epoch, with texts added in which little but the name itself shows a name.
func (m *material) finishingEpoch(number int) []corpus.Example {
	const afterAllOthers = 1000
	examples := m.epoch(afterAllOthers + number)
	w := &writer{m.grammar, m.chinese, rand.New(rand.NewPCG(3, uint64(number)))}
	for range hardTexts {
		examples = append(examples, w.roughenEnglish(w.expand("en.hard")).example(), w.roughenChinese(w.expand("zh.hard")).example())
	}
	return examples
}

// draw takes a few passages that follow one another, varies them, and says how many it took.
func (w *writer) draw(s source) (text passage, taken int) {
	start := w.rng.IntN(len(s.passages))
	gap := []string{" ", " ", "\n"}[w.rng.IntN(3)]
	if s.chinese && gap == " " {
		gap = ""
	}
	for ; start+taken < len(s.passages) && (taken == 0 || w.chance(0.25)); taken++ {
		if taken > 0 {
			text = text.with(gap, "")
		}
		text = text.join(s.passages[start+taken])
	}
	if s.chinese {
		return w.roughenChinese(w.replaceWords(w.replaceNames(text, "zh", 0.5), 0.1)), taken
	}
	return w.roughenEnglish(w.replaceNames(text, "en", 0.2)), taken
}
