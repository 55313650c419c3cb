package localnet

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sealbook/network/ccaas"
)

// roleVariable tells this program that the network has started it, and as what.
const (
	roleVariable = "SEALBOOK_NETWORK_ROLE"
	serverRole   = "chaincode-server"
	builderRole  = "builder"
)

// servesChildren is set once this program is known to answer to roleVariable.
var servesChildren bool

// RunChild does the job of a chaincode server or an external builder, and ends
// the process, if the network started it as one. Otherwise it returns at once.
// Call it first in main.
func RunChild() {
	var err error
	switch role, args := os.Getenv(roleVariable), os.Args[1:]; {
	case role == builderRole:
		err = ccaas.RunBuilder(filepath.Base(os.Args[0]), args)
	case role == serverRole && len(args) == 5:
		err = ccaas.Server{Org: args[1], Address: args[2], Dir: args[3], KeyFile: args[4]}.ListenAndServe()
	default:
		servesChildren = true
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// serverArgs are the arguments that [RunChild] reads. The first is for people who list processes.
func (n *Network) serverArgs(node Node) []string {
	dir := filepath.Join(n.NodeDir(node.Name), ccaas.ServerDir)
	return []string{serverRole, node.Org, node.Address(), dir, n.home.KeyringPath(node.Org)}
}

// linkBuilder makes this program each step of the peers' external builder. It
// may have moved since the last start.
func (n *Network) linkBuilder(self string) error {
	bin := filepath.Join(n.dir, builderDir, "bin")
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return err
	}
	for _, step := range ccaas.BuilderSteps {
		link := filepath.Join(bin, step)
		if err := os.Remove(link); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := os.Symlink(self, link); err != nil {
			return err
		}
	}
	return nil
}
