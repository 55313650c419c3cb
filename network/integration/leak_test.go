package integration

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gateway "github.com/hyperledger/fabric-gateway/pkg/client"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset/kvrwset"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/chaincode"
	"sealbook/client"
	"sealbook/internal/seal"
	"sealbook/network/localnet"
)

// TestNothingLeaks runs the whole flow under the worst settings that an
// operator could choose: debug logs, and private data streamed to any member.
func TestNothingLeaks(t *testing.T) {
	t.Setenv("FABRIC_LOGGING_SPEC", "debug:gossip,msp,policies,cauthdsl,bccsp,grpc=info")
	n := ownNetwork(t, localnet.Options{})
	n.openBlockEvents(t)
	owner, buyer := n.client(t, "admin@org1"), n.client(t, "admin@org2")

	d := submitTable(t, owner, 5)
	// Another organisation reads the deposit off the owner's peer, past the contract.
	_, outsider := n.gateway(t, "admin@org2", "org1")
	wrapped := depositIn(t, privateBlocks(t, outsider))

	d.requireOpens(t, buyer)
	_, err := d.open(t.Context(), n.client(t, "admin@org3"))
	require.ErrorIs(t, err, client.ErrDenied)
	proof, err := buyer.Prove(t.Context(), d.reader(t), client.ProveOptions{Types: []string{"MONEY"}})
	require.NoError(t, err)
	_, err = owner.EraseRecords(t.Context(), d.reader(t), []int{2})
	require.NoError(t, err)
	_, err = owner.Verify(t.Context(), bytes.NewReader(proof))
	require.NoError(t, err)

	places := map[string][]byte{}
	for _, org := range localnet.Orgs {
		_, channel := n.gateway(t, "admin@"+org, org)
		for _, block := range privateBlocks(t, channel) {
			places["blocks of "+org] = append(places["blocks of "+org], encode(t, block)...)
		}
		// The anchor, two grants and the erasure.
		for _, event := range take(t, 4, func(ctx context.Context) (<-chan *gateway.ChaincodeEvent, error) {
			return channel.ChaincodeEvents(ctx, localnet.Chaincode, gateway.WithStartBlock(0))
		}) {
			places["events of "+org] = append(places["events of "+org], event.Payload...)
		}
	}
	require.NoError(t, n.Down(t.Context()))
	processes, err := n.Processes()
	require.NoError(t, err)
	for _, p := range processes {
		places["files and log of "+p.Name] = contents(t, n.NodeDir(p.Name))
	}

	secrets := n.secretsOf(t, d, wrapped)
	for place, data := range places {
		for what, secret := range secrets {
			assert.False(t, holds(data, secret), "%s is in the %s", what, place)
		}
		if !strings.Contains(place, "chaincode") {
			assert.True(t, holds(data, []byte(d.id.ID)), "the search misses even the public id in the %s", place)
		}
	}

	// The same network shows that a stop keeps everything.
	n.restart(t)
	content, err := d.open(t.Context(), buyer)
	require.NoError(t, err)
	assert.Contains(t, string(content), d.rows[0][0])
	assert.NotContains(t, string(content), d.rows[1][0])
}

func depositIn(t *testing.T, blocks []*peer.BlockAndPrivateData) []byte {
	for _, block := range blocks {
		for _, private := range block.GetPrivateDataMap() {
			for _, namespace := range private.GetNsPvtRwset() {
				for _, write := range decode(t, namespace.GetCollectionPvtRwset()[0].GetRwset(), new(kvrwset.KVRWSet)).GetWrites() {
					if strings.HasPrefix(write.GetKey(), "seeds/") {
						return write.GetValue()
					}
				}
			}
		}
	}
	require.FailNow(t, "the stream carries no deposit")
	return nil
}

// secretsOf names a table's values, its seeds, the keys that they give, and the wrapping key.
func (n *testNetwork) secretsOf(t *testing.T, d *table, wrapped []byte) map[string][]byte {
	secrets := map[string][]byte{}
	for i, value := range slices.Concat(d.rows...) {
		secrets[fmt.Sprint("value ", i)] = []byte(value)
	}
	keyring, err := n.Home().Keyring("org1")
	require.NoError(t, err)
	seeds, err := keyring.Unwrap(chaincode.BatchID{Document: d.id}, wrapped)
	require.NoError(t, err)
	for record, seed := range slices.Collect(slices.Chunk(seeds.Seeds, chaincode.SeedSize)) {
		key := seal.TypeKey(seed, d.id.Owner, d.id.ID, record, "MONEY")
		secrets[fmt.Sprint("seed ", record)], secrets[fmt.Sprint("key ", record)] = seed, key[:]
	}
	var file struct{ Keys [][]byte }
	require.NoError(t, json.Unmarshal(keyring.Marshal(), &file))
	secrets["the wrapping key"] = file.Keys[0]
	return secrets
}

// contents returns all the files under dir, end to end.
func contents(t testing.TB, dir string) (all []byte) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(path)
			// Raft's log is mostly space that is reserved.
			all = append(all, bytes.TrimRight(data, "\x00")...)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // A running peer has compacted it away.
		}
		return err
	}))
	return all
}

// holds reports whether data has either end of a secret: as it is, in hex, as
// Go prints bytes, or in base64 at any alignment. A store may split a value.
func holds(data, secret []byte) bool {
	const length = 14
	for _, part := range [][]byte{secret[:length], secret[len(secret)-length:]} {
		forms := []string{string(part), hex.EncodeToString(part), strings.ToUpper(hex.EncodeToString(part)), strings.Trim(fmt.Sprint(part), "[]")}
		for shift := range 3 {
			forms = append(forms, base64.StdEncoding.EncodeToString(part[shift:][:length-2]))
		}
		if slices.ContainsFunc(forms, func(form string) bool { return bytes.Contains(data, []byte(form)) }) {
			return true
		}
	}
	return false
}
