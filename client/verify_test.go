package client_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/client"
	"sealbook/internal/seal"
)

func (w *world) trustFile() *client.Trust {
	trust, err := w.owner.Trust(w.Context())
	require.NoError(w, err)
	data, err := json.Marshal(trust)
	require.NoError(w, err)
	trust, err = client.ParseTrust(data)
	require.NoError(w, err)
	return trust
}

func TestAProofShowsOneTypeToAnyoneWithTheTrustFile(t *testing.T) {
	w := newWorld(t)
	sealed, bank := w.submit("order.json", order, trade), w.as("firstbank")
	prove := func(entityType string) ([]byte, error) {
		return bank.Prove(t.Context(), bytes.NewReader(sealed), client.ProveOptions{Types: []string{entityType}})
	}
	proof, err := prove("MONEY")
	require.NoError(t, err)
	for _, other := range []string{"Fenwick", "Tanner", "ORGANIZATION", "ADDRESS", "supplier"} {
		assert.NotContains(t, string(proof), other)
	}

	report, err := client.VerifyOffline(t.Context(), w.trustFile(), bytes.NewReader(proof))
	require.NoError(t, err)
	require.Len(t, report.Values, 1)
	assert.Equal(t, []string{"1250.75", "admin@org1", "admin@firstbank"}, []string{report.Values[0].Text, report.Submitter, report.Prover})

	_, err = prove("ADDRESS")
	assert.ErrorIs(t, err, client.ErrDenied)
	_, err = prove("IBAN_CODE")
	assert.ErrorIs(t, err, client.ErrNotFound)

	other := newWorld(t)
	for _, file := range [][]byte{sealed, proof} {
		_, err = client.VerifyOffline(t.Context(), other.trustFile(), bytes.NewReader(file))
		assert.ErrorIs(t, err, client.ErrNotVerified)
		_, err = other.owner.Verify(t.Context(), bytes.NewReader(file))
		assert.ErrorIs(t, err, client.ErrNotVerified)
	}
}

func TestARecordCannotBeDroppedFromAProof(t *testing.T) {
	w := newWorld(t)
	sealed := w.submit("table.csv", table(2100), trade)
	file, err := w.owner.Prove(t.Context(), bytes.NewReader(sealed), client.ProveOptions{Types: []string{"MONEY"}, Records: []int{2100, 7}})
	require.NoError(t, err)
	proof, _, signature, err := seal.ParseProof(file)
	require.NoError(t, err)
	a, b := proof.Records[0], proof.Records[1]

	for name, records := range map[string][]seal.Disclosure{"": {a, b}, "dropped": {a}, "repeated": {a, a, b}, "reordered": {b, a}} {
		proof.Records = records
		changed, err := proof.Marshal(func([]byte) ([]byte, error) { return signature, nil })
		require.NoError(t, err)
		_, err = w.owner.Verify(t.Context(), bytes.NewReader(changed))
		assert.Equal(t, name != "", errors.Is(err, client.ErrNotVerified), "%s: %v", name, err)
	}
}

// TestAWellFormedForgeryFails rebuilds sealed files with every checksum right, as a forger would.
func TestAWellFormedForgeryFails(t *testing.T) {
	w := newWorld(t)
	parse := func(name string) (*seal.Reader, []*seal.Batch) {
		r, err := seal.NewReader(bytes.NewReader(w.submit(name, table(2100), trade)))
		require.NoError(t, err)
		var batches []*seal.Batch
		for b, err := range r.Batches(t.Context()) {
			require.NoError(t, err)
			batches = append(batches, b)
		}
		return r, batches
	}
	r, batches := parse("a.csv")
	other, _ := parse("b.csv")
	last := batches[1].Summary()
	resealed := r.Header.Seal(last.First, make([]byte, last.Records*seal.Size), make([]seal.Content, last.Records))
	added := r.Header.Seal(2101, make([]byte, seal.Size), make([]seal.Content, 1))

	for name, forgery := range map[string]struct {
		batches  []*seal.Batch
		receipts [][]byte
	}{
		"":                 {batches, r.Receipts},
		"last batch cut":   {batches[:1], r.Receipts},
		"records replaced": {[]*seal.Batch{batches[0], resealed}, r.Receipts},
		"record added":     {append(batches[:2:2], added), r.Receipts},
		"no receipt":       {batches, nil},
		"receipt twice":    {batches, append(r.Receipts, r.Receipts...)},
		"another's":        {batches, other.Receipts},
	} {
		var file bytes.Buffer
		require.NoError(t, seal.WriteHeader(&file, r.Header))
		for _, b := range forgery.batches {
			require.NoError(t, seal.WriteBatch(&file, b))
		}
		require.NoError(t, seal.WriteReceipts(&file, forgery.receipts))

		_, err := w.owner.Verify(t.Context(), bytes.NewReader(file.Bytes()))
		assert.Equal(t, name != "", errors.Is(err, client.ErrNotVerified), "%s: %v", name, err)
		_, err = client.VerifyOffline(t.Context(), w.trustFile(), &file)
		assert.Equal(t, name != "", errors.Is(err, client.ErrNotVerified), "offline, %s: %v", name, err)
	}
}
