package server

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/client"
)

var loadTime = flag.Duration("load", 0, "run the load test for `DURATION`")

const (
	loadCallers = 16
	// loadRate is the rounds a second. Each submits, repeats that, verifies, opens and analyzes.
	loadRate = 20
)

// TestLoad runs a steady mix of requests, and then compares the ledger with what was acknowledged.
func TestLoad(t *testing.T) {
	if *loadTime == 0 {
		t.Skip("the load test runs only with -load DURATION")
	}
	s := start(t, Config{})
	invoice, err := os.ReadFile("../../testdata/invoice.txt")
	require.NoError(t, err)

	rounds := make(chan int)
	var mu sync.Mutex
	var acknowledged []string
	var refused atomic.Int64
	var callers sync.WaitGroup
	for range loadCallers {
		callers.Go(func() {
			for n := range rounds {
				document, err := s.round(n, fmt.Sprintf("%s\nOrder PO-%07d\n", invoice, n))
				if !assert.NoError(t, err) {
					refused.Add(1)
				}
				mu.Lock()
				acknowledged = append(acknowledged, document)
				mu.Unlock()
			}
		})
	}

	const samples = 10
	var heaps []uint64
	begun, total, pace := time.Now(), int(loadTime.Seconds())*loadRate/samples*samples, time.Tick(time.Second/loadRate)
	for n := 1; n <= total; n++ {
		<-pace
		if rounds <- n; n%(total/samples) == 0 {
			heaps = append(heaps, liveHeap())
			t.Logf("%4.0f s, %5d rounds: live heap %.1f MB, resident %.0f MB, %d goroutines",
				time.Since(begun).Seconds(), n, float64(heaps[len(heaps)-1])/1e6, s.metric("process_resident_memory_bytes")/1e6, runtime.NumGoroutine())
		}
	}
	close(rounds)
	callers.Wait()

	var anchored []string
	for e, err := range s.owner.WholeLog(t.Context(), client.LogQuery{Kind: "anchor"}) {
		require.NoError(t, err)
		anchored = append(anchored, e.Document.String())
	}
	t.Logf("%d documents acknowledged, %d anchored, %d rounds failed", len(acknowledged), len(anchored), refused.Load())
	assert.True(t, slices.Equal(slices.Sorted(slices.Values(acknowledged)), slices.Sorted(slices.Values(anchored))), "each is anchored once")
	// The least of a few samples leaves out the requests that happened to be under way.
	assert.Less(t, slices.Min(heaps[samples-3:]), slices.Min(heaps[1:4])+4<<20, "the heap grows")
}

// round takes one document through the service and returns its id.
func (s *service) round(n int, text string) (string, error) {
	key := header("Idempotency-Key", strconv.Itoa(n))
	var sealed, again, back strings.Builder
	h, submitting := s.transfer(&sealed, "POST /v1/submit", text, key)
	_, repeating := s.transfer(&again, "POST /v1/submit", text, key)
	_, verifying := s.transfer(io.Discard, "POST /v1/verify", sealed.String())
	_, opening := s.transfer(&back, "POST /v1/open", sealed.String())
	_, analyzing := s.transfer(io.Discard, "POST /analyze", fmt.Sprintf(`{"text": %q, "language": "en"}`, text))
	err := cmp.Or(submitting, repeating, verifying, opening, analyzing)
	if err == nil && (again.String() != sealed.String() || back.String() != text) {
		err = fmt.Errorf("document %d came back changed", n)
	}
	return h.Get("Sealbook-Document"), err
}

// transfer is [service.do] without the cost of keeping and checking the answer.
func (s *service) transfer(w io.Writer, line, body string, changes ...change) (http.Header, error) {
	response, err := s.http.Do(s.request(line, body, changes...))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if _, err = io.Copy(w, response.Body); response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", line, response.Status)
	}
	return response.Header, err
}

func liveHeap() uint64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// metric returns zero for one that this system lacks.
func (s *service) metric(name string) (value float64) {
	if m := regexp.MustCompile(`(?m)^` + name + ` (\S+)`).FindStringSubmatch(s.do("GET /metrics", "").ok()); m != nil {
		value, _ = strconv.ParseFloat(m[1], 64)
	}
	return value
}
