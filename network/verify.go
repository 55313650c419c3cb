package network

import (
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"

	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/msp"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"google.golang.org/protobuf/proto"

	"sealbook/chaincode"
	"sealbook/network/identity"
)

// VerifyReceipt checks, offline, that a majority of the channel's organisations,
// the owner among them, read anchors of doc from committed state. It returns
// those anchors, which are consecutive, and the organisations that count, in order.
//
// Signatures alone prove little: peers sign whatever they simulate, whether or
// not it is ever committed, for any chaincode on any channel. docs/contract.md
// lists the checks.
func (t *Trust) VerifyReceipt(r *Receipt, doc chaincode.DocumentID) (anchors []chaincode.Anchor, endorsers []string, err error) {
	signers, err := t.signers(r)
	if err != nil {
		return nil, nil, err
	}
	from, count, err := t.checkProposal(r, doc)
	if err != nil {
		return nil, nil, err
	}
	response, err := t.checkResponse(r)
	if err != nil {
		return nil, nil, err
	}
	anchors, err = decode[[]chaincode.Anchor](response.result, nil)
	if err != nil || len(anchors) == 0 || len(anchors) > count {
		return nil, nil, badReceipt("its result is not the anchors that were asked for")
	}
	var block uint64
	for i, anchor := range anchors {
		if anchor.Batch != (chaincode.BatchID{Document: doc, Index: from + i}) {
			return nil, nil, badReceipt("its result is not the anchors that were asked for")
		}
		// Block 0 configures the channel and holds no contract's state.
		version := response.reads[chaincode.AnchorKey(anchor.Batch)]
		if version.GetBlockNum() == 0 {
			return nil, nil, badReceipt("the endorsers did not read %s from committed state", anchor.Batch)
		}
		block = max(block, version.GetBlockNum())
	}
	if endorsers, err = t.checkMajority(signers, doc.Owner, block); err != nil {
		return nil, nil, err
	}
	return anchors, endorsers, nil
}

// signers checks every endorsement and returns the organisations that they name.
// One that t does not know may have joined after t was written: its signature
// must hold, so that no bit of a receipt is free, and it will count for nothing.
func (t *Trust) signers(r *Receipt) ([]string, error) {
	if !slices.IsSortedFunc(r.Endorsements, compareEndorsers) {
		return nil, badReceipt("its endorsements are out of order")
	}
	var orgs []string
	for i, e := range r.Endorsements {
		var endorser msp.SerializedIdentity
		if proto.Unmarshal(e.Endorser, &endorser) != nil || chaincode.ValidateOrg(endorser.GetMspid()) != nil {
			return nil, badReceipt("endorser %d is malformed", i+1)
		}
		name := endorser.GetMspid()
		cert, err := identity.ParseCertificate(endorser.GetIdBytes())
		if err != nil || !identity.Verify(cert, slices.Concat(r.Response, e.Endorser), e.Signature) {
			return nil, badReceipt("the signature of endorser %d does not match", i+1)
		}
		if slices.Contains(orgs, name) {
			return nil, badReceipt("%s endorses it twice", name)
		}
		orgs = append(orgs, name)
		if org := t.org(name); org != nil {
			if err := t.checkPeer(org, cert); err != nil {
				return nil, err
			}
		}
	}
	return orgs, nil
}

func (t *Trust) checkPeer(org *TrustedOrg, cert *x509.Certificate) error {
	err := t.VerifyMember(org.Name, cert)
	revoked := errors.Is(err, ErrRevoked)
	switch {
	case revoked && !t.revokedPeersCount:
		return badReceipt("%v of the peer that signed it; verify against the ledger, or ask for a new proof", err)
	case err != nil && !revoked:
		return badReceipt("%v", err)
	case org.PeerOU == "" || !slices.Contains(cert.Subject.OrganizationalUnit, org.PeerOU):
		return badReceipt("the endorser from %s is not a peer", org.Name)
	}
	return nil
}

// checkProposal checks that the receipt asks this channel's contract for the
// anchors of doc, and returns which.
func (t *Trust) checkProposal(r *Receipt, doc chaincode.DocumentID) (from, count int, err error) {
	var (
		channel   common.ChannelHeader
		creator   common.SignatureHeader
		proposal  peer.ChaincodeProposalPayload
		extension peer.ChaincodeHeaderExtension
		call      peer.ChaincodeInvocationSpec
	)
	// The proposal's hash covers these three end to end. Only if each is
	// canonical can no byte be moved from one into the next.
	if !unmarshalCanonical(r.ChannelHeader, &channel) ||
		!unmarshalCanonical(r.SignatureHeader, &creator) ||
		!unmarshalCanonical(r.Proposal, &proposal) || len(proposal.GetTransientMap()) > 0 ||
		proto.Unmarshal(channel.GetExtension(), &extension) != nil ||
		proto.Unmarshal(proposal.GetInput(), &call) != nil ||
		channel.GetType() != int32(common.HeaderType_ENDORSER_TRANSACTION) ||
		channel.GetTxId() != TxID(creator.GetNonce(), creator.GetCreator()) {
		return 0, 0, badReceipt("its proposal is malformed")
	}
	if channel.GetChannelId() != t.Channel {
		return 0, 0, badReceipt("it is from another channel than %q", t.Channel)
	}
	if extension.GetChaincodeId().GetName() != t.Chaincode || call.GetChaincodeSpec().GetChaincodeId().GetName() != t.Chaincode {
		return 0, 0, badReceipt("it calls another chaincode than %q", t.Chaincode)
	}
	args := call.GetChaincodeSpec().GetInput().GetArgs()
	if len(args) != 5 || string(args[0]) != "Anchors" {
		return 0, 0, badReceipt("it is not a call of Anchors")
	}
	from, fromErr := strconv.Atoi(string(args[3]))
	count, countErr := strconv.Atoi(string(args[4]))
	if string(args[1]) != doc.Owner || string(args[2]) != doc.ID || fromErr != nil || countErr != nil {
		return 0, 0, badReceipt("it asks about another document")
	}
	return from, count, nil
}

// checkResponse checks that the response answers the receipt's proposal, with success and without writing.
func (t *Trust) checkResponse(r *Receipt) (*response, error) {
	response, err := r.response()
	switch {
	case err != nil:
		return nil, err
	case !bytes.Equal(response.proposalHash, r.ProposalHash()):
		return nil, badReceipt("its response answers another proposal")
	case response.chaincode != t.Chaincode:
		return nil, badReceipt("its response is from another chaincode than %q", t.Chaincode)
	case response.status != int32(common.Status_SUCCESS):
		return nil, badReceipt("its response is a failure")
	case response.writes:
		return nil, badReceipt("it holds writes, which may never have been committed")
	}
	return response, nil
}

// checkMajority returns the signers that count. They must include the owner,
// and have been more than half of the organisations at some time since block:
// a receipt is made after its anchors, but does not say reliably when.
func (t *Trust) checkMajority(signers []string, owner string, block uint64) ([]string, error) {
	if t.org(owner) == nil {
		return nil, badReceipt("the document's owner is not among the trusted organisations; if it joined later, get a new trust file")
	}
	if !slices.Contains(signers, owner) {
		return nil, badReceipt("the owner, %s, did not endorse it", owner)
	}
	for _, org := range t.Orgs {
		counted, members := t.membersAt(max(block, org.Since), signers)
		if 2*len(counted) > members && slices.Contains(counted, owner) {
			return counted, nil
		}
	}
	counted, members := t.membersAt(block, signers)
	return nil, badReceipt("%d of %d organisations endorsed it, which is no majority; if others have joined, get a new trust file", len(counted), members)
}

// membersAt returns, in order, the signers that had joined by block, and how many organisations had.
func (t *Trust) membersAt(block uint64, signers []string) (counted []string, members int) {
	for _, org := range t.Orgs {
		if org.Since > block {
			continue
		}
		members++
		if slices.Contains(signers, org.Name) {
			counted = append(counted, org.Name)
		}
	}
	slices.Sort(counted)
	return counted, members
}

// ProposalHash returns the hash by which a response names its proposal.
func (r *Receipt) ProposalHash() []byte {
	digest := sha256.Sum256(slices.Concat(r.ChannelHeader, r.SignatureHeader, r.Proposal))
	return digest[:]
}

// TxID returns the id that Fabric requires of a transaction.
func TxID(nonce, creator []byte) string {
	digest := sha256.Sum256(slices.Concat(nonce, creator))
	return hex.EncodeToString(digest[:])
}

// unmarshalCanonical reports whether data is m's known fields, in order, once each.
func unmarshalCanonical(data []byte, m proto.Message) bool {
	if (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(data, m) != nil {
		return false
	}
	again, err := proto.Marshal(m)
	return err == nil && bytes.Equal(again, data)
}
