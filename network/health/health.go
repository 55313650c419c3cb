// Package health checks what a home needs of its ledger, and names the fix for
// whatever is wrong.
package health

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sealbook/network/home"
	"sealbook/network/identity"
	"sealbook/network/localnet"
)

// A State is the outcome of a check.
type State string

// A Warning does not stop the caller's own work.
const (
	OK      State = "ok"
	Warning State = "warning"
	Failed  State = "failed"
)

// A Check is one finding.
type Check struct {
	// Name is "nodes", "connection", "identity", "channel", "chaincode" or "key".
	Name   string `json:"name"`
	State  State  `json:"state"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// A Report describes a home's ledger as one identity finds it.
type Report struct {
	Ledger   home.Ledger `json:"ledger"`
	Identity string      `json:"identity"`
	// OK is true unless a check has failed.
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
	// Profile is the path of the connection profile, on Fabric.
	Profile string `json:"profile,omitempty"`
	// Nodes are the processes of the local network, if that is the ledger.
	Nodes []localnet.Process `json:"nodes,omitempty"`
	// Others lists the home's other ledgers, whose records this one does not have.
	Others []home.Ledger `json:"otherLedgers,omitempty"`
}

// Examine checks the ledger of h for the named identity, or for the default one.
// A check that depends on one that failed is left out.
func Examine(ctx context.Context, h *home.Home, name string) (*Report, error) {
	id, err := h.Identity(name)
	if err != nil {
		return nil, err
	}
	e := &exam{home: h, id: id, report: Report{Ledger: h.Ledger(), Identity: id.Name(), Others: h.OtherLedgers()}}
	if h.Ledger() == home.Embedded {
		e.embedded(ctx)
	} else if err := e.fabric(ctx); err != nil {
		return nil, err
	}
	e.report.OK = !slices.ContainsFunc(e.report.Checks, func(c Check) bool { return c.State == Failed })
	return &e.report, ctx.Err()
}

type exam struct {
	home   *home.Home
	id     *identity.Identity
	report Report
}

func (e *exam) pass(name, format string, args ...any) {
	e.report.Checks = append(e.report.Checks, Check{Name: name, State: OK, Detail: fmt.Sprintf(format, args...)})
}

func (e *exam) fault(name string, state State, detail any, fix string) {
	e.report.Checks = append(e.report.Checks, Check{name, state, fmt.Sprint(detail), fix})
}

func (e *exam) embedded(ctx context.Context) {
	if !e.unexpired() {
		return
	}
	contract, err := e.home.Connect(ctx, e.id)
	if err != nil {
		e.fault("connection", Failed, err, "check the permissions of "+e.home.Dir()+", or restore it from a backup")
		return
	}
	defer contract.Close()
	e.pass("connection", "the embedded ledger in %s", e.home.Dir())
	e.accepted()
	e.contract(contract.Info(ctx))
}

func (e *exam) unexpired() bool {
	err := e.id.CheckValidity(time.Now())
	if err != nil {
		e.fault("identity", Failed, err, e.renewal())
	}
	return err == nil
}

func (e *exam) accepted() {
	const notice = 30 * 24 * time.Hour
	expires := e.id.X509().NotAfter
	detail := fmt.Sprintf("%s, valid until %s", e.id, expires.Format(time.DateOnly))
	if time.Until(expires) < notice {
		e.fault("identity", Warning, detail, e.renewal())
		return
	}
	e.pass("identity", "%s", detail)
}

func (e *exam) renewal() string {
	if e.home.Ledger() == home.Remote {
		return "enrol again with the CA of " + e.id.Org() + ", and give the new MSP folder to 'sealbook network connect'"
	}
	return "run 'sealbook identity renew " + e.id.Name() + "'"
}
