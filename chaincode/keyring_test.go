package chaincode

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var testSeeds = Seeds{Types: []string{"MONEY", "BODY"}, Seeds: bytes.Repeat([]byte{7}, SeedSize)}

// The vector of docs/contract.md. Deposits are stored, so it must never change.
const (
	testKeyring = `{"version":1,"keys":["AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="]}`
	testWrapped = "0100f142db50971992cf2e8a2aaaa8a654d98181a692cfe6293e2f679637d892d6680cbf353a6409eb" +
		"ce156a4c06f62774673d73d9364555ed04879a7609a788aaa3888cde6591a1ed89e9fb11d43d5398d17e47a6660c2e86aa18195d1275bcd161959591"
)

func TestWrapVector(t *testing.T) {
	keyring := must(ParseKeyring([]byte(testKeyring)))
	wrapped := must(keyring.Wrap(testBatch, testSeeds))
	require.Equal(t, testWrapped, hex.EncodeToString(wrapped))
	assert.Equal(t, testSeeds, must(keyring.Unwrap(testBatch, wrapped)))

	for i := range 8 * len(wrapped) {
		wrapped[i/8] ^= 1 << (i % 8)
		_, err := keyring.Unwrap(testBatch, wrapped)
		require.Error(t, err, "bit %d", i)
		wrapped[i/8] ^= 1 << (i % 8)
	}
	_, err := keyring.Unwrap(BatchID{testBatch.Document, 4}, wrapped)
	assert.ErrorIs(t, err, ErrInvalid)
}

// With a fixed nonce, one AES key for two messages would give both away.
func TestNoTwoDepositsShareAKey(t *testing.T) {
	keyring := NewKeyring()
	header := func(batch BatchID, seeds Seeds) []byte { return must(keyring.Wrap(batch, seeds))[:wrapHeaderSize] }
	assert.NotEqual(t, header(testBatch, testSeeds), header(BatchID{testBatch.Document, 4}, testSeeds))
	assert.NotEqual(t, header(testBatch, testSeeds), header(testBatch, Seeds{testSeeds.Types, make([]byte, SeedSize)}))
}

func TestRotationKeepsOldKeys(t *testing.T) {
	old := NewKeyring()
	rotated := must(ParseKeyring(old.Rotate().Marshal()))
	assert.Equal(t, testSeeds, must(rotated.Unwrap(testBatch, must(old.Wrap(testBatch, testSeeds)))))

	_, err := old.Unwrap(testBatch, must(rotated.Wrap(testBatch, testSeeds)))
	assert.ErrorIs(t, err, ErrWrappingKey)
	assert.ErrorContains(t, err, rotated.IDs()[1])

	other := NewKeyring()
	assert.Equal(t, append(other.IDs(), rotated.IDs()...), rotated.Merge(other).Merge(old).IDs())
	assert.Equal(t, "keyring "+old.IDs()[0], fmt.Sprint(old))
}

func TestBadKeyringFile(t *testing.T) {
	_, err := LoadKeyring(filepath.Join(t.TempDir(), "keys.json"))
	assert.ErrorIs(t, err, ErrWrappingKey)
	for _, file := range []string{"", testKeyring[:40], `{"version":1,"keys":[]}`, `{"version":1,"keys":["AAEC"]}`, `{"version":2}`} {
		_, err := ParseKeyring([]byte(file))
		assert.ErrorIs(t, err, ErrWrappingKey, file)
		assert.NotContains(t, err.Error(), "AAEC")
	}
}

// FuzzSecrets feeds the same bytes to each parser of key material.
func FuzzSecrets(f *testing.F) {
	keyring := must(ParseKeyring([]byte(testKeyring)))
	keys := Keys{Types: []string{"BODY"}, First: 1, Records: 3, Erased: []int{2}, keys: make([][KeySize]byte, 2)}
	for _, seed := range [][]byte{keyring.Marshal(), must(keyring.Wrap(testBatch, testSeeds)), testSeeds.marshal(), keys.marshal()} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if parsed, err := ParseKeyring(data); err == nil {
			require.Equal(t, testSeeds, must(parsed.Unwrap(testBatch, must(parsed.Wrap(testBatch, testSeeds)))))
		}
		if seeds, err := keyring.Unwrap(testBatch, data); err == nil {
			require.Equal(t, testSeeds, seeds)
		}
		if seeds, err := parseSeeds(data); err == nil {
			require.Equal(t, seeds, must(parseSeeds(seeds.marshal())))
		}
		if keys, err := parseKeys(data); err == nil {
			found := 0
			for number := keys.First - 1; number <= keys.First+keys.Records; number++ {
				found += len(keys.Record(number))
			}
			require.Len(t, keys.keys, found)
		}
	})
}
