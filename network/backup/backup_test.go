package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"sealbook/network"
	"sealbook/network/conformance"
	"sealbook/network/home"
)

func open(t *testing.T, dir string) (*home.Home, *network.Contract) {
	h, err := home.Open(dir)
	require.NoError(t, err)
	id, err := h.Identity("")
	require.NoError(t, err)
	contract, err := h.Connect(t.Context(), id)
	require.NoError(t, err)
	return h, contract
}

func write(t *testing.T, h *home.Home) []byte {
	var archive bytes.Buffer
	_, err := Write(t.Context(), h, &archive)
	require.NoError(t, err)
	return archive.Bytes()
}

func TestBackupOfABusyHome(t *testing.T) {
	h, contract := open(t, t.TempDir())
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	acknowledged := make(chan *conformance.Document, 1000)
	var submitter errgroup.Group
	submitter.Go(func() error {
		defer close(acknowledged)
		for {
			// A new key each time: a backup must hold the keys of all the deposits in it.
			keyring, err := h.RotateKeyring("org1")
			if err != nil {
				return err
			}
			d, _ := conformance.NewDocument("org1", keyring, 1, 100)
			if _, err := d.Submit(ctx, contract); err != nil {
				return err
			}
			acknowledged <- d
		}
	})
	var documents []*conformance.Document
	for range 3 {
		documents = append(documents, <-acknowledged)
		dir := t.TempDir()
		_, err := Restore(t.Context(), dir, bytes.NewReader(write(t, h)))
		require.NoError(t, err)
		_, restored := open(t, dir)
		for _, d := range documents {
			reader, err := d.Request(t.Context(), restored)
			require.NoError(t, err)
			keys, err := reader.Release(t.Context(), 0)
			require.NoError(t, err)
			require.Equal(t, d.Keys(100, conformance.Types()...), keys.Record(100))
		}
	}
	stop()
	assert.ErrorIs(t, submitter.Wait(), context.Canceled)
}

func TestBackupFollowsLinksAndTakesOnlyTheHome(t *testing.T) {
	h, _ := open(t, t.TempDir())
	elsewhere := filepath.Join(t.TempDir(), "orgs")
	require.NoError(t, os.Rename(filepath.Join(h.Dir(), "orgs"), elsewhere))
	if os.Symlink(elsewhere, filepath.Join(h.Dir(), "orgs")) != nil {
		t.Skip("no symbolic links here")
	}
	require.NoError(t, os.WriteFile(filepath.Join(h.Root(), "invoice.txt"), nil, 0o600))
	dir := t.TempDir()
	_, err := Restore(t.Context(), dir, bytes.NewReader(write(t, h)))
	require.NoError(t, err)
	open(t, dir)
	assert.NoFileExists(t, filepath.Join(dir, "invoice.txt"))
}

func archiveOf(t testing.TB, headers ...tar.Header) []byte {
	var out bytes.Buffer
	zip := gzip.NewWriter(&out)
	zip.Comment = formatName
	archive := tar.NewWriter(zip)
	for _, header := range headers {
		require.NoError(t, archive.WriteHeader(&header))
	}
	require.NoError(t, archive.Close())
	require.NoError(t, zip.Close())
	return out.Bytes()
}

func TestBadBackupRestoresNothing(t *testing.T) {
	h, _ := open(t, t.TempDir())
	sound, config := write(t, h), tar.Header{Name: home.ConfigFile}
	wrongSum := bytes.Clone(sound)
	wrongSum[len(wrongSum)-6] ^= 1
	for name, archive := range map[string][]byte{
		"half":           sound[:len(sound)/2],
		"all but a byte": sound[:len(sound)-1],
		"a wrong sum":    wrongSum,
		"no config":      archiveOf(t),
		"a way out":      archiveOf(t, config, tar.Header{Name: "embedded/../../escaped"}),
		"a link":         archiveOf(t, config, tar.Header{Name: "embedded", Typeflag: tar.TypeSymlink, Linkname: ".."}),
	} {
		dir := t.TempDir()
		_, err := Restore(t.Context(), dir, bytes.NewReader(archive))
		assert.ErrorIs(t, err, ErrDamaged, name)
		left, _ := os.ReadDir(dir)
		assert.Empty(t, left, name)
	}
}
