package integration

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"testing"
	"time"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	gateway "github.com/hyperledger/fabric-gateway/pkg/client"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"sealbook/client"
	"sealbook/network/localnet"
)

// A usualDesign has a transaction for each record and a key for each entity
// hash. It has no policy, log, receipt or encryption.
type usualDesign struct {
	name     string
	contract *gateway.Contract
	options  []gateway.ProposalOption
}

// usualDesigns returns the design as Fabric's defaults give it, and tuned as
// Sealbook is: its writes go to the peer in one message, and it names its
// endorsers, so that the gateway asks them at the same time.
func (n *testNetwork) usualDesigns(b *testing.B) []usualDesign {
	store := func(stub shim.ChaincodeStubInterface, args []string) ([]byte, error) {
		for _, hash := range args[1:] {
			if err := stub.PutState(hash, []byte(args[0])); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}
	n.deploy(b, "usual", store, nil)
	n.deploy(b, "tuned", func(stub shim.ChaincodeStubInterface, args []string) ([]byte, error) {
		stub.StartWriteBatch()
		return store(stub, args)
	}, nil)
	_, channel := n.gateway(b, "admin@org1", "org1")
	return []usualDesign{
		{"usual", channel.GetContract("usual"), nil},
		{"tuned", channel.GetContract("tuned"), []gateway.ProposalOption{gateway.WithEndorsingOrganizations("org1", "org2")}},
	}
}

func (u usualDesign) submit(row []string) error {
	args := []string{rand.Text()}
	for _, value := range row {
		hash := sha256.Sum256([]byte(value))
		args = append(args, hex.EncodeToString(hash[:]))
	}
	_, err := u.contract.Submit("Store", append(slices.Clip(u.options), gateway.WithArguments(args...))...)
	return err
}

// BenchmarkBesideTheUsualDesign times the designs in turn on one network, with
// records of eight entities. Sealbook goes through the SDK from CSV to a
// durable sealed file with its receipts; only detection is left out.
func BenchmarkBesideTheUsualDesign(b *testing.B) {
	n := ownNetwork(b, localnet.Options{})
	designs, ours := n.usualDesigns(b), n.client(b, "admin@org1")

	b.Run("lone record", func(b *testing.B) {
		results, dir := results{}, b.TempDir()
		for b.Loop() {
			for range 20 {
				d := newTable(dir, 1)
				for _, u := range designs {
					results.add(u.name, 1000*seconds(b, 1, d.rows, u.submit))
				}
				results.add("sealbook", 1000*seconds(b, 1, []*table{d}, submitter(b, ours)))
			}
		}
		results.report(b, "ms")
	})
	for _, shape := range []struct {
		name                 string
		callers, files, rows int
	}{
		{"one file of 200000 rows", 1, 1, 200_000},
		{"64 callers with 500 rows a file", 64, 256, 500},
		{"256 callers with 1 row a file", 256, 1024, 1},
	} {
		b.Run(shape.name, func(b *testing.B) {
			results := results{}
			for b.Loop() {
				// With half or nearly twice as many in flight, the usual design is slower.
				const records, inFlight = 1500, 256
				for _, u := range designs {
					results.add(u.name, records/seconds(b, inFlight, newTable("", records).rows, u.submit))
				}
				tables, dir := make([]*table, shape.files), b.TempDir()
				for i := range tables {
					tables[i] = newTable(dir, shape.rows)
					tables[i].rows = nil // Only the file is needed, and the collector would walk them.
				}
				results.add("sealbook", float64(shape.files*shape.rows)/seconds(b, shape.callers, tables, submitter(b, ours)))
			}
			results.report(b, "records/s")
		})
	}
}

func submitter(b *testing.B, c *client.Client) func(*table) error {
	return func(d *table) error { return d.submit(b.Context(), c) }
}

// seconds times the submission of items, so many at once.
func seconds[T any](b *testing.B, atOnce int, items []T, submit func(T) error) float64 {
	var group errgroup.Group
	group.SetLimit(atOnce)
	start := time.Now()
	for _, item := range items {
		group.Go(func() error { return submit(item) })
	}
	require.NoError(b, group.Wait())
	return time.Since(start).Seconds()
}

// results holds the measurements of each design.
type results map[string][]float64

func (r results) add(design string, value float64) { r[design] = append(r[design], value) }

func (r results) median(design string) float64 {
	return slices.Sorted(slices.Values(r[design]))[len(r[design])/2]
}

func (r results) report(b *testing.B, unit string) {
	b.ReportMetric(0, "ns/op")
	for design := range r {
		b.ReportMetric(r.median(design), design+"-"+unit)
		if design != "sealbook" {
			b.ReportMetric(r.median("sealbook")/r.median(design), "x-"+design)
		}
	}
}
