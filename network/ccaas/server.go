package ccaas

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"

	"sealbook/chaincode"
)

// A Server serves the contract to one organisation's peers.
type Server struct {
	// Address is the HOST:PORT to listen on.
	Address string
	// Org is the MSP ID of the peers.
	Org string
	// Dir is a copy of the [ServerDir] that [WritePackage] made.
	Dir string
	// KeyFile holds the organisation's wrapping keys. It is read at each use,
	// so a rotation needs no restart.
	KeyFile string
}

// ListenAndServe serves until the process ends or the listener fails.
func (s Server) ListenAndServe() error {
	keyring := func() (*chaincode.Keyring, error) { return chaincode.LoadKeyring(s.KeyFile) }
	contract, err := chaincode.New(chaincode.Peer{Org: s.Org, Keyring: keyring})
	if err != nil {
		return err
	}
	return Serve(s.Address, s.Dir, contract)
}

// Serve runs any chaincode for the peers that have installed the package of dir.
func Serve(address, dir string, contract shim.Chaincode) error {
	var failure error
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		failure = cmp.Or(failure, err)
		return data
	}
	server := shim.ChaincodeServer{
		CCID:     string(bytes.TrimSpace(read(idFile))),
		Address:  address,
		CC:       contract,
		TLSProps: shim.TLSProperties{Cert: read(certFile), Key: read(keyFile), ClientCACerts: read(peersCAFile)},
	}
	if failure != nil {
		return fmt.Errorf("%s is not the %q folder of a package: %w", dir, ServerDir, failure)
	}
	return server.Start()
}
