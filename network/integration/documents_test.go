package integration

import (
	"bytes"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/chaincode"
	"sealbook/client"
	"sealbook/model"
	"sealbook/network"
	"sealbook/network/conformance"
)

// columns are the types of the eight entities of each row.
var columns = []string{"PERSON", "ORGANIZATION", "ADDRESS", "MONEY", "IBAN_CODE", "DATE_TIME", "DOCUMENT_NUMBER", "QUANTITY"}

// A table is a CSV file of random values, which no compression can hide from a search.
type table struct {
	rows    [][]string
	content []byte
	// sealed is where the sealed file goes, and id is known once it is there.
	sealed string
	id     client.DocumentID
}

func newTable(dir string, rows int) *table {
	d := &table{sealed: filepath.Join(dir, rand.Text()+".sealed"), content: []byte("a,b,c,d,e,f,g,h\n")}
	for range rows {
		var row []string
		for range columns {
			row = append(row, rand.Text()[:20])
		}
		d.rows = append(d.rows, row)
		d.content = append(append(d.content, strings.Join(row, ",")...), '\n')
	}
	return d
}

// byColumn stands in for the detector.
func byColumn(record int, fields []model.Field) []model.Entity {
	if record == 0 {
		return nil
	}
	entities := make([]model.Entity, len(fields))
	for i, field := range fields {
		entities[i] = model.Entity{Type: columns[i], Field: i, End: len(field.Text)}
	}
	return entities
}

var parties = []client.Party{{Org: "org2", Role: "buyer"}}

func (d *table) submit(ctx context.Context, c *client.Client) error {
	document := client.Document{Name: "table.csv", Content: bytes.NewReader(d.content)}
	submission, err := c.Submit(ctx, document, d.sealed, client.SubmitOptions{Parties: parties, Find: byColumn})
	if err == nil {
		d.id = submission.Document
	}
	return err
}

func submitTable(t testing.TB, c *client.Client, rows int) *table {
	d := newTable(t.TempDir(), rows)
	require.NoError(t, d.submit(t.Context(), c))
	return d
}

func (d *table) reader(t testing.TB) *bytes.Reader { return bytes.NewReader(readFile(t, d.sealed)) }

// open returns the records that c may see, as the file had them.
func (d *table) open(ctx context.Context, c *client.Client) (content []byte, err error) {
	sealed, err := os.ReadFile(d.sealed)
	if err != nil {
		return nil, err
	}
	opening, err := c.Open(ctx, bytes.NewReader(sealed), client.OpenOptions{Purpose: "audit of " + d.id.ID})
	if err != nil {
		return nil, err
	}
	for record, err := range opening.Records(ctx) {
		if err != nil {
			return nil, err
		}
		content = record.AppendBytes(content)
	}
	return content, nil
}

func (d *table) requireOpens(t testing.TB, c *client.Client) {
	content, err := d.open(t.Context(), c)
	require.NoError(t, err)
	require.True(t, bytes.Equal(d.content, content), "%s opens to other bytes", d.id)
}

// A bareBatch is a document of one batch, for tests that call the contract themselves.
type bareBatch struct{ *conformance.Document }

func (n *testNetwork) newBatch(t testing.TB, owner string) bareBatch {
	keyring, err := n.Home().Keyring(owner)
	require.NoError(t, err)
	d, err := conformance.NewDocument(owner, keyring, 1, 2, parties...)
	require.NoError(t, err)
	return bareBatch{d}
}

func (b bareBatch) commit(t testing.TB, contract *network.Contract) bareBatch {
	_, err := b.Submit(t.Context(), contract)
	require.NoError(t, err)
	return b
}

func (b bareBatch) request(t testing.TB) (chaincode.Request, *chaincode.ReaderKey) {
	key, err := chaincode.NewReaderKey()
	require.NoError(t, err)
	return chaincode.Request{Document: b.ID, Types: []string{"MONEY"}, PublicKey: key.Public()}, key
}

// unique returns a name that no earlier run of a test has used on the shared network.
func unique(prefix string) string { return prefix + strings.ToLower(rand.Text()[:8]) }
