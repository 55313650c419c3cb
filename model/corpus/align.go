package corpus

import (
	"slices"
	"strings"

	"sealbook/internal/entity"
)

// synonyms lists, in lower case, what public corpora call the built-in types.
var synonyms = [][]string{
	{entity.Person, "per", "name", "person_name", "per.nam", "nr"},
	{entity.Organization, "org", "organisation", "company", "company_name", "org_name", "corporation", "corp", "business", "org.nam", "nt"},
	{entity.Location, "loc", "gpe", "place", "geopoliticalentity", "city", "country", "loc.nam", "gpe.nam", "ns"},
	{entity.Address, "street_address"},
	{entity.DateTime, "date", "time", "datetime"},
	{entity.Money, "price", "amount"},
	{entity.PhoneNumber, "phone", "telephone"},
	{entity.EmailAddress, "email"},
	{entity.IBAN, "iban"},
	{entity.USSSN, "ssn"},
	{entity.IPAddress, "ip", "ipv4", "ipv6"},
}

// Align renames the labels that types lacks but has under another name, such
// as PER for PERSON. It changes the examples, and returns what it renamed.
func Align(examples []Example, types []string) map[string]string {
	renamed := map[string]string{}
	for _, label := range Types(examples) {
		if name := synonymIn(types, label); name != "" && !slices.Contains(types, label) {
			renamed[label] = name
		}
	}
	for _, example := range examples {
		for i, span := range example.Entities {
			if name, ok := renamed[span.Label]; ok {
				example.Entities[i].Label = name
			}
		}
	}
	return renamed
}

func synonymIn(types []string, label string) string {
	names := []string{label}
	for _, group := range synonyms {
		if indexFold(group, label) >= 0 {
			names = append(names, group[:2]...)
		}
	}
	for _, name := range names {
		if i := indexFold(types, name); i >= 0 {
			return types[i]
		}
	}
	return ""
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
