package home_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"sealbook/chaincode"
	"sealbook/network"
	"sealbook/network/conformance"
	"sealbook/network/embedded"
	"sealbook/network/home"
	"sealbook/network/identity"
)

func errOf[T any](_ T, err error) error { return err }

func newHome(t *testing.T) *home.Home {
	h, err := home.Open(filepath.Join(t.TempDir(), "home"))
	require.NoError(t, err)
	return h
}

func connect(t *testing.T, h *home.Home, name string) (*network.Contract, error) {
	id, err := h.Identity(name)
	require.NoError(t, err)
	return h.Connect(t.Context(), id)
}

// granted anchors a document, and has an identity of org1 request it.
func granted(t *testing.T, h *home.Home, name string) (*conformance.Document, *conformance.Reader) {
	contract, err := connect(t, h, name)
	require.NoError(t, err)
	keyring, err := h.Keyring("org1")
	require.NoError(t, err)
	d, err := conformance.NewDocument("org1", keyring, 1, 2)
	require.NoError(t, err)
	require.NoError(t, errOf(d.Submit(t.Context(), contract)))
	reader, err := d.Request(t.Context(), contract)
	require.NoError(t, err)
	return d, reader
}

func TestFirstUseCanBeRacedAndIsPrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "home")
	var (
		group errgroup.Group
		ids   [4]*identity.Identity
	)
	for i := range ids {
		group.Go(func() error {
			h, err := home.Open(dir)
			if err == nil {
				ids[i], err = h.Identity("")
			}
			return err
		})
	}
	require.NoError(t, group.Wait())
	for _, id := range ids {
		assert.Equal(t, "admin@org1", id.Name())
		assert.Equal(t, ids[0].Certificate(), id.Certificate())
	}
	require.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		assert.True(t, runtime.GOOS == "windows" || info.Mode().Perm()&0o077 == 0, path)
		return err
	}))
}

func TestAddIdentity(t *testing.T) {
	h := newHome(t)
	added, err := h.AddIdentity("张伟@Haul-Co", map[string]string{"team": "claims"})
	require.NoError(t, err)
	loaded, err := h.Identity("张伟@Haul-Co")
	require.NoError(t, err)
	assert.Equal(t, added.Principal(), loaded.Principal())
	assert.Equal(t, map[string]string{"team": "claims"}, loaded.Principal().Attributes)
	assert.False(t, loaded.Principal().Admin)

	all, err := h.Identities()
	require.NoError(t, err)
	assert.Equal(t, "[admin@Haul-Co 张伟@Haul-Co admin@org1]", fmt.Sprint(all))
	assert.True(t, all[0].Principal().Admin)

	assert.ErrorIs(t, errOf(h.AddIdentity("张伟@Haul-Co", nil)), home.ErrIdentityExists)
	assert.ErrorContains(t, errOf(h.AddIdentity("ann@ORG1", nil)), "letter case")
	assert.ErrorContains(t, errOf(h.AddIdentity("Admin@org1", nil)), "letter case")
	assert.ErrorIs(t, errOf(h.Identity("ann@org1")), home.ErrNoIdentity)
	for _, name := range []string{"ann", "@org1", "ann@", "../ann@org1", "ann@..", "ann@org1/x", "a b@org1", "ann@org1@org2"} {
		assert.ErrorIs(t, errOf(h.AddIdentity(name, nil)), home.ErrBadName, name)
	}
}

func TestExpiredCertificateIsRenewed(t *testing.T) {
	h := newHome(t)
	id, err := h.AddIdentity("ann@org1", map[string]string{"team": "claims"})
	require.NoError(t, err)
	_, reader := granted(t, h, "ann@org1")
	ca, err := h.CA("org1")
	require.NoError(t, err)
	expired, err := ca.Renew(id, time.Now().Add(-time.Minute))
	require.NoError(t, err)
	require.NoError(t, expired.WriteMSP(h.MSPDir(id)))

	_, err = connect(t, h, "ann@org1")
	assert.ErrorIs(t, err, identity.ErrExpired)
	assert.ErrorContains(t, err, "sealbook identity renew ann@org1")

	renewed, err := h.RenewIdentity("ann@org1")
	require.NoError(t, err)
	assert.Equal(t, id.Principal(), renewed.Principal())
	reader.Contract, err = connect(t, h, "ann@org1")
	require.NoError(t, err)
	assert.NoError(t, errOf(reader.Release(t.Context(), 0)), "a grant outlives the renewal")
}

func TestLostWrappingKeyIsNotReplaced(t *testing.T) {
	h := newHome(t)
	d, reader := granted(t, h, "")
	path := h.KeyringPath("org1")
	require.NoError(t, os.Rename(path, path+".away"))

	require.NoError(t, errOf(home.Open(h.Root())))
	require.NoError(t, errOf(h.AddIdentity("ann@org1", nil)))
	assert.NoFileExists(t, path)
	_, err := reader.Release(t.Context(), 0)
	assert.ErrorIs(t, err, chaincode.ErrWrappingKey)
	assert.ErrorContains(t, err, path)
	assert.NoError(t, errOf(reader.Contract.Receipt(t.Context(), d.ID, 0, 1)), "verifying needs no key")

	require.NoError(t, os.Rename(path+".away", path))
	assert.NoError(t, errOf(reader.Release(t.Context(), 0)))
}

func TestLostStoreIsNotReplaced(t *testing.T) {
	h := newHome(t)
	require.NoError(t, os.RemoveAll(filepath.Join(h.Dir(), "store")))
	require.NoError(t, errOf(home.Open(h.Root())))
	assert.ErrorIs(t, errOf(connect(t, h, "")), embedded.ErrDamaged)
}

func TestForeignIdentityIsNoMember(t *testing.T) {
	foreign, err := newHome(t).Identity("")
	require.NoError(t, err)
	assert.ErrorContains(t, errOf(newHome(t).Connect(t.Context(), foreign)), "trusted CA of org1")
}

func TestForeignConfigIsLeftAlone(t *testing.T) {
	for content, reason := range map[string]string{`{"theme":"dark"}`: "not Sealbook's", `{"version":2}`: "newer Sealbook"} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, home.ConfigFile), []byte(content), 0o600))
		assert.ErrorContains(t, errOf(home.Open(dir)), reason)
		assert.NoDirExists(t, filepath.Join(dir, "embedded"))
	}
}
