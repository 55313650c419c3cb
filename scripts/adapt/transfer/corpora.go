package transfer

import (
	"math/rand/v2"
	"path/filepath"
	"slices"

	"sealbook/model/corpus"
)

// unlabelledSize bounds the examples of a target that are used without their labels.
const unlabelledSize = 3000

// A split names a corpus, and says how many examples stop training early: about 8,000 characters.
type split struct {
	name    string
	devSize int
}

var targets = []split{{"resume", 200}, {"cluener2020", 200}, {"ccks2019", 20}}

type dataset struct{ train, dev, test []corpus.Example }

type corpora struct {
	sets         map[string]dataset
	segmentation []corpus.Example
}

func readCorpora(dir string) (c corpora, err error) {
	read := func(name, part string) (examples []corpus.Example) {
		if err == nil {
			examples, err = corpus.Read(filepath.Join(dir, name, part+".jsonl.gz"))
		}
		return examples
	}
	c.sets, c.segmentation = map[string]dataset{}, read("seg-ud-gsdsimp", "train")
	for _, s := range append([]split{{"msra", 1000}}, targets...) {
		d := dataset{train: read(s.name, "train"), dev: read(s.name, "dev")}
		if s.name == "cluener2020" && err == nil {
			// Its test labels are not public, so its dev set is the test.
			d.train = shuffled(d.train, 0)
			d.train, d.dev, d.test = d.train[s.devSize:], d.train[:s.devSize], d.dev
		} else {
			d.test = read(s.name, "test")
		}
		d.dev = first(shuffled(d.dev, 0), s.devSize)
		c.sets[s.name] = d
	}
	return c, err
}

func (c corpora) source() []corpus.Example { return c.sets["msra"].train }

// target returns the seed's labelled share of a corpus, and the text of other examples.
func (c corpora) target(name string, percent int, seed uint64) (labelled []corpus.Example, unlabelled []string) {
	all := shuffled(c.sets[name].train, seed)
	n := len(all) * percent / 100
	return all[:n], corpus.Texts(first(all[n:], unlabelledSize))
}

func shuffled(examples []corpus.Example, seed uint64) []corpus.Example {
	examples = slices.Clone(examples)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	return examples
}

func first(examples []corpus.Example, n int) []corpus.Example {
	return examples[:min(n, len(examples))]
}
