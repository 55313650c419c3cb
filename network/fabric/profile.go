package fabric

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxFileBytes bounds a connection profile, a certificate file and a wallet entry.
const maxFileBytes = 4 << 20

var byteOrderMark = []byte("\ufeff")

// A Profile is what a gateway client needs of Fabric's common connection
// profile. As in Fabric's SDKs, keys and node names match in any letter case.
type Profile struct {
	doc profileDoc
}

type profileDoc struct {
	Client struct {
		Organization string `yaml:"organization,omitempty"`
		TLSCerts     struct {
			Client struct {
				Cert material `yaml:"cert,omitempty"`
				Key  material `yaml:"key,omitempty"`
			} `yaml:"client,omitempty"`
		} `yaml:"tlscerts,omitempty"`
	} `yaml:"client"`
	Channels      map[string]struct{} `yaml:"channels,omitempty"`
	Organizations map[string]struct {
		MSPID string   `yaml:"mspid"`
		Peers []string `yaml:"peers"`
	} `yaml:"organizations"`
	Peers map[string]*profilePeer `yaml:"peers"`
}

type profilePeer struct {
	URL         string   `yaml:"url"`
	TLSCACerts  material `yaml:"tlscacerts,omitempty"`
	GRPCOptions struct {
		TargetName string `yaml:"ssl-target-name-override,omitempty"`
		Hostname   string `yaml:"hostnameoverride,omitempty"`
	} `yaml:"grpcoptions,omitempty"`
}

// material is PEM text, given in place or by a path.
type material struct {
	PEM  pemText `yaml:"pem,omitempty"`
	Path string  `yaml:"path,omitempty"`
}

// pemText is written as one string or as a list of them.
type pemText string

func (p *pemText) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.SequenceNode {
		return node.Decode((*string)(p))
	}
	var parts []string
	err := node.Decode(&parts)
	*p = pemText(strings.Join(parts, "\n"))
	return err
}

// inline replaces a path, which may be relative to dir, by the text that it names.
func (m *material) inline(dir string) error {
	if m.PEM != "" || m.Path == "" {
		return nil
	}
	path := os.ExpandEnv(m.Path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	text, err := readSmallFile(path)
	*m = material{PEM: pemText(text)}
	return err
}

// LoadProfile reads a connection profile in YAML or JSON, and the peers'
// certificate files that it names.
func LoadProfile(path string) (*Profile, error) {
	data, err := readSmallFile(path)
	if err != nil {
		return nil, err
	}
	var p Profile
	if err := p.doc.parse(data, filepath.Dir(path)); err != nil {
		return nil, fmt.Errorf("connection profile %s: %w", path, err)
	}
	return &p, nil
}

func (d *profileDoc) parse(data []byte, dir string) error {
	root, err := parseTree(data)
	if err != nil {
		return err
	}
	lowerKeys(root)
	if err := root.Decode(d); err != nil {
		return err
	}
	if len(d.Organizations) == 0 || len(d.Peers) == 0 {
		return errors.New("it needs the sections 'organizations' and 'peers'")
	}
	for name, peer := range d.Peers {
		if peer == nil || peer.URL == "" {
			return fmt.Errorf("the peer %s has no url", name)
		}
		if err := peer.TLSCACerts.inline(dir); err != nil {
			return err
		}
	}
	client := &d.Client.TLSCerts.Client
	return errors.Join(client.Cert.inline(dir), client.Key.inline(dir))
}

// parseTree reads JSON as JSON, since the YAML parser lacks some of its escapes.
func parseTree(data []byte) (*yaml.Node, error) {
	var (
		root  yaml.Node
		value any
	)
	if json.Unmarshal(bytes.TrimPrefix(data, byteOrderMark), &value) == nil {
		return &root, root.Encode(value)
	}
	return &root, yaml.Unmarshal(data, &root)
}

func lowerKeys(node *yaml.Node) {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			child.Value = strings.ToLower(child.Value)
		}
		lowerKeys(child)
	}
}

// Marshal returns a profile that refers to no other file. It is secret if the
// original named a client's TLS key.
func (p *Profile) Marshal() ([]byte, error) { return yaml.Marshal(p.doc) }

// Org returns the MSP ID of the organisation that the profile was written
// for, or "" if it does not say.
func (p *Profile) Org() string {
	name := cmp.Or(strings.ToLower(p.doc.Client.Organization), onlyKey(p.doc.Organizations))
	return p.doc.Organizations[name].MSPID
}

// Channel returns the profile's channel, or "" unless it names exactly one.
func (p *Profile) Channel() string { return onlyKey(p.doc.Channels) }

func onlyKey[V any](m map[string]V) string {
	if len(m) != 1 {
		return ""
	}
	return slices.Collect(maps.Keys(m))[0]
}

// An Endpoint is where and how to reach one peer.
type Endpoint struct {
	Name string
	// Address is HOST:PORT.
	Address string
	// Plaintext turns TLS off, as a grpc:// URL does.
	Plaintext bool
	// Roots, in PEM, replace the system's. ServerName replaces HOST in the
	// check of the peer's certificate.
	Roots      []byte
	ServerName string
	// ClientCert and ClientKey, in PEM, are for a peer that requires mutual TLS.
	ClientCert, ClientKey []byte
}

// Endpoints returns the peers of the organisation with the given MSP ID, in
// the profile's order.
func (p *Profile) Endpoints(mspID string) ([]Endpoint, error) {
	var endpoints []Endpoint
	client := p.doc.Client.TLSCerts.Client
	for _, org := range p.doc.Organizations {
		if org.MSPID != mspID {
			continue
		}
		for _, name := range org.Peers {
			peer := p.doc.Peers[strings.ToLower(name)]
			if peer == nil {
				return nil, fmt.Errorf("the connection profile lists %s under %s but not under 'peers'", name, mspID)
			}
			address, plaintext := strings.CutPrefix(peer.URL, "grpc://")
			endpoints = append(endpoints, Endpoint{
				Name:       name,
				Address:    strings.TrimSuffix(strings.TrimPrefix(address, "grpcs://"), "/"),
				Plaintext:  plaintext,
				Roots:      []byte(peer.TLSCACerts.PEM),
				ServerName: cmp.Or(peer.GRPCOptions.TargetName, peer.GRPCOptions.Hostname),
				ClientCert: []byte(client.Cert.PEM),
				ClientKey:  []byte(client.Key.PEM),
			})
		}
	}
	if len(endpoints) == 0 {
		return nil, fmt.Errorf("the connection profile has no peer of %s, and a client reaches Fabric through its own organisation's", mspID)
	}
	return endpoints, nil
}

func readSmallFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MB", path, maxFileBytes>>20)
	}
	return data, err
}
