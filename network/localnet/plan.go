package localnet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
)

// The names on the local network.
const (
	Channel    = "sealbook"
	Chaincode  = "sealbook"
	ordererOrg = "orderers"
)

// Orgs lists the organisations of the local network, by MSP ID.
var Orgs = []string{"org1", "org2", "org3"}

const planVersion = 1

// ErrOptions means that a network cannot have the shape that was asked for.
var ErrOptions = errors.New("wrong shape")

// Options give a new network its shape. Zero means one, or whatever an existing network has.
type Options struct {
	// Orderers is 1 or 3.
	Orderers int
	// Peers is how many each organisation has, 1 or 2.
	Peers int
}

// A Kind is the job of a node.
type Kind string

// The kinds of node. An organisation's peers share its chaincode server.
const (
	Orderer Kind = "orderer"
	Peer    Kind = "peer"
	Server  Kind = "chaincode"
)

// A Node is one process of the network.
type Node struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	Org  string `json:"org"`
	Port int    `json:"port"`
	// AdminPort is where an orderer takes requests to join a channel.
	AdminPort int `json:"adminPort,omitempty"`
}

// Address returns where the node listens.
func (n Node) Address() string { return address(n.Port) }

// A plan is fixed when the network is made, since the channel's configuration
// names the ports.
type plan struct {
	Version int    `json:"version"`
	Nodes   []Node `json:"nodes"`
}

func (o Options) validate() error {
	if o.Orderers != 0 && o.Orderers != 1 && o.Orderers != 3 {
		return fmt.Errorf("%w: the network has 1 or 3 orderers", ErrOptions)
	}
	if o.Peers < 0 || o.Peers > 2 {
		return fmt.Errorf("%w: an organisation has 1 or 2 peers", ErrOptions)
	}
	return nil
}

func newPlan(o Options) (plan, error) {
	p := plan{Version: planVersion}
	for i := range max(o.Orderers, 1) {
		p.Nodes = append(p.Nodes, Node{Name: fmt.Sprintf("orderer%d", i), Kind: Orderer, Org: ordererOrg})
	}
	for _, org := range Orgs {
		p.Nodes = append(p.Nodes, Node{Name: serverName(org), Kind: Server, Org: org})
		for i := range max(o.Peers, 1) {
			p.Nodes = append(p.Nodes, Node{Name: fmt.Sprintf("peer%d.%s", i, org), Kind: Peer, Org: org})
		}
	}
	ports, err := freePorts(2 * len(p.Nodes))
	if err != nil {
		return plan{}, err
	}
	for i := range p.Nodes {
		p.Nodes[i].Port = ports[2*i]
		if p.Nodes[i].Kind == Orderer {
			p.Nodes[i].AdminPort = ports[2*i+1]
		}
	}
	return p, nil
}

func serverName(org string) string { return "chaincode." + org }

func readPlan(path string) (plan, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return plan{}, err
	}
	var p plan
	if json.Unmarshal(data, &p) != nil || p.Version < 1 {
		return plan{}, fmt.Errorf("%s is damaged", path)
	}
	if p.Version > planVersion {
		return plan{}, fmt.Errorf("%s has version %d and needs a newer Sealbook", path, p.Version)
	}
	return p, nil
}

// fits returns an error unless the plan has the shape that o asks for.
func (p plan) fits(o Options) error {
	orderers, peers := len(p.all(Orderer)), len(p.all(Peer))/len(Orgs)
	if cmp.Or(o.Orderers, orderers) != orderers || cmp.Or(o.Peers, peers) != peers {
		return fmt.Errorf("%w: this home's network was made with --orderers %d --peers %d, and keeps that shape; use another home for another",
			ErrOptions, orderers, peers)
	}
	return nil
}

func (p plan) all(kind Kind) []Node {
	return slices.DeleteFunc(slices.Clone(p.Nodes), func(n Node) bool { return n.Kind != kind })
}
