package seal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/entity"
)

var testHeader = &Header{Owner: "org1", Document: "000102030405060708090a0b0c0d0e0f", Format: "csv", Encoding: "utf-8", Model: "test"}

// content builds a record from text, type, value, text, type, value, ..., text.
func content(parts ...string) Content {
	c := Content{Raw: []byte(parts[0])}
	for i := 1; i < len(parts); i += 3 {
		start := len(c.Raw)
		c.Raw = append(c.Raw, parts[i+1]...)
		c.Values = append(c.Values, Value{Type: parts[i], Path: "cell", Text: parts[i+1], Start: start, End: len(c.Raw), StandIn: []byte("[" + parts[i] + "]")})
		c.Raw = append(c.Raw, parts[i+2]...)
	}
	return c
}

func seeded(seed byte, records int) []byte {
	seeds := make([]byte, records*Size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(seeds)
	return seeds
}

func open(t testing.TB, b *Batch, seeds []byte, i int, types ...string) *Opened {
	o, err := testHeader.Open(&b.Records[i], types, keysOf(b, seeds, i, types))
	require.NoError(t, err)
	return o
}

func keysOf(b *Batch, seeds []byte, i int, types []string) [][Size]byte {
	return AppendTypeKeys(nil, seeds[i*Size:][:Size], testHeader.Owner, testHeader.Document, b.Records[i].Number, types)
}

func text(o *Opened) string {
	var b []byte
	for i, e := range o.Entities {
		b = append(append(b, o.Gaps[i]...), e.Raw...)
	}
	return string(append(b, o.Gaps[len(o.Entities)]...))
}

func file(t testing.TB, batches ...*Batch) []byte {
	var buf bytes.Buffer
	require.NoError(t, WriteHeader(&buf, testHeader))
	for _, b := range batches {
		require.NoError(t, WriteBatch(&buf, b))
	}
	require.NoError(t, WriteReceipts(&buf, [][]byte{[]byte("receipt")}))
	return buf.Bytes()
}

func summaries(file []byte) ([]Summary, error) {
	r, err := NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	var all []Summary
	for b, err := range r.Batches(context.Background()) {
		if err != nil {
			return nil, err
		}
		all = append(all, b.Summary())
	}
	return all, nil
}

var payment = content("Pay ", entity.Organization, "Fenwick Mills", " the sum of ", entity.Money, "EUR 12.50", ".\n")

func TestAllKeysGiveTheBytesBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	types := []string{entity.Person, entity.Money, entity.Address, entity.Body}
	noise := func(least int) string {
		return string(seeded(byte(rng.Int()), 200)[:least+rng.IntN(1<<rng.IntN(13))])
	}
	for round := range 100 {
		parts := []string{noise(0)}
		for range rng.IntN(6) {
			parts = append(parts, types[rng.IntN(3)], noise(1), noise(0))
		}
		c := content(parts...)
		if round%2 == 0 && len(c.Values) > 0 {
			c.Values[0].Text = "a value that the document spells with escapes"
		}
		seeds := seeded(byte(round), 1)
		o := open(t, testHeader.Seal(1, seeds, []Content{c}), seeds, 0, types...)
		require.Equal(t, string(c.Raw), text(o))
		require.NotNil(t, o.Share)
		for i, v := range c.Values {
			require.Equal(t, v.Text, o.Entities[i].Text)
		}
	}
}

func TestAKeyOpensItsTypeAlone(t *testing.T) {
	seeds := seeded(1, 1)
	b := testHeader.Seal(1, seeds, []Content{payment})

	o := open(t, b, seeds, 0, entity.Money, entity.Person)
	assert.Nil(t, o.Gaps)
	assert.Nil(t, o.Share)
	assert.Equal(t, Entity{}, o.Entities[0])
	assert.Equal(t, "EUR 12.50", o.Entities[1].Text)

	assert.Equal(t, "Pay Fenwick Mills the sum of [MONEY].\n", text(open(t, b, seeds, 0, entity.Body, entity.Organization)))
}

func TestKeysAreBoundToTheirRecord(t *testing.T) {
	seeds := slices.Repeat(seeded(1, 1), 2)
	b := testHeader.Seal(1, seeds, []Content{payment, payment})
	types := []string{entity.Body}
	_, err := testHeader.Open(&b.Records[1], types, keysOf(b, seeds, 0, types))
	assert.ErrorIs(t, err, ErrInvalid)
}

func TestAValueThatDiffersFromItsHashIsRefused(t *testing.T) {
	seeds := seeded(1, 1)
	b := testHeader.Seal(1, seeds, []Content{payment})
	other := testHeader.Seal(1, seeds, []Content{content("Pay ", entity.Organization, "Fenwick Mills", " the sum of ", entity.Money, "EUR 99.00", ".\n")})
	b.Records[0].Hashes = other.Records[0].Hashes
	types := []string{entity.Money}
	_, err := testHeader.Open(&b.Records[0], types, keysOf(b, seeds, 0, types))
	assert.ErrorIs(t, err, ErrInvalid)
}

func TestEqualValuesGiveUnrelatedBytes(t *testing.T) {
	twice := content("", entity.Money, "EUR 5", " and ", entity.Money, "EUR 5", "")
	b := testHeader.Seal(1, seeded(1, 2), []Content{twice, twice})
	seen := map[string]bool{}
	for _, r := range b.Records {
		for _, secret := range [][]byte{r.Hashes, r.sections} {
			for i := range len(secret) - 16 {
				window := string(secret[i : i+16])
				require.False(t, seen[window], "16 bytes repeat in record %d", r.Number)
				seen[window] = true
			}
		}
	}
}

func TestTheFileShowsNeitherTextNorTypesNorShortLengths(t *testing.T) {
	sealed := func(c Content) []byte { return file(t, testHeader.Seal(1, seeded(1, 1), []Content{c})) }
	for _, secret := range []string{"Fenwick", "12.50", "the sum of", "MONEY", "cell"} {
		assert.NotContains(t, string(sealed(payment)), secret)
	}
	short := sealed(content("", entity.Money, "5", ""))
	long := sealed(content("owed to the haulier: ", entity.Person, strings.Repeat("Li", 40), "\n"))
	assert.Len(t, long, len(short))
}

func TestPadding(t *testing.T) {
	for n, want := range map[int]int{0: 128, 1: 128, 128: 128, 129: 256, 4096: 4096, 4097: 4352, 1_000_000: 1_015_808} {
		assert.Equal(t, want, paddedSize(n), n)
	}
}

func TestEveryFlippedBitIsNoticed(t *testing.T) {
	good := file(t, testHeader.Seal(0, seeded(1, 2), []Content{content("name\n"), payment}))
	want, err := summaries(good)
	require.NoError(t, err)
	for bit := range len(good) * 8 {
		bad := bytes.Clone(good)
		bad[bit/8] ^= 1 << (bit % 8)
		got, err := summaries(bad)
		if err == nil {
			require.False(t, slices.EqualFunc(want, got, Summary.Equal), "bit %d", bit)
		} else {
			require.ErrorIs(t, err, ErrInvalid, "bit %d", bit)
		}
	}
	for size := range len(good) {
		_, err := summaries(good[:size])
		require.ErrorIs(t, err, ErrInvalid, "cut at %d", size)
	}
	_, err = summaries(append(good, 0))
	assert.ErrorIs(t, err, ErrInvalid)
}

// rearranged encodes the records of b in another order, and repairs all that a forger could.
func rearranged(b *Batch, order ...int) *Batch {
	first := b.Records[0].Number
	out := appendCount(appendNumber(nil, first), len(order))
	for i, from := range order {
		r := b.Records[from]
		out = append(append(appendCount(out, len(r.Hashes)/Size), r.Hashes...), r.sections...)
		out = append(out, leafHash(testHeader.Digest(), first+i, r.Hashes, r.SectionsDigest())[:checkSize]...)
	}
	return &Batch{encoded: out}
}

func TestDroppedRepeatedAndReorderedRecordsChangeTheRoot(t *testing.T) {
	b := testHeader.Seal(1, seeded(1, 3), []Content{payment, payment, payment})
	same, err := summaries(file(t, rearranged(b, 0, 1, 2)))
	require.NoError(t, err)
	require.True(t, same[0].Equal(b.Summary()))
	for _, order := range [][]int{{0, 1}, {1, 2}, {0, 1, 2, 2}, {0, 1, 1}, {0, 2, 1}} {
		got, err := summaries(file(t, rearranged(b, order...)))
		require.NoError(t, err)
		assert.NotEqual(t, b.Tree.Root(), got[0].Root, order)
	}
}

func TestBatchesMustFollowEachOther(t *testing.T) {
	var b [3]*Batch
	for i := range b {
		b[i] = testHeader.Seal(1+2*i, seeded(byte(i), 2), []Content{payment, payment})
	}
	for name, c := range map[string]struct {
		batches []*Batch
		record  int
	}{
		"first dropped":  {b[1:], 1},
		"middle dropped": {[]*Batch{b[0], b[2]}, 3},
		"repeated":       {[]*Batch{b[0], b[0]}, 3},
	} {
		_, err := summaries(file(t, c.batches...))
		invalid, ok := errors.AsType[*InvalidError](err)
		require.True(t, ok, name)
		assert.Equal(t, c.record, invalid.Record, name)
	}
}

func TestDamageNamesItsRecord(t *testing.T) {
	b := testHeader.Seal(1, seeded(1, 3), []Content{payment, payment, payment})
	sealed := file(t, b)
	sealed[bytes.Index(sealed, b.Records[1].sections)+60] ^= 1
	_, err := summaries(sealed)
	assert.ErrorContains(t, err, "record 2:")
}

func TestTheOriginalNeedsEveryKeyOfEveryRecord(t *testing.T) {
	h := *testHeader
	h.Original = true
	seeds := seeded(1, 2)
	b := h.Seal(1, seeds, []Content{payment, payment})
	seed := NewOriginalSeed()
	seed.Add(b.Shares)
	deposited := seeded(2, 1)
	original := &h.SealOriginal(3, seed, deposited, []byte("%PDF")).Records[0]

	openWith := func(records int, keyType string) ([]byte, error) {
		seed := NewOriginalSeed()
		for i := range records {
			seed.Add(open(t, b, seeds, i, entity.Organization, entity.Body, entity.Money).Share)
		}
		return h.OpenOriginal(original, seed, TypeKey(deposited, h.Owner, h.Document, 3, keyType))
	}
	_, err := openWith(1, entity.Attachment)
	require.ErrorIs(t, err, ErrInvalid)
	_, err = openWith(2, entity.Body)
	require.ErrorIs(t, err, ErrInvalid)
	got, err := openWith(2, entity.Attachment)
	require.NoError(t, err)
	assert.Equal(t, "%PDF", string(got))
}

func FuzzReader(f *testing.F) {
	seeds := seeded(1, 2)
	f.Add(file(f, testHeader.Seal(0, seeds, []Content{content("name\n"), payment})))
	f.Add(appendBody(nil, payment))
	f.Add(appendValues(nil, payment, entity.Money))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := summaries(data); err != nil {
			require.ErrorIs(t, err, ErrInvalid)
		}
		// An owner can encrypt anything, so plaintexts are hostile input too.
		for _, keyType := range []string{entity.Body, entity.Money} {
			k := newSectionKey(testHeader.place(1), keyType, [Size]byte{})
			o := Opened{Entities: make([]Entity, 2)}
			if o.read(&k, data, seeds) {
				require.Empty(t, o.Entities[0].Type+o.Entities[1].Type, "a forged value matched its hash")
			}
		}
	})
}

func BenchmarkSeal(b *testing.B) {
	parts := []string{""}
	for i, entityType := range entity.Builtin()[:8] {
		parts = append(parts, entityType, fmt.Sprint("value number ", i), ",")
	}
	contents, seeds := slices.Repeat([]Content{content(parts...)}, 1000), seeded(1, 1000)
	for b.Loop() {
		testHeader.Seal(1, seeds, contents)
	}
	b.ReportMetric(float64(1000*b.N)/b.Elapsed().Seconds(), "records/s")
}
