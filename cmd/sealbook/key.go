package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"sealbook/chaincode"
	"sealbook/network/home"
)

func (a *app) keyCommand() *cobra.Command {
	listKeys := a.keys(func(h *home.Home, org string, _ []string) (*chaincode.Keyring, error) { return h.Keyring(org) })
	cmd := &cobra.Command{
		Use:   "key",
		Short: "List, back up, restore and rotate the organisation's wrapping keys",
		Long: `The wrapping keys encrypt the seeds that the organisation deposits on its peers.
Without them, none of its records can be opened again.`,
		Args: cobra.NoArgs,
		RunE: listKeys,
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the keys' ids", Args: cobra.NoArgs, RunE: listKeys},
		&cobra.Command{Use: "create", Short: "Make the first key of an organisation on an existing network", Args: cobra.NoArgs, RunE: a.keys(createKey)},
		&cobra.Command{Use: "backup FILE", Short: "Write all the keys to a new secret file", Args: cobra.ExactArgs(1), RunE: a.keys(backUpKeys)},
		&cobra.Command{Use: "restore FILE", Short: "Add the keys of a backup to those of the home", Args: cobra.ExactArgs(1), RunE: a.keys(restoreKeys)},
		&cobra.Command{Use: "rotate", Short: "Add a key that wraps from now on, and keep the older ones", Args: cobra.NoArgs, RunE: a.keys(rotateKey)},
	)
	return cmd
}

// keys makes a command that acts on the keyring of the caller's organisation, and then lists it.
func (a *app) keys(act func(h *home.Home, org string, args []string) (*chaincode.Keyring, error)) func(*cobra.Command, []string) error {
	return a.atHome(func(_ context.Context, h *home.Home, args []string) error {
		id, err := h.Identity(a.as)
		if err != nil {
			return err
		}
		keyring, err := act(h, id.Org(), args)
		if err != nil || len(args) == 1 && args[0] == "-" {
			return err
		}
		ids := keyring.IDs()
		current, older := ids[len(ids)-1], ids[:len(ids)-1]
		text := fmt.Sprintf("Wrapping keys of %s:\n%s", id.Org(), row("current", "%s", current))
		if len(older) > 0 {
			text += row("older", "%s", list(older))
		}
		return a.report(map[string]any{"org": id.Org(), "current": current, "keys": ids}, "%s", text)
	})
}

func createKey(h *home.Home, org string, _ []string) (*chaincode.Keyring, error) {
	keyring, err := h.CreateKeyring(org)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s has wrapping keys already; 'sealbook key rotate' adds one", org)
	}
	return keyring, remindOfBackup(h, err)
}

func rotateKey(h *home.Home, org string, _ []string) (*chaincode.Keyring, error) {
	keyring, err := h.RotateKeyring(org)
	return keyring, remindOfBackup(h, err)
}

func remindOfBackup(h *home.Home, err error) error {
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "No backup has the new key yet: run 'sealbook key backup FILE'.")
	if h.Ledger() == home.Remote {
		fmt.Fprintln(os.Stderr, "The chaincode server refuses this home's deposits until that file is its key file.")
	}
	return nil
}

func backUpKeys(h *home.Home, org string, args []string) (*chaincode.Keyring, error) {
	keyring, err := h.Keyring(org)
	if err != nil {
		return nil, err
	}
	return keyring, withSecretOutput(args[0], func(w io.Writer) error {
		_, err := w.Write(keyring.Marshal())
		return err
	})
}

func restoreKeys(h *home.Home, org string, args []string) (*chaincode.Keyring, error) {
	const maxBytes = 1 << 20
	f, err := openInput(args[0])
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxBytes))
	if err != nil {
		return nil, err
	}
	backup, err := chaincode.ParseKeyring(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", args[0], err)
	}
	return h.RestoreKeyring(org, backup)
}
