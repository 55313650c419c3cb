package token_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/server/token"
)

func TestLifeOfAToken(t *testing.T) {
	home := t.TempDir()
	store := token.In(home)
	secret, info, err := store.Create("clerk@org1", "erp", 0)
	require.NoError(t, err)
	expired, _, err := store.Create("clerk@org1", "", -time.Second)
	require.NoError(t, err)

	identity, err := store.Identity(secret)
	require.NoError(t, err)
	assert.Equal(t, "clerk@org1", identity)
	for _, wrong := range []string{expired, token.New(), info.ID, ""} {
		_, err = store.Identity(wrong)
		assert.ErrorIs(t, err, token.ErrUnknown)
	}

	paths, err := filepath.Glob(filepath.Join(home, "tokens", "*"))
	require.NoError(t, err)
	require.Len(t, paths, 2)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.NotContains(t, path+string(data), secret)
	}

	assert.Error(t, store.Revoke(""))
	require.NoError(t, store.Revoke(info.ID))
	_, err = store.Identity(secret)
	assert.ErrorIs(t, err, token.ErrUnknown)
	left, err := store.List()
	require.NoError(t, err)
	assert.Len(t, left, 1)
}
