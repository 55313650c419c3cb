package nn

import "sealbook/internal/kernel"

// Bags lists, for each token, the rows of a table that are summed for it.
// The zero value is empty.
type Bags struct {
	IDs  []int32
	Ends []int32 // where each token's ids end
}

// Add puts a row into the open bag.
func (b *Bags) Add(id int32) { b.IDs = append(b.IDs, id) }

// Close ends one token's bag, and opens the next.
func (b *Bags) Close() { b.Ends = append(b.Ends, int32(len(b.IDs))) }

// Reset empties b and keeps its memory.
func (b *Bags) Reset() { b.IDs, b.Ends = b.IDs[:0], b.Ends[:0] }

// Bag returns the rows of token i.
func (b *Bags) Bag(i int) []int32 {
	if i == 0 {
		return b.IDs[:b.Ends[0]]
	}
	return b.IDs[b.Ends[i-1]:b.Ends[i]]
}

// A Lookup pairs a table with the rows to take from it.
type Lookup struct {
	Table *Param
	Bags  *Bags
}

// Embed gives each token the sum of its bag (equation 2), with the results of
// the lookups side by side. Its gradient is sparse: see [Tape.GradRow].
func Embed(t *Tape, lookups ...Lookup) *Tensor {
	cols := 0
	for _, l := range lookups {
		cols += l.Table.Cols
	}
	y := t.New(len(lookups[0].Bags.Ends), cols)
	clear(y.Data)
	first := 0
	for _, l := range lookups {
		l.forward(t, y, first)
		first += l.Table.Cols
		if y.Fixed += l.Table.Cols; !l.Table.Frozen {
			y.Fixed = 0
		}
	}
	return y
}

// forward fills the lookup's columns of y, which start at first.
func (l Lookup) forward(t *Tape, y *Tensor, first int) {
	last := first + l.Table.Cols
	for i := range y.Rows {
		sum := y.Row(i)[first:last]
		for _, id := range l.Bags.Bag(i) {
			l.Table.addRow(sum, int(id))
		}
	}
	if t.Training() && !l.Table.Frozen {
		t.Record(func() {
			for i := range y.Rows {
				dy := row(t.GradOf(y), y.Cols, i)[first:last]
				for _, id := range l.Bags.Bag(i) {
					g := t.GradRow(l.Table, int(id))
					kernel.Add(g, g, dy)
				}
			}
		})
	}
}
