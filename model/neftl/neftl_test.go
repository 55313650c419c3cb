package neftl

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/internal/kernel"
	"sealbook/model/corpus"
	"sealbook/model/ner"
)

func testRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// cloud returns n points spread around a centre.
func cloud(rng *rand.Rand, n int, centre ...float32) (points [][]float32) {
	for range n {
		p := slices.Clone(centre)
		for i := range p {
			p[i] += 0.3 * float32(rng.NormFloat64())
		}
		points = append(points, p)
	}
	return points
}

func TestWeightGoesToTheSourceEntitiesLikeEachGroup(t *testing.T) {
	rng := testRand()
	source := slices.Concat(cloud(rng, 100, 1, 1), cloud(rng, 100, -1, -1), cloud(rng, 100, 0, 0))
	// The second group has the third cloud's centre, so only the MMD can tell that it is the other two.
	groups := [][][]float32{cloud(rng, 40, 1, 1), slices.Concat(cloud(rng, 20, 1, 1), cloud(rng, 20, -1, -1))}
	weights, gaps := weigh(source, groups, rng)
	require.InDelta(t, 1, kernel.Sum(weights[0]), 1e-4)
	require.Greater(t, kernel.Sum(weights[0][:100]), float32(0.9))
	require.Less(t, kernel.Sum(weights[1][200:]), float32(0.2), "a third, if weighted alike")
	for _, gap := range gaps {
		require.Less(t, gap.After, gap.Before/3)
	}
}

func TestSelectionPrefersTheFeatureThatDomainsShare(t *testing.T) {
	// Features come in groups that vary together. In each, all but the last are shifted in the target.
	const groups, size = featureClusters, 6
	rng := testRand()
	domain := func(shift float32) (vectors [][]float32) {
		for _, causes := range cloud(rng, 300, make([]float32, groups)...) {
			var v []float32
			for _, cause := range causes {
				v = append(append(v, slices.Repeat([]float32{cause + shift}, size-1)...), cause)
			}
			vectors = append(vectors, v)
		}
		return vectors
	}
	source, target := selectFeatures(domain(0), domain(0.15), rng)
	shifted := 0
	for j := range source[0] {
		var difference float32
		for i := range source {
			difference += (target[i][j] - source[i][j]) / float32(len(source))
		}
		if difference > 0.25 {
			shifted++
		}
	}
	require.LessOrEqual(t, len(source[0]), featureClusters)
	require.Less(t, shifted, len(source[0])/3, "five in six would be, by chance")
}

// sentences fills templates such as "Met {PER}" with made-up values.
func sentences(n int, seed uint64, templates ...string) (examples []corpus.Example) {
	rng := rand.New(rand.NewPCG(seed, 0))
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	name := func() string {
		return pick("Ba", "Ko", "Mi", "Ter", "Val") + pick("ra", "lin", "dos", "ven") + pick("a", "o", "el")
	}
	for range n {
		var e corpus.Example
		for part := range strings.SplitSeq(pick(templates...), "}") {
			text, label, found := strings.Cut(part, "{")
			if e.Text += text; !found {
				break
			}
			value := name() + " " + name()
			if label == "ORG" || label == "SUPPLIER" {
				value = name() + pick(" Ltd", " Inc")
			} else if label == "GOODS" {
				value = pick("rice", "tea", "salt")
			}
			e.Entities = append(e.Entities, corpus.Span{Start: len(e.Text), End: len(e.Text) + len(value), Label: label})
			e.Text += value
		}
		examples = append(examples, e)
	}
	return examples
}

var (
	news   = []string{"{PER} has joined {ORG}.", "Shares of {ORG} fell, said {PER}.", "It rained on {PER} all day."}
	orders = []string{"{CONTACT} orders {GOODS} from {SUPPLIER}.", "{SUPPLIER} ships {GOODS} to {CONTACT}."}
)

func sourceModel(t *testing.T, arch string, source []corpus.Example) (*ner.Model, ner.Options) {
	c, o := DefaultConfig(), DefaultOptions()
	c.Arch, c.Boundary, c.Embedding, c.Hidden, c.Metric = arch, arch == c.Arch, 16, 16, 8
	o.Workers, o.Rate = 2, 0.02
	m, err := ner.New(c, ner.Sources{Examples: source})
	require.NoError(t, err)
	require.NoError(t, TrainSource(t.Context(), m, source, o))
	return m, o
}

func TestTransferToOtherTypes(t *testing.T) {
	d := Data{Source: sentences(150, 1, news...), Target: sentences(12, 2, orders...), Unlabelled: corpus.Texts(sentences(40, 3, orders...))}
	for _, arch := range []string{"bilstm-crf", "fspn", "bilstm", "crf", ner.HMM} {
		t.Run(arch, func(t *testing.T) {
			from, o := sourceModel(t, arch, d.Source)
			before := from.Predict(d.Unlabelled)
			result, err := Transfer(t.Context(), from, d, o)
			require.NoError(t, err)
			require.NoError(t, result.SelfLabel(t.Context()))
			require.Equal(t, []string{"CONTACT", "GOODS", "SUPPLIER"}, result.Model.Types())
			require.Greater(t, result.Model.Evaluate(sentences(40, 4, orders...)).F1, 0.85)
			require.Equal(t, before, from.Predict(d.Unlabelled))
			require.Equal(t, "PER", result.Matches["CONTACT"].Source)
			require.Equal(t, "ORG", result.Matches["SUPPLIER"].Source)
			require.Empty(t, result.Matches["GOODS"].Source)
		})
	}
}

func TestTransferWithoutLabelsKeepsTheSourcesTypes(t *testing.T) {
	source, target := sentences(150, 1, news...), sentences(40, 2, "{PER} has left {ORG} today.")
	from, o := sourceModel(t, "bilstm-crf", source)
	o.Epochs = 2
	for _, d := range []Data{{Target: ner.Unlabelled(target)}, {Unlabelled: []string{"."}}} {
		d.Source = source
		result, err := Transfer(t.Context(), from, d, o)
		require.NoError(t, err)
		require.NoError(t, result.SelfLabel(t.Context()))
		require.Equal(t, []string{"ORG", "PER"}, result.Model.Types())
		require.Greater(t, result.Model.Evaluate(target).F1, 0.85)
	}
	_, err := Transfer(t.Context(), from, Data{Source: source}, o)
	require.ErrorContains(t, err, "needs text of both")
}

func TestGeneratedSetKeepsContextsAndLabels(t *testing.T) {
	g := &migration{own: map[string][]string{"A": {"自己"}}, borrowed: map[string]*lottery[string]{"A": {}}}
	g.borrowed["A"].add("never", 0)
	g.borrowed["A"].add("borrowed", 1)
	example := corpus.Example{Text: "to x, by y.", Entities: []corpus.Span{{Start: 9, End: 10, Label: "B"}, {Start: 3, End: 4, Label: "A"}}}
	seen := map[string]bool{}
	for _, e := range g.generate(slices.Repeat([]corpus.Example{example}, 100), testRand()) {
		a, b := e.Entities[0], e.Entities[1]
		require.Equal(t, "to |, by |y", e.Text[:a.Start]+"|"+e.Text[a.End:b.Start]+"|"+e.Text[b.Start:b.End])
		seen[e.Text[a.Start:a.End]] = true
	}
	require.Equal(t, map[string]bool{"x": true, "自己": true, "borrowed": true}, seen)
}
