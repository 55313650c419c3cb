package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// app holds the flags that every command takes.
type app struct {
	home   string
	as     string
	model  string
	config string
	json   bool
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "sealbook",
		Short:         "Find, seal and anchor the sensitive entities in supply-chain documents",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.home, "home", "", "state folder `DIR` (default $SEALBOOK_HOME, or ~/.sealbook)")
	flags.StringVar(&a.as, "as", "", "act as the identity `USER@ORG`")
	flags.StringVar(&a.model, "model", "", "detect with the model in `DIR` instead of the built-in one")
	flags.StringVar(&a.config, "config", "", "also detect by the patterns, terms and field rules in the YAML `FILE`")
	flags.BoolVar(&a.json, "json", false, "report as JSON")

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, c := range commands {
			c.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Documents", a.demoCommand(), a.detectCommand(), a.redactCommand(), a.submitCommand(), a.openCommand(), a.findCommand(), a.eraseCommand())
	group("Audit", a.verifyCommand(), a.proveCommand(), a.trustCommand(), a.logCommand())
	group("Administration", a.policyCommand(), a.revokeCommand(), a.identityCommand(), a.backupCommand(), a.restoreCommand(),
		a.networkCommand(), a.keyCommand(), a.versionCommand())
	group("HTTP service", a.serveCommand(), a.tokenCommand())
	group("Models", a.teachCommand(), a.suggestCommand(), a.trainCommand(), a.evalCommand(), a.pretrainCommand(), a.transferCommand())
	return root
}

// run executes one command line and returns its exit code.
func run(ctx context.Context, args []string) int {
	a := new(app)
	root := a.root()
	root.SetArgs(args)
	started := markStart(root)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	if !*started {
		err = usageError{err}
	}
	fmt.Fprintln(os.Stderr, "sealbook:", describe(err)+a.ledgerHint(err))
	code := exitCode(err)
	if code == exitUsage {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	return code
}

// markStart returns a flag that is set once cobra has accepted the call and
// entered a command, so that any error before that counts as a wrong call.
func markStart(root *cobra.Command) *bool {
	started := new(bool)
	var visit func(*cobra.Command)
	visit = func(c *cobra.Command) {
		if run := c.RunE; run != nil {
			c.RunE = func(c *cobra.Command, args []string) error {
				*started = true
				return run(c, args)
			}
		}
		for _, sub := range c.Commands() {
			visit(sub)
		}
	}
	visit(root)
	return started
}
