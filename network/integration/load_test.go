package integration

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"sealbook/client"
)

// submitAtOnce has each client submit some one-row tables, all at the same time.
func submitAtOnce(t testing.TB, clients []*client.Client, each int) {
	var group errgroup.Group
	dir := t.TempDir()
	for _, c := range clients {
		group.Go(func() error {
			for range each {
				if err := newTable(dir, 1).submit(t.Context(), c); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())
}

// The blocks are the witness, since the SDK would retry a conflict unseen.
func TestTrapSharedKeysConflict(t *testing.T) {
	const submitters, each = 64, 3
	n := sharedNetwork(t)
	_, channel := n.gateway(t, "admin@org1", "org1")
	var clients []*client.Client
	for range submitters {
		clients = append(clients, n.client(t, "admin@org1"))
	}
	from := height(t, channel)
	submitAtOnce(t, clients, each)
	counts := verdicts(t, channel, from)
	delete(counts, peer.TxValidationCode_DUPLICATE_TXID) // sent again, on a machine too busy to commit in time
	assert.Equal(t, map[peer.TxValidationCode]int{peer.TxValidationCode_VALID: 2 * submitters * each}, counts)
}

func TestConcurrentCallersShareTransactions(t *testing.T) {
	const callers, each = 64, 3
	n := sharedNetwork(t)
	_, channel := n.gateway(t, "admin@org1", "org1")
	from := height(t, channel)
	submitAtOnce(t, slices.Repeat([]*client.Client{n.client(t, "admin@org1")}, callers), each)
	counts := verdicts(t, channel, from)
	assert.Zero(t, counts[peer.TxValidationCode_MVCC_READ_CONFLICT]+counts[peer.TxValidationCode_PHANTOM_READ_CONFLICT])
	assert.Less(t, counts[peer.TxValidationCode_VALID], callers*each, "alone, each document takes two")
}

func TestConcurrentErasesInOneBatch(t *testing.T) {
	const rows, erasers = 40, 32
	n := sharedNetwork(t)
	owner, buyer := n.client(t, "admin@org1"), n.client(t, "admin@org2")
	d := submitTable(t, owner, rows)
	lines := bytes.SplitAfter(d.content, []byte("\n"))
	neighbours := bytes.Join(lines[1+erasers:], nil)

	var group errgroup.Group
	for record := 1; record <= erasers; record++ {
		c, sealed := n.client(t, "admin@org1"), d.reader(t)
		group.Go(func() error {
			_, err := c.EraseRecords(t.Context(), sealed, []int{record})
			return err
		})
	}
	group.Go(func() error {
		for range 5 {
			if content, err := d.open(t.Context(), buyer); err != nil || !bytes.HasSuffix(content, neighbours) {
				return fmt.Errorf("the other records are not readable meanwhile: %w", err)
			}
		}
		return nil
	})
	require.NoError(t, group.Wait())

	content, err := d.open(t.Context(), buyer)
	require.NoError(t, err)
	assert.Equal(t, string(lines[0])+string(neighbours), string(content))
	report, err := owner.Verify(t.Context(), d.reader(t))
	require.NoError(t, err)
	assert.Equal(t, client.Ranges{{From: 1, To: erasers}}, report.Erased)
}

func TestLargeFileTakesAFewCalls(t *testing.T) {
	n := sharedNetwork(t)
	owner := n.client(t, "admin@org1")
	d := submitTable(t, owner, 10_000)
	calls := func(do func()) int {
		count := func() int { return strings.Count(n.log(t, "peer0.org1"), "grpc.service=gateway.Gateway") }
		before := count()
		do()
		return count() - before
	}
	verifying := calls(func() {
		_, err := owner.Verify(t.Context(), d.reader(t))
		require.NoError(t, err)
	})
	opening := calls(func() { d.requireOpens(t, owner) })
	t.Logf("gateway calls for 10,000 rows: %d to verify, %d to open", verifying, opening)
	assert.InDelta(t, 5, verifying, 4)
	assert.InDelta(t, 10, opening, 8)
}
