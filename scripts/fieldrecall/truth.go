package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Paths follow the EN 16931 syntax bindings. Amounts go by the Core Components
// rule that the name of every element of type Amount ends in that word.
var byPath = map[string]*regexp.Regexp{
	"name":    regexp.MustCompile(`/(PartyName/Name|RegistrationName|\w*TradeParty/Name|TradingBusinessName)$`),
	"street":  regexp.MustCompile(`/((Additional)?StreetName|AddressLine/Line|Line(One|Two|Three))$`),
	"contact": regexp.MustCompile(`/(\w*Contact/(Name|Telephone|Telefax|ElectronicMail|PersonName)|CompleteNumber|EmailURI\w*/URIID)$`),
	"amount":  regexp.MustCompile(`Amount$`),
	"account": regexp.MustCompile(`FinancialAccount/(ID|IBANID|ProprietaryID)$`),
	"tax":     regexp.MustCompile(`/(PartyTaxScheme/CompanyID|SpecifiedTaxRegistration/ID)$`),
	code: regexp.MustCompile(`/(currencyID|unitCode|mimeCode|\w*CurrencyCode|IdentificationCode|CountryID|TaxScheme/ID|` +
		`CustomizationID|ProfileID|CategoryCode|action|bizStep|disposition|uom)$`),
}

// The EDI patterns match "tag.element.component qualifier". They give the places
// of X12's data elements 93, 166, 364, 782, 610, 212, 58, 193, 508 and 325, and
// of EDIFACT's 3036, 3042, 3412, 3148, 5004, 5118 and 3194.
var (
	x12 = map[string]*regexp.Regexp{
		"name":    regexp.MustCompile(`^(N1\.2|N2\.[12])\.`),
		"street":  regexp.MustCompile(`^N3\.[12]\.`),
		"contact": regexp.MustCompile(`^(PER\.[2468]|G61\.[24])\.`),
		"amount": regexp.MustCompile(`^(AMT\.2|TDS\.\d|(PO1|IT1)\.4|CTP\.[38]|SAC\.5|TXI\.2|L1\.4|L3\.5|B3\.7|BPR\.2|` +
			`RMR\.[4568]|ADX\.1|SLN\.6)\.`),
		"account": regexp.MustCompile(`^BPR\.(9|15)\.|^REF\.2\.1 (11|12|AP|PB|PY)$`),
		"tax":     regexp.MustCompile(`^(TAX\.1|TXI\.9)\.|^REF\.2\.1 (TJ|EI|TX|GT|VX)$`),
		code:      regexp.MustCompile(`^((PO1|IT1|SN1)\.3|CUR\.2|N4\.4|N1\.1|REF\.1)\.`),
	}
	edifact = map[string]*regexp.Regexp{
		"name":    regexp.MustCompile(`^NAD\.4\.[1-5] `),
		"street":  regexp.MustCompile(`^NAD\.5\.`),
		"contact": regexp.MustCompile(`^(CTA\.2\.2|COM\.1\.1) `),
		"amount":  regexp.MustCompile(`^(MOA|PRI)\.1\.2 `),
		"account": regexp.MustCompile(`^FII\.2\.1 `),
		"tax":     regexp.MustCompile(`^RFF\.1\.2 (VA|FC)$`),
		code:      regexp.MustCompile(`^(NAD\.[19]\.1|RFF\.1\.1|CUX\.1\.2|QTY\.1\.3) `),
	}
)

type facts []fact

func (f *facts) add(rules map[string]*regexp.Regexp, place, text string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return
	}
	for kind, rule := range rules {
		// Values are compared as text, so a code such as "2" would be taken for a quantity.
		if rule.MatchString(place) && (kind != code || strings.ContainsFunc(text, unicode.IsLetter)) {
			*f = append(*f, fact{kind, tidy(text)})
		}
	}
}

func truth(data []byte) (standard string, found facts) {
	text := strings.TrimLeft(string(data), "\ufeff \r\n")
	switch {
	case strings.HasPrefix(text, "ISA"):
		found.addEDI(x12, regexp.MustCompile(`[~\r\n]`).Split(text, -1), "*", "\x1f")
		return "X12", found
	case strings.HasPrefix(text, "UN"):
		text = strings.NewReplacer("??", "?", "?'", "\x01", "?+", "\x02", "?:", "\x03", "\r", "", "\n", "").Replace(text)
		found.addEDI(edifact, strings.Split(text, "'"), "+", ":")
		return "EDIFACT", found
	case strings.HasPrefix(text, "<"):
		found.addXML(text)
	case json.Valid([]byte(text)) && (strings.Contains(text, ":ubl:") || strings.Contains(text, "epcisBody")):
		var root any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&root) == nil {
			found.addJSON("", root)
		}
	}
	for mark, name := range map[string]string{":specification:ubl:": "UBL", "CrossIndustryInvoice:": "CII"} {
		if strings.Contains(text, mark) {
			return name, found
		}
	}
	return "EPCIS", found
}

func (f *facts) addEDI(rules map[string]*regexp.Regexp, segments []string, elementMark, componentMark string) {
	released := strings.NewReplacer("\x01", "'", "\x02", "+", "\x03", ":")
	for _, segment := range segments {
		elements := strings.Split(strings.TrimSpace(segment), elementMark)
		for e := 1; e < len(elements); e++ {
			qualifier, _, _ := strings.Cut(elements[1], componentMark)
			for c, text := range strings.Split(elements[e], componentMark) {
				f.add(rules, fmt.Sprintf("%s.%d.%d %s", elements[0], e, c+1, qualifier), released.Replace(text))
			}
		}
	}
}

func (f *facts) addXML(text string) {
	decoder, path := xml.NewDecoder(strings.NewReader(text)), ""
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch t := token.(type) {
		case xml.StartElement:
			path += "/" + t.Name.Local
			for _, a := range t.Attr {
				f.add(byPath, path+"/"+a.Name.Local, a.Value)
			}
		case xml.EndElement:
			path, _, _ = strings.CutLast(path, "/")
		case xml.CharData:
			f.add(byPath, path, string(t))
		}
	}
}

func (f *facts) addJSON(path string, value any) {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			f.addJSON(strings.TrimSuffix(path+"/"+key, "/_"), member)
		}
	case []any:
		for _, element := range v {
			f.addJSON(path, element)
		}
	default:
		f.add(byPath, path, fmt.Sprint(v))
	}
}
