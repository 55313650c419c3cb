package home_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/network/home"
)

func TestConcurrentRotationsLoseNoKey(t *testing.T) {
	h, err := home.Open(t.TempDir())
	require.NoError(t, err)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			_, err := h.RotateKeyring("org1")
			assert.NoError(t, err)
		})
	}
	group.Wait()
	_, err = h.CreateKeyring("org1")
	assert.ErrorIs(t, err, fs.ErrExist)
	keyring, err := h.Keyring("org1")
	require.NoError(t, err)
	assert.Len(t, keyring.IDs(), 9)
}

func TestRestoreKeyring(t *testing.T) {
	h, err := home.Open(t.TempDir())
	require.NoError(t, err)
	old, err := h.Keyring("org1")
	require.NoError(t, err)
	rotated := old.Rotate()

	restored, err := h.RestoreKeyring("org1", rotated)
	require.NoError(t, err)
	assert.Equal(t, rotated.IDs(), restored.IDs(), "another client's rotation takes effect")

	restored, err = h.RestoreKeyring("org1", old)
	require.NoError(t, err)
	assert.Equal(t, rotated.IDs(), restored.IDs(), "an old backup undoes nothing")

	require.NoError(t, os.WriteFile(h.KeyringPath("org1"), []byte("damaged"), 0o600))
	restored, err = h.RestoreKeyring("org1", old)
	require.NoError(t, err)
	assert.Equal(t, old.IDs(), restored.IDs())
	kept, err := filepath.Glob(h.KeyringPath("org1") + ".unreadable-*")
	require.NoError(t, err)
	assert.Len(t, kept, 1)
}
