package main

import (
	"regexp"
	"strings"

	"sealbook/internal/entity"
	"sealbook/model/corpus"
	"sealbook/scripts/weights/grammar"
)

const unsure = corpus.AnyLabel

// A labelledSet says how a public set's conventions become ours.
type labelledSet struct {
	name string
	// share is how much of the set an epoch takes; above one it repeats, varied anew.
	share float64
	// labels lists the set's labels under each of ours. The rest are no entities.
	labels map[string]string
	// partial sets leave names unlabelled, so their capitals are judged as in plain text.
	partial bool
	// informal sets spell names too freely to lend them to the generator.
	informal  bool
	lowerCase bool
	chinese   bool
}

var threeTypes = map[string]string{entity.Person: "PER", entity.Organization: "ORG", entity.Location: "LOC", unsure: "OTH"}

// labelledSets are the sets whose licences allow shipping a model trained on them.
var labelledSets = []labelledSet{
	{name: "uner-en-ewt-draft", share: 1, labels: threeTypes},
	{name: "wikigold", share: 1.5, labels: threeTypes},
	{name: "btc", share: 0.4, informal: true, labels: threeTypes},
	{name: "sec-filings", share: 0.4, labels: threeTypes, partial: true},
	{name: "wnut17", share: 0.5, informal: true, labels: map[string]string{
		entity.Person: "person", entity.Organization: "corporation group", entity.Location: "location", unsure: "product",
	}},
	{name: "fire", share: 1.5, partial: true, labels: map[string]string{
		entity.Person: "Person", entity.Organization: "Company", entity.Location: "Location GeopoliticalEntity",
		entity.DateTime: "Date", entity.Money: "Money", unsure: "Quantity BusinessUnit",
	}},
	{name: "gum", share: 0.6, partial: true, labels: map[string]string{
		entity.Person: "person", entity.Organization: "organization", entity.Location: "place",
	}},
	{name: "crossner", share: 1, labels: map[string]string{
		entity.Person:       "person politician writer musicalartist scientist researcher",
		entity.Organization: "organisation politicalparty band university",
		entity.Location:     "location country",
		unsure:              "magazine academicjournal conference election event misc",
	}},
	{name: "multiconer1-en", share: 0.12, lowerCase: true, labels: map[string]string{
		entity.Person: "PER", entity.Organization: "CORP GRP", entity.Location: "LOC", unsure: "CW",
	}},
	{name: "multiconer2-en", share: 0.15, lowerCase: true, labels: map[string]string{
		entity.Person:       "Artist Athlete OtherPER Politician SportsManager Scientist Cleric",
		entity.Organization: "ORG MusicalGRP SportsGRP PublicCorp PrivateCorp CarManufacturer AerospaceManufacturer",
		entity.Location:     "HumanSettlement Station OtherLOC",
		unsure:              "Facility VisualWork WrittenWork MusicalWork ArtWork Software Vehicle OtherPROD",
	}},
	{name: "gretel-pii-en", share: 0.4, partial: true, labels: map[string]string{
		entity.Person: "name first_name last_name", entity.Organization: "company_name",
		entity.Location: "city state country", entity.Address: "address street_address",
		entity.DateTime: "date date_of_birth date_time time", unsure: "postcode",
	}},
	{name: "sgd", share: 0.06, partial: true, labels: map[string]string{
		entity.Person:  "recipient_account_name receiver recipient_name doctor_name therapist_name",
		entity.Address: "address street_address venue_address address_of_location",
		entity.Money:   "price fare rent total_price ride_fare balance amount price_per_night transfer_amount",
	}},
	{name: "uner-zh-gsdsimp", share: 2.5, chinese: true, labels: threeTypes},
	{name: "waybill", share: 0.5, chinese: true, labels: map[string]string{
		entity.Person: "P", entity.Address: "A1 A2 A3 A4",
	}},
}

// read returns the set's train split in our conventions.
func (s labelledSet) read(data *folder, judge *nameJudge) []passage {
	ours := map[string]string{}
	for label, theirs := range s.labels {
		for name := range strings.FieldsSeq(theirs) {
			ours[name] = label
		}
	}
	var passages []passage
	for _, example := range data.train(s.name) {
		var p passage
		for _, piece := range split(example) {
			p = s.reconcile(p, piece.Text, ours[piece.Label], judge)
		}
		switch {
		case s.chinese:
			p = markChineseValues(p.mark(judge.chinesePlaces, entity.Location))
		case s.lowerCase:
			p = judge.restoreCase(p).mark(englishValue, unsure)
		case s.partial:
			p = judge.markNames(p.mark(englishValue, unsure), nil)
		default:
			p = p.mark(englishValue, unsure)
		}
		passages = append(passages, p)
	}
	return passages
}

var (
	leadIn    = regexp.MustCompile(`^((Mr|Mrs|Ms|Dr|Messrs|Prof)\.?|[Tt]he) +`)
	lowerWord = regexp.MustCompile(`(^| )\p{Ll}{4}|["(]`)
)

// reconcile appends a piece of a set's text to p. Titles and articles are no
// part of a name, defined terms such as "Borrower" are no names, and the parts
// of an address or of a personal name are one entity.
func (s labelledSet) reconcile(p passage, text, label string, judge *nameJudge) passage {
	n := len(p)
	isName := label == entity.Person || label == entity.Organization || label == entity.Location
	switch {
	case label == entity.Address && n > 0 && p[n-1].Label == label:
		p[n-1].Text += text
		return p
	case label == entity.Person && s.partial && n > 1 && p[n-1].Text == " " && p[n-2].Label == label:
		p[n-2].Text += " " + text
		return p[:n-1]
	case !isName || s.chinese:
		return p.with(text, label)
	case n > 0 && strings.HasSuffix(p[n-1].Text, "@"):
		return p.with(text, unsure)
	}
	lead := leadIn.FindString(text)
	p, text = p.with(lead, ""), text[len(lead):]
	if judge.defined[grammar.Title(text)] || s.partial && lowerWord.MatchString(text) {
		return p.with(text, "")
	}
	return p.with(text, label)
}

// harvest gives the generator the plainly written English names of a set.
func harvest(g *grammar.Grammar, passages []passage) {
	rules := map[string]string{
		entity.Person: "en.real_person", entity.Organization: "en.real_organisation", entity.Location: "en.real_place",
	}
	seen := map[string]bool{}
	for _, p := range passages {
		for _, piece := range p {
			if rule := rules[piece.Label]; rule != "" && !seen[piece.Text] && plainName.MatchString(piece.Text) {
				seen[piece.Text] = true
				g.Add(rule, piece.Text, 1)
			}
		}
	}
}

var plainName = regexp.MustCompile(`^\p{Lu}[\pL.&-]+( (of )?\p{Lu}[\pL.&-]*){0,3}$`)
