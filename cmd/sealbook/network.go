package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sealbook/internal/report"
	"sealbook/network"
	"sealbook/network/fabric"
	"sealbook/network/home"
	"sealbook/network/localnet"
)

func (a *app) networkCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "network", Short: "Start, join and check a Fabric network", Args: cobra.NoArgs, RunE: needsSubcommand}
	cmd.AddCommand(a.networkUpCommand(), a.networkDownCommand(), a.networkStatusCommand(), a.networkConnectCommand(), a.networkUseCommand(),
		a.networkSweepCommand())
	return cmd
}

func needsSubcommand(cmd *cobra.Command, _ []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return usagef("name one of %s", list(names))
}

// atHome makes a command of a function that needs the home.
func (a *app) atHome(run func(ctx context.Context, h *home.Home, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		h, err := home.Open(a.home)
		if err != nil {
			return err
		}
		return run(cmd.Context(), h, args)
	}
}

func (a *app) networkUpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "up",
		Short: "Start a local Fabric network of three organisations, and use it",
		Long: `Start a local Fabric network of three organisations, and use it from now on.
It needs Fabric's 'peer' and 'orderer' on PATH. Run it again to restart nodes that have stopped.`,
		Args: cobra.NoArgs,
	}
	var options localnet.Options
	cmd.Flags().IntVar(&options.Orderers, "orderers", 0, "give a new network `N` Raft orderers: 1 (the default) or 3")
	cmd.Flags().IntVar(&options.Peers, "peers", 0, "give each organisation of a new network `N` peers: 1 (the default) or 2")
	cmd.RunE = a.atHome(func(ctx context.Context, h *home.Home, _ []string) error {
		local := localnet.Of(h)
		if err := local.Up(ctx, options); errors.Is(err, localnet.ErrOptions) {
			return usageError{err}
		} else if err != nil {
			return err
		}
		if err := switchLedger(h, local.Home()); err != nil {
			return err
		}
		nodes, err := local.Processes()
		if err != nil {
			return err
		}
		profile := local.Home().ProfilePath(localnet.Orgs[0])
		return a.report(map[string]any{"ledger": home.Local, "channel": localnet.Channel, "chaincode": localnet.Chaincode, "profile": profile, "nodes": nodes},
			"The local network is up, with the contract on the channel %s.\n%s%s%s", localnet.Channel, listNodes(nodes),
			row("admins", "admin@%s", strings.Join(localnet.Orgs, ", admin@")), row("profile", "%s", profile))
	})
	return cmd
}

func listNodes(nodes []localnet.Process) string {
	var text strings.Builder
	for _, node := range nodes {
		state := "stopped; see " + node.Log
		if node.PID != 0 {
			state = fmt.Sprint("pid ", node.PID)
		}
		fmt.Fprintf(&text, "  %-15s %s  %s\n", node.Name, node.Address(), state)
	}
	return text.String()
}

func (a *app) networkDownCommand() *cobra.Command {
	return &cobra.Command{
		Use: "down", Short: "Stop the local network, and keep its data", Args: cobra.NoArgs,
		RunE: a.atHome(func(ctx context.Context, h *home.Home, _ []string) error {
			if err := localnet.Of(h).Down(ctx); err != nil {
				return err
			}
			return a.report(map[string]any{"running": false}, "The local network is down. 'sealbook network up' starts it with its data.\n")
		}),
	}
}

func (a *app) networkConnectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "connect PROFILE IDENTITY",
		Short: "Use an existing Fabric network",
		Long: `Use an existing Fabric network from now on. PROFILE is a connection profile in YAML or JSON.
IDENTITY is an MSP folder, a wallet with one identity, or a wallet's LABEL.id file. Both are copied into the home.`,
		Example: "  sealbook network connect --channel mychannel connection-org1.yaml users/User1@org1.example.com/msp",
		Args:    cobra.ExactArgs(2),
	}
	channel := cmd.Flags().String("channel", "", "the channel's `NAME` (default: the profile's only one)")
	chaincode := cmd.Flags().String("chaincode", localnet.Chaincode, "the chaincode's `NAME`")
	org := cmd.Flags().String("org", "", "the `MSPID` of an MSP folder (default: the profile's client organisation)")
	cmd.RunE = a.atHome(func(ctx context.Context, h *home.Home, args []string) error {
		profile, err := fabric.LoadProfile(args[0])
		if err != nil {
			return err
		}
		if *channel = cmp.Or(*channel, profile.Channel()); *channel == "" {
			return usagef("the profile does not name exactly one channel; give --channel")
		}
		id, err := fabric.LoadIdentity(args[1], cmp.Or(*org, profile.Org()))
		if err != nil {
			return err
		}
		replaced, err := h.Join(ctx, profile, *channel, *chaincode, id)
		if errors.Is(err, network.ErrUnreachable) {
			// Not wrapped: the usual hint is about the home's ledger, which this is not yet.
			return fmt.Errorf("%v; check that the peer is up, and its url and TLS settings in %s", err, args[0])
		}
		if err != nil {
			return err
		}
		if replaced {
			fmt.Fprintf(os.Stderr, "The home's earlier certificate of %s has been replaced.\n", id)
		}
		if err := switchLedger(h, h.For(home.Remote)); err != nil {
			return err
		}
		return a.report(map[string]any{"ledger": home.Remote, "channel": *channel, "chaincode": *chaincode, "identity": id.Name()},
			"Connected to the channel %s as %s. 'sealbook network status' checks the chaincode and the wrapping key.\n", *channel, id)
	})
	return cmd
}

func (a *app) networkUseCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "use embedded|local|remote",
		Short:     "Go back to another of the home's ledgers",
		ValidArgs: []string{string(home.Embedded), string(home.Local), string(home.Remote)},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: a.atHome(func(_ context.Context, h *home.Home, args []string) error {
			to := h.For(home.Ledger(args[0]))
			if _, err := to.Identity(""); err != nil {
				return fmt.Errorf("this home has no %s ledger; 'sealbook network up' makes the local one, and 'sealbook network connect' the remote one", args[0])
			}
			if err := switchLedger(h, to); err != nil {
				return err
			}
			return a.report(map[string]any{"ledger": to.Ledger()}, "This home uses its %s ledger.\n", to.Ledger())
		}),
	}
}

func (a *app) networkSweepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep",
		Short: "Purge the seeds of submissions that were never finished",
		Long: `Purge the seeds that your organisation deposited for documents that it never anchored.
Nothing is lost: a submission that is run again deposits its seeds again.`,
		Args: cobra.NoArgs,
	}
	grace := cmd.Flags().Duration("wait", 30*time.Second, "give submissions that are under way this `DURATION` to anchor")
	cmd.RunE = a.atHome(func(ctx context.Context, h *home.Home, _ []string) error {
		id, err := h.Identity(a.as)
		if err != nil {
			return err
		}
		contract, err := h.Connect(ctx, id)
		if err != nil {
			return err
		}
		defer contract.Close()
		purged, err := contract.Sweep(ctx, *grace)
		if err != nil {
			return err
		}
		return a.report(map[string]any{"org": id.Org(), "purged": purged},
			"purged %s of %s without an anchor\n", report.Count(purged, "deposit", "deposits"), id.Org())
	})
	return cmd
}

// switchLedger makes to the home's ledger, and says where the records of the one before have gone.
func switchLedger(from, to *home.Home) error {
	if err := to.Use(""); err != nil {
		return err
	}
	if slices.Contains(to.OtherLedgers(), from.Ledger()) {
		fmt.Fprintf(os.Stderr, "The records and identities of the %s ledger are kept, but are not on this one. 'sealbook network use %[1]s' goes back to them.\n", from.Ledger())
	}
	return nil
}
