package integration

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"testing"
	"time"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"sealbook/client"
	"sealbook/network"
	"sealbook/network/localnet"
)

// storeHashes is the usual design's chaincode: a key for each entity hash. It
// has no policy, log or encryption, and sends its writes to the peer at once.
func storeHashes(stub shim.ChaincodeStubInterface, args []string) ([]byte, error) {
	stub.StartWriteBatch()
	for _, hash := range args[1:] {
		if err := stub.PutState(hash, []byte(args[0])); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// submitUsually is the usual design's client: a transaction for each record.
func submitUsually(ctx context.Context, ledger network.Ledger, row []string) error {
	call := network.Call{Function: "Store", Args: []string{rand.Text()}, Org: "org1", Majority: true}
	for _, value := range row {
		hash := sha256.Sum256([]byte(value))
		call.Args = append(call.Args, hex.EncodeToString(hash[:]))
	}
	_, _, err := ledger.Submit(ctx, call)
	return err
}

// BenchmarkBesideTheUsualDesign times both designs in turn on one network, with
// records of eight entities. Ours goes through the SDK from CSV to a durable
// sealed file with its receipts; only detection is left out.
func BenchmarkBesideTheUsualDesign(b *testing.B) {
	n := ownNetwork(b, localnet.Options{})
	n.deploy(b, "usual", storeHashes, nil)
	usual, ours := n.ledger(b, "admin@org1", "usual"), n.client(b, "admin@org1")
	usualRate := func(b *testing.B) float64 {
		// More transactions in flight than this make it no faster.
		const records, inFlight = 2000, 256
		rows := newTable("", records).rows
		return records / timed(b, func() error {
			var group errgroup.Group
			group.SetLimit(inFlight)
			for _, row := range rows {
				group.Go(func() error { return submitUsually(b.Context(), usual, row) })
			}
			return group.Wait()
		}).Seconds()
	}

	b.Run("lone record", func(b *testing.B) {
		var theirs, mine []float64
		dir := b.TempDir()
		for b.Loop() {
			for range 20 {
				d := newTable(dir, 1)
				theirs = append(theirs, 1000*timed(b, func() error { return submitUsually(b.Context(), usual, d.rows[0]) }).Seconds())
				mine = append(mine, 1000*timed(b, func() error { return d.submit(b.Context(), ours) }).Seconds())
			}
		}
		compare(b, "ms", theirs, mine)
	})
	for _, shape := range []struct {
		name           string
		callers, files int
		rows           int
	}{
		{"one file of 200000 rows", 1, 1, 200_000},
		{"64 callers with files of 500 rows", 64, 4, 500},
		{"256 callers with single records", 256, 8, 1},
	} {
		b.Run(shape.name, func(b *testing.B) {
			var theirs, mine []float64
			for b.Loop() {
				theirs = append(theirs, usualRate(b))
				mine = append(mine, ourRate(b, ours, shape.callers, shape.files, shape.rows))
			}
			compare(b, "records/s", theirs, mine)
		})
	}
}

func ourRate(b *testing.B, c *client.Client, callers, files, rows int) float64 {
	tables, dir := make([]*table, callers*files), b.TempDir()
	for i := range tables {
		tables[i] = newTable(dir, rows)
		tables[i].rows = nil // Only the file is needed, and the collector would walk them.
	}
	return float64(len(tables)*rows) / timed(b, func() error {
		var group errgroup.Group
		group.SetLimit(callers)
		for _, d := range tables {
			group.Go(func() error { return d.submit(b.Context(), c) })
		}
		return group.Wait()
	}).Seconds()
}

func timed(b *testing.B, do func() error) time.Duration {
	start := time.Now()
	require.NoError(b, do())
	return time.Since(start)
}

// compare reports the medians and their ratio.
func compare(b *testing.B, unit string, theirs, mine []float64) {
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(theirs), "usual-"+unit)
	b.ReportMetric(median(mine), "sealbook-"+unit)
	b.ReportMetric(median(mine)/median(theirs), "ratio")
}
