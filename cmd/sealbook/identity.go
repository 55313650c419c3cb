package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"sealbook/network/home"
	"sealbook/network/identity"
)

func (a *app) identityCommand() *cobra.Command {
	listAll := a.identities(func(h *home.Home, _ []string) ([]*identity.Identity, error) { return h.Identities() })
	cmd := &cobra.Command{Use: "identity", Short: "List, add and renew the home's identities", Args: cobra.NoArgs, RunE: listAll}

	add := &cobra.Command{
		Use:     "add USER@ORG",
		Short:   "Issue an identity, and on the embedded ledger its organisation too if that is new",
		Example: "  sealbook identity add admin@haulco\n  sealbook identity add --attr team=payables clerk@org1",
		Args:    cobra.ExactArgs(1),
	}
	attributes := add.Flags().StringToString("attr", nil, "put the attribute `NAME=VALUE` into the certificate, for policies to read")
	add.RunE = a.identities(func(h *home.Home, args []string) ([]*identity.Identity, error) {
		id, err := h.AddIdentity(args[0], *attributes)
		return []*identity.Identity{id}, err
	})

	cmd.AddCommand(add,
		&cobra.Command{Use: "list", Short: "List the identities", Args: cobra.NoArgs, RunE: listAll},
		&cobra.Command{
			Use:   "renew USER@ORG",
			Short: "Give an identity a new certificate for the same key",
			Args:  cobra.ExactArgs(1),
			RunE: a.identities(func(h *home.Home, args []string) ([]*identity.Identity, error) {
				id, err := h.RenewIdentity(args[0])
				return []*identity.Identity{id}, err
			}),
		})
	return cmd
}

// identities makes a command that prints the identities which get returns.
func (a *app) identities(get func(*home.Home, []string) ([]*identity.Identity, error)) func(*cobra.Command, []string) error {
	return a.atHome(func(_ context.Context, h *home.Home, args []string) error {
		ids, err := get(h, args)
		if err != nil {
			return err
		}
		for _, id := range ids {
			expires := id.X509().NotAfter
			err = errors.Join(err, a.report(map[string]any{"name": id.Name(), "org": id.Org(), "expires": expires},
				"%-32s valid until %s\n", id.Name(), expires.Format(time.DateOnly)))
		}
		return err
	})
}
