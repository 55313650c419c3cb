package integration

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gateway "github.com/hyperledger/fabric-gateway/pkg/client"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"sealbook/chaincode"
	"sealbook/client"
	"sealbook/network/localnet"
)

// A load submits tables until it is stopped. Like a user, it repeats a
// submission that fails.
type load struct {
	stopping atomic.Bool
	workers  errgroup.Group

	mu           sync.Mutex
	acknowledged []*table
	failures     []error
}

func startLoad(t *testing.T, c *client.Client) *load {
	const workers, rows = 4, 50
	l, dir := new(load), t.TempDir()
	for range workers {
		l.workers.Go(func() error {
			for !l.stopping.Load() {
				for d := newTable(dir, rows); !l.note(d, d.submit(t.Context(), c)); time.Sleep(tick) {
					if t.Context().Err() != nil {
						return nil
					}
				}
			}
			return nil
		})
	}
	t.Cleanup(l.stop)
	return l
}

func (l *load) note(d *table, err error) (done bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.failures = append(l.failures, err)
	} else {
		l.acknowledged = append(l.acknowledged, d)
	}
	return err == nil
}

func (l *load) counts() (acknowledged, failed int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.acknowledged), len(l.failures)
}

// requireProgress waits for more documents than can have been under way.
func (l *load) requireProgress(t *testing.T, when string) {
	before, _ := l.counts()
	start := time.Now()
	require.Eventually(t, func() bool { now, _ := l.counts(); return now >= before+8 }, eventually, tick, "no progress %s", when)
	t.Logf("8 documents in %v %s", time.Since(start).Round(time.Millisecond), when)
}

func (l *load) stop() {
	l.stopping.Store(true)
	l.workers.Wait()
}

func TestCrashesUnderLoad(t *testing.T) {
	n := ownNetwork(t, localnet.Options{Orderers: 3, Peers: 2})
	owner, buyer := n.client(t, "admin@org1"), n.client(t, "admin@org2")
	follower := follow(t, owner)
	l := startLoad(t, owner)
	l.requireProgress(t, "at first")

	for _, victim := range []func() string{
		func() string { return "peer0.org1" },
		func() string { return n.raftLeader(t) },
		func() string { return "chaincode.org2" },
	} {
		name := victim()
		n.kill(t, name)
		l.requireProgress(t, "without "+name)
		n.restart(t)
		l.requireProgress(t, "after the return of "+name)
	}
	_, failed := l.counts()
	t.Logf("%d submissions failed while a spare node was down: %v", failed, errors.Join(l.failures[:failed]...))

	n.kill(t, "chaincode.org1")
	require.Eventually(t, func() bool { _, now := l.counts(); return now > failed }, eventually, tick)
	n.restart(t)
	l.requireProgress(t, "after the return of the owner's chaincode server")
	l.stop()
	for _, err := range l.failures {
		assert.ErrorIs(t, err, client.ErrUnreachable)
	}

	documents := append(l.acknowledged, n.submitWithKills(t, owner))
	t.Logf("%d documents acknowledged", len(documents))
	requireAnchoredOnce(t, follower, documents)

	// Each of the owner's peers has every deposit, also those that it was down for.
	for _, name := range []string{"peer0.org1", "peer1.org1"} {
		n.kill(t, name)
		var group errgroup.Group
		group.SetLimit(16)
		for _, d := range documents {
			group.Go(func() error { return d.check(t.Context(), buyer) })
		}
		require.NoError(t, group.Wait(), "without %s", name)
		t.Logf("all of them verify and open without %s", name)
		n.restart(t)
	}
}

// check verifies and opens a table.
func (d *table) check(ctx context.Context, c *client.Client) error {
	f, err := os.Open(d.sealed)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := c.Verify(ctx, f); err != nil {
		return err
	}
	content, err := d.open(ctx, c)
	if err == nil && string(content) != string(d.content) {
		return fmt.Errorf("%s opens to other bytes", d.id)
	}
	return err
}

var leaderChange = regexp.MustCompile(`Raft leader changed: \d+ -> (\d+)`)

func (n *testNetwork) raftLeader(t *testing.T) string {
	changes := leaderChange.FindAllStringSubmatch(n.log(t, "orderer0"), -1)
	require.NotEmpty(t, changes)
	id, err := strconv.Atoi(changes[len(changes)-1][1])
	require.NoError(t, err)
	return fmt.Sprint("orderer", id-1)
}

// follow keeps one event stream open throughout, and returns a function that
// gives the records that it has seen anchored, by document.
func follow(t *testing.T, c *client.Client) func() map[client.DocumentID]int {
	var (
		mu      sync.Mutex
		records = map[client.DocumentID]int{}
	)
	go func() {
		for event, err := range c.Events(t.Context(), client.Checkpoint{}) {
			mu.Lock()
			if err == nil && event.Kind == chaincode.KindAnchor {
				records[event.Document] += event.Records
			}
			mu.Unlock()
		}
	}()
	return func() map[client.DocumentID]int {
		mu.Lock()
		defer mu.Unlock()
		return maps.Clone(records)
	}
}

// requireAnchoredOnce fails if a document is on the ledger twice, under its own id or another.
func requireAnchoredOnce(t *testing.T, seen func() map[client.DocumentID]int, documents []*table) {
	want := map[client.DocumentID]int{}
	for _, d := range documents {
		want[d.id] = len(d.rows)
	}
	require.EventuallyWithT(t, func(c *assert.CollectT) { assert.Equal(c, want, seen()) }, eventually, tick)
}

// submitterVariable names the home in which this program, started again, submits its argument.
const submitterVariable = "SEALBOOK_TEST_SUBMITTER"

func runSubmitter() {
	home := os.Getenv(submitterVariable)
	if home == "" {
		return
	}
	d := table{sealed: os.Args[1] + ".sealed"}
	c, err := client.New(context.Background(), client.Config{Home: home})
	if err == nil {
		d.content, err = os.ReadFile(os.Args[1])
	}
	if err == nil {
		err = d.submit(context.Background(), c)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// submitWithKills submits a large table from another process, which is killed
// each time that it gets a block committed, and then finishes the work.
func (n *testNetwork) submitWithKills(t *testing.T, c *client.Client) *table {
	const kills = 2
	d, path := newTable("", 20_000), filepath.Join(t.TempDir(), "table.csv")
	d.sealed = path + ".sealed"
	require.NoError(t, os.WriteFile(path, d.content, 0o600))
	self, err := os.Executable()
	require.NoError(t, err)
	_, channel := n.gateway(t, "admin@org1", "org1")
	for i := range kills {
		cmd := exec.Command(self, path)
		cmd.Env, cmd.Stderr = append(os.Environ(), submitterVariable+"="+n.Home().Root()), os.Stderr
		next := height(t, channel)
		require.NoError(t, cmd.Start())
		take(t, 1, func(ctx context.Context) (<-chan *peer.FilteredBlock, error) {
			return channel.FilteredBlockEvents(ctx, gateway.WithStartBlock(next))
		})
		cmd.Process.Kill()
		if err := cmd.Wait(); i == 0 {
			require.Error(t, err, "one block is not enough to finish")
		}
	}
	require.NoError(t, d.submit(t.Context(), c))
	return d
}

func TestUnreachableOwner(t *testing.T) {
	n := sharedNetwork(t)
	buyer := n.client(t, "admin@org2")
	d := submitTable(t, n.client(t, "admin@org1"), 1)
	d.requireOpens(t, buyer)
	for _, name := range []string{"chaincode.org1", "peer0.org1"} {
		t.Run(name, func(t *testing.T) {
			defer n.restart(t)
			n.kill(t, name)
			start := time.Now()
			_, err := d.open(t.Context(), buyer)
			t.Logf("after %v: %v", time.Since(start).Round(time.Millisecond), err)
			assert.ErrorIs(t, err, client.ErrUnreachable)
			assert.ErrorContains(t, err, "org1 is unreachable")

			_, err = buyer.Verify(t.Context(), d.reader(t))
			assert.NoError(t, err, "verifying does not need the owner")
			submitTable(t, buyer, 1)
		})
	}
	d.requireOpens(t, buyer)
}
