package client_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/client"
	"sealbook/model"
)

const benchRecords = 50_000

// eightEntities returns a table whose every cell is an entity of another type, and a finder that says so.
func eightEntities() (string, client.SubmitOptions) {
	types := []string{"PERSON", "ORGANIZATION", "ADDRESS", "EMAIL_ADDRESS", "MONEY", "QUANTITY", "DATE_TIME", "DOCUMENT_NUMBER"}
	var b strings.Builder
	b.WriteString("contact,supplier,address,email,amount,quantity,date,invoice number\n")
	for i := range benchRecords {
		fmt.Fprintf(&b, "Mara Quill,Fenwick Mills Ltd,%d Tanner Row,buyer%[1]d@fenwick.example,%[1]d.50,%[1]d,2026-03-12,INV-%06[1]d\n", i+1)
	}
	find := func(record int, fields []model.Field) (entities []model.Entity) {
		if record > 0 {
			entities = make([]model.Entity, len(fields))
			for i, f := range fields {
				entities[i] = model.Entity{Type: types[i], Field: i, End: len(f.Text)}
			}
		}
		return entities
	}
	return b.String(), client.SubmitOptions{Parties: trade.Parties, Find: find}
}

func reportRate(b *testing.B) {
	b.ReportMetric(float64(b.N*benchRecords)/b.Elapsed().Seconds(), "records/s")
}

// BenchmarkSubmit parses, seals, journals and durably anchors, without detection.
func BenchmarkSubmit(b *testing.B) {
	w := newWorld(b)
	content, opts := eightEntities()
	for i := 0; b.Loop(); i++ {
		s, err := w.owner.Submit(b.Context(), document("table.csv", content), w.dest(fmt.Sprint(i)), opts)
		require.NoError(b, err)
		require.Equal(b, 8*benchRecords, s.Entities)
	}
	reportRate(b)
}

func BenchmarkOpen(b *testing.B) {
	w := newWorld(b)
	content, opts := eightEntities()
	sealed := w.submit("table.csv", content, opts)
	for b.Loop() {
		o, err := w.owner.Open(b.Context(), bytes.NewReader(sealed), client.OpenOptions{})
		require.NoError(b, err)
		_, err = o.WriteDocument(b.Context(), io.Discard)
		require.NoError(b, err)
	}
	reportRate(b)
}

func BenchmarkVerify(b *testing.B) {
	w := newWorld(b)
	content, opts := eightEntities()
	sealed := w.submit("table.csv", content, opts)
	for b.Loop() {
		_, err := w.owner.Verify(b.Context(), bytes.NewReader(sealed))
		require.NoError(b, err)
	}
	reportRate(b)
}
