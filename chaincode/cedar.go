package chaincode

import (
	"cmp"
	_ "embed" // for the default policy
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cedar-policy/cedar-go"
)

// DefaultPolicy governs an owner that has set no policy of its own.
//
//go:embed default.cedar
var DefaultPolicy string

// DefaultRoles lists the party roles to which [DefaultPolicy] gives anything.
func DefaultRoles() []string { return []string{"buyer", "seller", "auditor", "carrier", "bank"} }

// A Question is all that a policy can see.
type Question struct {
	Reader  Principal
	Anchor  Anchor
	Types   []string
	Purpose string
	Time    time.Time
}

// ValidatePolicy checks that text can be set as a policy.
func ValidatePolicy(text string) error {
	_, err := parsePolicy(text)
	return err
}

func parsePolicy(text string) (*cedar.PolicySet, error) {
	if len(text) > MaxPolicyBytes || !utf8.ValidString(text) {
		return nil, refuse(ErrInvalid, "a policy is UTF-8 text of at most %d bytes", MaxPolicyBytes)
	}
	if strings.Count(text, "(")+strings.Count(text, "[")+strings.Count(text, "{") > MaxPolicyBrackets {
		return nil, refuse(ErrInvalid, "a policy has at most %d opening brackets", MaxPolicyBrackets)
	}
	set, err := cedar.NewPolicySetFromBytes("policy", []byte(strings.TrimPrefix(text, "\uFEFF")))
	if err != nil {
		// Cedar's message quotes the text, which may be a document given by mistake.
		var line, column int
		_, position, _ := strings.Cut(err.Error(), "<input>:")
		if _, err := fmt.Sscanf(position, "%d:%d", &line, &column); err != nil {
			return nil, refuse(ErrInvalid, "the policy is not Cedar")
		}
		return nil, refuse(ErrInvalid, "the policy is not Cedar: its syntax breaks at or just before line %d, column %d", line, column)
	}
	if len(maps.Collect(set.All())) == 0 {
		return nil, refuse(ErrInvalid, "the policy has no rule; to deny everything, write: forbid (principal, action, resource);")
	}
	return set, nil
}

// Permitted returns those of the question's types that a policy lets its reader
// open. It touches no ledger.
//
// Cedar skips a rule that fails to evaluate, which would turn a faulty forbid
// into a permit. Here any failure denies every type, with an [ErrDenied].
func Permitted(policy string, q Question) ([]string, error) {
	set, err := parsePolicy(policy)
	if err != nil {
		return nil, err
	}
	reader := q.principal()
	request := cedar.Request{
		Principal: reader.UID,
		Action:    uid("Action", "open"),
		Context:   cedar.NewRecord(cedar.RecordMap{"purpose": cedar.String(q.Purpose), "now": cedar.NewDatetime(q.Time)}),
	}
	permitted := []string{}
	for _, name := range q.Types {
		resource := q.resource(name)
		request.Resource = resource.UID
		decision, diagnostic := cedar.Authorize(set, cedar.EntityMap{reader.UID: reader, resource.UID: resource}, request)
		if len(diagnostic.Errors) > 0 {
			// Diagnostics come in random order, and their wording need not be stable either.
			first := slices.MinFunc(diagnostic.Errors, func(a, b cedar.DiagnosticError) int {
				return cmp.Compare(a.Position.Offset, b.Position.Offset)
			})
			return nil, refuse(ErrDenied,
				"the policy's rule at line %d fails to evaluate (a missing attribute or tag, or a wrong type), so nothing is permitted",
				first.Position.Line)
		}
		if decision == cedar.Allow {
			permitted = append(permitted, name)
		}
	}
	return permitted, nil
}

func uid(kind cedar.EntityType, id string) cedar.EntityUID {
	return cedar.NewEntityUID(kind, cedar.String(id))
}

// principal describes the reader. Its roles come from the anchor. Any CA can
// put any attribute in a certificate, so a tag's name includes the organisation
// that vouches for it, and a policy cannot trust one without saying whose.
func (q *Question) principal() cedar.Entity {
	org := q.Reader.Org
	parents := []cedar.EntityUID{uid("Org", org)}
	if org == q.Anchor.Batch.Document.Owner {
		parents = append(parents, uid("Role", ownerRole))
	}
	for _, party := range q.Anchor.Parties {
		if party.Org == org {
			parents = append(parents, uid("Role", party.Role))
		}
	}
	tags := cedar.RecordMap{}
	for name, value := range q.Reader.Attributes {
		tags[cedar.String(org+":"+name)] = cedar.String(value)
	}
	if q.Reader.Admin {
		parents = append(parents, uid("Admins", org))
	}
	return cedar.Entity{
		UID:        uid("User", q.Reader.Name),
		Parents:    cedar.NewEntityUIDSet(parents...),
		Attributes: cedar.NewRecord(cedar.RecordMap{"org": cedar.String(org)}),
		Tags:       cedar.NewRecord(tags),
	}
}

func (q *Question) resource(name string) cedar.Entity {
	document := q.Anchor.Batch.Document
	return cedar.Entity{
		UID: uid("Type", name),
		Attributes: cedar.NewRecord(cedar.RecordMap{
			"type":      cedar.String(name),
			"owner":     cedar.String(document.Owner),
			"document":  cedar.String(document.ID),
			"shareBody": cedar.Boolean(q.Anchor.ShareBody),
			"anchored":  cedar.NewDatetime(q.Anchor.Time),
		}),
	}
}
