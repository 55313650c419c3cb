// Command sealbook-chaincode runs the Sealbook contract as a service for one
// organisation's Fabric peers, and writes the package that points them to it.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"sealbook/chaincode"
	"sealbook/network/ccaas"
)

func main() {
	root := &cobra.Command{
		Use:           "sealbook-chaincode",
		Short:         "Run the Sealbook contract as a service for an organisation's Fabric peers",
		SilenceErrors: true,
	}
	root.AddCommand(packageCommand(), serveCommand())
	if cmd, err := root.ExecuteC(); err != nil {
		fmt.Fprintln(os.Stderr, "sealbook-chaincode:", err)
		if !cmd.SilenceUsage {
			os.Exit(2) // The call was wrong, and no command has started.
		}
		os.Exit(1)
	}
}

func packageCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "package HOST:PORT DIR",
		Short: "Write the package for peers that reach the server at HOST:PORT, and print its id",
		Long: fmt.Sprintf(`Make the new folder DIR, and print the package's id.

  DIR/%-16s for 'peer lifecycle chaincode install'
  DIR/%-16s for 'sealbook-chaincode serve'

Both are secret: they hold the keys by which the peers and the server know each other.`, ccaas.PackageFile, ccaas.ServerDir),
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			cmd.SilenceUsage = true
			id, err := ccaas.WritePackage(args[1], args[0])
			if err != nil {
				return err
			}
			_, err = fmt.Println(id)
			return err
		},
	}
}

func serveCommand() *cobra.Command {
	var server ccaas.Server
	cmd := &cobra.Command{
		Use:   "serve --org MSPID --keys FILE DIR",
		Short: "Serve the contract; DIR is the folder 'server' that 'package' wrote",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cmd.SilenceUsage = true
			if _, err := chaincode.LoadKeyring(server.KeyFile); err != nil {
				return err
			}
			server.Dir = args[0]
			return server.ListenAndServe()
		},
	}
	cmd.Flags().StringVar(&server.Org, "org", "", "the `MSPID` of the organisation")
	cmd.Flags().StringVar(&server.KeyFile, "keys", "", "the wrapping keys, as 'sealbook key backup' writes them to a `FILE`")
	cmd.Flags().StringVar(&server.Address, "listen", "127.0.0.1:9999", "listen at `HOST:PORT`")
	cmd.MarkFlagRequired("org")
	cmd.MarkFlagRequired("keys")
	return cmd
}
