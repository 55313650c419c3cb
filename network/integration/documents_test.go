package integration

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/chaincode"
	"sealbook/client"
	"sealbook/model"
	"sealbook/network"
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

// A bareBatch is two records' worth of seeds with an anchor, for tests that call the contract themselves.
type bareBatch struct {
	deposits []network.Deposit
	batches  []network.Batch
	id       chaincode.BatchID
}

func (n *testNetwork) newBatch(t testing.TB, owner string) bareBatch {
	id := chaincode.BatchID{Document: chaincode.DocumentID{Owner: owner, ID: hex.EncodeToString(random(16))}}
	keyring, err := n.Home().Keyring(owner)
	require.NoError(t, err)
	wrapped, err := keyring.Wrap(id, chaincode.Seeds{Types: []string{"MONEY"}, Seeds: random(2 * chaincode.SeedSize)})
	require.NoError(t, err)
	hashes := random(2 * chaincode.HashSize)
	digest := sha256.Sum256(hashes)
	anchor := chaincode.Anchor{Batch: id, Batches: 1, First: 1, Records: 2, Entities: 2, HashesDigest: digest[:], Root: random(32), Parties: parties}
	return bareBatch{[]network.Deposit{{Batch: id, Wrapped: wrapped}}, []network.Batch{{Anchor: anchor, Hashes: hashes}}, id}
}

func (b bareBatch) commit(t testing.TB, contract *network.Contract) bareBatch {
	require.NoError(t, contract.Deposit(t.Context(), b.deposits))
	_, err := contract.Anchor(t.Context(), b.batches)
	require.NoError(t, err)
	return b
}

func (b bareBatch) request(t testing.TB) (chaincode.Request, *chaincode.ReaderKey) {
	key, err := chaincode.NewReaderKey()
	require.NoError(t, err)
	return chaincode.Request{Document: b.id.Document, Types: []string{"MONEY"}, PublicKey: key.Public()}, key
}

func random(size int) []byte {
	data := make([]byte, size)
	rand.Read(data)
	return data
}
