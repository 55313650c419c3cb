package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sealbook/client"
	"sealbook/network/health"
	"sealbook/network/home"
)

func (a *app) networkStatusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Check the connection, the identity, the chaincode and the wrapping key", Args: cobra.NoArgs,
		RunE: a.atHome(func(ctx context.Context, h *home.Home, _ []string) error {
			report, err := health.Examine(ctx, h, a.as)
			if err != nil {
				return err
			}
			if err := a.report(report, "%s", describeHealth(report)); err != nil || report.OK {
				return err
			}
			return errors.New("the ledger is not ready for use")
		}),
	}
}

func describeHealth(report *health.Report) string {
	var text strings.Builder
	fmt.Fprintf(&text, "This home uses its %s ledger.\n%s", report.Ledger, listNodes(report.Nodes))
	for _, check := range report.Checks {
		fmt.Fprintf(&text, "%-8s %-10s  %s\n", check.State, check.Name, plain(check.Detail))
		if check.Fix != "" {
			fmt.Fprintf(&text, "%-8s %-10s  %s\n", "", "fix:", check.Fix)
		}
	}
	for _, other := range report.Others {
		fmt.Fprintf(&text, "Its %s ledger has records of its own: 'sealbook network use %[1]s'.\n", other)
	}
	return text.String()
}

// ledgerHint returns a line to add to an error that the choice or the state of the ledger may explain.
func (a *app) ledgerHint(err error) string {
	if errors.Is(err, client.ErrUnreachable) {
		return "\n'sealbook network status' names the fix."
	}
	if !errors.Is(err, client.ErrNotVerified) && !errors.Is(err, client.ErrNotFound) && !errors.Is(err, home.ErrNoIdentity) {
		return ""
	}
	// An offline check must not make a home just to give a hint.
	h, err := home.OpenExisting(a.home)
	if err != nil {
		return ""
	}
	var hint string
	for _, other := range h.OtherLedgers() {
		hint += fmt.Sprintf("\nThis home uses its %s ledger. For what was made on its %s one, run 'sealbook network use %[2]s'.", h.Ledger(), other)
	}
	return hint
}
