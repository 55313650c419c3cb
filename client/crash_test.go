package client_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/client"
	"sealbook/network"
)

const (
	crashRows    = 4200 // three batches
	submitterEnv = "SEALBOOK_TEST_SUBMIT_TO"
)

// TestMain lets the test binary stand in for a submitter that can be killed.
func TestMain(m *testing.M) {
	dest := os.Getenv(submitterEnv)
	if dest == "" {
		os.Exit(m.Run())
	}
	c, err := client.New(context.Background(), client.Config{})
	if err == nil {
		_, err = c.Submit(context.Background(), document("table.csv", table(crashRows)), dest, trade)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func submitter(home, dest string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), "SEALBOOK_HOME="+home, submitterEnv+"="+dest), os.Stderr
	return cmd
}

func TestAKilledSubmitLosesAndDuplicatesNothing(t *testing.T) {
	w := newWorld(t)
	start := time.Now()
	require.NoError(t, submitter(w.home, w.dest("timed")).Run())
	life := time.Since(start)

	const rounds = 8
	rng := rand.New(rand.NewPCG(7, 7))
	for round := range rounds {
		dest := w.dest(fmt.Sprint(round))
		for range 2 {
			victim := submitter(w.home, dest)
			require.NoError(t, victim.Start())
			time.Sleep(time.Duration(float64(life) * (0.3 + 0.7*rng.Float64())))
			_, _ = victim.Process.Kill(), victim.Wait()
		}
		require.NoError(t, submitter(w.home, dest).Run())
		require.True(t, table(crashRows) == w.document(w.owner, w.read(dest)))
	}
	assert.Equal(t, (rounds+1)*crashRows, w.anchoredRecords())
	assert.Len(t, w.files(w.out), rounds+1)
	assert.Empty(t, w.files(filepath.Join(w.owner.Home(), "journal")))
}

func TestWhatAKilledSubmitLeftIsSweptUnlessItMustBeFinished(t *testing.T) {
	w := newWorld(t)
	journal := filepath.Join(w.owner.Home(), "journal")
	require.NoError(t, os.MkdirAll(journal, 0o700))
	yesterday := time.Now().Add(-24 * time.Hour)
	for _, name := range []string{"waste.lock", "waste.sealed", "waste.batches", "pending.lock", "pending.sealed", "pending.json", "slow.lock", "slow.sealed"} {
		require.NoError(t, os.WriteFile(filepath.Join(journal, name), nil, 0o600))
		require.NoError(t, os.Chtimes(filepath.Join(journal, name), yesterday, yesterday))
	}
	running := flock.New(filepath.Join(journal, "slow.lock"))
	require.NoError(t, running.Lock())
	defer running.Close()

	w.submit("order.json", order, trade)
	var left []string
	for _, path := range w.files(journal) {
		left = append(left, filepath.Base(path))
	}
	assert.ElementsMatch(t, []string{"pending.sealed", "pending.json", "slow.lock", "slow.sealed"}, left)
}

func TestProcessesShareANewHome(t *testing.T) {
	w := &world{TB: t, home: filepath.Join(t.TempDir(), "home"), out: t.TempDir()}
	var running []*exec.Cmd
	for _, name := range []string{"a", "a", "b"} {
		cmd := submitter(w.home, w.dest(name))
		require.NoError(t, cmd.Start())
		running = append(running, cmd)
	}
	for _, cmd := range running {
		assert.NoError(t, cmd.Wait())
	}
	w.owner = w.as("org1")
	assert.Equal(t, 2*crashRows, w.anchoredRecords())
}

var errCut = errors.New("the line was cut")

// A cutLedger fails every call from the given one on. That one may still take effect.
type cutLedger struct {
	network.Ledger
	callsLeft atomic.Int32
	delivered bool
}

func (l *cutLedger) Submit(ctx context.Context, call network.Call) ([]byte, network.Commit, error) {
	left := l.callsLeft.Add(-1)
	if left >= 0 {
		return l.Ledger.Submit(ctx, call)
	}
	if left == -1 && l.delivered {
		_, _, _ = l.Ledger.Submit(ctx, call)
	}
	return nil, network.Commit{}, errCut
}

func (l *cutLedger) Endorse(context.Context, network.Call) (*network.Receipt, error) {
	return nil, errCut
}

func TestASubmitCutAtAnyLedgerCallIsFinishedByTheNext(t *testing.T) {
	w := newWorld(t)
	content, documents := table(2100), 0
	for calls := range int32(5) {
		for _, delivered := range []bool{false, true} {
			documents++
			dest := w.dest(fmt.Sprint(documents))
			cut := w.as("org1")
			client.WrapLedger(cut, func(l network.Ledger) network.Ledger {
				ledger := &cutLedger{Ledger: l, delivered: delivered}
				ledger.callsLeft.Store(calls)
				return ledger
			})
			_, err := cut.Submit(t.Context(), document("table.csv", content), dest, trade)
			incomplete, ok := errors.AsType[*client.IncompleteError](err)
			require.True(t, ok, err)
			require.NoFileExists(t, dest)

			s, err := w.owner.Submit(t.Context(), document("table.csv", content), dest, trade)
			require.NoError(t, err)
			assert.Equal(t, incomplete.Document, s.Document)
			require.True(t, strings.HasSuffix(w.document(w.owner, w.read(dest)), "2100.50\n"))
		}
	}
	assert.Equal(t, documents*2100, w.anchoredRecords())
}
