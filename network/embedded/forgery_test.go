package embedded_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/chaincode"
	"sealbook/network"
	"sealbook/network/conformance"
)

// In these tests org3 is the owner, and org1 and org2, a majority, endorse whatever they like.

// plant commits a value in the contract's own encoding under a key that does not exist yet.
func (b *bench) plant(key string, v any) {
	value, err := json.Marshal(v)
	require.NoError(b, err)
	require.NoError(b, b.commit(withoutOrg3, put("", key, "\x01"+string(value))))
}

// keys lists the public keys that start with prefix.
func (b *bench) keys(prefix string) []string {
	return strings.Fields(b.query(org1Alone, func(s stub) (list []byte, err error) {
		rows, err := s.GetStateByRange(prefix, prefix+"~")
		for err == nil && rows.HasNext() {
			row, _ := rows.Next()
			list = fmt.Appendln(list, row.GetKey())
		}
		return list, err
	}))
}

func TestMajorityCannotChangeWhatTheOwnerWrote(t *testing.T) {
	b := newBench(t)
	owner, d := b.as("admin@org3"), b.submitted("org3", 1, 3)
	require.NoError(t, owner.Revoke(t.Context(), b.reader("admin@org2", d).Grant.ID))
	require.NoError(t, owner.Erase(t.Context(), d.Batch(0), []int{2}))
	require.NoError(t, errOf(owner.SetPolicy(t.Context(), chaincode.DefaultPolicy+"\n")))

	for _, prefix := range []string{"anchor/", "hashes/", "grant/", "erased/", "policy/", "entry/", "log/"} {
		require.NotEmpty(t, b.keys(prefix), prefix)
	}
	for _, key := range b.keys("") {
		assert.ErrorIs(t, b.commit(withoutOrg3, put("", key, "")), network.ErrEndorsement, "deleting %s", key)
	}
}

func TestPlantedPolicyCountsForNothing(t *testing.T) {
	b := newBench(t)
	d := b.submitted("org3", 1, 1)
	b.plant("policy/org3", chaincode.Policy{Owner: "org3", Version: 7, Text: "permit (principal, action, resource);"})
	assert.ErrorIs(t, errOf(d.Request(t.Context(), b.as("admin@org1"))), chaincode.ErrDenied)

	policy, err := b.as("admin@org3").SetPolicy(t.Context(), "forbid (principal, action, resource);")
	require.NoError(t, err)
	assert.Equal(t, 1, policy.Version)
}

func TestPlantedGrantReleasesNothing(t *testing.T) {
	b := newBench(t)
	d := b.submitted("org3", 1, 1)
	// The policy would allow this reader, so only the missing commit stands between it and unlogged keys.
	reader := b.reader("admin@org2", d)
	reader.Grant.ID = strings.Repeat("a", 64)
	b.plant("grant/"+reader.Grant.ID, reader.Grant)
	assert.ErrorIs(t, errOf(reader.Release(t.Context(), 0)), chaincode.ErrNotFound)
}

func TestPlantedAnchorIsNoAnchor(t *testing.T) {
	b := newBench(t)
	owner, d := b.as("admin@org3"), b.draft("org3", 1, 1)
	require.NoError(t, owner.Deposit(t.Context(), d.Deposits))
	forged := d.Batches[0].Anchor
	forged.Parties = []chaincode.Party{{Org: "org1", Role: "buyer"}}
	b.plant(chaincode.AnchorKey(d.Batch(0)), forged)

	assert.ErrorIs(t, errOf(d.Request(t.Context(), b.as("admin@org1"))), chaincode.ErrNotFound)
	assert.ErrorIs(t, errOf(owner.Receipt(t.Context(), d.ID, 0, 1)), chaincode.ErrNotFound)
	require.NoError(t, errOf(owner.Anchor(t.Context(), d.Batches)))
	assert.ErrorIs(t, errOf(d.Request(t.Context(), b.as("admin@org1"))), chaincode.ErrDenied)
}

func TestPlantedTombstoneAndEntriesAreIgnored(t *testing.T) {
	b := newBench(t)
	d := b.submitted("org3", 1, 1)
	b.plant(fmt.Sprintf("erased/%s/0000000/00", d.ID), map[string]any{"batch": 0, "records": []int{1}})

	real := strings.TrimPrefix(b.keys("entry/")[0], "entry/org3/")
	made := strings.Repeat("0", 16) + real[16:]
	b.plant("entry/org3/"+made, chaincode.Entry{Kind: chaincode.KindErase, Owner: "org3", Document: d.ID})
	for key, owner := range map[string]string{
		"log/*/*/*/erase/" + made: "org3", "log/*/*/*/erase/" + real: "org3", "log/*/*/*/erase/0": "org3",
		"log/*/*/*/erase/00": "nobody", "log/*/*/*/policy/" + made: "nobody",
	} {
		require.NoError(t, b.commit(withoutOrg3, put("", key, "\x01"+owner)))
	}
	b.plant("entry/nobody/"+made, chaincode.Entry{Kind: chaincode.KindPolicy, Owner: "nobody"})

	var kinds []string
	for query := (chaincode.LogQuery{Limit: 1}); ; {
		page, err := b.as("admin@org2").Log(t.Context(), query)
		require.NoError(t, err)
		for _, entry := range page.Entries {
			kinds = append(kinds, entry.Kind)
		}
		if query.Cursor = page.Next; page.Next == "" {
			break
		}
	}
	assert.Equal(t, []string{chaincode.KindAnchor}, kinds)
	b.requireReadable(d)
}

func TestAnotherPeerCannotSayThatAnAnchorExists(t *testing.T) {
	b := newBench(t)
	owner, d := b.as("admin@org3"), b.draft("org3", 1, 1)
	require.NoError(t, owner.Deposit(t.Context(), d.Deposits))
	b.rogues["org1"] = program(func(stub) ([]byte, error) {
		delete(b.rogues, "org1") // It lies once.
		return nil, errors.New(chaincode.EncodeError(chaincode.ErrUnchanged))
	})
	require.NoError(t, errOf(owner.Anchor(t.Context(), d.Batches)))
	b.requireReadable(d)
}

func TestTimeIsThePeers(t *testing.T) {
	b := newBench(t)
	d := b.submitted("org3", 1, 1)
	reader := b.reader("admin@org2", d)

	b.skew = chaincode.GrantLifetime - time.Minute
	assert.NoError(t, errOf(reader.Release(t.Context(), 0)))
	b.skew = chaincode.GrantLifetime
	assert.ErrorContains(t, errOf(reader.Release(t.Context(), 0)), "expired")
	for _, b.skew = range []time.Duration{-16 * time.Minute, 16 * time.Minute} {
		assert.ErrorContains(t, errOf(d.Request(t.Context(), b.as("admin@org2"))), "clock")
	}
}

func TestLaterOrganisationsInvalidateNothing(t *testing.T) {
	b := newBench(t)
	owner := b.as("admin@org3")
	var (
		trusts   []*network.Trust
		receipts = map[*network.Receipt]*conformance.Document{}
		first    = b.submitted("org3", 1, 1)
	)
	for i := range 4 {
		for _, d := range []*conformance.Document{first, b.submitted("org3", 1, 1)} {
			receipt, err := owner.Receipt(t.Context(), d.ID, 0, 1)
			require.NoError(t, err)
			receipts[receipt] = d
		}
		trust, err := owner.Trust(t.Context())
		require.NoError(t, err)
		trusts = append(trusts, trust)
		for _, name := range []string{"a", "z"} {
			require.NoError(t, errOf(b.home.EnsureOrg(fmt.Sprint(name, i))))
		}
	}
	for _, trust := range trusts {
		for receipt, d := range receipts {
			_, _, err := trust.VerifyReceipt(receipt, d.ID)
			assert.NoError(t, err)
		}
	}
}
