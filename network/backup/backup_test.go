package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"sealbook/internal/durable"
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

func TestRestoreKeepsLaterErasures(t *testing.T) {
	h, contract := open(t, t.TempDir())
	keyring, err := h.Keyring("org1")
	require.NoError(t, err)
	draft := func() *conformance.Document {
		d, err := conformance.NewDocument("org1", keyring, 2, 3)
		require.NoError(t, err)
		return d
	}
	submit := func(d *conformance.Document) {
		_, err := d.Submit(t.Context(), contract)
		require.NoError(t, err)
	}
	old, underWay := draft(), draft()
	submit(old)
	require.NoError(t, contract.Erase(t.Context(), old.Batch(1), []int{4}))
	require.NoError(t, contract.Deposit(t.Context(), underWay.Deposits))
	fingerprint := filepath.Join(string(home.Embedded), submittedDir, old.ID.ID+".json")
	require.NoError(t, durable.WriteFile(filepath.Join(h.Root(), fingerprint), nil))
	archive := write(t, h)
	submit(underWay)
	require.NoError(t, contract.Erase(t.Context(), old.Batch(0), nil))
	require.NoError(t, contract.Erase(t.Context(), old.Batch(1), []int{6}))
	require.NoError(t, contract.Erase(t.Context(), underWay.Batch(0), nil))

	dir := t.TempDir()
	summary, err := Restore(t.Context(), dir, bytes.NewReader(archive))
	require.NoError(t, err)
	assert.Equal(t, 4, summary.Erased)
	assert.NoFileExists(t, filepath.Join(dir, fingerprint))
	values, err := os.ReadFile(filepath.Join(dir, "embedded", "store", "values.dat"))
	require.NoError(t, err)
	assert.False(t, bytes.Contains(values, old.Deposits[0].Wrapped))
	assert.False(t, bytes.Contains(values, underWay.Deposits[0].Wrapped))
	assert.True(t, bytes.Contains(values, underWay.Deposits[1].Wrapped))

	_, restored := open(t, dir)
	reader, err := old.Request(t.Context(), restored)
	require.NoError(t, err)
	keys, err := reader.Release(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, []int{4, 6}, keys.Erased)
	assert.Equal(t, old.Keys(5, conformance.Types()...), keys.Record(5))
}

func TestEncryptedBackup(t *testing.T) {
	h, _ := open(t, t.TempDir())
	// Encrypt takes a second, on purpose. The command's test covers it.
	recipient, err := age.NewScryptRecipient("right")
	require.NoError(t, err)
	recipient.SetWorkFactor(1)
	var file bytes.Buffer
	sealed, err := age.Encrypt(&file, recipient)
	require.NoError(t, err)
	_, err = Write(t.Context(), h, sealed)
	require.NoError(t, errors.Join(err, sealed.Close()))

	restore := func(file []byte, passphrase string) error {
		_, err := RestoreWith(t.Context(), t.TempDir(), bytes.NewReader(file), RestoreOptions{Passphrase: passphrase})
		return err
	}
	assert.NoError(t, restore(file.Bytes(), "right"))
	assert.ErrorIs(t, restore(file.Bytes(), ""), ErrEncrypted)
	assert.ErrorIs(t, restore(file.Bytes(), "wrong"), ErrPassphrase)
	assert.ErrorIs(t, restore(file.Bytes()[:file.Len()-1], "right"), ErrDamaged)
	assert.ErrorIs(t, restore(file.Bytes()[:40], "right"), ErrDamaged)
}

func tarOf(t testing.TB, headers ...tar.Header) []byte {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, header := range headers {
		require.NoError(t, archive.WriteHeader(&header))
		_, err := archive.Write(make([]byte, header.Size))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.Bytes()
}

func zipped(t testing.TB, data []byte) []byte {
	var out bytes.Buffer
	zip, _ := gzip.NewWriterLevel(&out, gzip.NoCompression)
	zip.Comment = formatName
	_, err := zip.Write(data)
	require.NoError(t, errors.Join(err, zip.Close()))
	return out.Bytes()
}

func archiveOf(t testing.TB, headers ...tar.Header) []byte { return zipped(t, tarOf(t, headers...)) }

func TestSparseFileIsRefused(t *testing.T) {
	// The tar package does not write these records, so they go in under another name.
	records := map[string]string{"GNU_sparse.map": "0,0", "GNU_sparse.numblocks": "1", "GNU_sparse.size": "1000000"}
	archive := bytes.ReplaceAll(tarOf(t, tar.Header{Name: home.ConfigFile, PAXRecords: records}), []byte("GNU_"), []byte("GNU."))
	_, err := Restore(t.Context(), t.TempDir(), bytes.NewReader(zipped(t, archive)))
	assert.ErrorIs(t, err, ErrDamaged)
}

// FuzzRestore checks that a restore leaves nothing, or private files within its
// folder. Checksums stop most changes to a backup, so it also zips what it is given.
func FuzzRestore(f *testing.F) {
	plain := tarOf(f,
		tar.Header{Name: home.ConfigFile, Size: 2},
		tar.Header{Name: "embedded/", Typeflag: tar.TypeDir},
		// A name that is not ASCII goes into an extended header, which has no checksum.
		tar.Header{Name: "embedded/张伟/", Typeflag: tar.TypeDir},
		tar.Header{Name: "embedded/张伟/key", Size: 3, Mode: 0o777},
	)
	f.Add(plain, true)
	f.Add(zipped(f, plain), false)
	f.Add([]byte(ageMagic+"v1\n-> X25519 AAAA\nAAAA\n--- "+strings.Repeat("A", 43)+"\n"), false)
	later, err := home.Open(f.TempDir())
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, data []byte, zip bool) {
		if zip {
			data = zipped(t, data)
		}
		parent := t.TempDir()
		dir := filepath.Join(parent, "home")
		_, refused := RestoreWith(t.Context(), dir, bytes.NewReader(data), RestoreOptions{Passphrase: "any", ErasuresFrom: later.Root()})
		require.NoError(t, fs.WalkDir(os.DirFS(parent), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || name == "." || name == "home" {
				return err
			}
			require.NoError(t, refused, "%q is left", name)
			require.True(t, strings.HasPrefix(name, "home/") && belongs(strings.TrimPrefix(name, "home/")), name)
			info, err := entry.Info()
			require.NoError(t, err)
			require.True(t, runtime.GOOS == "windows" || info.Mode()&^fs.ModeDir&^0o700 == 0, "%q has mode %v", name, info.Mode())
			return nil
		}))
		if refused == nil {
			require.FileExists(t, filepath.Join(dir, home.ConfigFile))
		}
	})
}

func TestBadBackupRestoresNothing(t *testing.T) {
	h, _ := open(t, t.TempDir())
	sound, config := write(t, h), tar.Header{Name: home.ConfigFile}
	wrongSum := bytes.Clone(sound)
	wrongSum[len(wrongSum)-6] ^= 1
	for name, archive := range map[string][]byte{
		"half":               sound[:len(sound)/2],
		"all but a byte":     sound[:len(sound)-1],
		"a wrong sum":        wrongSum,
		"no config":          archiveOf(t),
		"a way out":          archiveOf(t, config, tar.Header{Name: "embedded/../../escaped"}),
		"a file twice":       archiveOf(t, config, config),
		"no folder":          archiveOf(t, config, tar.Header{Name: "embedded/store"}),
		"a folder as config": archiveOf(t, tar.Header{Name: home.ConfigFile + "/", Typeflag: tar.TypeDir}),
		"a link":             archiveOf(t, config, tar.Header{Name: "embedded", Typeflag: tar.TypeSymlink, Linkname: ".."}),
	} {
		dir := t.TempDir()
		_, err := Restore(t.Context(), dir, bytes.NewReader(archive))
		assert.ErrorIs(t, err, ErrDamaged, name)
		left, _ := os.ReadDir(dir)
		assert.Empty(t, left, name)
	}
}
