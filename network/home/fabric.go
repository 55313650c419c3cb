package home

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"sealbook/internal/durable"
	"sealbook/network"
	"sealbook/network/fabric"
	"sealbook/network/identity"
)

const (
	channelFile    = "channel.json"
	channelVersion = 1
	profileFile    = "connection.yaml"
)

// channelConfig says where on Fabric the contract runs.
type channelConfig struct {
	Version   int    `json:"version"`
	Channel   string `json:"channel"`
	Chaincode string `json:"chaincode"`
}

// ProfilePath returns where the home keeps an organisation's connection profile.
func (h *Home) ProfilePath(org string) string { return h.path(orgsDir, org, profileFile) }

// SetProfile stores how org reaches the contract. The channel and the chaincode
// cannot change, since the home's journals and wrapping keys belong to them.
func (h *Home) SetProfile(org, channel, chaincode string, profile []byte) error {
	wanted := channelConfig{channelVersion, channel, chaincode}
	stored, err := h.readChannel()
	if err == nil && stored != wanted {
		return fmt.Errorf("this home is connected to the chaincode %s on the channel %s; use another home for another",
			stored.Chaincode, stored.Channel)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := json.MarshalIndent(wanted, "", "  ")
	if err != nil {
		return err
	}
	if err := durable.WriteFile(h.ProfilePath(org), profile); err != nil {
		return err
	}
	return durable.WriteFile(h.path(channelFile), append(data, '\n'))
}

func (h *Home) readChannel() (channelConfig, error) {
	data, err := os.ReadFile(h.path(channelFile))
	if err != nil {
		return channelConfig{}, err
	}
	var c channelConfig
	if json.Unmarshal(data, &c) != nil || c.Version != channelVersion {
		return channelConfig{}, fmt.Errorf("%s is damaged or needs a newer Sealbook", h.path(channelFile))
	}
	return c, nil
}

// FabricConfig returns how the members of org reach the contract.
func (h *Home) FabricConfig(org string) (fabric.Config, error) {
	channel, err := h.readChannel()
	if err != nil {
		return fabric.Config{}, err
	}
	profile, err := fabric.LoadProfile(h.ProfilePath(org))
	if err != nil {
		return fabric.Config{}, err
	}
	peers, err := profile.Endpoints(org)
	return fabric.Config{Peers: peers, Channel: channel.Channel, Chaincode: channel.Chaincode}, err
}

func (h *Home) connectFabric(_ context.Context, id *identity.Identity) (network.Ledger, error) {
	config, err := h.FabricConfig(id.Org())
	if err != nil {
		return nil, err
	}
	return fabric.Connect(config, id)
}

// Join makes someone else's Fabric network the home's ledger, with id as its
// default identity. It changes nothing unless the channel accepts id.
//
// An identity of the same name is replaced, as after a new enrolment, and
// replaced says so.
func (h *Home) Join(ctx context.Context, profile *fabric.Profile, channel, chaincode string, id *identity.Identity) (replaced bool, err error) {
	peers, err := profile.Endpoints(id.Org())
	if err != nil {
		return false, err
	}
	if err := fabric.Admits(ctx, fabric.Config{Peers: peers, Channel: channel, Chaincode: chaincode}, id); err != nil {
		return false, err
	}
	text, err := profile.Marshal()
	if err != nil {
		return false, err
	}
	remote := h.For(Remote)
	if err := remote.SetProfile(id.Org(), channel, chaincode, text); err != nil {
		return false, err
	}
	err = remote.ImportIdentity(id)
	if errors.Is(err, ErrIdentityExists) {
		earlier, loadErr := remote.Identity(id.Name())
		replaced = loadErr != nil || !earlier.X509().Equal(id.X509())
		err = id.WriteMSP(remote.MSPDir(id))
	}
	if err != nil {
		return false, err
	}
	return replaced, remote.Use(id.Name())
}

// OtherLedgers returns the ledgers that the home has used besides that of h.
func (h *Home) OtherLedgers() []Ledger {
	return slices.DeleteFunc([]Ledger{Embedded, Local, Remote}, func(ledger Ledger) bool {
		return ledger == h.ledger || !h.For(ledger).used()
	})
}

func (h *Home) used() bool {
	if h.ledger != Embedded {
		_, err := h.readChannel()
		return err == nil
	}
	// Every home starts with one admin and an empty store. A submission adds its journal.
	entries, _ := os.ReadDir(h.Dir())
	identities, _ := h.Identities()
	return len(identities) > 1 || slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() != orgsDir && e.Name() != storeDir
	})
}
