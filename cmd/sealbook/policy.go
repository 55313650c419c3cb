package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sealbook/chaincode"
	"sealbook/client"
)

func (a *app) policyCommand() *cobra.Command {
	var owner string
	show := a.connected(func(ctx context.Context, c *client.Client, _ []string) error {
		p, err := c.Policy(ctx, owner)
		if err != nil {
			return err
		}
		return a.report(p, "%s", p.Text)
	})
	cmd := &cobra.Command{
		Use:     "policy",
		Short:   "Show, set or try the Cedar policy that decides who may open what",
		Example: "  sealbook policy > my.cedar\n  sealbook policy try --policy my.cedar --reader haulco invoice.xml.sealed\n  sealbook policy set my.cedar",
		Args:    cobra.NoArgs,
		RunE:    show,
	}
	showCommand := &cobra.Command{Use: "show", Short: "Print the policy in force", Args: cobra.NoArgs, RunE: show}
	for _, c := range []*cobra.Command{cmd, showCommand} {
		c.Flags().StringVar(&owner, "owner", "", "that of the organisation `ORG` instead of yours")
	}
	cmd.AddCommand(showCommand, a.policySetCommand(), a.policyTryCommand())
	return cmd
}

func (a *app) policySetCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "set FILE",
		Short: "Put a policy in force for all of your organisation's documents",
		Args:  cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, c *client.Client, args []string) error {
			text, err := readPolicy(args[0])
			if err != nil {
				return err
			}
			p, err := c.SetPolicy(ctx, text)
			if err != nil {
				return inFile(args[0], err)
			}
			return a.report(p, "version %d of the policy of %s is in force\n", p.Version, p.Owner)
		}),
	}
}

func (a *app) policyTryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "try FILE.sealed",
		Short: "Show which types a reader would be granted, without committing anything",
		Args:  cobra.ExactArgs(1),
	}
	var trial client.Trial
	file := cmd.Flags().String("policy", "", "try the policy in `FILE` instead of the one in force")
	cmd.Flags().StringVar(&trial.Reader, "reader", "", "try it for `ORG` or USER@ORG instead of you")
	cmd.Flags().StringVar(&trial.Purpose, "purpose", "", "the `TEXT` that the reader would give")
	cmd.RunE = a.connected(func(ctx context.Context, c *client.Client, args []string) (err error) {
		if *file != "" {
			if trial.Policy, err = readPolicy(*file); err != nil {
				return err
			}
		}
		return withSealed(args[0], func(sealed io.ReadSeeker) error {
			types, err := c.TryPolicy(ctx, sealed, trial)
			if err != nil {
				return err
			}
			return a.report(map[string][]string{"types": types}, "would be granted %s\n", list(types))
		})
	})
	return cmd
}

// readPolicy reads one byte more than the contract takes, so that the contract names the limit.
func readPolicy(name string) (string, error) {
	f, err := openInput(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), chaincode.MaxPolicyBytes+1))
	if err == nil && strings.TrimSpace(string(data)) == "" {
		err = usagef("%s is empty; such a policy would shut out even the owner", name)
	}
	return string(data), err
}
