package client_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/client"
	"sealbook/model"
	"sealbook/network/home"
)

// order is a document whose entities its keys decide, so that no test here depends on the network.
const order = `{"supplier": "Fenwick Mills Ltd", "street": "9 Tanner Row", "email": "sales@fenwick.example", "price": 1250.75, "note": "zqxv"}` + "\n"

var trade = client.SubmitOptions{Parties: []client.Party{{Org: "haulco", Role: "carrier"}, {Org: "firstbank", Role: "bank"}}}

// table returns a CSV file of n rows.
func table(n int) string {
	var b strings.Builder
	b.WriteString("email,amount\n")
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&b, "buyer%d@fenwick.example,%d.50\n", i, i)
	}
	return b.String()
}

// A world is a home with its owner, admin@org1.
type world struct {
	testing.TB
	home, out string
	owner     *client.Client
}

func newWorld(t testing.TB) *world {
	w := &world{TB: t, home: filepath.Join(t.TempDir(), "home"), out: t.TempDir()}
	w.owner = w.as("org1")
	return w
}

func (w *world) as(org string) *client.Client {
	h, err := home.Open(w.home)
	require.NoError(w, err)
	_, err = h.AddIdentity("admin@"+org, nil)
	require.NoError(w, err)
	c, err := client.New(w.Context(), client.Config{Home: w.home, As: "admin@" + org})
	require.NoError(w, err)
	w.Cleanup(func() { require.NoError(w, c.Close()) })
	return c
}

func document(name, content string) client.Document {
	return client.Document{Name: name, Content: strings.NewReader(content)}
}

func (w *world) dest(name string) string { return filepath.Join(w.out, name+".sealed") }

// submit returns the sealed file.
func (w *world) submit(name, content string, opts client.SubmitOptions) []byte {
	_, err := w.owner.Submit(w.Context(), document(name, content), w.dest(name), opts)
	require.NoError(w, err)
	return w.read(w.dest(name))
}

func (w *world) read(path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(w, err)
	return data
}

// document returns what c is shown of a document whose body it may see.
func (w *world) document(c *client.Client, sealed []byte) string {
	o, err := c.Open(w.Context(), bytes.NewReader(sealed), client.OpenOptions{})
	require.NoError(w, err)
	var out strings.Builder
	_, err = o.WriteDocument(w.Context(), &out)
	require.NoError(w, err)
	return out.String()
}

// values returns the texts of the entities that c may see.
func (w *world) values(c *client.Client, sealed []byte) (texts []string) {
	o, err := c.Open(w.Context(), bytes.NewReader(sealed), client.OpenOptions{})
	require.NoError(w, err)
	for r, err := range o.Records(w.Context()) {
		require.NoError(w, err)
		for _, v := range r.Values() {
			texts = append(texts, v.Text)
		}
	}
	return texts
}

func (w *world) log(kind string) (entries []client.LogEntry) {
	for e, err := range w.owner.WholeLog(w.Context(), client.LogQuery{Kind: kind}) {
		require.NoError(w, err)
		entries = append(entries, e)
	}
	return entries
}

func (w *world) anchoredRecords() (n int) {
	for _, e := range w.log("anchor") {
		n += e.Records
	}
	return n
}

// files lists the files below a folder.
func (w *world) files(dir string) (paths []string) {
	require.NoError(w, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func findNothing(int, []model.Field) []model.Entity { return nil }
