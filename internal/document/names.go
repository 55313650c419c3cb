package document

import (
	"strings"

	"sealbook/internal/document/fields"
	"sealbook/internal/entity"
)

const (
	// These are the least scores at which the words of an identifier count as a
	// person, and as a company or a number. Ordinary field names stay below them.
	surePerson, sureOther = 0.7, 0.9
	// maxScreened bounds the answers that are kept, since their names come from the document.
	maxScreened = 1 << 15
)

// ScreenNames has the keys, headers, XML names and sheet names that are outside
// the vocabulary searched for entities, such as "john_smith". A name with one
// becomes a field and stays out of paths, which more readers see. Call it before Next.
func (r *Reader) ScreenNames(detect func(entity.Field) []entity.Entity) {
	if r.builder.textField == "" {
		r.builder.screen = screen{detect, map[string]verdict{}}
	}
}

// A screen asks the detector about each name once.
type screen struct {
	detect   func(entity.Field) []entity.Entity
	verdicts map[string]verdict
}

// A verdict is what the detector finds in a name.
type verdict struct {
	// holdsEntity is for the name as it is written.
	holdsEntity bool
	// rule types a whole identifier whose words are surely an entity, and is else nil.
	rule fields.Rule
}

// screenName gives an empty verdict without a screen.
func (b *builder) screenName(name string, familiarity fields.Familiarity) verdict {
	s := &b.screen
	if s.detect == nil || b.counting || familiarity == fields.Known {
		return verdict{}
	}
	v, ok := s.verdicts[name]
	if ok {
		return v
	}
	for _, words := range fields.Spellings(name) {
		if v.rule = sureRule(s.detect(entity.Field{Path: keyMark, Text: words})); v.rule != nil {
			break
		}
	}
	if familiarity == fields.Plausible {
		v.holdsEntity = len(s.detect(entity.Field{Path: keyMark, Text: name})) > 0
	}
	if len(s.verdicts) == maxScreened {
		clear(s.verdicts)
	}
	s.verdicts[strings.Clone(name)] = v
	return v
}

func sureRule(entities []entity.Entity) fields.Rule {
	for _, e := range entities {
		if e.Type == entity.Person && e.Score >= surePerson || e.Score >= sureOther && fields.IsCompanyOrNumber(e.Text) {
			return fields.Always(e.Type)
		}
	}
	return nil
}

// A naming is what becomes of a key or a header.
type naming struct {
	// inPaths is false if the name may be data, so that its position must stand for it.
	inPaths bool
	// isField says that the name is a value of the record too, under rule.
	isField bool
	rule    fields.Rule
}

func (b *builder) naming(name string, familiarity fields.Familiarity) naming {
	v := b.screenName(name, familiarity)
	if v.rule != nil || v.holdsEntity {
		return naming{isField: true, rule: v.rule}
	}
	return naming{inPaths: familiarity >= fields.Plausible, isField: familiarity <= fields.Plausible}
}
