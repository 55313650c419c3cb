package client_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/client"
)

// Each test here fails when one of the promises in docs/threat-model.md is broken.
// The one about crashes is in crash_test.go.

func TestNoTextReachesTheLedgerTheHomeOrAnError(t *testing.T) {
	w := newWorld(t)
	sealed := w.submit("order.json", order, trade)
	w.values(w.as("haulco"), sealed)
	_, err := w.owner.Prove(t.Context(), bytes.NewReader(sealed), client.ProveOptions{Types: []string{"MONEY"}})
	require.NoError(t, err)
	_, err = w.owner.Find(t.Context(), bytes.NewReader(sealed), "Fenwick Mills")
	require.NoError(t, err)
	_, malformed := w.owner.Submit(t.Context(), document("bad.json", `{"supplier": Fenwick}`), w.dest("bad.json"), trade)
	require.Error(t, malformed)

	places := map[string][]byte{"the sealed file": sealed, "an error": []byte(malformed.Error())}
	for _, path := range w.files(w.home) {
		places[path] = w.read(path)
		if info, err := os.Stat(path); assert.NoError(t, err) && runtime.GOOS != "windows" {
			assert.Zero(t, info.Mode().Perm()&0o077, "%s is not private", path)
		}
	}
	for place, content := range places {
		for _, secret := range []string{"Fenwick", "fenwick", "Tanner Row", "1250.75", `"zqxv"`, "supplier"} {
			assert.False(t, bytes.Contains(content, []byte(secret)), "%s holds %s", place, secret)
		}
	}
}

func TestEqualDocumentsShareNoHash(t *testing.T) {
	w := newWorld(t)
	seen := map[string]bool{}
	for _, name := range []string{"a.jsonl", "b.jsonl"} {
		sealed := w.submit(name, order+order, client.SubmitOptions{})
		hashes, err := client.AnchoredHashes(t.Context(), w.owner, sealed)
		require.NoError(t, err)
		require.Len(t, hashes, 8*32)
		for ; len(hashes) > 0; hashes = hashes[32:] {
			require.False(t, seen[string(hashes[:32])])
			seen[string(hashes[:32])] = true
		}
	}
}

func TestWhatTheDetectorMissesStaysSealed(t *testing.T) {
	w := newWorld(t)
	opts := trade
	opts.Find = findNothing
	sealed := w.submit("order.json", order, opts)
	assert.NotContains(t, string(sealed), "Fenwick")

	o, err := w.as("haulco").Open(t.Context(), bytes.NewReader(sealed), client.OpenOptions{})
	require.NoError(t, err)
	for r, err := range o.Records(t.Context()) {
		require.NoError(t, err)
		assert.Empty(t, r.Text())
		assert.Empty(t, r.Parts())
	}
	_, err = o.WriteDocument(t.Context(), new(bytes.Buffer))
	assert.ErrorIs(t, err, client.ErrDenied)
}

func TestTheOwnerGetsEveryByteBack(t *testing.T) {
	w := newWorld(t)
	documents := map[string]string{
		"escapes.json": `{"supplier":"Caf\u00e9 \"M\u00fcller\" GmbH","price":1.5e3}`,
		"windows.csv":  "\ufeffPayments\r\n\r\nemail;amount\r\n\"a@fenwick.example\";\"1,50\"\r\n\r\n",
		"utf16.txt":    "\xff\xfea\x00@\x00b\x00.\x00o\x00r\x00g\x00 \x00\x2d\x4e",
		"header.csv":   "email,amount\n",
		"batches.csv":  table(4500),
	}
	for _, path := range w.files("../internal/document/testdata") {
		if !strings.Contains(path, "fuzz") && !strings.HasSuffix(path, ".pdf") {
			documents[path[strings.LastIndexAny(path, `/\`)+1:]] = string(w.read(path))
		}
	}
	for name, content := range documents {
		sealed := w.submit(name, content, client.SubmitOptions{})
		require.True(t, content == w.document(w.owner, sealed), name)
		_, err := w.owner.VerifyOriginal(t.Context(), bytes.NewReader(sealed), strings.NewReader(content))
		require.NoError(t, err, name)
	}
}

func TestAFlippedBitFailsVerification(t *testing.T) {
	w := newWorld(t)
	sealed := w.submit("table.csv", table(2), trade)
	proof, err := w.owner.Prove(t.Context(), bytes.NewReader(sealed), client.ProveOptions{Types: []string{"MONEY"}})
	require.NoError(t, err)
	trust, err := w.owner.Trust(t.Context())
	require.NoError(t, err)

	rng := rand.New(rand.NewPCG(5, 5))
	for _, file := range [][]byte{sealed, proof} {
		_, err := client.VerifyOffline(t.Context(), trust, bytes.NewReader(file))
		require.NoError(t, err)
		for at := 0; at < len(file); at += 1 + rng.IntN(4) {
			bad := bytes.Clone(file)
			bad[at] ^= 1 << rng.IntN(8)
			_, err := client.VerifyOffline(t.Context(), trust, bytes.NewReader(bad))
			require.ErrorIs(t, err, client.ErrNotVerified, "offline, byte %d", at)
			if rng.IntN(60) == 0 {
				_, err = w.owner.Verify(t.Context(), bytes.NewReader(bad))
				require.ErrorIs(t, err, client.ErrNotVerified, "byte %d", at)
				_, err = w.owner.Open(t.Context(), bytes.NewReader(bad), client.OpenOptions{})
				require.ErrorIs(t, err, client.ErrNotVerified, "open, byte %d", at)
			}
		}
	}
	assert.Len(t, w.log("grant"), 1, "a damaged file earns no grant")
}

func TestKeysFollowACommittedGrant(t *testing.T) {
	w := newWorld(t)
	sealed := w.submit("order.json", order, trade)

	_, err := w.as("stranger").Open(t.Context(), bytes.NewReader(sealed), client.OpenOptions{})
	require.ErrorIs(t, err, client.ErrDenied)
	assert.Empty(t, w.log("grant"))

	o, err := w.as("haulco").Open(t.Context(), bytes.NewReader(sealed), client.OpenOptions{Purpose: "plan the route"})
	require.NoError(t, err)
	grants := w.log("grant")
	require.Len(t, grants, 1)
	assert.Equal(t, []string{o.Grant, "admin@haulco", "plan the route"}, []string{grants[0].Grant, grants[0].Actor, grants[0].Purpose})

	require.NoError(t, w.owner.Revoke(t.Context(), o.Grant))
	var errs []error
	for _, err := range o.Records(t.Context()) {
		errs = append(errs, err)
	}
	require.Len(t, errs, 1)
	assert.ErrorIs(t, errs[0], client.ErrDenied)
}

func TestErasureSparesTheNeighboursAndTheHashes(t *testing.T) {
	w := newWorld(t)
	sealed := w.submit("table.csv", table(9), trade)
	proof, err := w.owner.Prove(t.Context(), bytes.NewReader(sealed), client.ProveOptions{Types: []string{"MONEY"}, Records: []int{2, 9}})
	require.NoError(t, err)
	bank := w.as("firstbank")
	_, err = bank.EraseRecords(t.Context(), bytes.NewReader(sealed), []int{1})
	require.ErrorIs(t, err, client.ErrDenied)

	var erasers sync.WaitGroup
	for n := 2; n <= 8; n++ {
		erasers.Go(func() {
			_, err := w.owner.EraseRecords(t.Context(), bytes.NewReader(sealed), []int{n})
			assert.NoError(t, err)
		})
	}
	for range 5 {
		assert.Subset(t, w.values(bank, sealed), []string{"1.50", "9.50"})
	}
	erasers.Wait()
	assert.Equal(t, "email,amount\nbuyer1@fenwick.example,1.50\nbuyer9@fenwick.example,9.50\n", w.document(w.owner, sealed))

	report, err := bank.Verify(t.Context(), bytes.NewReader(sealed))
	require.NoError(t, err)
	assert.Equal(t, "records 2-8", report.Erased.String())
	report, err = bank.Verify(t.Context(), bytes.NewReader(proof))
	require.NoError(t, err)
	assert.Equal(t, "record 2", report.Erased.String())

	_, err = w.owner.Erase(t.Context(), bytes.NewReader(sealed))
	require.NoError(t, err)
	for _, c := range []*client.Client{w.owner, bank} {
		_, err = c.Open(t.Context(), bytes.NewReader(sealed), client.OpenOptions{})
		assert.ErrorIs(t, err, client.ErrErased)
	}
}
