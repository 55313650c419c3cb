package embedded_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/chaincode"
	"sealbook/network"
	"sealbook/network/conformance"
)

// BenchmarkAnchor deposits and anchors, durably, with two of three organisations endorsing.
func BenchmarkAnchor(b *testing.B) {
	for _, shape := range []struct{ batches, records int }{{1, 1}, {4, 4096}} {
		b.Run(fmt.Sprintf("records=%d", shape.batches*shape.records), func(b *testing.B) {
			bench := newBench(b)
			owner := bench.as("admin@org1")
			for b.Loop() {
				b.StopTimer()
				d := bench.draft("org1", shape.batches, shape.records)
				b.StartTimer()
				require.NoError(b, errOf(d.Submit(b.Context(), owner)))
			}
			b.ReportMetric(float64(b.N*shape.batches*shape.records)/b.Elapsed().Seconds(), "records/s")
		})
	}
}

// BenchmarkScale makes the same calls on ledgers of two sizes, in documents of 50 records.
func BenchmarkScale(b *testing.B) {
	const recordsPerDocument, documentsPerCall = 50, 500
	bench := newBench(b)
	owner, ctx := bench.as("admin@org1"), b.Context()
	var d *conformance.Document
	anchored := 0
	for _, size := range []int{100_000, 1_000_000} {
		for ; anchored < size; anchored += recordsPerDocument * documentsPerCall {
			var many conformance.Document
			for range documentsPerCall {
				d = bench.draft("org1", 1, recordsPerDocument)
				many.Deposits, many.Batches = append(many.Deposits, d.Deposits...), append(many.Batches, d.Batches...)
			}
			require.NoError(b, errOf(many.Submit(ctx, owner)))
		}
		reader := bench.reader("admin@org2", d)
		for _, call := range []struct {
			name string
			run  func(*network.Contract) error
		}{
			{"Status", func(c *network.Contract) error { return errOf(c.Status(ctx, d.ID, 0, 1)) }},
			{"Release", func(*network.Contract) error { return errOf(reader.Release(ctx, 0)) }},
			{"Log", func(c *network.Contract) error { return errOf(c.Log(ctx, chaincode.LogQuery{})) }},
			{"LogOfDocument", func(c *network.Contract) error { return errOf(c.Log(ctx, chaincode.LogQuery{Document: d.ID})) }},
			{"Request", func(c *network.Contract) error { return errOf(d.Request(ctx, c)) }},
		} {
			b.Run(fmt.Sprintf("%s/records=%d", call.name, size), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, call.run(owner))
				}
			})
		}
	}
}
