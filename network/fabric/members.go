package fabric

import (
	"slices"
	"sync"
	"time"
)

// membersLifetime is how long a change of the channel's organisations can go unnoticed.
const membersLifetime = time.Minute

// members lists the channel's organisations, in the order in which they are
// asked to complete a majority.
type members struct {
	mu   sync.Mutex
	orgs []string
	read time.Time
}

func (m *members) stale() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return time.Since(m.read) > membersLifetime
}

// update keeps the order of the organisations that stay, and starts with own:
// its peer is the nearest, and has committed all that this client wrote.
func (m *members) update(own string, orgs []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var ordered []string
	for _, org := range slices.Concat(m.orgs, []string{own}, orgs) {
		if slices.Contains(orgs, org) && !slices.Contains(ordered, org) {
			ordered = append(ordered, org)
		}
	}
	m.orgs, m.read = ordered, time.Now()
}

// majorityWith returns the smallest majority that starts with pinned.
func (m *members) majorityWith(pinned string) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	majority := []string{pinned}
	for _, org := range m.orgs {
		if org != pinned && len(majority) <= len(m.orgs)/2 {
			majority = append(majority, org)
		}
	}
	return majority
}

// demote puts organisations that have just failed last.
func (m *members) demote(failed []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, org := range failed {
		if i := slices.Index(m.orgs, org); i >= 0 {
			m.orgs = append(slices.Delete(m.orgs, i, i+1), org)
		}
	}
}
