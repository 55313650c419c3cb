package health

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sealbook/chaincode"
	"sealbook/network/home"
)

const (
	copyKeysFix = "write the keys out with 'sealbook key backup FILE', and put that file in place of the chaincode server's key file"
	restoreFix  = "run 'sealbook key restore FILE' with a backup, or with the key file of the organisation's chaincode server"
)

// contract checks the answer of the organisation's own chaincode server, and
// its wrapping keys against the home's.
func (e *exam) contract(info *chaincode.Info, err error) {
	org := e.id.Org()
	switch {
	case errors.Is(err, chaincode.ErrWrappingKey):
		e.pass("chaincode", "%s answers", org)
	case err != nil:
		e.fault("chaincode", Failed, err, e.deployFix(org))
	case info.Org != org:
		e.fault("chaincode", Failed, fmt.Sprintf("the peers of %s reach a chaincode server that runs as %s", org, info.Org),
			"start the organisation's own server with --org "+org)
	case info.Version != chaincode.Version:
		e.fault("chaincode", Failed, fmt.Sprintf("%s runs version %d of the contract, and this program is for version %d", org, info.Version, chaincode.Version),
			"run sealbook and sealbook-chaincode of the same release")
	default:
		e.pass("chaincode", "%s runs version %d of the contract", org, info.Version)
	}
	e.keys(info, err)
}

func (e *exam) deployFix(org string) string {
	switch e.home.Ledger() {
	case home.Local:
		return e.localFix()
	case home.Remote:
		return fmt.Sprintf("check that a peer of %s is up, that its chaincode server runs, and that the package is installed, approved and committed", org)
	}
	return "restore the home from a backup"
}

func (e *exam) keys(server *chaincode.Info, serverErr error) {
	keyring, err := e.home.Keyring(e.id.Org())
	switch {
	case err != nil && e.home.Ledger() == home.Remote:
		// A reader or an auditor needs none.
		e.fault("key", Warning, fmt.Sprintf("this home cannot submit: %v", err), restoreFix+"; if the organisation has never had a key, run 'sealbook key create'")
	case err != nil:
		e.fault("key", Failed, err, "run 'sealbook key restore FILE' with a backup")
	case errors.Is(serverErr, chaincode.ErrWrappingKey):
		e.fault("key", Failed, fmt.Sprintf("on the chaincode server, %v", serverErr), copyKeysFix)
	case serverErr == nil:
		e.compareKeys(keyring.IDs(), server.Keys)
	}
}

func (e *exam) compareKeys(held, served []string) {
	onlyHeld, onlyServed := without(held, served), without(served, held)
	switch {
	case onlyHeld != "" && onlyServed != "":
		e.fault("key", Failed, fmt.Sprintf("the chaincode server lacks %s, and this home lacks %s", onlyHeld, onlyServed),
			restoreFix+"; then "+copyKeysFix)
	case onlyHeld != "":
		e.fault("key", Failed, "the chaincode server lacks "+onlyHeld, copyKeysFix)
	case onlyServed != "":
		e.fault("key", Warning, "this home lacks "+onlyServed, restoreFix)
	default:
		e.pass("key", "%s wraps, and the chaincode server holds the same keys (%d)", held[len(held)-1], len(held))
	}
}

func without(ids, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(others, id) }), ", ")
}
