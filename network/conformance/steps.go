package conformance

import (
	"context"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/chaincode"
	"sealbook/network"
)

// The steps that the tests share. Each fails its test unless it succeeds.

// draft makes a document of the owner in which the party has a role.
func (w *world) draft(batches, records int, role string) *Document {
	d, err := NewDocument(ownerOrg, w.keyring(), batches, records,
		chaincode.Party{Org: partyOrg, Role: role}, chaincode.Party{Org: "not-yet-a-member", Role: "buyer"})
	require.NoError(w, err)
	return d
}

func (w *world) keyring() *chaincode.Keyring {
	keyring, err := w.Home.Keyring(ownerOrg)
	require.NoError(w, err)
	return keyring
}

func (w *world) submitted(batches, records int, role string) *Document {
	d := w.draft(batches, records, role)
	_, err := d.Submit(w.ctx, w.owner)
	require.NoError(w, err)
	return d
}

func (w *world) reader(c *network.Contract, d *Document) *Reader {
	w.Helper()
	r, err := d.Request(w.ctx, c)
	require.NoError(w, err)
	return r
}

func (w *world) release(r *Reader, batch int) *chaincode.Keys {
	w.Helper()
	keys, err := r.Release(w.ctx, batch)
	require.NoError(w, err)
	return keys
}

// readerKey makes a key for a request that a test sends by hand.
func (w *world) readerKey() *chaincode.ReaderKey {
	key, err := chaincode.NewReaderKey()
	require.NoError(w, err)
	return key
}

func (w *world) endorse(c *network.Contract, call network.Call) *network.Receipt {
	w.Helper()
	receipt, err := c.Ledger().Endorse(w.ctx, call)
	require.NoError(w, err)
	return receipt
}

func (w *world) log(query chaincode.LogQuery) []chaincode.Entry {
	page, err := w.owner.Log(w.ctx, query)
	require.NoError(w, err)
	return page.Entries
}

func (w *world) trust() *network.Trust {
	trust, err := w.stranger.Trust(w.ctx)
	require.NoError(w, err)
	file, err := trust.MarshalJSON()
	require.NoError(w, err)
	trust, err = network.ParseTrust(file)
	require.NoError(w, err)
	return trust
}

// setPolicy puts a policy in force until the test ends.
func (w *world) setPolicy(text string) *chaincode.Policy {
	w.Cleanup(func() {
		_, err := w.owner.SetPolicy(context.Background(), chaincode.DefaultPolicy)
		assert.NoError(w, err)
	})
	policy, err := w.owner.SetPolicy(w.ctx, text)
	require.NoError(w, err)
	return policy
}

// errOf returns the error of a call whose results do not matter.
func errOf[T any](_ T, err error) error { return err }

func (w *world) submitErr(c *network.Contract, call network.Call) error {
	_, _, err := c.Ledger().Submit(w.ctx, call)
	return err
}
