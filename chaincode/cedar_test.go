package chaincode

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/entity"
)

var testBatch = BatchID{Document: DocumentID{Owner: "org1", ID: "000102030405060708090a0b0c0d0e0f"}, Index: 3}

// question has ann@org2, with some roles, ask for every built-in type, a taught one and the body.
func question(roles ...string) Question {
	q := Question{
		Reader:  Principal{Org: "org2", Name: "ann@org2", Attributes: map[string]string{"team": "claims"}},
		Anchor:  Anchor{Batch: testBatch, Parties: []Party{{"org3", "buyer"}}, Time: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)},
		Types:   append(entity.Builtin(), "批号", entity.Body),
		Purpose: "customs",
		Time:    time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC),
	}
	for _, role := range roles {
		q.Anchor.Parties = append(q.Anchor.Parties, Party{"org2", role})
	}
	return q
}

func permitted(t *testing.T, policy string, q Question) []string {
	t.Helper()
	types, err := Permitted(policy, q)
	require.NoError(t, err)
	return types
}

func TestDefaultPolicy(t *testing.T) {
	all := question().Types
	carrier := strings.Fields(`PERSON ORGANIZATION LOCATION ADDRESS GEO_COORDINATE PHONE_NUMBER EMAIL_ADDRESS
		QUANTITY DATE_TIME DOCUMENT_NUMBER CONTAINER_NUMBER GS1_ID LICENSE_PLATE`)
	bank := strings.Fields("ORGANIZATION MONEY DATE_TIME IBAN_CODE BIC BANK_ACCOUNT CREDIT_CARD DOCUMENT_NUMBER")
	for role, want := range map[string][]string{"buyer": all, "seller": all, "auditor": all, "carrier": carrier, "bank": bank, "broker": {}} {
		q := question(role)
		assert.Equal(t, want, permitted(t, DefaultPolicy, q), role)
		assert.Equal(t, len(want) > 0, slices.Contains(DefaultRoles(), role), role)
		if role == "carrier" || role == "bank" {
			want = append(want, entity.Body)
		}
		q.Anchor.ShareBody = true
		assert.Equal(t, want, permitted(t, DefaultPolicy, q), "%s with the body shared", role)
	}
	assert.Empty(t, permitted(t, DefaultPolicy, question()))
	assert.Subset(t, permitted(t, DefaultPolicy, question("carrier", "bank")), append(carrier, bank...))

	owner := question()
	owner.Reader = Principal{Org: "org1", Name: "clerk@org1"}
	assert.Equal(t, all, permitted(t, DefaultPolicy, owner))
}

func TestWhatAPolicySees(t *testing.T) {
	for condition, holds := range map[string]bool{
		`principal == User::"ann@org2"`:                              true,
		`principal in Org::"org2" && principal.org == "org2"`:        true,
		`principal in Admins::"org2"`:                                false,
		`principal in Role::"buyer"`:                                 false,
		`principal.getTag("org2:team") == "claims"`:                  true,
		`principal.hasTag("team") || principal.hasTag("org1:team")`:  false,
		`resource.owner == "org1" && resource.document like "0001*"`: true,
		`context.purpose == "customs"`:                               true,
		`context.now < resource.anchored.offset(duration("2d"))`:     true,
		`context.now < resource.anchored.offset(duration("12h"))`:    false,
	} {
		types := permitted(t, "\uFEFFpermit (principal, action, resource)\r\nwhen { "+condition+" };", question())
		assert.Equal(t, holds, len(types) > 0, condition)
	}
}

func TestAnyErrorDeniesAlike(t *testing.T) {
	// Only one type reaches the faulty rules, and Cedar reports them in any order.
	policy := "permit (principal, action, resource);\n" + strings.Repeat(`forbid (principal, action, resource == Type::"MONEY") when { principal.nothing };`+"\n", 8)
	for range 20 {
		types, err := Permitted(policy, question())
		assert.Empty(t, types)
		assert.ErrorIs(t, err, ErrDenied)
		assert.ErrorContains(t, err, "line 2 ")
	}
}

func TestValidatePolicy(t *testing.T) {
	const rule = "permit (principal, action, resource)"
	for reason, text := range map[string]string{
		"no rule":  "// nothing\n",
		"line 2":   rule + ";\n" + rule + " when { 1 + };",
		"line 3":   "\n\n" + rule + ` when { "open };`,
		"UTF-8":    "\xff\xfe",
		"at most":  rule + ";" + strings.Repeat(" ", MaxPolicyBytes),
		"brackets": rule + " when { " + strings.Repeat("(", 30000) + "true" + strings.Repeat(")", 30000) + " };",
	} {
		err := ValidatePolicy(text)
		assert.ErrorIs(t, err, ErrInvalid, reason)
		assert.ErrorContains(t, err, reason)
	}
}

func FuzzPolicy(f *testing.F) {
	f.Add(DefaultPolicy)
	f.Add(`forbid (principal, action, resource) unless { context.now.durationSince(resource.anchored).toDays() < 30 && {a: [1]}.a.contains(1) };`)
	q := question("carrier")
	q.Types = []string{entity.Money, entity.Body}
	f.Fuzz(func(t *testing.T, policy string) {
		types, err := Permitted(policy, q)
		again, errAgain := Permitted(policy, q)
		require.Equal(t, types, again, "endorsers would disagree")
		require.Equal(t, err, errAgain)
		require.True(t, err == nil || len(types) == 0)
	})
}
