package seal

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/entity"
)

// proveMoney discloses the amount in record i of a batch of n payments.
func proveMoney(t testing.TB, i, n int) (*Proof, Summary) {
	seeds := seeded(7, n)
	b := testHeader.Seal(1, seeds, slices.Repeat([]Content{payment}, n))
	e := open(t, b, seeds, i, entity.Money).Entities[1]
	d, err := b.Disclose(0, i, []Disclosed{{e.Type, e.Path, e.Text, 1, e.Salt[:]}})
	require.NoError(t, err)
	header := testHeader.Digest()
	return &Proof{Header: header[:], Records: []Disclosure{d}}, b.Summary()
}

func digestAsSignature(message []byte) ([]byte, error) {
	sum := sha256.Sum256(message)
	return sum[:], nil
}

func TestEveryRecordOfEveryTreeShapeCanBeProved(t *testing.T) {
	for n := 1; n <= 13; n++ {
		for i := range n {
			p, anchored := proveMoney(t, i, n)
			require.NoError(t, p.Check(&p.Records[0], anchored), "record %d of %d", i, n)
		}
	}
}

func TestEveryElementOfAProofCounts(t *testing.T) {
	p, anchored := proveMoney(t, 2, 5)
	d := &p.Records[0]
	for _, element := range [][]byte{p.Header, d.Hashes, d.Sections, d.Audit, d.Entities[0].Salt, anchored.Root} {
		for i := range element {
			element[i] ^= 1
			require.ErrorIs(t, p.Check(d, anchored), ErrInvalid)
			element[i] ^= 1
		}
	}
	for name, change := range map[string]func(*Disclosure){
		"value":    func(d *Disclosure) { d.Entities[0].Text = "EUR 12.51" },
		"type":     func(d *Disclosure) { d.Entities[0].Type = entity.Quantity },
		"path":     func(d *Disclosure) { d.Entities[0].Path = "total" },
		"position": func(d *Disclosure) { d.Entities[0].Position = 0 },
		"repeated": func(d *Disclosure) { d.Entities = append(d.Entities, d.Entities[0]) },
		"record":   func(d *Disclosure) { d.Record++ },
		"negative": func(d *Disclosure) { d.Record = -4 },
		"short":    func(d *Disclosure) { d.Audit = d.Audit[Size:] },
	} {
		p, anchored := proveMoney(t, 2, 5)
		change(&p.Records[0])
		assert.ErrorIs(t, p.Check(&p.Records[0], anchored), ErrInvalid, name)
	}
}

func TestTheSignatureCoversEveryBitOfAProofFile(t *testing.T) {
	p, _ := proveMoney(t, 0, 1)
	good, err := p.Marshal(digestAsSignature)
	require.NoError(t, err)
	parsed, message, signature, err := ParseProof(good)
	require.NoError(t, err)
	assert.Equal(t, p, parsed)
	assert.True(t, IsProof(good))

	for bit := range len(good) * 8 {
		bad := bytes.Clone(good)
		bad[bit/8] ^= 1 << (bit % 8)
		_, m, s, err := ParseProof(bad)
		require.False(t, err == nil && bytes.Equal(m, message) && bytes.Equal(s, signature), "bit %d", bit)
	}
}

func FuzzProof(f *testing.F) {
	p, anchored := proveMoney(f, 1, 3)
	good, err := p.Marshal(digestAsSignature)
	require.NoError(f, err)
	f.Add(good)
	f.Fuzz(func(t *testing.T, data []byte) {
		p, _, _, err := ParseProof(data)
		if err != nil {
			require.ErrorIs(t, err, ErrInvalid)
			return
		}
		for _, d := range p.Records {
			if p.Check(&d, anchored) == nil {
				for _, e := range d.Entities {
					require.Equal(t, "EUR 12.50", e.Text)
				}
			}
		}
	})
}
