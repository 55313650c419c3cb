package embedded_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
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
)

// files returns the content of the store's files.
func (b *bench) files() map[string][]byte {
	entries, err := os.ReadDir(b.path())
	require.NoError(b, err)
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()], err = os.ReadFile(b.path(entry.Name()))
		require.NoError(b, err)
	}
	return files
}

// recoverable reports whether the home's wrapping key gets a record's seed out of any bytes of the store.
func (b *bench) recoverable(d *conformance.Document, record int) bool {
	keyring, err := b.home.Keyring(d.ID.Owner)
	require.NoError(b, err)
	// Every generation of a deposit has the same length, and starts with the same version and key id.
	wrapped := d.Deposits[0].Wrapped
	for _, data := range b.files() {
		for {
			at := bytes.Index(data, wrapped[:9])
			if at < 0 {
				break
			}
			seeds, err := keyring.Unwrap(d.Batch(0), data[at:min(at+len(wrapped), len(data))])
			if err == nil && bytes.Contains(seeds.Seeds, d.Seed(record)) {
				return true
			}
			data = data[at+1:]
		}
	}
	return false
}

func TestErasedSeedLeavesTheDisk(t *testing.T) {
	b := newBench(t)
	owner, d := b.as("admin@org1"), b.submitted("org1", 1, 4)
	require.True(t, b.recoverable(d, 2))
	require.NoError(t, owner.Erase(t.Context(), d.Batch(0), []int{2}))
	assert.False(t, b.recoverable(d, 2))

	_, _, err := owner.Ledger().Submit(t.Context(), network.NewCall("org1", "Erase", d.Batch(0), []int{3}).WithMajority())
	require.NoError(t, err)
	require.NoError(t, owner.Ledger().(*embedded.Ledger).SubmitAndDie(t.Context(), network.NewCall("org1", "Shred", d.Batch(0), []int{3})))
	require.True(t, b.recoverable(d, 3))
	require.NoError(t, owner.Erase(t.Context(), d.Batch(0), []int{3}))
	assert.False(t, b.recoverable(d, 3), "repeating an erasure that was killed finishes it")
	b.requireReadable(d)

	require.NoError(t, owner.Erase(t.Context(), d.Batch(0), nil))
	assert.False(t, b.recoverable(d, 1))
}

func TestDamagedStoreIsReportedAndLeftAlone(t *testing.T) {
	b := newBench(t)
	owner, d := b.as("admin@org1"), b.submitted("org1", 2, 50)
	sound, page := b.files(), os.Getpagesize()
	index, values := sound["ledger.db"], sound["values.dat"]
	for name, damage := range map[string]struct {
		file string
		data []byte
	}{
		"no index":         {"ledger.db", nil},
		"empty index":      {"ledger.db", []byte{}},
		"half a page":      {"ledger.db", index[:page/2]},
		"only meta pages":  {"ledger.db", index[:2*page]},
		"a few pages":      {"ledger.db", index[:4*page]},
		"overwritten tree": {"ledger.db", append(index[:2*page:2*page], bytes.Repeat([]byte{0xff}, len(index)-2*page)...)},
		"no values":        {"values.dat", nil},
		"short values":     {"values.dat", values[:len(values)-1]},
	} {
		require.NoError(t, os.Remove(b.path(damage.file)))
		if damage.data != nil {
			require.NoError(t, os.WriteFile(b.path(damage.file), damage.data, 0o600))
		}
		before := b.files()
		for _, err := range []error{
			errOf(owner.Status(t.Context(), d.ID, 0, 1)),
			errOf(b.draft("org1", 1, 1).Submit(t.Context(), owner)),
			errOf(b.home.EnsureOrg("org4")),
		} {
			assert.ErrorIs(t, err, embedded.ErrDamaged, name)
			assert.ErrorContains(t, err, damage.file, name)
		}
		assert.Equal(t, before, b.files(), name)
		require.NoError(t, os.WriteFile(b.path(damage.file), sound[damage.file], 0o600))
	}
	b.requireReadable(d)

	values = b.files()["values.dat"]
	values[bytes.Index(values, d.Batches[1].Hashes)] ^= 1
	require.NoError(t, os.WriteFile(b.path("values.dat"), values, 0o600))
	assert.ErrorIs(t, errOf(owner.Hashes(t.Context(), d.Batch(1))), embedded.ErrDamaged)
}

func TestWaitingForTheLockEndsWithTheContext(t *testing.T) {
	b := newBench(t)
	owner, d := b.as("admin@org1"), b.draft("org1", 1, 1)
	require.NoError(t, embedded.Freeze(t.Context(), b.path(), func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		assert.ErrorIs(t, owner.Deposit(ctx, d.Deposits), context.DeadlineExceeded)
		return nil
	}))
	require.NoError(t, errOf(d.Submit(t.Context(), owner)))
}

// childHome names, in the environment, the home in which this binary submits instead of testing.
const childHome = "SEALBOOK_TEST_SUBMIT_IN"

func TestMain(m *testing.M) {
	if dir := os.Getenv(childHome); dir != "" {
		fmt.Fprintln(os.Stderr, submitForever(dir, os.Args[1]))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// submitForever anchors documents and erases a record of each, and prints the id of each that is acknowledged.
func submitForever(dir, batchSize string) error {
	records, err := strconv.Atoi(batchSize)
	if err != nil {
		return err
	}
	ctx := context.Background()
	h, err := home.Open(dir)
	if err != nil {
		return err
	}
	id, err := h.Identity("")
	if err != nil {
		return err
	}
	keyring, err := h.Keyring(id.Org())
	if err != nil {
		return err
	}
	contract, err := h.Connect(ctx, id)
	for err == nil {
		d, _ := conformance.NewDocument(id.Org(), keyring, 2, records)
		if _, err = d.Submit(ctx, contract); err != nil {
			break
		}
		if err = contract.Erase(ctx, d.Batch(0), []int{2}); err == nil {
			fmt.Println(d.ID.ID)
		}
	}
	return err
}

// requireAcknowledged checks documents that a submitter printed.
func (b *bench) requireAcknowledged(ids []string) {
	require.NotEmpty(b, ids)
	for _, id := range ids {
		d := &conformance.Document{ID: chaincode.DocumentID{Owner: "org1", ID: id}}
		keys, err := b.reader("admin@org1", d).Release(b.Context(), 0)
		require.NoError(b, err)
		require.Equal(b, []int{2}, keys.Erased)
		require.NoError(b, errOf(b.as("admin@org1").Hashes(b.Context(), d.Batch(1))))
	}
}

// The processes also race to make the home.
func TestKilledProcessesLoseNothingAcknowledged(t *testing.T) {
	dir := t.TempDir()
	var (
		group   errgroup.Group
		printed [3][]string
	)
	for i := range printed {
		group.Go(func() error {
			for range 4 {
				cmd, stderr := exec.Command(os.Args[0], "20"), new(strings.Builder)
				cmd.Env, cmd.Stderr = append(os.Environ(), childHome+"="+dir), stderr
				stdout, _ := cmd.StdoutPipe()
				if err := cmd.Start(); err != nil {
					return err
				}
				lines := bufio.NewScanner(stdout)
				for first := true; lines.Scan(); first = false {
					if printed[i] = append(printed[i], lines.Text()); first {
						time.AfterFunc(rand.N(20*time.Millisecond), func() { cmd.Process.Kill() })
					}
				}
				if cmd.Wait(); stderr.Len() > 0 {
					return errors.New(stderr.String())
				}
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())
	h, err := home.Open(dir)
	require.NoError(t, err)
	for _, ids := range printed {
		(&bench{TB: t, home: h, contract: chaincode.NewInProcess}).requireAcknowledged(ids)
	}
}
