package network

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"google.golang.org/protobuf/proto"
)

// ErrBadReceipt means that a receipt is malformed or does not prove what it should.
var ErrBadReceipt = errors.New("the ledger's receipt does not verify")

func badReceipt(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrBadReceipt, fmt.Sprintf(format, args...))
}

const (
	receiptMagic    = "SBR\x01"
	maxReceiptBytes = 4 << 20
	maxEndorsements = 256
)

// A Receipt is a proposal with the response that peers signed for it. Its
// fields are Fabric's protobuf messages, byte for byte.
type Receipt struct {
	ChannelHeader   []byte
	SignatureHeader []byte
	// Proposal is the ChaincodeProposalPayload, without its transient map.
	Proposal []byte
	// Response is the ProposalResponsePayload.
	Response []byte
	// Endorsements are in the order of their Endorser bytes.
	Endorsements []Endorsement
}

// An Endorsement is a peer's signature over a response followed by Endorser,
// which is the peer's SerializedIdentity.
type Endorsement struct {
	Endorser  []byte
	Signature []byte
}

// NewReceipt takes the receipt out of an endorsed transaction, as Fabric's
// gateway prepares it.
func NewReceipt(envelope *common.Envelope) (*Receipt, error) {
	var (
		payload     common.Payload
		transaction peer.Transaction
		action      peer.ChaincodeActionPayload
	)
	if proto.Unmarshal(envelope.GetPayload(), &payload) != nil ||
		proto.Unmarshal(payload.GetData(), &transaction) != nil ||
		len(transaction.GetActions()) != 1 ||
		proto.Unmarshal(transaction.GetActions()[0].GetPayload(), &action) != nil {
		return nil, badReceipt("it is not a transaction with one action")
	}
	r := &Receipt{
		ChannelHeader:   payload.GetHeader().GetChannelHeader(),
		SignatureHeader: payload.GetHeader().GetSignatureHeader(),
		Proposal:        action.GetChaincodeProposalPayload(),
		Response:        action.GetAction().GetProposalResponsePayload(),
	}
	for _, e := range action.GetAction().GetEndorsements() {
		r.Endorse(Endorsement{e.GetEndorser(), e.GetSignature()})
	}
	return r, nil
}

// Endorse adds an endorsement in its place.
func (r *Receipt) Endorse(e Endorsement) {
	r.Endorsements = append(r.Endorsements, e)
	slices.SortFunc(r.Endorsements, compareEndorsers)
}

func compareEndorsers(a, b Endorsement) int { return bytes.Compare(a.Endorser, b.Endorser) }

// MarshalBinary gives the receipt's one encoding: a magic number, then each
// field after its length.
func (r *Receipt) MarshalBinary() ([]byte, error) {
	fields := [][]byte{r.ChannelHeader, r.SignatureHeader, r.Proposal, r.Response}
	for _, e := range r.Endorsements {
		fields = append(fields, e.Endorser, e.Signature)
	}
	out := []byte(receiptMagic)
	for _, field := range fields {
		out = append(binary.BigEndian.AppendUint32(out, uint32(len(field))), field...)
	}
	if len(out) > maxReceiptBytes {
		return nil, badReceipt("it is longer than %d bytes", maxReceiptBytes)
	}
	return out, nil
}

// ParseReceipt reads what [Receipt.MarshalBinary] wrote. It proves nothing:
// that is for [Trust.VerifyReceipt].
func ParseReceipt(data []byte) (*Receipt, error) {
	const fixedFields = 4
	if len(data) > maxReceiptBytes {
		return nil, badReceipt("it is longer than %d bytes", maxReceiptBytes)
	}
	rest, ok := bytes.CutPrefix(bytes.Clone(data), []byte(receiptMagic))
	if !ok {
		return nil, badReceipt("it is not a receipt of a version that this program knows")
	}
	var fields [][]byte
	for len(rest) > 0 && len(fields) < fixedFields+2*maxEndorsements {
		if len(rest) < 4 || uint64(binary.BigEndian.Uint32(rest)) > uint64(len(rest)-4) {
			return nil, badReceipt("it is cut short")
		}
		end := 4 + int(binary.BigEndian.Uint32(rest))
		fields, rest = append(fields, rest[4:end:end]), rest[end:]
	}
	if len(rest) > 0 || len(fields) <= fixedFields || len(fields)%2 != 0 {
		return nil, badReceipt("it does not hold 1 to %d whole endorsements", maxEndorsements)
	}
	r := &Receipt{ChannelHeader: fields[0], SignatureHeader: fields[1], Proposal: fields[2], Response: fields[3]}
	for pair := range slices.Chunk(fields[fixedFields:], 2) {
		r.Endorsements = append(r.Endorsements, Endorsement{pair[0], pair[1]})
	}
	return r, nil
}
