// Package home manages the state folder: which ledger it uses, its identities
// and its wrapping keys. Any number of processes may use one home at once.
//
// Each ledger has a folder of its own, so that names on one never meet those on another:
//
//	config.json                           the ledger in use, and each one's default identity
//	LEDGER/orgs/ORG/ca/                   the CA, if the organisation was made here
//	LEDGER/orgs/ORG/users/USER/msp/       an identity, as a Fabric MSP folder
//	LEDGER/orgs/ORG/wrapping-keys.json    the keys that wrap the organisation's seeds
//	embedded/store/                       the embedded ledger's state
package home

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sealbook/internal/durable"
	"sealbook/network/embedded"
)

const (
	configVersion = 1
	firstOrg      = "org1"
	adminUser     = "admin"
)

// ConfigFile is the name of the file that makes a folder a home.
const ConfigFile = "config.json"

// A Ledger names one of the ledgers that a home can use, and its folder.
type Ledger string

const (
	// Embedded runs in process.
	Embedded Ledger = "embedded"
	// Local is the Fabric network that the home itself launches.
	Local Ledger = "local"
	// Remote is someone else's Fabric network.
	Remote Ledger = "remote"
)

// A Home is a state folder, seen for one of its ledgers. It holds no resources.
type Home struct {
	root   string
	ledger Ledger
}

type config struct {
	Version int    `json:"version"`
	Ledger  Ledger `json:"ledger"`
	// Identities holds a ledger's default identity where it is not admin@org1.
	Identities map[Ledger]string `json:"identities,omitempty"`
}

// Locate returns the folder that dir stands for: itself or, if it is empty,
// $SEALBOOK_HOME or ~/.sealbook.
func Locate(dir string) (string, error) {
	if dir == "" {
		dir = os.Getenv("SEALBOOK_HOME")
	}
	if dir == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("name a state folder with --home or SEALBOOK_HOME: %w", err)
		}
		dir = filepath.Join(user, ".sealbook")
	}
	return filepath.Abs(dir)
}

// Open opens the home that [Locate] finds for dir, on the ledger that it uses.
// On first use it gets an embedded ledger and the identity admin@org1.
func Open(dir string) (*Home, error) {
	root, err := Locate(dir)
	if err != nil {
		return nil, err
	}
	h := &Home{root, Embedded}
	c, err := h.readConfig()
	if errors.Is(err, fs.ErrNotExist) {
		c, err = h.create()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the home %s: %w", root, err)
	}
	return h.For(c.Ledger), nil
}

// OpenExisting is [Open] for a caller that must not make a home. If there is
// none, the error is [fs.ErrNotExist].
func OpenExisting(dir string) (*Home, error) {
	root, err := Locate(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(root, ConfigFile)); err != nil {
		return nil, err
	}
	return Open(root)
}

// create can be repeated and raced: each step either finds its work done or
// publishes it whole, and the configuration comes last.
func (h *Home) create() (config, error) {
	if err := embedded.Create(h.path(storeDir)); err != nil {
		return config{}, err
	}
	if _, err := h.EnsureOrg(firstOrg); err != nil {
		return config{}, err
	}
	c := config{Ledger: Embedded}
	return c, h.writeConfig(c)
}

// For returns the same home, seen for another ledger. It changes nothing on disk.
func (h *Home) For(ledger Ledger) *Home { return &Home{h.root, ledger} }

// Use makes the ledger of h the one that [Open] gives from now on. A name that
// is not empty becomes that ledger's default identity.
func (h *Home) Use(defaultIdentity string) error {
	c, err := h.readConfig()
	if err != nil {
		return err
	}
	c.Ledger = h.ledger
	if defaultIdentity != "" {
		c.Identities[h.ledger] = defaultIdentity
	}
	return h.writeConfig(c)
}

// Ledger returns the ledger for which h is seen.
func (h *Home) Ledger() Ledger { return h.ledger }

// Root returns the home's absolute path.
func (h *Home) Root() string { return h.root }

// Dir returns the folder for whatever belongs to the ledger of h.
func (h *Home) Dir() string { return h.path() }

func (h *Home) path(elements ...string) string {
	return filepath.Join(h.root, string(h.ledger), filepath.Join(elements...))
}

func (h *Home) readConfig() (config, error) {
	path := filepath.Join(h.root, ConfigFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return config{}, err
	}
	var c config
	err = json.Unmarshal(data, &c)
	if err == nil && c.Version > configVersion {
		return config{}, fmt.Errorf("%s has version %d and needs a newer Sealbook", path, c.Version)
	}
	if err != nil || c.Version < 1 || c.Ledger != Embedded && c.Ledger != Local && c.Ledger != Remote {
		return config{}, fmt.Errorf("%s is damaged or is not Sealbook's", path)
	}
	if c.Identities == nil {
		c.Identities = map[Ledger]string{}
	}
	return c, nil
}

func (h *Home) writeConfig(c config) error {
	c.Version = configVersion
	data, err := json.MarshalIndent(c, "", "  ")
	if err != nil {
		return err
	}
	return durable.WriteFile(filepath.Join(h.root, ConfigFile), append(data, '\n'))
}
