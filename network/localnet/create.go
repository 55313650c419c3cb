package localnet

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"text/template"

	"google.golang.org/protobuf/proto"

	"sealbook/internal/durable"
	"sealbook/network/ccaas"
	"sealbook/network/identity"
)

// The content of a network's folder.
const (
	planFile    = "plan.json"
	genesisFile = "genesis.block"
	nodesDir    = "nodes"
	builderDir  = "builder"

	// These are in a node's folder.
	tlsRootFile = "tls/ca.crt"
	tlsCertFile = "tls/server.crt"
	tlsKeyFile  = "tls/server.key"
	logFile     = "log"
	pidFile     = "pid"
)

//go:embed templates
var templates embed.FS

// create writes everything that a new network's nodes read, all or nothing.
func (n *Network) create(options Options) (plan, error) {
	p, err := newPlan(options)
	if err != nil {
		return plan{}, err
	}
	cas := map[string]*identity.CA{}
	for _, org := range Orgs {
		if cas[org], err = n.home.EnsureOrg(org); err != nil {
			return plan{}, err
		}
	}
	if cas[ordererOrg], err = identity.NewCA(ordererOrg); err != nil {
		return plan{}, err
	}
	for _, org := range Orgs {
		profile, err := renderProfile(p, org, cas)
		if err != nil {
			return plan{}, err
		}
		if err := n.home.SetProfile(org, Channel, Chaincode, profile); err != nil {
			return plan{}, err
		}
	}
	return p, durable.CreateDir(n.dir, func(dir string) error { return writeNetwork(dir, p, cas) })
}

func writeNetwork(dir string, p plan, cas map[string]*identity.CA) error {
	for _, node := range p.Nodes {
		if err := writeNode(filepath.Join(dir, nodesDir, node.Name), node, cas[node.Org]); err != nil {
			return err
		}
	}
	block, err := genesisBlock(p, cas, func(node Node) ([]byte, error) {
		return os.ReadFile(filepath.Join(dir, nodesDir, node.Name, tlsCertFile))
	})
	if err != nil {
		return err
	}
	genesis, err := proto.Marshal(block)
	if err != nil {
		return err
	}
	planJSON, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return err
	}
	return errors.Join(
		writeOrdererAdmin(filepath.Join(dir, "orderers-admin"), cas[ordererOrg]),
		durable.WriteFile(filepath.Join(dir, genesisFile), genesis),
		durable.WriteFile(filepath.Join(dir, planFile), planJSON),
	)
}

// writeOrdererAdmin keeps an MSP folder that can sign changes to the ordering settings.
func writeOrdererAdmin(dir string, ca *identity.CA) error {
	admin, err := ca.Issue("admin", identity.Admin, nil)
	if err != nil {
		return err
	}
	return errors.Join(ca.WriteMSP(dir), admin.WriteMSP(dir))
}

func writeNode(dir string, node Node, ca *identity.CA) error {
	if node.Kind == Server {
		_, err := ccaas.WritePackage(dir, node.Address())
		return err
	}
	role, configFile := identity.Peer, "core.yaml"
	if node.Kind == Orderer {
		role, configFile = identity.Orderer, "orderer.yaml"
	}
	id, err := ca.Issue(node.Name, role, nil)
	if err != nil {
		return err
	}
	cert, key, err := ca.IssueTLS(node.Name, loopback, "localhost", node.Name)
	if err != nil {
		return err
	}
	config, err := render(configFile, struct {
		Node
		RoleVariable string
	}{node, roleVariable})
	if err != nil {
		return err
	}
	return errors.Join(
		ca.WriteMSP(filepath.Join(dir, "msp")),
		id.WriteMSP(filepath.Join(dir, "msp")),
		durable.WriteFile(filepath.Join(dir, tlsRootFile), ca.TLSRoot()),
		durable.WriteFile(filepath.Join(dir, tlsCertFile), cert),
		durable.WriteFile(filepath.Join(dir, tlsKeyFile), key),
		durable.WriteFile(filepath.Join(dir, configFile), config),
	)
}

// renderProfile gives the connection profile of org. It lists the orderers and
// the other organisations' peers for SDKs older than the gateway.
func renderProfile(p plan, org string, cas map[string]*identity.CA) ([]byte, error) {
	type entry struct {
		Node
		TLSRoot []byte
	}
	entries := func(kind Kind) (list []entry) {
		for _, node := range p.all(kind) {
			list = append(list, entry{node, cas[node.Org].TLSRoot()})
		}
		return list
	}
	return render("connection.yaml", map[string]any{
		"Org": org, "Orgs": Orgs, "Channel": Channel, "Peers": entries(Peer), "Orderers": entries(Orderer),
	})
}

func render(name string, data any) ([]byte, error) {
	t, err := template.ParseFS(templates, "templates/"+name)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, data)
	return out.Bytes(), err
}
