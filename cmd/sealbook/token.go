package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sealbook/internal/server/token"
	"sealbook/network/home"
)

func (a *app) tokenCommand() *cobra.Command {
	listAll := a.withTokens(func(_ *home.Home, tokens token.Store, _ []string) error { return a.listTokens(tokens) })
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Create, list and revoke tokens for the HTTP service",
		Long:  "A token lets its bearer use 'sealbook serve' as one identity. A running service sees a change at once.",
		Args:  cobra.NoArgs,
		RunE:  listAll,
	}
	cmd.AddCommand(a.tokenCreateCommand(), &cobra.Command{
		Use:   "list",
		Short: "List the tokens, without their secrets",
		Args:  cobra.NoArgs,
		RunE:  listAll,
	}, &cobra.Command{
		Use:   "revoke ID",
		Short: "End a token",
		Args:  cobra.ExactArgs(1),
		RunE: a.withTokens(func(_ *home.Home, tokens token.Store, args []string) error {
			if err := tokens.Revoke(args[0]); err != nil {
				return err
			}
			return a.report(map[string]string{"revoked": args[0]}, "revoked token %s\n", args[0])
		}),
	})
	return cmd
}

func (a *app) tokenCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "create [USER@ORG]",
		Short:   "Print a new token for an identity of this home",
		Long:    "Print a new token for an identity of this home, by default your own. The home keeps only its hash, so it is shown this once.",
		Example: "  sealbook token create --label erp --expires 2160h clerk@org1",
		Args:    cobra.MaximumNArgs(1),
	}
	label := cmd.Flags().String("label", "", "say in the list what the token is for, as `TEXT`")
	lifetime := cmd.Flags().Duration("expires", 0, "end the token after `DURATION`, such as 24h (default never)")
	cmd.RunE = a.withTokens(func(h *home.Home, tokens token.Store, args []string) error {
		if *lifetime < 0 {
			return usagef("--expires must be above zero")
		}
		id, err := h.Identity(append(args, a.as)[0])
		if err != nil {
			return err
		}
		secret, info, err := tokens.Create(id.Name(), *label, *lifetime)
		if err != nil {
			return err
		}
		return a.report(struct {
			Token string `json:"token"`
			token.Info
		}{secret, info}, "%s\n", secret)
	})
	return cmd
}

func (a *app) withTokens(run func(*home.Home, token.Store, []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		h, err := home.Open(a.home)
		if err != nil {
			return err
		}
		return run(h, token.In(h.Dir()), args)
	}
}

func (a *app) listTokens(tokens token.Store) error {
	infos, err := tokens.List()
	if err != nil {
		return err
	}
	return withOutput("", func(w io.Writer) error {
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		for _, info := range infos {
			if a.json {
				if err := writeJSON(w, info); err != nil {
					return err
				}
				continue
			}
			expires := "never"
			if !info.Expires.IsZero() {
				expires = timestamp(info.Expires)
			}
			fmt.Fprintf(table, "%s\t%s\tcreated %s\texpires %s\t%s\n", info.ID, info.Identity, timestamp(info.Created), expires, plain(info.Label))
		}
		return table.Flush()
	})
}
