package fabric

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hyperledger/fabric-protos-go-apiv2/gateway"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"sealbook/chaincode"
	"sealbook/network"
)

// ErrRejected means that the channel does not accept the client's identity.
var ErrRejected = errors.New("rejects the identity")

// ErrNoChannel means that a peer has not joined the channel.
var ErrNoChannel = errors.New("has not joined the channel")

const noAnswer = "no answer in time"

// The gateway tells these faults apart only by their wording.
const (
	saysDisagreed   = "ProposalResponsePayloads do not match"
	saysNoEndorser  = "failed to find any endorsing peers for org(s): "
	saysNoEvaluator = "no peers available to evaluate"
	saysNoChannel   = "failed to get config for channel"
	saysDenied      = "access denied"
)

func unreachable(who, cause string) error {
	return fmt.Errorf("%s is %w: %s", who, network.ErrUnreachable, cause)
}

// explain turns the gateway's error for a proposal that org had to run into
// one of the ledger's or the contract's.
func (l *Ledger) explain(err error, via Endpoint, org string) error {
	if err == nil {
		return nil
	}
	message, reports := unpack(err)
	if i := slices.IndexFunc(reports, func(r *gateway.ErrorDetail) bool { return r.GetMspId() == org }); i >= 0 {
		return l.explainReport(reports[i])
	}
	if len(reports) > 0 {
		// The pinned organisation agreed, so another that refuses is behind or ahead of it.
		if refusal := chaincode.DecodeError(reports[0].GetMessage()); refusal != nil {
			return fmt.Errorf("%w: %s agrees but %s says: %v", network.ErrConflict, org, reports[0].GetMspId(), refusal)
		}
		return l.explainReport(reports[0])
	}
	noPeer := "none of its peers is up with the chaincode " + l.config.Chaincode
	if orgs, ok := strings.CutPrefix(message, saysNoEndorser); ok {
		return unreachable(orgs, noPeer)
	}
	switch {
	case strings.HasPrefix(message, saysNoEvaluator):
		return unreachable(org, noPeer)
	case status.Code(err) == codes.DeadlineExceeded:
		return unreachable(org, noAnswer+" through "+via.Name)
	}
	return l.explainGateway(err, via)
}

// explainReport reads what one endorser said.
func (l *Ledger) explainReport(report *gateway.ErrorDetail) error {
	org, message := report.GetMspId(), report.GetMessage()
	switch refusal := chaincode.DecodeError(message); {
	case refusal != nil:
		return refusal
	case strings.HasPrefix(message, saysDisagreed):
		return fmt.Errorf("%w: the endorsers' results differ", network.ErrConflict)
	case strings.Contains(message, saysDenied):
		return l.rejected(message)
	case strings.HasPrefix(message, "chaincode response"):
		return fmt.Errorf("%s: %s", org, message)
	}
	return unreachable(org, rootCause(message))
}

// explainOrdering is [Ledger.explain] for an endorsed transaction.
func (l *Ledger) explainOrdering(err error, via Endpoint) error {
	if err == nil {
		return nil
	}
	switch message, reports := unpack(err); {
	case len(reports) > 0:
		return unreachable("the ordering service", rootCause(reports[0].GetMessage()))
	case strings.Contains(message, "SERVICE_UNAVAILABLE"), strings.HasPrefix(message, "no orderer"):
		return unreachable("the ordering service", message)
	case status.Code(err) == codes.DeadlineExceeded:
		return unreachable("the ordering service", noAnswer+" through "+via.Name)
	case strings.Contains(message, "response from orderer"):
		return errors.New(message)
	}
	return l.explainGateway(err, via)
}

// explainGateway covers the faults of the client's own peer.
func (l *Ledger) explainGateway(err error, via Endpoint) error {
	switch message, _ := unpack(err); {
	case status.Code(err) == codes.PermissionDenied:
		return l.rejected(message)
	case status.Code(err) == codes.NotFound, strings.HasPrefix(message, saysNoChannel):
		return fmt.Errorf("%s %w %s", via.Name, ErrNoChannel, l.config.Channel)
	case status.Code(err) == codes.Unimplemented:
		return fmt.Errorf("%s at %s offers no gateway service; it must be a peer with peer.gateway.enabled", via.Name, via.Address)
	case status.Code(err) == codes.InvalidArgument, status.Code(err) == codes.ResourceExhausted, status.Code(err) == codes.Canceled:
		return fmt.Errorf("%s: %s", via.Name, message)
	default:
		return unreachable(via.Name+" of "+l.id.Org(), rootCause(message))
	}
}

func (l *Ledger) rejected(message string) error {
	return fmt.Errorf("the channel %s %w %s (%s)", l.config.Channel, ErrRejected, l.id, rootCause(message))
}

// suspects returns those of the optional endorsers that a failure may be due to.
func suspects(err error, pinned string, optional []string) []string {
	message, reports := unpack(err)
	blamed := strings.Split(strings.TrimPrefix(message, saysNoEndorser), ", ")
	for _, report := range reports {
		switch {
		case strings.HasPrefix(report.GetMessage(), saysDisagreed):
			return optional
		case report.GetMspId() == pinned && chaincode.DecodeError(report.GetMessage()) != nil:
			return nil // The others were right to refuse as well.
		}
		blamed = append(blamed, report.GetMspId())
	}
	if status.Code(err) == codes.DeadlineExceeded {
		return optional
	}
	return slices.DeleteFunc(slices.Clone(optional), func(org string) bool { return !slices.Contains(blamed, org) })
}

// unpack returns the gateway's own message, and what each node that it asked reported.
func unpack(err error) (message string, reports []*gateway.ErrorDetail) {
	// status.Convert would put the whole text of a wrapped error in the message's place.
	var carrier interface{ GRPCStatus() *status.Status }
	if !errors.As(err, &carrier) {
		return err.Error(), nil
	}
	for _, detail := range carrier.GRPCStatus().Details() {
		if report, ok := detail.(*gateway.ErrorDetail); ok {
			reports = append(reports, report)
		}
	}
	return carrier.GRPCStatus().Message(), reports
}

// rootCause strips the layers that gRPC and the peer put around a message.
func rootCause(message string) string {
	for _, layer := range []string{"desc = ", "transport: ", "while dialing: "} {
		if _, cause, ok := strings.CutLast(message, layer); ok {
			message = cause
		}
	}
	return strings.ReplaceAll(strings.Trim(message, `"`), context.DeadlineExceeded.Error(), noAnswer)
}
